//! The public way in: how to read a file, and as what.

use std::num::NonZeroUsize;
use std::str::FromStr;

use super::form::{self, Block};
use super::reading::Reading;
use super::start::{PieceBox, StartPosition};
use super::{board, board_picture, picture, piece_picture, pieces, text, tiles, words};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board, Lattice};
use crate::message::message;
use crate::model::{NamedShape, Shape, TileSet};
use crate::setting::Setting;

/// Reads boards, tiles, pieces and [mazes](Self::maze) from the bytes of their files. Its fields
/// settle what a file leaves in doubt, and a refusal names the one that is needed.
///
/// ```
/// use tilecount::{ReadAs, Reader};
/// let square = b"[[0,0],[0,1],[1,0],[1,1]]";
/// let mut reader = Reader::default();
/// assert!(reader.board(square).is_err());
/// reader.read_as = Some(ReadAs::Coordinates);
/// assert_eq!(reader.board(square)?.value.to_string(), "..\n..\n");
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reader {
    /// The kind of cell. Only squares may be in a PNG.
    pub lattice: Lattice,
    /// The free characters or values of a board or a maze. All others are covered.
    pub free: Option<String>,
    /// The darkest grey that is free in a PNG of a board or a maze. By default it is 128.
    pub threshold: Option<u8>,
    /// The side of a cell in a PNG, in pixels.
    pub cell: Option<NonZeroUsize>,
    /// The reading to take of a text that has two.
    pub read_as: Option<ReadAs>,
}

/// A reading of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReadAs {
    /// Each pair or triple of numbers is a cell.
    Coordinates,
    /// Each number or mark is a cell, and blanks only separate them.
    Matrix,
    /// Each character is a cell, and a blank is a gap.
    Drawing,
    /// The board is a table of words, each of which is a free cell.
    Words,
}

impl FromStr for ReadAs {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "coordinates" => Ok(Self::Coordinates),
            "matrix" => Ok(Self::Matrix),
            "drawing" => Ok(Self::Drawing),
            "words" => Ok(Self::Words),
            _ => Err(Error::input(format!(
                "'{text}' is no reading; give coordinates, matrix, drawing or words"
            ))),
        }
    }
}

impl Reader {
    /// Makes the reader for this lattice, with nothing else settled.
    pub fn on(lattice: Lattice) -> Self {
        Self {
            lattice,
            ..Self::default()
        }
    }

    /// Reads a board from a drawing (`.` is free, `+` optional, `#` and `X` covered), a matrix (`0`
    /// is free), a list of coordinates or a PNG (light is free), in linear time.
    pub fn board(&self, bytes: &[u8]) -> Result<Reading<Board>> {
        let position = self.board_with(bytes, &PieceBox::default())?;
        Ok(position.map(|position| position.board))
    }

    /// Reads a board on which some of these pieces are drawn with their letters.
    pub fn start_position(&self, bytes: &[u8], tiles: &TileSet) -> Result<Reading<StartPosition>> {
        self.board_with(bytes, &PieceBox::of(tiles))
    }

    pub(crate) fn board_with(
        &self,
        bytes: &[u8],
        pieces: &PieceBox,
    ) -> Result<Reading<StartPosition>> {
        if self.is_picture_of_floor(bytes)? {
            let board = board_picture::read(bytes, self)?;
            return Ok(Reading::without_notes(board.into()));
        }
        with_blocks(bytes, |blocks| match self.read_as {
            Some(ReadAs::Words) => Ok(words::read(blocks, self)?.map(StartPosition::from)),
            _ => board::read(blocks, self, pieces),
        })
    }

    /// Reads shapes that empty lines part, with the names and counts of their labels. `#`, `*`, `X`
    /// and `1` are cells. A shape need not be connected, and a PNG is one shape.
    pub fn tiles(&self, bytes: &[u8]) -> Result<Reading<Vec<NamedShape>>> {
        if self.is_picture(bytes)? {
            let shape = piece_picture::read_tile(bytes, self.cell)?;
            return Ok(Reading::without_notes(vec![NamedShape::new(None, shape)]));
        }
        with_blocks(bytes, |blocks| tiles::read(blocks, &self.of_shapes()))
    }

    /// Reads a box of puzzle pieces: the connected parts of a drawing, wherever they lie. Cells of
    /// different letters, numbers or colours belong to different pieces. A piece takes its name
    /// from its letter, or with any count from its label, as in `corner (2):`.
    pub fn pieces(&self, bytes: &[u8]) -> Result<Reading<Vec<NamedShape>>> {
        if self.is_picture(bytes)? {
            return piece_picture::read(bytes, self.cell).map(Reading::without_notes);
        }
        with_blocks(bytes, |blocks| pieces::read(blocks, &self.of_shapes()))
    }

    /// Reads one shape of squares, with its margins, in linear time. Fails if it has no cell.
    pub fn bitboard(&self, bytes: &[u8]) -> Result<Reading<Bitboard>> {
        let cells = if self.is_picture(bytes)? {
            Reading::without_notes(board_picture::read_dark(bytes, self.cell)?)
        } else {
            with_blocks(bytes, |blocks| tiles::read_one(blocks, &self.of_shapes()))?
        };
        // The shape is made only as a check, since it would lose the margins.
        Shape::new(&cells.value)?;
        Ok(cells)
    }

    /// Whether the user has said that every row is cells.
    pub(super) fn takes_rows_as_they_are(&self) -> bool {
        matches!(self.read_as, Some(ReadAs::Matrix | ReadAs::Drawing))
    }

    /// Gives the reader without what is about boards alone.
    pub(crate) fn of_shapes(&self) -> Self {
        Self {
            cell: self.cell,
            read_as: self.read_as.filter(|&it| it != ReadAs::Words),
            ..Self::on(self.lattice)
        }
    }

    /// Whether the file is a PNG. Fails if it is, unless the lattice's cells lie as pixels do.
    fn is_picture(&self, bytes: &[u8]) -> Result<bool> {
        let lattice = self.lattice;
        if picture::is_png(bytes) && !lattice.is_drawn_as_stored() {
            return Err(Error::input(message!(
                "a PNG and {} {lattice} cannot be combined; draw the cells as text",
                Setting::Lattice
            )));
        }
        Ok(picture::is_png(bytes))
    }

    /// Whether a board or a maze is a PNG. Fails if a setting is for the other kind of file.
    pub(super) fn is_picture_of_floor(&self, bytes: &[u8]) -> Result<bool> {
        let is_picture = self.is_picture(bytes)?;
        let misfit = if is_picture && self.free.is_some() {
            message!(
                "{} does not apply to a PNG, where light is free",
                Setting::Free
            )
        } else if is_picture && self.read_as == Some(ReadAs::Words) {
            "the words in a PNG are not read; give each cell as ROW,COL".into()
        } else if !is_picture && self.threshold.is_some() {
            message!("{} applies only to a PNG", Setting::Threshold)
        } else {
            return Ok(is_picture);
        };
        Err(Error::input(misfit))
    }
}

fn with_blocks<T>(bytes: &[u8], read: impl FnOnce(&[Block]) -> Result<T>) -> Result<T> {
    read(&form::blocks(&text::decode(bytes)?)?)
}
