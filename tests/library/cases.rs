//! Seeded random boards and tiles.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tilecount::{Bitboard, Cell, Engine, Options, Orient, Problem, Shape, TileSet, Wrap};

use crate::brute;

pub const UNLIMITED: RangeInclusive<u64> = 0..=u64::MAX;

/// `PROPTEST_CASES` overrides the number of cases, for a longer hunt.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(11256),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn with(engine: Engine) -> Options {
    let mut options = Options::default();
    options.engine = engine;
    options
}

pub fn bitboard(cells: &[Cell]) -> Bitboard {
    let (rows, cols) = cells.iter().fold((0, 0), |(rows, cols), (row, col)| {
        (rows.max(row + 1), cols.max(col + 1))
    });
    let mut board = Bitboard::new(rows, cols).unwrap();
    cells.iter().for_each(|&cell| board.insert(cell));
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
        self.tiles
            .iter()
            .for_each(|tile| tiles.add_limited(shape(&tile.cells), tile.supply.clone()));
        let board = Bitboard::from_fn(self.rows, self.cols, |row, col| {
            self.free.contains(&(row, col))
        })
        .unwrap();
        let mut problem = Problem::new(board.into(), tiles);
        problem.wrap = self.wrap;
        problem
    }
}

pub fn orients() -> impl Strategy<Value = Orient> {
    select(&[Orient::Free, Orient::Rotate, Orient::Fixed][..])
}

/// Mostly small polyominoes, so that many boards have tilings, and sometimes any cells at all.
pub fn shapes() -> impl Strategy<Value = Vec<Cell>> {
    let named = |names: &'static [&str]| {
        select(names).prop_map(|name| {
            name.parse::<Shape>()
                .unwrap()
                .to_bitboard()
                .unwrap()
                .cells()
                .collect::<Vec<_>>()
        })
    };
    prop_oneof![
        4 => named(&["1x1", "1x1", "1x2", "2x1", "2x2"]),
        3 => named(&["L3", "1x3", "3x3", "2x3", "S4", "Z4", "T4", "L4", "J4", "#.#"]),
        1 => prop::collection::vec((0..3_usize, 0..3_usize), 1..5).prop_map(|cells| brute::image(&cells, 0)),
    ]
}

/// Flat boards with unlimited tiles. Many are plain or symmetric, since those take shortcuts.
pub fn plain(
    rows: RangeInclusive<usize>,
    cols: RangeInclusive<usize>,
) -> impl Strategy<Value = Case> {
    let holes = prop::collection::vec((0..1000_usize, 0..1000_usize), 0..5);
    (
        rows,
        cols,
        holes,
        0..6,
        prop::collection::vec(shapes(), 1..4),
        orients(),
    )
        .prop_map(|(rows, cols, holes, pattern, shapes, orient)| {
            let holes: Vec<_> = holes
                .iter()
                .map(|(row, col)| (row % rows, col % cols))
                .collect();
            let is_free = |&(row, col): &Cell| match pattern {
                0 | 1 => true,
                2 => !holes.contains(&(row.min(rows - 1 - row), col)),
                3 => {
                    !holes.contains(&(row, col))
                        && !holes.contains(&(rows - 1 - row, cols - 1 - col))
                }
                _ => !holes.contains(&(row, col)),
            };
            let free = (0..rows * cols)
                .map(|at| (at / cols, at % cols))
                .filter(is_free)
                .collect();
            let mut seen = BTreeSet::new();
            let distinct = shapes
                .into_iter()
                .filter(|cells| seen.insert(brute::images(cells, orient)));
            let tiles = distinct
                .map(|cells| Tile {
                    cells,
                    supply: UNLIMITED,
                })
                .collect();
            Case {
                rows,
                cols,
                free,
                tiles,
                orient,
                wrap: Wrap::Flat,
            }
        })
}

/// As [`plain`], but some wrap, and some tiles are in limited supply.
pub fn varied(
    rows: RangeInclusive<usize>,
    cols: RangeInclusive<usize>,
) -> impl Strategy<Value = Case> {
    let supply = prop_oneof![3 => Just(UNLIMITED), 1 => (0..3_u64, 0..4_u64).prop_map(|(least, more)| least..=least + more)];
    let wrap = select(&[Wrap::Flat, Wrap::Flat, Wrap::Cylinder, Wrap::Torus][..]);
    (plain(rows, cols), prop::collection::vec(supply, 3), wrap).prop_map(
        |(mut case, supplies, wrap)| {
            case.tiles
                .iter_mut()
                .zip(supplies)
                .for_each(|(tile, supply)| tile.supply = supply);
            Case { wrap, ..case }
        },
    )
}

pub fn moduli() -> impl Strategy<Value = Option<u64>> {
    let edges = select(
        &[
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
        ][..],
    );
    prop::option::of(edges)
}
