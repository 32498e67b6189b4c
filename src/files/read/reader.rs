//! The public way in: how to read a file, and as what.

use std::num::NonZeroUsize;
use std::str::FromStr;

use super::form::{self, Block};
use super::reading::Reading;
use super::start::StartPosition;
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
        let position = self.start_position(bytes, &TileSet::on(self.lattice))?;
        Ok(position.map(|position| position.board))
    }

    /// Reads a board on which some of these pieces are drawn with their letters.
    pub fn start_position(&self, bytes: &[u8], tiles: &TileSet) -> Result<Reading<StartPosition>> {
        if self.is_picture_of_floor(bytes)? {
            let board = board_picture::read(bytes, self)?;
            return Ok(Reading::without_notes(board.into()));
        }
        with_blocks(bytes, |blocks| match self.read_as {
            Some(ReadAs::Words) => Ok(words::read(blocks, self)?.map(StartPosition::from)),
            _ => board::read(blocks, self, tiles),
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

impl Board {
    /// Reads a board of squares, as [`Reader::board`] does. `free` names other free characters, or
    /// the free values of a matrix. An error names its line.
    ///
    /// ```
    /// let board = tilecount::Board::read(b"Kitchen\r\n0,0,1\r\n0,0,0\r\n", None)?;
    /// assert_eq!((board.value.free_cells(), board.notes.len()), (5, 1));
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read(bytes: &[u8], free: Option<&str>) -> Result<Reading<Self>> {
        Self::read_on(Lattice::Square, bytes, free)
    }

    /// Reads a board on any lattice. Hexagons stand in every other column, triangles are `^` and
    /// `v`, and layers have a line `--` or an empty line between them.
    ///
    /// ```
    /// use tilecount::{Board, Lattice};
    /// let board = Board::read_on(Lattice::Hex, b" . .\n. # .\n . .\n", None)?;
    /// assert_eq!(board.value.free_cells(), 6);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read_on(lattice: Lattice, bytes: &[u8], free: Option<&str>) -> Result<Reading<Self>> {
        let mut reader = Reader::on(lattice);
        reader.free = free.map(String::from);
        reader.board(bytes)
    }

    /// Reads a PNG in which a pixel is free if its grey, from 0 (black) to 255, is at least
    /// `threshold`. [`Self::read`] takes 128.
    pub fn read_picture(bytes: &[u8], threshold: u8) -> Result<Reading<Self>> {
        let mut reader = Reader::on(Lattice::Square);
        reader.threshold = Some(threshold);
        reader.board(bytes)
    }
}

impl Bitboard {
    /// Reads one shape with its margins, as [`Reader::bitboard`] does.
    ///
    /// ```
    /// assert_eq!(format!("{:?}", tilecount::Bitboard::read(b"0 1 1\n0 1 0")?.value), ".##/.#.");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read(bytes: &[u8]) -> Result<Reading<Self>> {
        Reader::default().bitboard(bytes)
    }
}

impl Shape {
    /// Reads shapes of squares as [`Reader::tiles`] does, but without their names and counts.
    ///
    /// ```
    /// let shapes = tilecount::Shape::read_all(b"##\n\n#.\n##\n")?.value;
    /// assert_eq!(shapes, ["domino".parse()?, "L3".parse()?]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read_all(bytes: &[u8]) -> Result<Reading<Vec<Self>>> {
        Self::read_all_on(Lattice::Square, bytes)
    }

    /// Reads shapes on any lattice, drawn as for [`Board::read_on`]. But only `--` parts the layers
    /// of a shape.
    pub fn read_all_on(lattice: Lattice, bytes: &[u8]) -> Result<Reading<Vec<Self>>> {
        let tiles = Reader::on(lattice).tiles(bytes)?;
        Ok(tiles.map(|tiles| tiles.into_iter().map(|tile| tile.shape).collect()))
    }

    /// Reads a box of pieces of squares, as [`Reader::pieces`] does.
    ///
    /// ```
    /// let pieces = tilecount::Shape::read_pieces(b"AAB\nA.B\n")?.value;
    /// let [corner, domino] = ["##/#.", "2x1"].map(str::parse::<tilecount::Shape>);
    /// assert_eq!(pieces, [corner?.named("A"), domino?.named("B")]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read_pieces(bytes: &[u8]) -> Result<Reading<Vec<NamedShape>>> {
        Self::read_pieces_on(Lattice::Square, bytes)
    }

    /// Reads a box of pieces on any lattice, drawn as for [`Self::read_all_on`]. Triangles are `^`
    /// and `v`, and so have no letters.
    pub fn read_pieces_on(lattice: Lattice, bytes: &[u8]) -> Result<Reading<Vec<NamedShape>>> {
        Reader::on(lattice).pieces(bytes)
    }
}
