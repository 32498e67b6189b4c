//! What a lattice's file must say. Its behaviour is a [`Geometry`], and the rest is plain data.
//!
//! No field has a default, so a new lattice does not compile until it has answered every question.

use crate::error::Result;
use crate::grid::{Cell, CellSet, Symmetry, Vector};
use crate::setting::Setting;

/// All that sets one lattice apart from the others.
pub(crate) struct LatticeSpec {
    /// The user calls the lattice by this name, and messages call one of its cells by it.
    /// Fingerprints hold it too.
    pub name: &'static str,
    pub geometry: &'static dyn Geometry,
    pub arrangement: Arrangement,
    pub boards: BoardNames,
    pub tiles: TileNames,
    pub allows: Allowances,
}

/// How the cells of a lattice lie: among themselves, under its symmetries, and in a drawing.
pub(crate) trait Geometry: Sync {
    /// Whether the symmetry takes the lattice to itself.
    fn has(&self, symmetry: Symmetry) -> bool;

    /// Whether a tile can follow one of the lattice's symmetries without being flipped.
    fn is_turn(&self, symmetry: Symmetry) -> bool {
        symmetry.is_turn_of_space()
    }

    /// Gives the middle of a cell, in the space on which the symmetries act.
    fn centre(&self, cell: Vector) -> Vector {
        cell
    }

    /// Undoes [`Self::centre`].
    fn cell_with_centre(&self, centre: Vector) -> Vector {
        centre
    }

    /// Gives the sides of a box's image under one of the lattice's symmetries, if that takes every
    /// box to a box.
    fn image_of_box(&self, symmetry: Symmetry, sides: [u64; 3]) -> Option<[u64; 3]>;

    /// Gives the steps from a cell to each cell that shares a side with it.
    fn steps_from(&self, cell: Vector) -> &'static [Vector];

    /// Says whether the cell is dark, if two colours can tell every cell from its neighbours.
    fn is_dark(&self, cell: Vector) -> Option<bool>;

    /// Says in words that a board has `more` cells of one of those colours `than` of the other.
    fn imbalance_in_words(&self, more: &str, than: &str) -> String {
        format!(
            "coloured as a chessboard, the board has {more} cells of one colour {than} of the other"
        )
    }

    /// Gives the cell's layer, row and column in a drawing.
    fn drawn(&self, cell: Vector) -> Vector;

    /// Gives the cell that is drawn at a layer, row and column, if one is.
    fn drawn_at(&self, position: Vector) -> Option<Vector>;

    /// Whether the cell is drawn as `^`. Only [pointed cells](Slant::has_pointed_cells) can be.
    fn points_up(&self, _cell: Vector) -> bool {
        false
    }

    /// Gives the steps, in layers, rows and columns of a drawing, from a cell to the positions at
    /// which another cell would be part of the same piece.
    fn steps_in_drawing(&self, points_up: bool) -> &'static [Vector];
}

/// How the rows and stacks of a lattice appear in its drawing.
pub(crate) enum Arrangement {
    /// A stack is one cell, and the bitboard is the drawing.
    Plain,
    /// Each row lies half a stack to the right of the row above it.
    Slanted(Slant),
    /// A row of the bitboard is a whole layer, and a stack is one row of that layer. So a cell's
    /// coordinates are its position in the drawing, and boards differ in the depth of their stacks.
    Layered {
        /// Whether a picture draws the cells as discs, and not as squares.
        #[cfg_attr(
            not(feature = "cli"),
            expect(dead_code, reason = "only pictures read it")
        )]
        has_round_cells: bool,
    },
}

