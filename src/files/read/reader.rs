//! Boards and single shapes from files: drawings, matrices and PNG.

use super::cell::mark_of;
use super::free::Free;
use super::picture::{self, Threshold};
use super::reading::Reading;
use super::spacing::Spacing;
use super::text::{self, Line};
use super::text_grid::{Grid, Notation};
use super::{board_picture, layers, lists, slanted};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board, Lattice};
use crate::model::Shape;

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
            read_text(bytes, free.map_or(Legend::Board, Legend::Named))?
        };
        Ok(cells.map(Self::from))
    }

    /// As [`Self::read`], on any lattice. Only squares may be in a PNG.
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
        if lattice == Lattice::Square {
            return Self::read(bytes, free);
        }
        check_is_no_picture(bytes, lattice)?;
        let text = text::decode(bytes)?;
        let lines = lists::lines(&text)?;
        let legend = free.map_or(Legend::Board, Legend::Named);
        if lattice.is_slanted() {
            slanted::read_board(&lines, lattice, legend)
        } else {
            Ok(layers::read(&lines, legend)?.map(Self::of))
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
            read_text(bytes, Legend::Shape)?
        };
        // Only as a check: a shape would lose the margins.
        Shape::new(&cells.value)?;
        Ok(cells)
    }
}

pub(super) fn check_is_no_picture(bytes: &[u8], lattice: Lattice) -> Result<()> {
    if picture::is_png(bytes) && lattice != Lattice::Square {
        return Err(Error::input(format!(
            "a PNG and `lattice` {lattice} cannot be combined; draw the cells as text"
        )));
    }
    Ok(())
}

fn read_text(bytes: &[u8], legend: Legend) -> Result<Reading<Bitboard>> {
    let text = text::decode(bytes)?;
    read_lines(&lists::lines(&text)?, legend)
}

/// The cells that `legend` picks out of the one grid in these lines.
pub(super) fn read_lines(lines: &[Line], legend: Legend) -> Result<Reading<Bitboard>> {
    let grid = match legend {
        Legend::Board | Legend::Named(_) => Grid::of_board(lines, legend.named())?,
        Legend::Shape => Grid::of_shape(lines)?,
    };
    let rows = &grid.frame.rows;
    let spacing = grid.spacing;
    let width = |line: &Line| spacing.cells(legend.row_text(line, spacing)).count();
    let size = grid.frame.size(width)?;
    let named = legend.named();
    let free = named.map(|named| Free::named(named, spacing, rows));

    let mut cells = Bitboard::new(size.rows, size.cols)?;
    for (row, line) in rows.iter().enumerate() {
        for (col, cell) in spacing.cells(legend.row_text(line, spacing)).enumerate() {
            let meaning = match &free {
                Some(free) if free.has(cell) => Meaning::Inside,
                _ => legend.meaning(cell, grid.notation),
            };
            match meaning {
                Meaning::Inside => cells.insert((row, col)),
                Meaning::Outside => {}
                Meaning::Unknown(cause) => {
                    return Err(line.fault(format!("{} {cause}", text::excerpt(cell))));
                }
            }
        }
    }
    let mut notes = grid.notes();
    if !legend.has_free_blanks() {
        notes.extend(spacing.doubt(rows, legend.gap()));
    }
    Ok(Reading {
        value: cells,
        notes,
    })
}

/// Which marks of a grid are wanted.
#[derive(Clone, Copy)]
pub(super) enum Legend<'a> {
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
    /// With the end of a sentence that starts with the mark.
    Unknown(&'static str),
}

impl<'a> Legend<'a> {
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

    /// The line without its trailing blanks, unless they may be cells.
    fn row_text<'b>(self, line: &Line<'b>, spacing: Spacing) -> &'b str {
        if self.has_free_blanks() || matches!(spacing, Spacing::Separated(_)) {
            line.text
        } else {
            line.text.trim_end()
        }
    }

    /// Of a cell that the user did not name as free.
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

/// A matrix has been checked to hold only 0 and 1.
fn in_matrix(mark: char, wanted: char) -> Meaning {
    if mark == wanted {
        Meaning::Inside
    } else {
        Meaning::Outside
    }
}

fn in_drawn_board(mark: char) -> Meaning {
    match mark {
        '.' => Meaning::Inside,
        '#' | 'X' | 'x' | ' ' => Meaning::Outside,
        '*' => Meaning::Unknown(
            "is a cell to some programs and an obstacle to others; \
             name the free characters with `free`",
        ),
        '^' | 'v' => Meaning::Unknown(
            "is neither '.' (free) nor '#' or 'X' (covered); for triangles, set `lattice`, or else \
             name all the free marks with `free`",
        ),
        '-' => Meaning::Unknown(
            "is neither '.' (free) nor '#' or 'X' (covered); for layers of cubes, set `lattice`, or \
             else name all the free marks with `free`",
        ),
        _ => Meaning::Unknown(
            "is neither '.' (free) nor '#' or 'X' (covered); name all the free marks with `free`",
        ),
    }
}

fn in_drawn_shape(mark: char) -> Meaning {
    match mark {
        '*' | '#' | 'X' | 'x' => Meaning::Inside,
        '.' | ' ' => Meaning::Outside,
        _ => Meaning::Unknown("is neither '#', '*' or 'X' (a cell) nor '.' (no cell)"),
    }
}
