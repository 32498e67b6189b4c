//! A tile's shape, and the ways it may be turned.

use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board, Cell, CellSet, Lattice, Symmetry, Vector};

/// Turned, a shape of a slanted lattice may need a box this long on both sides.
const MOST_SLANTED_SPAN: u64 = 1 << 12;

const NO_CELL: &str = "the shape has no cell; draw its cells with '#'";
const SIDE_OF_0: &str = "a tile cannot have a side of 0";

/// Which images of a shape may be placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    /// What is usual on a lattice: solid pieces cannot be flipped.
    pub(super) fn usual_on(lattice: Lattice) -> Self {
        match lattice {
            Lattice::Cube => Self::Rotate,
            _ => Self::Free,
        }
    }

    fn allows(self, symmetry: Symmetry, lattice: Lattice) -> bool {
        match self {
            Self::Free => true,
            Self::Rotate => lattice.geometry().is_turn(symmetry),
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
pub struct Shape(pub(crate) CellSet);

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
            return Err(Error::input(NO_CELL));
        }
        Ok(Self(cells.trimmed().into()))
    }

    /// A full rectangle. Fails if a side is 0.
    pub fn rectangle(rows: u64, cols: u64) -> Result<Self> {
        if rows == 0 || cols == 0 {
            return Err(Error::input(SIDE_OF_0));
        }
        Ok(Self(CellSet::rectangle(rows, cols)))
    }

    /// A full box of cubes. Fails if a side is 0, or past 2^128 cells.
    pub fn brick(layers: u64, rows: u64, cols: u64) -> Result<Self> {
        let sides = [layers, rows, cols];
        if sides.contains(&0) {
            return Err(Error::input(SIDE_OF_0));
        }
        CellSet::of_size(Lattice::Cube, sides).map(Self)
    }

    /// The shape of some cells of a lattice. Fails if there is none.
    pub(crate) fn of_cells(
        lattice: Lattice,
        cells: impl Iterator<Item = Vector> + Clone,
    ) -> Result<Self> {
        let (figure, _) = CellSet::of_cells(lattice, cells)?;
        let [rows, width, _] = figure.sides();
        if rows == 0 {
            return Err(Error::input(NO_CELL));
        }
        if lattice.is_slanted() && rows + width > MOST_SLANTED_SPAN {
            return Err(Error::size(format!(
                "a shape's rows and width on the {lattice} lattice are past the limit of \
                 {MOST_SLANTED_SPAN} together"
            )));
        }
        Ok(Self(figure))
    }

    /// The square, the cube or the triangle of triangles that has this side.
    pub(super) fn regular(lattice: Lattice, side: u64) -> Result<Self> {
        match lattice {
            Lattice::Square => Self::rectangle(side, side),
            Lattice::Cube => Self::brick(side, side, side),
            Lattice::Hex | Lattice::Triangle => CellSet::triangle(lattice, side).map(Self),
        }
    }

    /// The kind of its cells.
    pub fn lattice(&self) -> Lattice {
        self.0.lattice()
    }

    /// This shape, or a shape of squares as one layer of cubes if that is the lattice.
    pub(super) fn laid_on(self, lattice: Lattice) -> Self {
        if (self.lattice(), lattice) != (Lattice::Square, Lattice::Cube) {
            return self;
        }
        let layer = CellSet::full(lattice, [1, self.rows(), self.cols()]);
        if self.is_rectangle() {
            return Self(layer);
        }
        let cells = self.0.cells().map(|[row, col, _]| [0, row, col]);
        Self(layer.with_cells(cells).expect("it is as large as before"))
    }

    /// The cells, in the least rectangle around them. Fails past [`Bitboard::MAX_CELLS`], or unless
    /// they are squares.
    pub fn to_bitboard(&self) -> Result<Bitboard> {
        self.check_is_of(Lattice::Square)?;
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
    pub(crate) fn is_within(&self, board: &CellSet) -> bool {
        let mut sides = self.0.sides().into_iter().zip(board.sides());
        sides.all(|(side, room)| side <= room)
    }

    pub(crate) fn check_is_of(&self, lattice: Lattice) -> Result<()> {
        if self.lattice() == lattice {
            return Ok(());
        }
        Err(self.lattice().in_place_of(lattice, self))
    }

    /// Whether it fills its box.
    pub(crate) fn is_rectangle(&self) -> bool {
        self.0.pattern().is_none()
    }

    /// Whether it is a rectangle or a brick, which goes by its size.
    pub(crate) fn has_size(&self) -> bool {
        self.is_rectangle() && !self.lattice().is_slanted()
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Self {
        Self(self.0.transformed(symmetry))
    }

    /// The distinct images that `orient` allows, sorted.
    pub(crate) fn images(&self, orient: Orient) -> Vec<Self> {
        let mut images: Vec<_> = self
            .lattice()
            .symmetries()
            .filter(|&symmetry| orient.allows(symmetry, self.lattice()))
            .map(|symmetry| self.transformed(symmetry))
            .collect();
        images.sort();
        images.dedup();
        images
    }
}

impl From<Shape> for Board {
    /// The board whose free cells are those of the shape.
    fn from(shape: Shape) -> Self {
        Self::of(shape.0)
    }
}
