//! Cubes. A row of the bitboard is a whole layer, and a stack is one row of that layer.

use super::Lattice;
use super::spec::{
    Allowances, Arrangement, BoardNames, Geometry, LatticeSpec, Polyforms, RegularTiles, TileNames,
};
use crate::error::Result;
use crate::grid::{Board, CellSet, Symmetry, Vector};
use crate::setting::Setting;

pub(super) static SPEC: LatticeSpec = LatticeSpec {
    name: "cube",
    geometry: &Cubes,
    arrangement: Arrangement::Layered {
        has_round_cells: false,
    },
    boards: BoardNames {
        of_size: CellSet::cuboid,
        named: &[],
        examples: "3x4x5",
    },
    tiles: TileNames {
        pieces: &[],
        sets: &[("soma", SOMA)],
        polyforms: Polyforms {
            suffix: "cube",
            plural: "s",
            words: &[
                &["monocube"],
                &["dicube"],
                &["tricube"],
                &["tetracube"],
                &["pentacube"],
                &["hexacube"],
                &["heptacube"],
                &["octacube"],
            ],
            // This area has about 163,000 fixed shapes.
            most_area: 8,
        },
        regular: RegularTiles {
            setting: Some(Setting::Cubes),
            of_side: |side| CellSet::cuboid([side; 3]),
            most_side: u64::MAX,
        },
        from_squares: Some(|squares| squares.as_layer_of(Lattice::Cube)),
        advice: "give a piece (L3, T4), a size (1x2x3) or a drawing ('##/#.//#./..')",
    },
    allows: Allowances {
        wrapping: false,
        grid_line_rules: false,
        rewrites: false,
        fixed_dimer_counts: false,
    },
};

/// The pieces of Piet Hein's Soma cube: all shapes of up to four cubes that are not bricks.
const SOMA: &[&str] = &[
    "#./##",
    "#./#./##",
    "###/.#.",
    "##./.##",
    "##/#.//#./..",
    "##/#.//.#/..",
    "##/#.//../#.",
];

const STEPS: &[Vector] = &[
    [-1, 0, 0],
    [0, -1, 0],
    [0, 0, -1],
    [0, 0, 1],
    [0, 1, 0],
    [1, 0, 0],
];

struct Cubes;

impl Geometry for Cubes {
    fn has(&self, _: Symmetry) -> bool {
        true
    }

    fn image_of_box(&self, symmetry: Symmetry, sides: [u64; 3]) -> Option<[u64; 3]> {
        Some(symmetry.reordered(sides))
    }

    fn steps_from(&self, _: Vector) -> &'static [Vector] {
        STEPS
    }

    fn is_dark(&self, [layer, row, col]: Vector) -> Option<bool> {
        Some((layer + row + col) % 2 == 0)
    }

    fn drawn(&self, cell: Vector) -> Vector {
        cell
    }

    fn drawn_at(&self, position: Vector) -> Option<Vector> {
        Some(position)
    }

    fn steps_in_drawing(&self, _: bool) -> &'static [Vector] {
        STEPS
    }
}

impl Board {
    /// Makes a box of cubes that are all free. It takes no memory, and fails only past 2^128 cells.
    pub fn cuboid(layers: u64, rows: u64, cols: u64) -> Result<Self> {
        CellSet::cuboid([layers, rows, cols]).map(Self::of)
    }
}

impl CellSet {
    /// Makes a full box of cubes, which is both a board and a tile.
    pub(crate) fn cuboid(sides: [u64; 3]) -> Result<Self> {
        Self::of_size(Lattice::Cube, sides)
    }

    /// Gives the cubes that have the coordinates of these cells, which must come in layers.
    pub(crate) fn as_cubes(&self) -> Self {
        self.taken_for(Lattice::Cube)
    }
}
