//! Balls in the face-centred cubic packing, as square layers that lie in each other's hollows.
//!
//! They are stored as cubes are. Each layer starts half a row above the last and half a column to
//! its left, so a full box leans. The centres are the points of space whose coordinates have an
//! even sum, and they have all the symmetries of the cube.

use super::Lattice;
use super::spec::{
    Allowances, Arrangement, BoardNames, Geometry, LatticeSpec, NamedBoard, Polyforms,
    RegularTiles, TileNames,
};
use crate::error::Result;
use crate::grid::{Board, CellSet, Symmetry, Vector};

pub(super) static SPEC: LatticeSpec = LatticeSpec {
    name: "ball",
    geometry: &Balls,
    arrangement: Arrangement::Layered {
        has_round_cells: true,
    },
    boards: BoardNames {
        of_size: |sides| CellSet::of_size(Lattice::Ball, sides),
        named: &[
            NamedBoard {
                name: "pyramid",
                description: "pyramid of {} layers",
                takes_three_sides: false,
                make: |[layers, ..]| pyramid(layers),
            },
            NamedBoard {
                name: "tetrahedron",
                description: "tetrahedron of side {}",
                takes_three_sides: false,
                make: |[side, ..]| tetrahedron(side),
            },
        ],
        examples: "3x4x5, nor pyramid:N or tetrahedron:N",
    },
    tiles: TileNames {
        pieces: &[],
        sets: &[],
        polyforms: Polyforms {
            suffix: "sphere",
            plural: "s",
            words: &[
                &["monosphere"],
                &["disphere"],
                &["trisphere"],
                &["tetrasphere"],
                &["pentasphere"],
                &["hexasphere"],
            ],
            // This area has about 53,000 fixed shapes, and the next eleven times as many.
            most_area: 6,
        },
        regular: RegularTiles {
            setting: None,
            of_side: pyramid,
            most_side: 64,
        },
        from_squares: Some(|squares| squares.as_layer_of(Lattice::Ball)),
        advice: "give a piece (L3, T4), a size (2x3) or a drawing ('#./..//##/##')",
    },
    allows: Allowances {
        wrapping: false,
        grid_line_rules: false,
        rewrites: false,
        fixed_dimer_counts: false,
    },
};

/// A ball bears four balls, touches four in its own layer, and rests on four.
const STEPS: &[Vector] = &[
    [-1, -1, -1],
    [-1, -1, 0],
    [-1, 0, -1],
    [-1, 0, 0],
    [0, -1, 0],
    [0, 0, -1],
    [0, 0, 1],
    [0, 1, 0],
    [1, 0, 0],
    [1, 0, 1],
    [1, 1, 0],
    [1, 1, 1],
];

struct Balls;

impl Geometry for Balls {
    fn has(&self, _: Symmetry) -> bool {
        true
    }

    /// The layer comes first, since the first axis is the one that a scan runs along.
    fn centre(&self, [layer, row, col]: Vector) -> Vector {
        [layer, row + col - layer, row - col]
    }

    fn cell_with_centre(&self, [layer, along, across]: Vector) -> Vector {
        let row = (layer + along + across) / 2;
        [layer, row, row - across]
    }

    /// A box leans along the second axis. So it stays a box only if that is reversed together with
    /// the layers, and no axes are exchanged.
    fn image_of_box(&self, symmetry: Symmetry, sides: [u64; 3]) -> Option<[u64; 3]> {
        let [flips_layers, flips_along, flips_across] = symmetry.flips();
        let keeps_axes = symmetry.keeps_third_axis() && !symmetry.transpose;
        if !keeps_axes || flips_layers != flips_along {
            return None;
        }
        // The last two axes are the diagonals of a layer, so to reverse just one transposes it.
        let [layers, rows, cols] = sides;
        let is_transposed = flips_along != flips_across;
        Some(if is_transposed {
            [layers, cols, rows]
        } else {
            sides
        })
    }

    fn steps_from(&self, _: Vector) -> &'static [Vector] {
        STEPS
    }

    /// Three balls can all touch each other.
    fn is_dark(&self, _: Vector) -> Option<bool> {
        None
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
    /// Makes the pyramid of balls whose layers have 1, 4, 9 and so on. Fails if its box is past
    /// [`Bitboard::MAX_CELLS`](crate::Bitboard::MAX_CELLS).
    ///
    /// ```
    /// assert_eq!(tilecount::Board::pyramid(2)?.to_string(), ".#\n##\n--\n..\n..\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn pyramid(layers: u64) -> Result<Self> {
        pyramid(layers).map(Self::of)
    }
}

fn pyramid(layers: u64) -> Result<CellSet> {
    let full = CellSet::full(Lattice::Ball, [layers; 3]);
    full.with_rectangle_in_each_layer(|layer| [0..layer + 1, 0..layer + 1])
}

/// Makes a tetrahedron that stands on an edge. Each layer has a row more than the last, and a
/// column fewer.
fn tetrahedron(side: u64) -> Result<CellSet> {
    let full = CellSet::full(Lattice::Ball, [side; 3]);
    full.with_rectangle_in_each_layer(|layer| [0..layer + 1, layer..side])
}