/// How a slanted lattice is drawn. A stack takes two columns of the text.
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only pictures read the polygons")
)]
pub(crate) struct Slant {
    /// The number of cells in one stack.
    pub stack_depth: u64,
    /// Whether each cell points up or down. It is then drawn as `^` or `v`, and by no other mark.
    pub has_pointed_cells: bool,
    /// Ends a sentence that starts with a cell which is drawn where none can be.
    pub out_of_step: &'static str,
    /// The polygon that a picture draws at every other position of the drawing, clockwise.
    pub leading_polygon: &'static [Corner],
    /// The polygon at the positions between those. It is empty if a cell takes both columns.
    pub trailing_polygon: &'static [Corner],
    /// The columns and the rows by which a polygon reaches past the positions that it takes.
    pub overhang: [f64; 2],
    /// Gives each position a number below 3, so that neighbouring cells differ.
    pub colouring: fn(Cell) -> usize,
}

impl Slant {
    /// The number of columns that one cell takes in a drawing.
    pub fn cell_width(&self) -> usize {
        if self.stack_depth == 1 { 2 } else { 1 }
    }
}

/// A corner of a polygon, in columns and in thirds of a row from the top left of its position. With
/// it comes the step, in rows and columns, to the neighbour across the side that follows it.
pub(crate) type Corner = ([u8; 2], (isize, isize));

/// The boards that a user can ask for without drawing them.
pub(crate) struct BoardNames {
    /// Makes the board of a size, given as layers, rows and columns. A lattice with no layers
    /// ignores the first.
    pub of_size: fn([u64; 3]) -> Result<CellSet>,
    pub named: &'static [NamedBoard],
    /// Ends the sentence "... is not a size such as".
    pub examples: &'static str,
}

/// A family of boards that is asked for as `NAME:N`.
pub(crate) struct NamedBoard {
    pub name: &'static str,
    /// Describes one of the boards, with `{}` in the place of its size.
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only a plot's title reads it")
    )]
    pub description: &'static str,
    /// Whether it may also be asked for as `NAME:A,B,C`.
    pub takes_three_sides: bool,
    /// Makes the board. A single number comes three times.
    pub make: fn([u64; 3]) -> Result<CellSet>,
}

/// The tiles that a user can ask for without drawing them.
pub(crate) struct TileNames {
    /// The name and the drawing of each piece. A tile that has two of them among its images takes
    /// the first name.
    pub pieces: &'static [(&'static str, &'static str)],
    /// The name of each set of pieces, with their drawings.
    pub sets: &'static [(&'static str, &'static [&'static str])],
    pub polyforms: Polyforms,
    pub regular: RegularTiles,
    /// Lays a shape of squares on this lattice, if it takes the tiles of squares as its own.
    pub from_squares: Option<fn(&CellSet) -> CellSet>,
    /// Tells a user who has named no tile what to give instead.
    pub advice: &'static str,
}

/// The families of all connected shapes of one area.
pub(crate) struct Polyforms {
    /// The word that follows a number of cells, as in `7-omino`.
    pub suffix: &'static str,
    /// The letters that make the suffix and the words plural.
    pub plural: &'static str,
    /// The words for a shape of one cell, of two cells, and so on. The first of each is the usual
    /// one.
    pub words: &'static [&'static [&'static str]],
    /// The largest area of a family. All its members are made before any limit of memory or time
    /// applies, and each further cell gives three to eleven times as many.
    pub most_area: u64,
}

/// The tiles that go by their side alone, as squares do. The one of side 1 is a single cell.
pub(crate) struct RegularTiles {
    /// The setting that lists them, if there is one.
    pub setting: Option<Setting>,
    pub of_side: fn(u64) -> Result<CellSet>,
    /// Tiles that are held cell by cell take about the cube of this many bits together.
    pub most_side: u64,
}

/// The questions and the methods that hold only on some lattices.
pub(crate) struct Allowances {
    /// The edges of a board may be joined.
    pub wrapping: bool,
    /// Straight lines run between all rows and all columns, and four cells meet where they cross.
    /// The rules tatami and fault-free are about those lines.
    pub grid_line_rules: bool,
    /// The rewrites hold, which take rows and columns out or put junctions in the place of cells.
    pub rewrites: bool,
    /// Every tiling of a board by dimers has equally many of them in each direction. So random
    /// flips draw fairly whatever each direction weighs, and a full box has a single tiling.
    pub fixed_dimer_counts: bool,
}
