//! A tile's shape, and the ways it may be turned.

use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board, Cell, Symmetry};

/// Which images of a shape may be placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Orient {
    /// Turned and flipped.
    #[default]
    Free,
    /// Turned only.
    Rotate,
    /// As drawn.
    Fixed,
}

impl Orient {
    fn allows(self, symmetry: Symmetry) -> bool {
        match self {
            Self::Free => true,
            Self::Rotate => symmetry.is_turn(),
            Self::Fixed => symmetry == Symmetry::IDENTITY,
        }
    }
}

/// A set of cells that is not empty, apart from where it lies. It need not be connected.
///
/// It parses from a name in the catalogue, a size, or a drawing, and displays as one of those.
///
/// ```
/// use tilecount::Shape;
/// assert_eq!("o4".parse::<Shape>()?, "2x2".parse()?);
/// assert_eq!("#./##".parse::<Shape>()?.to_string(), "L3");
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape(pub(crate) Board);

/// A shape, and what its owner calls it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedShape {
    /// `None` if it has no name of its own.
    pub name: Option<String>,
    /// As it was drawn.
    pub shape: Shape,
}

impl NamedShape {
    pub(crate) fn new(name: Option<&str>, shape: Shape) -> Self {
        let name = name.map(String::from);
        Self { name, shape }
    }
}

impl Shape {
    /// This shape under a name, for [`TileSet::add_named`](crate::TileSet::add_named).
    pub fn named(self, name: &str) -> NamedShape {
        NamedShape::new(Some(name), self)
    }

    /// The shape of these cells. Fails if there is none.
    pub fn new(cells: &Bitboard) -> Result<Self> {
        if cells.is_empty() {
            return Err(Error::input(
                "the shape has no cell; draw its cells with '#'",
            ));
        }
        Ok(Self(cells.trimmed().into()))
    }

    /// A full rectangle. Fails if a side is 0.
    pub fn rectangle(rows: u64, cols: u64) -> Result<Self> {
        if rows == 0 || cols == 0 {
            return Err(Error::input("a tile cannot have a side of 0"));
        }
        Ok(Self(Board::rectangle(rows, cols)))
    }

    /// A drawing on one line, such as `##/#.`: `/` ends a row, and every mark but `.` is a cell.
    pub(super) fn from_drawing(text: &str) -> Result<Self> {
        let rows: Vec<&str> = text.split('/').collect();
        let cols = rows.iter().map(|marks| marks.len()).max().unwrap_or(0);
        let mut cells = Bitboard::new(rows.len(), cols)?;
        for (row, marks) in rows.iter().enumerate() {
            cells.fill_row(row, marks.bytes().map(|mark| mark != b'.'));
        }
        Self::new(&cells).map_err(|error| Error::input(format!("'{text}': {error}")))
    }

    /// The cells, in the least rectangle around them. Fails past [`Bitboard::MAX_CELLS`].
    pub fn to_bitboard(&self) -> Result<Bitboard> {
        self.0.to_bitboard()
    }

    pub(crate) fn rows(&self) -> u64 {
        self.0.rows()
    }

    pub(crate) fn cols(&self) -> u64 {
        self.0.cols()
    }

    pub(crate) fn area(&self) -> u128 {
        self.0.free_cells()
    }

    pub(crate) fn has_cell(&self, cell: Cell) -> bool {
        self.0.is_free(cell)
    }

    pub(crate) fn has_no_empty_row(&self) -> bool {
        let has_cell_in = |row| (0..self.cols() as usize).any(|col| self.has_cell((row, col)));
        self.is_rectangle() || (0..self.rows() as usize).all(has_cell_in)
    }

    /// Whether it fits within the board's edges, as it lies.
    pub(crate) fn is_within(&self, board: &Board) -> bool {
        self.rows() <= board.rows() && self.cols() <= board.cols()
    }

    pub(crate) fn is_rectangle(&self) -> bool {
        self.0.pattern().is_none()
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Self {
        Self(self.0.transformed(symmetry))
    }

    /// The distinct images that `orient` allows, sorted.
    pub(crate) fn images(&self, orient: Orient) -> Vec<Self> {
        let mut images: Vec<_> = Symmetry::all()
            .filter(|&symmetry| orient.allows(symmetry))
            .map(|symmetry| self.transformed(symmetry))
            .collect();
        images.sort();
        images.dedup();
        images
    }
}
