//! A board or a maze, written in each accepted form, reads back the same.

use proptest::collection::vec;
use proptest::prelude::*;
use tilecount::{Bitboard, Board, Maze, Reader};

use crate::cases::seeded;

/// How a file's rows are put together from its cells.
struct FileLayout {
    /// These texts stand before and after all the rows.
    outer: [&'static str; 2],
    /// These texts stand before and after each row.
    inner: [&'static str; 2],
    between_cells: &'static str,
    between_rows: &'static str,
}

const fn plain(between_cells: &'static str, between_rows: &'static str) -> FileLayout {
    FileLayout {
        outer: ["", between_rows],
        inner: ["", ""],
        between_cells,
        between_rows,
    }
}

const fn listed(outer: [&'static str; 2], between: [&'static str; 2]) -> FileLayout {
    FileLayout {
        outer,
        inner: ["[", "]"],
        ..plain(between[0], between[1])
    }
}

/// These layouts take cells of any spelling.
const SEPARATED: [FileLayout; 16] = [
    plain(",", "\n"),
    plain(", ", "\r\n"),
    plain(";", "\n"),
    plain("\t", "\n"),
    plain(",", ",\n"),
    plain(",", "\r\r\n"),
    plain(",", "\n\n"),
    FileLayout {
        outer: ["Plan,,\n,,\n", ""],
        inner: [",", ",,"],
        ..plain(",", "\n")
    },
    FileLayout {
        inner: ["\"", "\""],
        ..plain("\",\"", "\n")
    },
    FileLayout {
        outer: ["int grid[9][9] = {\n", "\n};\n"],
        inner: ["  {", "}"],
        ..plain(", ", ",\n")
    },
    FileLayout {
        outer: ["[\n", "\n]"],
        inner: ["  [\n    '", "'\n  ]"],
        ..plain("',\n    '", ",\n")
    },
    listed(["", "\n"], [", ", "\n"]),
    listed(["[", "]"], [",", ","]),
    listed(["grid = [\n", ",\n]\n"], [", ", ",\n"]),
    listed(["{\"grid\": [", "]}"], [", ", ", "]),
    listed(["array([", "], dtype=int8)"], [", ", ",\n       "]),
];

/// These layouts take only values.
const BLANK_SEPARATED: [FileLayout; 4] = [
    plain(" ", "\n"),
    plain("   ", " \n"),
    listed(["[", "]"], [" ", "\n "]),
    FileLayout {
        outer: ["A = [", "];"],
        ..plain(" ", "; ")
    },
];

/// These layouts take only single marks.
const DRAWN: [FileLayout; 4] = [
    plain("", "\n"),
    plain("", "\n\n"),
    plain(" ", "\n"),
    FileLayout {
        outer: ["rows = [", "]"],
        inner: ["\"", "\""],
        ..plain("", ",\n")
    },
];

/// The text of a free cell, and that of a covered one.
type Spelling = [&'static str; 2];

const MARKS: [Spelling; 2] = [[".", "#"], ["0", "1"]];
const VALUES: [Spelling; 5] = [
    ["0", "1"],
    ["0.", "1."],
    ["0.0", "1.0"],
    ["0.000e+00", "1.000e+00"],
    ["False", "True"],
];

impl FileLayout {
    fn write(&self, rows: &[Vec<bool>], [free, covered]: Spelling) -> String {
        let write_row = |row: &Vec<bool>| {
            let cells = row
                .iter()
                .map(|&is_free| if is_free { free } else { covered });
            let cells = cells.collect::<Vec<_>>().join(self.between_cells);
            self.inner.join(&cells)
        };
        let rows: Vec<_> = rows.iter().map(write_row).collect();
        self.outer.join(&rows.join(self.between_rows))
    }
}

fn every_form(rows: &[Vec<bool>]) -> Vec<String> {
    let families: [(&[FileLayout], &[Spelling]); 4] = [
        (&SEPARATED, &MARKS),
        (&SEPARATED, &VALUES),
        (&BLANK_SEPARATED, &VALUES),
        (&DRAWN, &MARKS),
    ];
    let mut forms = Vec::new();
    for (layouts, spellings) in families {
        for layout in layouts {
            forms.extend(spellings.iter().map(|&cells| layout.write(rows, cells)));
        }
    }
    forms
}

fn grids() -> impl Strategy<Value = Vec<Vec<bool>>> {
    (2..7_usize).prop_flat_map(|cols| vec(vec(any::<bool>(), cols), 2..6))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_form_reads_back_as_the_same_board_and_maze(rows in grids()) {
        let open = Bitboard::from_fn(rows.len(), rows[0].len(), |row, col| rows[row][col]).unwrap();
        for text in every_form(&rows) {
            let board = Board::read(text.as_bytes(), None).or_else(|error| {
                // A list of different pairs may be coordinates. With no free cell, an empty column
                // may be meant as free.
                let doubt = if error.to_string().contains("is empty") { open.is_empty() } else { open.cols() == 2 };
                assert!(doubt, "{error}");
                let mut reader = Reader::default();
                reader.free = Some(".0".into());
                reader.board(text.as_bytes())
            });
            let board = board.map(|read| read.value);
            prop_assert_eq!(board.ok(), Some(open.clone().into()), "{}", text);

            let maze = Maze::read(text.as_bytes(), None).or_else(|error| {
                // Beside dots, an empty column may be floor too.
                assert!(error.to_string().contains("is empty") && !text.contains('0'), "{error}");
                Maze::read(text.as_bytes(), Some("."))
            });
            let maze = maze.unwrap().value;
            prop_assert_eq!(maze.open(), &open, "{}", text);

            // Paint that is a wall leaves a file of the same form with no floor.
            let mut painted = Vec::new();
            let wall = if text.contains(['#', '.']) && !text.contains(['0', '1']) { "#" } else { "1" };
            maze.write_painted(&open, wall, &mut painted).unwrap();
            let walled = Maze::read(&painted, None).unwrap().value;
            prop_assert_eq!(walled.open(), &Bitboard::new(open.rows(), open.cols()).unwrap(), "{}", text);
        }
    }
}
