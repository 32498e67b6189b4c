//! Boards and single shapes from files: drawings, matrices and PNG.

use super::cell::mark_of;
use super::free::Free;
use super::picture::{self, Threshold};
use super::reading::Reading;
use super::spacing::Spacing;
use super::text::{self, Line};
use super::text_grid::{Notation, TextGrid};
use super::{board_picture, layers, lists, slanted};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board, Lattice};
use crate::message::{Message, message};
use crate::model::Shape;
use crate::setting::Setting;

impl Board {
    /// Reads a board from the bytes of a drawing (`.` is free, `#` and `X` are covered), a matrix
    /// (`0` is free) or a PNG (light is free), in linear time. `free` names other free characters,
    /// or the free values of a matrix. An error names its line.
    ///
    /// ```
    /// let board = tilecount::Board::read(b"Kitchen\r\n0,0,1\r\n0,0,0\r\n", None)?;
    /// assert_eq!((board.value.free_cells(), board.notes.len()), (5, 1));
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read(bytes: &[u8], free: Option<&str>) -> Result<Reading<Self>> {
        let cells = if picture::is_png(bytes) {
            picture::refuse_free(free)?;
            board_picture::read(bytes, Threshold::USUAL)?
        } else {
            read_text(bytes, free.map_or(WantedMarks::Board, WantedMarks::Named))?
        };
        Ok(cells.map(Self::from))
    }

    /// Reads a board on any lattice, as [`Self::read`] does on squares. Only squares may be in a
    /// PNG.
    ///
    /// Hexagons stand in every other column, triangles are `^` and `v`, and layers of cubes have a
    /// line `--` or an empty line between them.
    ///
    /// ```
    /// use tilecount::{Board, Lattice};
    /// let board = Board::read_on(Lattice::Hex, b" . .\n. # .\n . .\n", None)?;
    /// assert_eq!(board.value.free_cells(), 6);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read_on(lattice: Lattice, bytes: &[u8], free: Option<&str>) -> Result<Reading<Self>> {
        if lattice.is_drawn_as_stored() {
            return Self::read(bytes, free);
        }
        check_is_no_picture(bytes, lattice)?;
        let text = text::decode(bytes)?;
        let lines = lists::lines(&text)?;
        let wanted = free.map_or(WantedMarks::Board, WantedMarks::Named);
        if lattice.is_slanted() {
            slanted::read_board(&lines, lattice, wanted)
        } else {
            Ok(layers::read(&lines, lattice, wanted)?.map(Self::of))
        }
    }

    /// Reads a PNG in which a pixel is free if its grey, from 0 (black) to 255, is at least
    /// `threshold`. [`Self::read`] takes 128.
    pub fn read_picture(bytes: &[u8], threshold: u8) -> Result<Reading<Self>> {
        Ok(board_picture::read(bytes, Threshold(threshold))?.map(Self::from))
    }
}

impl Bitboard {
    /// Reads one shape, with its margins, from the bytes of a drawing (`#`, `*` and `X` are cells),
    /// a matrix (`1` is a cell) or a PNG (dark is a cell), in linear time. Fails if it has no cell.
    ///
    /// ```
    /// assert_eq!(format!("{:?}", tilecount::Bitboard::read(b"0 1 1\n0 1 0")?.value), ".##/.#.");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read(bytes: &[u8]) -> Result<Reading<Self>> {
        let cells = if picture::is_png(bytes) {
            Reading::without_notes(picture::read_dark(bytes)?)
        } else {
            read_text(bytes, WantedMarks::Shape)?
        };
        // The shape is made only as a check, since it would lose the margins.
        Shape::new(&cells.value)?;
        Ok(cells)
    }
}

/// Fails for a PNG, unless the lattice's cells lie as pixels do.
pub(super) fn check_is_no_picture(bytes: &[u8], lattice: Lattice) -> Result<()> {
    if picture::is_png(bytes) && !lattice.is_drawn_as_stored() {
        return Err(Error::input(message!(
            "a PNG and {} {lattice} cannot be combined; draw the cells as text",
            Setting::Lattice
        )));
    }
    Ok(())
}

fn read_text(bytes: &[u8], wanted: WantedMarks) -> Result<Reading<Bitboard>> {
    let text = text::decode(bytes)?;
    read_lines(&lists::lines(&text)?, wanted)
}

