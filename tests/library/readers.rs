//! Files in all the forms that people save them in, and faulty ones.

use png::{BitDepth, ColorType};
use proptest::prelude::*;
use tilecount::{Bitboard, Board, Contest, Error, ErrorKind, Maze, Options, Shape, Shard, TileSet};

use crate::cases::seeded;

const DRAWING: &str = "..#.\n....\n#...\n";

/// Writes [`DRAWING`] as a matrix.
fn matrix(separator: &str) -> String {
    let digit = |mark| if mark == '.' { "0" } else { "1" };
    let mut text = String::new();
    for row in DRAWING.lines() {
        let digits: Vec<_> = row.chars().map(digit).collect();
        text += &digits.join(separator);
        text += "\n";
    }
    text
}

/// Saves the same text in each way that editors and systems do.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

/// Makes a PNG. With no `pixels`, it declares its size and holds nothing.
fn png([rows, cols]: [u32; 2], colour: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, cols, rows);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        let cream_and_navy: &[u8] = &[250, 250, 240, 0, 0, 90];
        encoder.set_palette(cream_and_navy);
    }
    let mut writer = encoder.write_header().unwrap();
    if pixels.is_empty() {
        writer.write_chunk(png::chunk::IDAT, &[]).unwrap();
    } else {
        writer.write_image_data(pixels).unwrap();
    }
    drop(writer);
    bytes
}

fn board(bytes: &[u8]) -> Board {
    Board::read(bytes, None)
        .unwrap_or_else(|error| panic!("{:?}: {error}", String::from_utf8_lossy(bytes)))
        .value
}

fn assert_is_the_drawing(bytes: &[u8]) {
    assert_eq!(board(bytes), board(DRAWING.as_bytes()));
}

#[test]
fn every_saved_form_is_the_same_board() {
    let mut forms = vec![
        DRAWING.replace('#', "X"),
        DRAWING.replace('#', "x"),
        ". . # .\n. . . .\n# . . .\n".into(),
    ];
    forms.extend(["", " ", "\t", ",", ", ", ";", "\u{a0}"].map(matrix));
    for form in forms {
        let framed = [
            format!("\n\n{form}\n \n"),
            format!("Kitchen floor\n{form}"),
            format!("3 4\n{form}"),
            format!("# Saved 2024-05-06 12:00:00\n{form}"),
            format!("```text\n{form}```\n"),
            form.replace('\n', "  \n"),
            form,
        ];
        for bytes in framed.iter().flat_map(|text| encodings(text)) {
            assert_is_the_drawing(&bytes);
        }
    }
    let from_a_spreadsheet = format!("Plan,,,\n,,,\n{},,,\n", matrix(","));
    assert_is_the_drawing(from_a_spreadsheet.as_bytes());
}

#[test]
fn every_kind_of_png_is_the_same_board() {
    use BitDepth::*;
    use ColorType::*;

    let pixels = |light: &[u8], dark: &[u8]| -> Vec<u8> {
        DRAWING
            .lines()
            .flat_map(str::chars)
            .flat_map(|mark| if mark == '.' { light } else { dark })
            .copied()
            .collect()
    };
    for (colour, depth, pixels) in [
        (Grayscale, One, vec![0b1101_0000, 0b1111_0000, 0b0111_0000]),
        (Grayscale, Sixteen, pixels(&[240, 0], &[10, 255])),
        (Indexed, Eight, pixels(&[0], &[1])),
        (Rgb, Eight, pixels(&[255, 250, 200], &[90, 0, 0])),
        (Rgba, Eight, pixels(&[0, 0, 0, 0], &[0, 0, 0, 255])),
    ] {
        assert_eq!(
            board(&png([3, 4], colour, depth, &pixels)),
            board(DRAWING.as_bytes()),
            "{colour:?}"
        );
    }
}

#[test]
fn a_tiny_file_that_declares_a_huge_grid_is_refused() {
    let picture = png([70_000; 2], ColorType::Grayscale, BitDepth::One, &[]);
    let error = Board::read(&picture, None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Size);

    let map = b"type octile\nheight 70000\nwidth 70000\nmap\n";
    for bytes in [&picture[..], map] {
        assert_eq!(Maze::read(bytes, None).unwrap_err().kind(), ErrorKind::Size);
    }
}

