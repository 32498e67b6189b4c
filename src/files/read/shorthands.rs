//! The readers that need no [`Reader`] to be made.

use super::reader::Reader;
use super::reading::Reading;
use crate::error::Result;
use crate::grid::{Bitboard, Board, Lattice};
use crate::model::{NamedShape, Shape};

impl Board {
    /// Reads a board of squares, as [`Reader::board`] does. `free` names all the free characters, or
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