/// Reads the cells that are `wanted` from the one grid in these lines.
pub(super) fn read_lines(lines: &[Line], wanted: WantedMarks) -> Result<Reading<Bitboard>> {
    let grid = match wanted {
        WantedMarks::Board | WantedMarks::Named(_) => TextGrid::of_board(lines, wanted.named())?,
        WantedMarks::Shape => TextGrid::of_shape(lines)?,
    };
    let rows = &grid.frame.rows;
    let spacing = grid.spacing;
    let width = |line: &Line| spacing.cells(wanted.row_text(line, spacing)).count();
    let size = grid.frame.size(width)?;
    let named = wanted.named();
    let free = named.map(|named| Free::named(named, spacing, rows));

    let mut cells = Bitboard::new(size.rows, size.cols)?;
    for (row, line) in rows.iter().enumerate() {
        for (col, cell) in spacing.cells(wanted.row_text(line, spacing)).enumerate() {
            let meaning = match &free {
                Some(free) if free.has(cell) => Meaning::Inside,
                _ => wanted.meaning(cell, grid.notation),
            };
            match meaning {
                Meaning::Inside => cells.insert((row, col)),
                Meaning::Outside => {}
                Meaning::Unknown(cause) => {
                    return Err(line.fault(message!("{} {}", text::excerpt(cell), cause)));
                }
            }
        }
    }
    let mut notes = grid.notes();
    if !wanted.has_free_blanks() {
        notes.extend(spacing.doubt(rows, wanted.gap()));
    }
    Ok(Reading::new(cells, notes))
}

/// Which marks of a grid are wanted.
#[derive(Clone, Copy)]
pub(super) enum WantedMarks<'a> {
    /// The free cells of a board, by the usual marks.
    Board,
    /// The free cells of a board, by the marks that the user named.
    Named(&'a str),
    /// The cells of a shape.
    Shape,
}

/// Where a mark puts its cell, with regard to the set that is being read.
pub(super) enum Meaning {
    Inside,
    Outside,
    /// The message ends a sentence that starts with the mark.
    Unknown(Message),
}

impl<'a> WantedMarks<'a> {
    pub fn named(self) -> Option<&'a str> {
        match self {
            Self::Named(free) => Some(free),
            Self::Board | Self::Shape => None,
        }
    }

    fn has_free_blanks(self) -> bool {
        self.named()
            .is_some_and(|free| free.contains(char::is_whitespace))
    }

    /// The usual mark for a cell that is not wanted.
    fn gap(self) -> char {
        match self {
            Self::Board | Self::Named(_) => '#',
            Self::Shape => '.',
        }
    }

    /// Gives the line without its trailing blanks, unless they may be cells.
    fn row_text<'b>(self, line: &Line<'b>, spacing: Spacing) -> &'b str {
        if self.has_free_blanks() || matches!(spacing, Spacing::Separated(_)) {
            line.text
        } else {
            line.text.trim_end()
        }
    }

    /// Gives the meaning of a cell that the user did not name as free.
    pub fn meaning(self, cell: &str, notation: Notation) -> Meaning {
        let mark = mark_of(cell).unwrap_or(char::REPLACEMENT_CHARACTER);
        match (self, notation) {
            (Self::Named(_), _) => Meaning::Outside,
            (Self::Board, Notation::Matrix) => in_matrix(mark, '0'),
            (Self::Shape, Notation::Matrix) => in_matrix(mark, '1'),
            (Self::Board, Notation::Drawing) => in_drawn_board(mark),
            (Self::Shape, Notation::Drawing) => in_drawn_shape(mark),
        }
    }
}

/// Gives the meaning of a cell of a matrix, which has been checked to hold only 0 and 1.
fn in_matrix(mark: char, inside: char) -> Meaning {
    if mark == inside {
        Meaning::Inside
    } else {
        Meaning::Outside
    }
}

fn in_drawn_board(mark: char) -> Meaning {
    match mark {
        '.' => Meaning::Inside,
        '#' | 'X' | 'x' | ' ' => Meaning::Outside,
        _ => Meaning::Unknown(fault_in_drawn_board(mark)),
    }
}

/// Says what to do about a mark that has no meaning in a board.
#[cold]
fn fault_in_drawn_board(mark: char) -> Message {
    let if_meant_as = |cells: &str| message!("for {cells}, set {}, or else ", Setting::Lattice);
    let first_advice = match mark {
        '*' => {
            return message!(
                "is a cell to some programs and an obstacle to others; \
                 name the free characters with {}",
                Setting::Free
            );
        }
        '^' | 'v' => if_meant_as("triangles"),
        '-' => if_meant_as("layers of cubes"),
        _ => Message::default(),
    };
    message!(
        "is neither '.' (free) nor '#' or 'X' (covered); {}name all the free marks with {}",
        first_advice,
        Setting::Free
    )
}

fn in_drawn_shape(mark: char) -> Meaning {
    match mark {
        '*' | '#' | 'X' | 'x' => Meaning::Inside,
        '.' | ' ' => Meaning::Outside,
        _ => Meaning::Unknown("is neither '#', '*' or 'X' (a cell) nor '.' (no cell)".into()),
    }
}
