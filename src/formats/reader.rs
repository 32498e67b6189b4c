//! Boards and shapes from files: drawings, matrices of 0 and 1, and PNG.

use super::layout::{self, Grid};
use super::picture;
use super::text::{self, Line};
use crate::grid::{Bitboard, Board};
use crate::model::Shape;
use crate::{Error, Result};

/// What a file held, and remarks on what was skipped in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<T> {
    /// What was read.
    pub value: T,
    /// For the user's eyes; each names its line.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy)]
enum Role<'a> {
    /// With the characters named as free, if any.
    Board(Option<&'a str>),
    Shape,
}

impl Role<'_> {
    /// Whether a mark is a free cell of a board, or a cell of a shape.
    fn is_member(self, mark: char, is_matrix: bool) -> std::result::Result<bool, &'static str> {
        match (self, is_matrix, mark) {
            (Self::Board(Some(free)), ..) => Ok(free.contains(mark)),
            (Self::Board(_), true, '0' | '1') => Ok(mark == '0'),
            (Self::Shape, true, '0' | '1') => Ok(mark == '1'),
            (_, true, _) => Err("is neither 0 nor 1; remove a line that is no row of the matrix"),
            (Self::Board(_), _, '.' | '#' | 'X' | 'x' | ' ') => Ok(mark == '.'),
            (Self::Board(_), _, '*') => Err(
                "is a cell to some programs and an obstacle to others; name the free characters with --free",
            ),
            (Self::Board(_), ..) => {
                Err("is neither '.' (free) nor '#' or 'X' (covered); name other marks with --free")
            }
            (Self::Shape, _, '*' | '#' | 'X' | 'x' | '.' | ' ') => Ok(!matches!(mark, '.' | ' ')),
            (Self::Shape, ..) => Err("is neither '#', '*' or 'X' (a cell) nor '.' (no cell)"),
        }
    }

    fn read(self, lines: &[Line], notes: &mut Vec<String>) -> Result<Bitboard> {
        let free = if let Self::Board(free) = self {
            free
        } else {
            None
        };
        let grid = Grid::find(lines, free)?;
        let keeps_blanks = free.is_some_and(|free| free.contains(char::is_whitespace));
        let marks = |line: &Line| {
            let text = if keeps_blanks {
                line.text
            } else {
                line.text.trim_end()
            };
            grid.spacing
                .cells(text)
                .map(|(_, mark)| mark)
                .collect::<Vec<_>>()
        };
        let [rows, cols] = grid.size(|line| marks(line).len())?;
        let mut cells = Bitboard::new(rows, cols)?;
        for (row, line) in grid.rows.iter().enumerate() {
            for (col, mark) in marks(line).into_iter().enumerate() {
                if self
                    .is_member(mark, grid.is_matrix)
                    .map_err(|cause| line.fault(format!("{mark:?} {cause}")))?
                {
                    cells.insert((row, col));
                }
            }
        }
        notes.extend(grid.notes());
        Ok(cells)
    }

    fn read_file(self, bytes: &[u8]) -> Result<Reading<Bitboard>> {
        let mut notes = Vec::new();
        let value = match (picture::is_png(bytes), self) {
            (true, Self::Board(Some(_))) => {
                return Err(Error::input(
                    "--free does not apply to a PNG, where light is free",
                ));
            }
            (true, _) => picture::read(bytes, matches!(self, Self::Board(_)))?,
            (false, _) => self.read(&text::all_lines(&text::decode(bytes)?)?, &mut notes)?,
        };
        Ok(Reading { value, notes })
    }
}

impl Board {
    /// Reads a board from the bytes of a drawing (`.` is free, `#` and `X` are covered), a matrix (`0` is free) or a
    /// PNG (light is free), in linear time. `free` names other free characters. An error names its line.
    ///
    /// ```
    /// let board = tilecount::Board::read(b"Kitchen\r\n0,0,1\r\n0,0,0\r\n", None)?;
    /// assert_eq!((board.value.free_cells(), board.notes.len()), (5, 1));
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read(bytes: &[u8], free: Option<&str>) -> Result<Reading<Self>> {
        Role::Board(free)
            .read_file(bytes)
            .map(|Reading { value, notes }| Reading {
                value: value.into(),
                notes,
            })
    }
}

impl Bitboard {
    /// Reads one shape, with its margins, from the bytes of a drawing (`#`, `*` and `X` are cells), a matrix (`1` is a
    /// cell) or a PNG (dark is a cell), in linear time. Fails if it has no cell.
    ///
    /// ```
    /// assert_eq!(format!("{:?}", tilecount::Bitboard::read(b"0 1 1\n0 1 0")?.value), ".##/.#.");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read(bytes: &[u8]) -> Result<Reading<Self>> {
        Role::Shape
            .read_file(bytes)
            .and_then(|reading| Shape::new(&reading.value).map(|_| reading))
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
            return Ok(Reading {
                value: vec![Self::new(&Bitboard::read(bytes)?.value)?],
                notes: Vec::new(),
            });
        }
        let text = text::decode(bytes)?;
        let (lines, mut reading) = (
            text::all_lines(&text)?,
            Reading {
                value: Vec::new(),
                notes: Vec::new(),
            },
        );
        let mut start = 0;
        for end in (1..=lines.len()).filter(|&end| lines.get(end).is_none_or(layout::is_empty)) {
            // A title, or nothing, goes with the shape that follows it.
            let is_last = end == lines.len() && reading.value.is_empty();
            if is_last
                || !(layout::is_empty(&lines[end - 1])
                    || layout::is_title(&lines[end - 1]) && end < lines.len())
            {
                let cells = Role::Shape.read(&lines[start..end], &mut reading.notes)?;
                reading
                    .value
                    .push(Self::new(&cells).map_err(|error| lines[end - 1].fault(error))?);
                start = end;
            }
        }
        match lines[start..].iter().find(|line| !layout::is_empty(line)) {
            Some(title) => Err(title.fault(format!(
                "{} is no row of a shape, and none follows",
                text::excerpt(title.text)
            ))),
            None if reading.value.is_empty() => Err(Error::input("the file holds no shape")),
            None => Ok(reading),
        }
    }
}
