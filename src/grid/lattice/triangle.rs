//! Triangles. A stack is the lozenge `v^`, and a full rectangle of the bitboard is a parallelogram.
//!
//! The corners are the centres of the hex lattice, three times as far apart. So the two have the
//! same symmetries, and a triangle's centre has whole coordinates.

use super::Lattice;
use super::hex::Hexagons;
use super::spec::{
    Allowances, Arrangement, BoardNames, Geometry, LatticeSpec, NamedBoard, Polyforms,
    RegularTiles, Slant, TileNames,
};
use crate::error::Result;
use crate::grid::{CellSet, Symmetry, Vector};
use crate::setting::Setting;

/// A stack holds one triangle of each kind.
const STACK_DEPTH: u64 = 2;
/// The place of `^` in its stack.
const POINT_UP: i128 = 1;

pub(super) static SPEC: LatticeSpec = LatticeSpec {
    name: "triangle",
    geometry: &Triangles,
    arrangement: Arrangement::Slanted(Slant {
        stack_depth: STACK_DEPTH,
        has_pointed_cells: true,
        out_of_step: "is out of step: '^' and 'v' alternate, along each row and down each column",
        leading_polygon: &[([1, 0], (0, 1)), ([2, 3], (1, 0)), ([0, 3], (0, -1))],
        trailing_polygon: &[([0, 0], (-1, 0)), ([2, 0], (0, 1)), ([1, 3], (0, -1))],
        // A triangle takes one column, but its base is two columns wide.
        overhang: [1.0, 0.0],
        colouring: |(row, col)| (row + col) % 2,
    }),
    boards: BoardNames {
        of_size: |[_, rows, cols]| CellSet::of_size(Lattice::Triangle, [rows, cols, STACK_DEPTH]),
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
        pieces: &[("moniamond", "^"), ("lozenge", "^v")],
        sets: &[],
        polyforms: Polyforms {
            suffix: "iamond",
            plural: "s",
            words: &[
                &["moniamond"],
                &["diamond"],
                &["triamond"],
                &["tetriamond"],
                &["pentiamond"],
                &["hexiamond"],
                &["heptiamond"],
                &["octiamond"],
            ],
            // This area has about 39,000 fixed shapes.
            most_area: 12,
        },
        regular: RegularTiles {
            setting: Some(Setting::Triangles),
            of_side: triangle,
            most_side: 256,
        },
        from_squares: None,
        advice: "give a piece (moniamond, lozenge) or a drawing ('.^./^v^')",
    },
    allows: Allowances {
        wrapping: false,
        grid_line_rules: false,
        rewrites: false,
        fixed_dimer_counts: true,
    },
};

struct Triangles;

impl Geometry for Triangles {
    fn has(&self, symmetry: Symmetry) -> bool {
        Hexagons.has(symmetry)
    }

    fn is_turn(&self, symmetry: Symmetry) -> bool {
        Hexagons.is_turn(symmetry)
    }

    fn centre(&self, [row, stack, place]: Vector) -> Vector {
        let thirds = place + 1;
        Hexagons.centre([3 * row + thirds, 3 * stack + thirds, 0])
    }

    fn cell_with_centre(&self, [down, across, _]: Vector) -> Vector {
        let thirds = down.rem_euclid(3);
        [down.div_euclid(3), across.div_euclid(3), thirds - 1]
    }

    fn image_of_box(&self, symmetry: Symmetry, sides: [u64; 3]) -> Option<[u64; 3]> {
        Hexagons.image_of_box(symmetry, sides)
    }

    fn steps_from(&self, [.., place]: Vector) -> &'static [Vector] {
        if place == POINT_UP {
            &[[0, 0, -1], [0, 1, -1], [1, 0, -1]]
        } else {
            &[[-1, 0, 1], [0, -1, 1], [0, 0, 1]]
        }
    }

    fn is_dark(&self, [.., place]: Vector) -> Option<bool> {
        Some(place == POINT_UP)
    }

    fn imbalance_in_words(&self, more: &str, than: &str) -> String {
        format!("the board has {more} triangles that point one way {than} the other")
    }

    fn drawn(&self, [row, stack, place]: Vector) -> Vector {
        [0, row, 2 * stack + place + row]
    }

    fn drawn_at(&self, [layer, row, col]: Vector) -> Option<Vector> {
        let along = col - row;
        (layer == 0).then_some([row, along.div_euclid(2), along.rem_euclid(2)])
    }

    fn points_up(&self, [.., place]: Vector) -> bool {
        place == POINT_UP
    }

    fn steps_in_drawing(&self, points_up: bool) -> &'static [Vector] {
        if points_up {
            &[[0, 0, -1], [0, 0, 1], [0, 1, 0]]
        } else {
            &[[0, -1, 0], [0, 0, -1], [0, 0, 1]]
        }
    }
}

/// Makes the triangle of this side that points up, which is half of a rhombus.
fn triangle(side: u64) -> Result<CellSet> {
    let rhombus = CellSet::full(Lattice::Triangle, [side, side, STACK_DEPTH]);
    rhombus.between_diagonals(side..u64::MAX)
}

/// Makes a hexagon with sides of these lengths.
fn hexagon([top, right, left]: [u64; 3]) -> Result<CellSet> {
    let rows = right.saturating_add(left);
    let width = top.saturating_add(left);
    let parallelogram = CellSet::full(Lattice::Triangle, [rows, width, STACK_DEPTH]);
    parallelogram.between_diagonals(left..width.saturating_add(right))
}
