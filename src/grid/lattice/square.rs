//! Squares. A stack is one cell, so the bitboard is the board as it is drawn.

use super::Lattice;
use super::spec::{
    Allowances, Arrangement, BoardNames, Geometry, LatticeSpec, NamedBoard, Polyforms,
    RegularTiles, TileNames,
};
use crate::error::Result;
use crate::grid::{Board, CellSet, Symmetry, Vector};
use crate::setting::Setting;

pub(super) static SPEC: LatticeSpec = LatticeSpec {
    name: "square",
    geometry: &Squares,
    arrangement: Arrangement::Plain,
    boards: BoardNames {
        of_size: |[_, rows, cols]| CellSet::of_size(Lattice::Square, [rows, cols, 1]),
        named: &[
            NamedBoard {
                name: "aztec",
                description: "Aztec diamond of order {}",
                takes_three_sides: false,
                make: |[order, ..]| aztec_diamond(order),
            },
            NamedBoard {
                name: "staircase",
                description: "staircase of {} steps",
                takes_three_sides: false,
                make: |[steps, ..]| CellSet::staircase(steps),
            },
        ],
        examples: "8x8 or 3x4x5, nor aztec:N or staircase:N",
    },
    tiles: TileNames {
        pieces: PIECES,
        sets: &[("kanoodle", KANOODLE)],
        polyforms: Polyforms {
            suffix: "omino",
            plural: "es",
            words: &[
                &["monomino", "monomer"],
                &["domino", "dimer"],
                &["tromino", "triomino", "trimino"],
                &["tetromino", "tetramino", "tetrimino"],
                &["pentomino", "pentamino"],
                &["hexomino", "hexamino"],
                &["heptomino", "septomino"],
                &["octomino"],
                &["nonomino", "enneomino"],
                &["decomino"],
            ],
            // This area has about 36,000 fixed shapes.
            most_area: 10,
        },
        regular: RegularTiles {
            setting: Some(Setting::Squares),
            of_side: |side| Ok(CellSet::rectangle(side, side)),
            most_side: u64::MAX,
        },
        from_squares: None,
        advice: "give a piece (domino, L3, T4, X5), a size (2x3) or a drawing ('##/#.')",
    },
    allows: Allowances {
        wrapping: true,
        grid_line_rules: true,
        rewrites: true,
        fixed_dimer_counts: false,
    },
};

const PIECES: &[(&str, &str)] = &[
    ("monomino", "#"),
    ("domino", "##"),
    ("I3", "###"),
    ("L3", "#./##"),
    ("I4", "####"),
    ("O4", "##/##"),
    ("T4", "###/.#."),
    ("S4", ".##/##."),
    ("Z4", "##./.##"),
    ("L4", "#./#./##"),
    ("J4", ".#/.#/##"),
    ("F5", ".##/##./.#."),
    ("I5", "#####"),
    ("L5", "#./#./#./##"),
    ("N5", ".#/.#/##/#."),
    ("P5", "##/##/#."),
    ("T5", "###/.#./.#."),
    ("U5", "#.#/###"),
    ("V5", "#../#../###"),
    ("W5", "#../##./.##"),
    ("X5", ".#./###/.#."),
    ("Y5", ".#/##/.#/.#"),
    ("Z5", "##./.#./.##"),
];

/// The pieces of Kanoodle and Lonpos: L3, I4, O4, L4, and the pentominoes L, N, P, U, V, W, X and Y.
const KANOODLE: &[&str] = &[
    "#./##",
    "####",
    "##/##",
    "#./#./##",
    "#./#./#./##",
    ".#/.#/##/#.",
    "##/##/#.",
    "#.#/###",
    "#../#../###",
    "#../##./.##",
    ".#./###/.#.",
    ".#/##/.#/.#",
];

struct Squares;

impl Geometry for Squares {
    fn has(&self, symmetry: Symmetry) -> bool {
        let [.., flips_depth] = symmetry.flips();
        symmetry.keeps_third_axis() && !flips_depth
    }

    fn image_of_box(&self, symmetry: Symmetry, sides: [u64; 3]) -> Option<[u64; 3]> {
        Some(symmetry.reordered(sides))
    }

    fn steps_from(&self, _: Vector) -> &'static [Vector] {
        &[[-1, 0, 0], [0, -1, 0], [0, 1, 0], [1, 0, 0]]
    }

    fn is_dark(&self, [row, col, _]: Vector) -> Option<bool> {
        Some((row + col) % 2 == 0)
    }

    fn drawn(&self, [row, col, _]: Vector) -> Vector {
        [0, row, col]
    }

    fn drawn_at(&self, [layer, row, col]: Vector) -> Option<Vector> {
        (layer == 0).then_some([row, col, 0])
    }

    fn steps_in_drawing(&self, _: bool) -> &'static [Vector] {
        &[[0, -1, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0]]
    }
}

impl Board {
    /// Makes the Aztec diamond: centred rows of 2, 4, ..., 2N, 2N, ..., 4, 2 cells, where N is the
    /// order. Fails past [`Bitboard::MAX_CELLS`](crate::Bitboard::MAX_CELLS).
    ///
    /// ```
    /// assert_eq!(tilecount::Board::aztec(2)?.to_string(), "#..#\n....\n....\n#..#\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn aztec(order: u64) -> Result<Self> {
        aztec_diamond(order).map(Self::of)
    }

    /// Makes left-aligned rows of 1, 2, ..., `steps` cells. Fails past
    /// [`Bitboard::MAX_CELLS`](crate::Bitboard::MAX_CELLS).
    pub fn staircase(steps: u64) -> Result<Self> {
        CellSet::staircase(steps).map(Self::of)
    }
}

impl CellSet {
    /// Makes the staircase, which is both a board and a tile.
    pub(crate) fn staircase(steps: u64) -> Result<Self> {
        Self::rectangle(steps, steps).with_run_in_each_row(|row| 0..row + 1)
    }
}

fn aztec_diamond(order: u64) -> Result<CellSet> {
    let side = order.saturating_mul(2);
    CellSet::rectangle(side, side).with_run_in_each_row(|row| {
        let half = (row + 1).min(side - row);
        order - half..order + half
    })
}