#[test]
fn a_faulty_board_names_its_line_and_cause() {
    for (text, line, cause) in [
        ("...\n.?.\n", "line 2", "'?'"),
        ("...\n.*.\n", "line 2", "`free`"),
        ("0,0,0\n0,0\n0,0,0\n", "line 2", ""),
        ("0,0,0\n0,,0\n", "line 2", "empty"),
        ("0,,1\n0,0,0\n", "line 1", "empty"),
        (
            "[['wall', 'floor'], ['wall', 'wall']]",
            "line 1",
            "free words",
        ),
        ("SooE\n....\n", "line 1", "title or a row"),
        ("Soo.E\n....\n", "line 1", "title or a row"),
        ("1,2,0\n0,0,0\n", "line 1", "'2'"),
        ("1,2,3\n0,0,0\n", "line 1", "numbers the columns"),
        (",0,1,2\n0,0,0,0\n", "line 1", "numbers the columns"),
        ("0,1,1\n1,1,0\n2,0,0\n", "line 1", "numbers the rows"),
        ("some 1,0,0\n0,0,0\n", "line 1", "row with words"),
        ("first row 100\n000\n", "line 1", "row with words"),
        ("2 2\n..\n..\n1 3\n...\n", "line 4", "one board"),
        ("..\n..\nHall\n..\n", "line 3", "one board"),
        ("[[[0,0]],\n[[0,1]]]", "line 2", "one board"),
        ("[[0 0]\n ...\n [0 1]]", "line 2", "'...'"),
        ("[[0, 0],\n [0, 1]", "line 1", "never closed"),
        ("[[0,0]]\n[[0,0]]\n[[0,1]]\n", "line 2", "one board"),
        ("[[0,0],\n# [0,1],\n[0,0]]", "line 2", "no row"),
        ("[0][1]\n[0][0]", "line 1", "no row"),
        ("4 3\n...\n...\n", "line 1", ""),
        ("...\n\n...\n", "line 2", ""),
    ] {
        let error = Board::read(text.as_bytes(), None).unwrap_err();
        let message = error.to_string();
        assert_eq!(error.kind(), ErrorKind::Input, "{text:?}: {error}");
        assert!(message.contains(line), "{text:?}: {error}");
        assert!(message.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn a_spoilt_matrix_does_not_pass_for_a_drawing() {
    for (text, place) in [
        ("1.0,0.5\n0.0,0.0\n", "line 1: '0.5'"),
        ("1.0e+00 0.0e+00 inf\n", "line 1: 'inf'"),
        ("# 2017-12-08\n1,0,0\n1,0,1\n", "line 1: '# 2017"),
        ("1,0,0\n1,nan,1\n", "line 2: 'nan'"),
        ("[[NaN, 0], [0, 1]]", "line 1: 'NaN"),
        ("#,.,#\n#,.,.\n-----\n", "line 3"),
        ("100\n1o1\n101\n", "line 2: 'o'"),
    ] {
        let maze = Maze::read(text.as_bytes(), None);
        for error in [
            Board::read(text.as_bytes(), None).unwrap_err(),
            maze.and_then(|it| it.value.check_marks(&[(0, 1)]))
                .unwrap_err(),
        ] {
            assert!(error.to_string().contains(place), "{error}");
        }
    }
}

#[test]
fn free_names_whole_cells_of_a_table() {
    for (free, wall, named) in [
        ("0.0e+00", "1.0e+00", "0"),
        ("1", "0", "1.0"),
        ("True", "False", "1"),
        ("255", "5", "255"),
        ("0", "10", "0"),
        ("-1", "1", "-1"),
        ("2", "1", "02"),
        ("floor", "wall", "floor"),
        ("Floor", "Wall", "floor"),
    ] {
        let cell = |mark| if mark == '.' { free } else { wall };
        let row = |row: &str| row.chars().map(cell).collect::<Vec<_>>().join(",") + "\n";
        let text: String = DRAWING.lines().map(row).collect();
        let read = Board::read(text.as_bytes(), Some(named)).unwrap();
        assert_eq!(read.value, board(DRAWING.as_bytes()), "{text}");
    }
    for (text, free) in [
        ("sand sand\nsand sand\n", "sand"),
        ("[['sand', 'sand'], ['sand', 'sand']]", "sand"),
        ("[[None, None], [None, None]]", "None"),
        ("A =\n\n 0 0\n 0 0\n", "0"),
        ("| 0 | 0 |\n| 0 | 0 |\n", "0"),
        ("g = new int[][]{\n{0, 0}, // top\n{0, 0}};", "0"),
        ("ab\noo\n", "abo"),
    ] {
        let read = Board::read(text.as_bytes(), Some(free)).unwrap();
        assert_eq!(read.value, Board::rectangle(2, 2), "{text}");
    }
    for text in [
        "1,0,0\n0,nan,0\n",
        "# 2x2\n0 0\n0 0\n",
        "[[0 0 ... 0]\n [0 0 ... 0]]",
    ] {
        assert!(Board::read(text.as_bytes(), Some("0")).is_err(), "{text}");
    }
}

#[test]
fn a_title_has_no_free_cells() {
    for (free, named) in [("o", "o"), (" ", " "), ("\u{2b1c}\u{fe0f}", "\u{2b1c}")] {
        let text = format!("Floor two\n{}", DRAWING.replace('.', free));
        let read = Board::read(text.as_bytes(), Some(named)).unwrap();
        assert_eq!(read.value, board(DRAWING.as_bytes()), "{text}");
        assert!(read.notes[0].contains("title"));
    }
}

#[test]
fn no_flipped_bit_of_a_png_gives_another_board() {
    let pixels: Vec<u8> = (0..48).map(|index| (index * 37) as u8).collect();
    let whole = png([6, 8], ColorType::Grayscale, BitDepth::Eight, &pixels);
    for bit in 0..8 * whole.len() {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        if let Ok(read) = Board::read(&damaged, None) {
            assert_eq!(read.value, board(&whole), "bit {bit}");
        }
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    for (bytes, name) in [
        (&b"BM\x3a\0\0\0\0\0\0\0"[..], "BMP"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "JPEG"),
        (b"caf\xe9\n..\n", "UTF-8"),
    ] {
        let error = Maze::read(bytes, None).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn tile_files_are_read_however_they_are_saved() {
    let expected: [Shape; 2] = ["domino", ".#/##"].map(|text| text.parse().unwrap());
    for bytes in encodings("Pieces\n##\n\n\n0,1\n1,1\n") {
        assert_eq!(Shape::read_all(&bytes).unwrap().value, expected);
    }
}

#[test]
fn mazes_are_read_however_they_are_saved() {
    for text in [
        "#S#\n# E\n",
        "█S█\n█.E\n",
        "1,S,1\n1,0,E\n",
        "type octile\nheight 2\nwidth 3\nmap\n@.T\n@G.\nnotes\n",
    ] {
        for bytes in encodings(text) {
            let maze = Maze::read(&bytes, None).unwrap().value;
            assert_eq!(format!("{:?}", maze.open()), ".#./.##", "{text:?}");
        }
    }
}

#[test]
fn contests_are_read_however_they_are_saved() {
    for (contest, input, expected) in [
        (Contest::Squares, "3 3\n2\n2\n1\n0 0 1\n0 0 0\n1 0 0\n", "3"),
        (
            Contest::Compose,
            "2 1\n**\n*.\n*\n\n2 2\n**\n\n..\n.*\n1 1\n*\n*\n0 0\n",
            "0 1 0",
        ),
        (
            Contest::Maze,
            "1\nXXXX\nX* X.\nXXXX\n__\n",
            "XXXX X##X. XXXX __",
        ),
    ] {
        for bytes in encodings(input) {
            let mut answer = Vec::new();
            contest
                .solve(&bytes, &Options::default(), &mut answer)
                .unwrap();
            let answer = String::from_utf8(answer).unwrap();
            let words: Vec<_> = answer.split_whitespace().collect();
            assert_eq!(words.join(" "), expected);
        }
    }
}

/// Collects the error of every reader that refuses the text.
fn errors_from(text: &str) -> Vec<Error> {
    let bytes = text.as_bytes();
    let mut errors = vec![
        Board::read(bytes, None).err(),
        Board::read(bytes, Some(". ")).err(),
        Bitboard::read(bytes).err(),
        Shape::read_all(bytes).err(),
        Shape::read_pieces(bytes).err(),
        Maze::read(bytes, None).err(),
        text.parse::<Shard>().err(),
        TileSet::parse(&text.replace(['\r', '\n'], ",")).err(),
    ];
    for contest in [Contest::Squares, Contest::Compose, Contest::Maze] {
        let solved = contest.solve(bytes, &Options::default(), &mut Vec::new());
        errors.push(solved.err());
    }
    errors.into_iter().flatten().collect()
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn jumbled_text_gives_a_value_or_a_one_line_error(
        text in "([0-3 ,;.#*XSE_x:/\"'é█\u{a0}\t\r\n\n]|0 |1,|\n|\\[|\\]){0,30}",
    ) {
        for error in errors_from(&text) {
            prop_assert_eq!(error.to_string().lines().count(), 1);
        }
    }
}
