//! Hexagons. A stack is one cell, and a full rectangle of the bitboard is a parallelogram.
//!
//! The centres lie on the plane of space where the coordinates add up to 0. The symmetries are
//! those that keep that plane.

use super::Lattice;
use super::spec::{
    Allowances, Arrangement, BoardNames, Geometry, LatticeSpec, NamedBoard, Polyforms,
    RegularTiles, Slant, TileNames,
};
use crate::error::Result;
use crate::grid::{CellSet, Symmetry, Vector};

pub(super) static SPEC: LatticeSpec = LatticeSpec {
    name: "hex",
    geometry: &Hexagons,
    arrangement: Arrangement::Slanted(Slant {
        stack_depth: 1,
        has_pointed_cells: false,
        out_of_step: "is out of step: hexagons stand in every other column, and each row has its \
                      cells between those of the last",
        leading_polygon: &[
            ([1, 0], (-1, 1)),
            ([2, 1], (0, 2)),
            ([2, 3], (1, 1)),
            ([1, 4], (1, -1)),
            ([0, 3], (0, -2)),
            ([0, 1], (-1, -1)),
        ],
        trailing_polygon: &[],
        // A hexagon's lowest point reaches a third of the way into the next row.
        overhang: [0.0, 1.0 / 3.0],
        colouring: |(_, col)| col % 3,
    }),
    boards: BoardNames {
        of_size: |[_, rows, cols]| CellSet::of_size(Lattice::Hex, [rows, cols, 1]),
        named: &[
            NamedBoard {
                name: "triangle",
                description: "triangle of side {}",
                takes_three_sides: false,
                make: |[side, ..]| triangle(side),
            },
            NamedBoard {
                name: "hexagon",
                description: "hexagon of side {}",
                takes_three_sides: true,
                make: hexagon,
            },
        ],
        examples: "4x6, nor triangle:N or hexagon:A,B,C",
    },
    tiles: TileNames {
        pieces: &[("monohex", "#"), ("dihex", "#.#")],
        sets: &[],
        polyforms: Polyforms {
            suffix: "hex",
            plural: "es",
            words: &[
                &["monohex"],
                &["dihex"],
                &["trihex"],
                &["tetrahex"],
                &["pentahex"],
                &["hexahex"],
                &["heptahex"],
                &["octahex"],
            ],
            // This area has about 77,000 fixed shapes.
            most_area: 9,
        },
        regular: RegularTiles {
            setting: None,
            of_side: triangle,
            most_side: 256,
        },
        from_squares: None,
        advice: "give a piece (monohex, dihex) or a drawing ('.#./#.#')",
    },
    allows: Allowances {
        wrapping: false,
        grid_line_rules: false,
        rewrites: false,
        fixed_dimer_counts: false,
    },
};

pub(super) struct Hexagons;

impl Geometry for Hexagons {
    fn has(&self, symmetry: Symmetry) -> bool {
        matches!(symmetry.flips(), [false, false, false] | [true, true, true])
    }

    fn is_turn(&self, symmetry: Symmetry) -> bool {
        // Within the plane, reversing all three axes is a half turn.
        !symmetry.transpose
    }

    fn centre(&self, [row, stack, _]: Vector) -> Vector {
        [row, stack, -row - stack]
    }

    fn cell_with_centre(&self, [row, stack, _]: Vector) -> Vector {
        [row, stack, 0]
    }

    fn image_of_box(&self, symmetry: Symmetry, sides: [u64; 3]) -> Option<[u64; 3]> {
        symmetry
            .keeps_third_axis()
            .then(|| symmetry.reordered(sides))
    }

    fn steps_from(&self, _: Vector) -> &'static [Vector] {
        &[
            [-1, 0, 0],
            [-1, 1, 0],
            [0, -1, 0],
            [0, 1, 0],
            [1, -1, 0],
            [1, 0, 0],
        ]
    }

    fn is_dark(&self, _: Vector) -> Option<bool> {
        None
    }

    fn drawn(&self, [row, stack, _]: Vector) -> Vector {
        [0, row, 2 * stack + row]
    }

    fn drawn_at(&self, [layer, row, col]: Vector) -> Option<Vector> {
        let is_in_step = (col - row) % 2 == 0;
        (layer == 0 && is_in_step).then_some([row, (col - row) / 2, 0])
    }

    /// The positions that overlap the cell are included, so that a piece whose cells are out of
    /// step is refused, and not taken for two pieces.
    fn steps_in_drawing(&self, _: bool) -> &'static [Vector] {
        &[
            [0, -1, -1],
            [0, -1, 0],
            [0, -1, 1],
            [0, 0, -2],
            [0, 0, -1],
            [0, 0, 1],
            [0, 0, 2],
            [0, 1, -1],
            [0, 1, 0],
            [0, 1, 1],
        ]
    }
}

/// Makes rows of 1, 2, ..., `side` hexagons: half of a rhombus, with the diagonal that halves it.
fn triangle(side: u64) -> Result<CellSet> {
    let rhombus = CellSet::full(Lattice::Hex, [side, side, 1]);
    rhombus.between_diagonals(side.saturating_sub(1)..u64::MAX)
}

/// Makes a hexagon whose sides have so many cells. Two sides share the cell at their corner.
fn hexagon(sides @ [top, right, left]: [u64; 3]) -> Result<CellSet> {
    if sides.contains(&0) {
        return Ok(CellSet::full(Lattice::Hex, [0, 0, 1]));
    }
    let rows = right.saturating_add(left - 1);
    let width = top.saturating_add(left - 1);
    let parallelogram = CellSet::full(Lattice::Hex, [rows, width, 1]);
    parallelogram.between_diagonals(left - 1..width.saturating_add(right - 1))
}
