//! A tile's shape, and the ways it may be turned.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board, Cell, CellSet, Lattice, Symmetry, Vector};

/// A turned shape of a slanted lattice may need a box that is this long on both sides.
const MOST_SLANTED_SPAN: u64 = 1 << 12;
/// Where layers lean, a turned shape may need a cube whose side is the sum of the shape's sides.
/// Images are made before any limit of memory applies, so the cubes of one tile or family may have
/// this many cells together.
const MOST_CELLS_TO_TURN_IN: u128 = 1 << 24;

const NO_CELL: &str = "the shape has no cell; draw its cells with '#'";
const SIDE_OF_0: &str = "a tile cannot have a side of 0";

/// Which images of a shape may be placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Orient {
    /// The shape may be turned and flipped.
    #[default]
    Free,
    /// The shape may be turned, but not flipped.
    Rotate,
    /// The shape must lie as it is drawn.
    Fixed,
}

impl Orient {
    /// Gives the default on a lattice. Solid pieces cannot be flipped.
    pub(super) fn usual_on(lattice: Lattice) -> Self {
        if lattice.has_layers() {
            Self::Rotate
        } else {
            Self::Free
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
    /// Its own name, if it has one.
    pub name: Option<String>,
    /// The shape as it was drawn.
    pub shape: Shape,
    /// The number of copies that its label gives, if it gives one.
    pub copies: Option<RangeInclusive<u64>>,
}

impl NamedShape {
    pub(crate) fn new(name: Option<&str>, shape: Shape) -> Self {
        let name = name.map(String::from);
        Self {
            name,
            shape,
            copies: None,
        }
    }
}

impl Shape {
    /// Gives this shape a name, for [`TileSet::add_named`](crate::TileSet::add_named).
    pub fn named(self, name: &str) -> NamedShape {
        NamedShape::new(Some(name), self)
    }

    /// Makes the shape of these squares. Fails if there is none.
    pub fn new(cells: &Bitboard) -> Result<Self> {
        if cells.is_empty() {
            return Err(Error::input(NO_CELL));
        }
        Ok(Self(cells.trimmed().into()))
    }

    /// Makes a full rectangle. Fails if a side is 0.
    pub fn rectangle(rows: u64, cols: u64) -> Result<Self> {
        if rows == 0 || cols == 0 {
            return Err(Error::input(SIDE_OF_0));
        }
        Ok(Self(CellSet::rectangle(rows, cols)))
    }

    /// Makes a full box of cubes. Fails if a side is 0, or past 2^128 cells.
    pub fn brick(layers: u64, rows: u64, cols: u64) -> Result<Self> {
        Self::solid(Lattice::Cube, [layers, rows, cols])
    }

    /// Makes a full box on a lattice with layers. Fails as [`Self::brick`] does.
    pub(super) fn solid(lattice: Lattice, sides: [u64; 3]) -> Result<Self> {
        if sides.contains(&0) {
            return Err(Error::input(SIDE_OF_0));
        }
        (lattice.spec().boards.of_size)(sides).map(Self)
    }

    /// Makes the shape of some cells of a lattice. Fails if there is none.
    pub(crate) fn of_cells(
        lattice: Lattice,
        cells: impl Iterator<Item = Vector> + Clone,
    ) -> Result<Self> {
        let (cell_set, _) = CellSet::of_cells(lattice, cells)?;
        let [rows, width, _] = cell_set.sides();
        if rows == 0 {
            return Err(Error::input(NO_CELL));
        }
        if lattice.is_slanted() && rows + width > MOST_SLANTED_SPAN {
            return Err(Error::size(format!(
                "a shape's rows and width on the {lattice} lattice are past the limit of \
                 {MOST_SLANTED_SPAN} together"
            )));
        }
        Self(cell_set).if_it_can_be_turned()
    }

    /// Gives the shape back, unless its images would be too large to hold.
    pub(super) fn if_it_can_be_turned(self) -> Result<Self> {
        Self::check_can_be_turned(std::slice::from_ref(&self))?;
        Ok(self)
    }

    /// Fails if the images of these shapes, which are of one lattice, would be too large to hold.
    pub(super) fn check_can_be_turned(shapes: &[Self]) -> Result<()> {
        let lattice = shapes.first().map(Self::lattice);
        let Some(lattice) = lattice.filter(|it| it.has_leaning_layers()) else {
            return Ok(());
        };
        let span = |shape: &Self| shape.0.sides().map(u128::from).iter().sum::<u128>();
        let cubes = shapes.iter().map(|shape| span(shape).saturating_pow(3));
        if cubes.fold(0, u128::saturating_add) <= MOST_CELLS_TO_TURN_IN {
            return Ok(());
        }
        Err(Error::size(match shapes.len() {
            1 => format!(
                "a shape's layers, rows and columns on the {lattice} lattice are past the limit \
                 of {:.0} together",
                (MOST_CELLS_TO_TURN_IN as f64).cbrt()
            ),
            number => format!(
                "{number} shapes so large are past the limit for a family on the {lattice} \
                 lattice; list the sizes that are wanted"
            ),
        }))
    }

    /// Makes the lattice's square, cube or triangle of this side, which must be at least 1.
    pub(super) fn regular(lattice: Lattice, side: u64) -> Result<Self> {
        (lattice.spec().tiles.regular.of_side)(side).map(Self)
    }

    /// The kind of its cells.
    pub fn lattice(&self) -> Lattice {
        self.0.lattice()
    }

    /// Lays a shape of squares on a lattice that takes those. Any other shape stays as it is.
    pub(super) fn laid_on(self, lattice: Lattice) -> Self {
        match lattice.spec().tiles.from_squares {
            Some(lay) if self.lattice() == Lattice::Square => Self(lay(&self.0)),
            _ => self,
        }
    }

    /// Gives the cells in the least rectangle around them. Fails past [`Bitboard::MAX_CELLS`], or
    /// unless they are squares.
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

    /// Whether it fits within the board's edges once it is turned or flipped.
    pub(super) fn can_turn_within(&self, board: &CellSet) -> bool {
        self.lattice().symmetries().any(|symmetry| {
            let image = CellSet::full(self.lattice(), self.0.motion(symmetry).sides);
            Self(image).is_within(board)
        })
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

    /// Whether it is a rectangle or a full box of layers, which goes by its size.
    pub(crate) fn has_size(&self) -> bool {
        self.is_rectangle() && !self.lattice().is_slanted()
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Self {
        Self(self.0.transformed(symmetry))
    }

    /// Gives the distinct images that `orient` allows, in sorted order.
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
    /// Makes the board whose free cells are those of the shape.
    fn from(shape: Shape) -> Self {
        Self::of(shape.0)
    }
}
