//! Seeded random boards and tiles.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{Bitboard, Cell, Engine, Options, Orient, Problem, Shape, TileSet, Wrap};

pub use crate::seeded::seeded;

use crate::brute;

pub const UNLIMITED: RangeInclusive<u64> = 0..=u64::MAX;

/// These engines take any small problem.
pub const ENGINES: [Engine; 6] = [
    Engine::Auto,
    Engine::Backtrack,
    Engine::Memo,
    Engine::Search,
    Engine::Split,
    Engine::Tree,
];

pub fn with(engine: Engine) -> Options {
    let mut options = Options::default();
    options.engine = engine;
    options
}

/// The cells of a rectangle, in row-major order.
pub fn all_cells(rows: usize, cols: usize) -> impl Iterator<Item = Cell> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

pub fn bitboard(cells: &[Cell]) -> Bitboard {
    let rows = cells.iter().map(|(row, _)| row + 1).max().unwrap_or(0);
    let cols = cells.iter().map(|(_, col)| col + 1).max().unwrap_or(0);
    let mut board = Bitboard::new(rows, cols).unwrap();
    for &cell in cells {
        board.insert(cell);
    }
    board
}

pub fn shape(cells: &[Cell]) -> Shape {
    Shape::new(&bitboard(cells)).unwrap()
}

pub fn problem(size: &str, tiles: &str) -> Problem {
    Problem::new(size.parse().unwrap(), TileSet::parse(tiles).unwrap())
}

#[derive(Clone, Debug)]
pub struct Tile {
    pub cells: Vec<Cell>,
    pub supply: RangeInclusive<u64>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub rows: usize,
    pub cols: usize,
    pub free: BTreeSet<Cell>,
    pub tiles: Vec<Tile>,
    pub orient: Orient,
    pub wrap: Wrap,
}

impl Case {
    pub fn problem(&self) -> Problem {
        let mut tiles = TileSet::default();
        tiles.orient = self.orient;
        for tile in &self.tiles {
            tiles.add_limited(shape(&tile.cells), tile.supply.clone());
        }
        let is_free = |row, col| self.free.contains(&(row, col));
        let board = Bitboard::from_fn(self.rows, self.cols, is_free).unwrap();
        let mut problem = Problem::new(board.into(), tiles);
        problem.wrap = self.wrap;
        problem
    }
}

pub fn orients() -> impl Strategy<Value = Orient> {
    select(&[Orient::Free, Orient::Rotate, Orient::Fixed][..])
}

fn cells_of(name: &str) -> Vec<Cell> {
    let shape: Shape = name.parse().unwrap();
    shape.to_bitboard().unwrap().cells().collect()
}

/// Makes mostly small polyominoes, so that many boards have tilings, and sometimes any cells at
/// all.
pub fn shapes() -> impl Strategy<Value = Vec<Cell>> {
    let small = &["1x1", "1x1", "1x2", "2x1", "2x2"];
    let larger = &[
        "L3", "1x3", "3x3", "2x3", "S4", "Z4", "T4", "L4", "J4", "#.#",
    ];
    let scattered = prop::collection::vec((0..3_usize, 0..3_usize), 1..5);
    prop_oneof![
        4 => select(small).prop_map(cells_of),
        3 => select(larger).prop_map(cells_of),
        1 => scattered.prop_map(|cells| brute::image(&cells, 0)),
    ]
}

/// How a board's holes are arranged.
#[derive(Clone, Copy, Debug)]
enum Holes {
    None,
    /// The holes are alike in the top half and the bottom.
    Mirrored,
    /// The holes are alike after a half turn.
    Turned,
    Anywhere,
}

impl Holes {
    fn any() -> impl Strategy<Value = Self> {
        (0..6).prop_map(|draw| match draw {
            0 | 1 => Self::None,
            2 => Self::Mirrored,
            3 => Self::Turned,
            _ => Self::Anywhere,
        })
    }

    /// The cells that are left by holes at `spots`, which are first wrapped onto the board.
    fn free_cells(self, rows: usize, cols: usize, spots: &[Cell]) -> BTreeSet<Cell> {
        let holes: Vec<_> = spots
            .iter()
            .map(|(row, col)| (row % rows, col % cols))
            .collect();
        let is_hole = |row, col| holes.contains(&(row, col));
        let is_free = |&(row, col): &Cell| match self {
            Self::None => true,
            Self::Mirrored => !is_hole(row.min(rows - 1 - row), col),
            Self::Turned => !is_hole(row, col) && !is_hole(rows - 1 - row, cols - 1 - col),
            Self::Anywhere => !is_hole(row, col),
        };
        all_cells(rows, cols).filter(is_free).collect()
    }
}

/// An unlimited tile for each shape that is no image of an earlier one.
pub fn distinct_tiles(shapes: Vec<Vec<Cell>>, orient: Orient) -> Vec<Tile> {
    let mut seen = BTreeSet::new();
    let mut tiles = Vec::new();
    for cells in shapes {
        let is_new = seen.insert(brute::images(&cells, orient));
        if is_new {
            let supply = UNLIMITED;
            tiles.push(Tile { cells, supply });
        }
    }
    tiles
}

/// Flat boards with unlimited tiles. Many are plain or symmetric, since those take shortcuts.
pub fn plain(
    rows: RangeInclusive<usize>,
    cols: RangeInclusive<usize>,
) -> impl Strategy<Value = Case> {
    let spots = prop::collection::vec((0..1000_usize, 0..1000_usize), 0..5);
    let shapes = prop::collection::vec(shapes(), 1..4);
    let parts = (rows, cols, spots, Holes::any(), shapes, orients());
    parts.prop_map(|(rows, cols, spots, holes, shapes, orient)| Case {
        rows,
        cols,
        free: holes.free_cells(rows, cols, &spots),
        tiles: distinct_tiles(shapes, orient),
        orient,
        wrap: Wrap::Flat,
    })
}

/// Makes cases as [`plain`] does, but some wrap, and some tiles are in limited supply.
pub fn varied(
    rows: RangeInclusive<usize>,
    cols: RangeInclusive<usize>,
) -> impl Strategy<Value = Case> {
    let limited = (0..3_u64, 0..4_u64).prop_map(|(least, more)| least..=least + more);
    let supplies = prop::collection::vec(prop_oneof![3 => Just(UNLIMITED), 1 => limited], 3);
    let wrap = select(&[Wrap::Flat, Wrap::Flat, Wrap::Cylinder, Wrap::Torus][..]);
    (plain(rows, cols), supplies, wrap).prop_map(|(mut case, supplies, wrap)| {
        for (tile, supply) in case.tiles.iter_mut().zip(supplies) {
            tile.supply = supply;
        }
        Case { wrap, ..case }
    })
}

/// No modulus, a small one, or one at the edge of what a lane holds.
pub fn moduli() -> impl Strategy<Value = Option<u64>> {
    const MODULI: &[u64] = &[
        1,
        2,
        4,
        6,
        7,
        1000,
        (1 << 31) - 1,
        1 << 31,
        (1 << 31) + 1,
        1 << 62,
        (1 << 63) - 1,
        1 << 63,
    ];
    prop::option::of(select(MODULI))
}
