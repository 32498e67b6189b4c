//! Boards and shapes from files: drawings, matrices of 0 and 1, and PNG.

use super::frame::is_title;
use super::picture::{self, Shade};
use super::reading::Reading;
use super::spacing::is_empty;
use super::text::{self, Line, excerpt};
use super::text_grid::{Grid, Notation};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board};
use crate::model::Shape;

impl Board {
    /// Reads a board from the bytes of a drawing (`.` is free, `#` and `X` are covered), a matrix
    /// (`0` is free) or a PNG (light is free), in linear time. `free` names other free characters.
    /// An error names its line.
    ///
    /// ```
    /// let board = tilecount::Board::read(b"Kitchen\r\n0,0,1\r\n0,0,0\r\n", None)?;
    /// assert_eq!((board.value.free_cells(), board.notes.len()), (5, 1));
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read(bytes: &[u8], free: Option<&str>) -> Result<Reading<Self>> {
        let cells = if picture::is_png(bytes) {
            Reading::without_notes(picture::read_free(bytes, free)?)
        } else {
            let legend = free.map_or(Legend::Board, Legend::Named);
            read_text(bytes, legend)?
        };
        Ok(cells.map(Self::from))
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
            Reading::without_notes(picture::read(bytes, Shade::Dark)?)
        } else {
            read_text(bytes, Legend::Shape)?
        };
        // Only as a check: a shape would lose the margins.
        Shape::new(&cells.value)?;
        Ok(cells)
    }
}

impl Shape {
    /// Reads shapes separated by blank lines, each as for [`Bitboard::read`]. A PNG is one shape.
    ///
    /// ```
    /// let shapes = tilecount::Shape::read_all(b"##\n\n#.\n##\n")?.value;
    /// assert_eq!(shapes, ["domino".parse()?, "L3".parse()?]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read_all(bytes: &[u8]) -> Result<Reading<Vec<Self>>> {
        if picture::is_png(bytes) {
            let shape = Self::new(&picture::read(bytes, Shade::Dark)?)?;
            return Ok(Reading::without_notes(vec![shape]));
        }
        let text = text::decode(bytes)?;
        read_shapes(&text::all_lines(&text)?)
    }
}

fn read_shapes(lines: &[Line]) -> Result<Reading<Vec<Shape>>> {
    let mut shapes = Reading::without_notes(Vec::new());
    let mut start = 0;
    for (index, line) in lines.iter().enumerate() {
        let ends_shape = match lines.get(index + 1) {
            // A title, like an empty line, goes with the shape that follows it.
            Some(next) => is_empty(next) && !is_empty(line) && !is_title(line),
            // A file with no shape is read as one, for the error that says what it holds.
            None => !is_empty(line) || shapes.value.is_empty(),
        };
        if ends_shape {
            let cells = read_lines(&lines[start..=index], Legend::Shape)?;
            let shape = Shape::new(&cells.value).map_err(|error| line.fault(error))?;
            shapes.value.push(shape);
            shapes.notes.extend(cells.notes);
            start = index + 1;
        }
    }

    if let Some(title) = lines[start..].iter().find(|line| !is_empty(line)) {
        return Err(title.fault(format!(
            "{} is no row of a shape, and none follows",
            excerpt(title.text)
        )));
    }
    if shapes.value.is_empty() {
        return Err(Error::input("the file holds no shape"));
    }
    Ok(shapes)
}

fn read_text(bytes: &[u8], legend: Legend) -> Result<Reading<Bitboard>> {
    let text = text::decode(bytes)?;
    read_lines(&text::all_lines(&text)?, legend)
}

/// The cells that `legend` picks out of the one grid in these lines.
fn read_lines(lines: &[Line], legend: Legend) -> Result<Reading<Bitboard>> {
    let grid = Grid::find(lines, legend.named())?;
    let width = |line: &Line| grid.spacing.marks(legend.row_text(line)).count();
    let size = grid.frame.size(width)?;

    let mut cells = Bitboard::new(size.rows, size.cols)?;
    for (row, line) in grid.frame.rows.iter().enumerate() {
        for (col, mark) in grid.spacing.marks(legend.row_text(line)).enumerate() {
            match legend.meaning(mark, grid.notation) {
                Meaning::Inside => cells.insert((row, col)),
                Meaning::Outside => {}
                Meaning::Unknown(cause) => return Err(line.fault(format!("{mark:?} {cause}"))),
            }
        }
    }
    Ok(Reading {
        value: cells,
        notes: grid.frame.notes(),
    })
}

/// Which marks of a grid are wanted.
#[derive(Clone, Copy)]
enum Legend<'a> {
    /// The free cells of a board, by the usual marks.
    Board,
    /// The free cells of a board, by the marks that the user named.
    Named(&'a str),
    /// The cells of a shape.
    Shape,
}

/// Where a mark puts its cell, with regard to the set that is being read.
enum Meaning {
    Inside,
    Outside,
    /// With the end of a sentence that starts with the mark.
    Unknown(&'static str),
}

impl<'a> Legend<'a> {
    fn named(self) -> Option<&'a str> {
        match self {
            Self::Named(free) => Some(free),
            Self::Board | Self::Shape => None,
        }
    }

    /// The line without its trailing blanks, unless blanks are free cells.
    fn row_text<'b>(self, line: &Line<'b>) -> &'b str {
        match self {
            Self::Named(free) if free.contains(char::is_whitespace) => line.text,
            _ => line.text.trim_end(),
        }
    }

    fn meaning(self, mark: char, notation: Notation) -> Meaning {
        match (self, notation) {
            (Self::Named(free), _) if free.contains(mark) => Meaning::Inside,
            (Self::Named(_), _) => Meaning::Outside,
            (Self::Board, Notation::Matrix) => in_matrix(mark, '0'),
            (Self::Shape, Notation::Matrix) => in_matrix(mark, '1'),
            (Self::Board, Notation::Drawing) => in_drawn_board(mark),
            (Self::Shape, Notation::Drawing) => in_drawn_shape(mark),
        }
    }
}

fn in_matrix(mark: char, wanted: char) -> Meaning {
    match mark {
        _ if mark == wanted => Meaning::Inside,
        '0' | '1' => Meaning::Outside,
        _ => Meaning::Unknown("is neither 0 nor 1; remove a line that is no row of the matrix"),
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
        _ => Meaning::Unknown(
            "is neither '.' (free) nor '#' or 'X' (covered); name other marks with `free`",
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
