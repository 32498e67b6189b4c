//! What the tests of the planner share.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::super::router;
use super::super::solver::Solver;
use crate::arith::vector::Arithmetic;
use crate::arith::{Ring, Tally, Track};
use crate::engines::split::{Scheme, Split, SplitScan, TableUse, planned};
use crate::engines::{Goal, Purpose, Query, Route, Scan, Status, Workbench};
use crate::grid::Bitboard;
use crate::model::Instance;
use crate::runtime::{Cpu, Engine, Limits, Options, Share};

pub fn with(engine: Engine) -> Options {
    Options {
        engine,
        ..Options::default()
    }
}

pub fn query(region: &Instance, ring: Ring, goal: Goal) -> Query<'_> {
    Query {
        region,
        ring,
        purpose: Purpose::Count,
        goal,
    }
}

pub fn bench() -> Workbench {
    Workbench::new(Cpu::new(None), Limits::none())
}

pub fn route_of(solver: &mut Solver, query: Query) -> Route {
    router::choose(solver.tender(query)).unwrap()
}

pub fn count(mut solver: Solver, instance: &Instance, ring: Ring) -> Tally {
    let tally = solver.count(instance, ring, Purpose::Count, Share::WHOLE);
    tally.unwrap()
}

/// Gives the instance this track, with every tile weighing 1 unless the track is plain.
pub fn tracked(mut instance: Instance, track: Track) -> Instance {
    instance.track = track;
    for tile in &mut instance.tiles {
        tile.weight = u32::from(track != Track::Plain);
    }
    instance
}

/// Makes a board with few states for this many rows, and then many, from whichever end it is
/// scanned.
pub fn narrow_then_wide(narrow_rows: usize) -> Instance {
    const WIDE: usize = 12;
    let wide_rows = narrow_rows..narrow_rows + WIDE;
    let is_free = |row: usize, col: usize| col < 4 || wide_rows.contains(&row);
    let board = Bitboard::from_fn(2 * narrow_rows + WIDE, WIDE, is_free).unwrap();
    Instance::on(board.into(), "1x1,2x2")
}

const TILE_SETS: [&str; 14] = [
    "domino",
    "1x1,2x2,3x3",
    "trominoes",
    "tetrominoes",
    "L4,domino",
    "T4,1x1",
    "1x1,1x4",
    "P5,L3",
    "U5,X5,1x1",
    "L3,1x1:0..2",
    "domino,L3:2",
    "I5,V5,domino,1x1:1..3",
    "#.#,L3,domino",
    "#./.#,#./../.#,1x1",
];

pub fn random_instance(random: &mut ChaCha8Rng) -> Instance {
    let rows = random.random_range(1..=8);
    let cols = random.random_range(1..=6);
    let share_of_holes = *[0.0, 0.0, 0.08, 0.2].choose(random).unwrap();
    let board = Bitboard::from_fn(rows, cols, |_, _| !random.random_bool(share_of_holes));
    let mut board = board.unwrap();
    if random.random_bool(0.5) {
        let top_half = board.clone();
        let is_free = |row: usize, col| top_half.contains((row.min(rows - 1 - row), col));
        board = Bitboard::from_fn(rows, cols, is_free).unwrap();
    }
    let mut instance = Instance::on(board.into(), TILE_SETS.choose(random).unwrap());
    if random.random_bool(0.2) {
        // Tiles that may not turn have no symmetry for a scheme to lean on.
        instance.tiles[0].images.truncate(1);
    }
    instance.topology.wraps_cols = cols <= 4 && random.random_bool(0.3);
    let tracks = [Track::Plain, Track::Plain, Track::Every, Track::Least];
    tracked(instance, *tracks.choose(random).unwrap())
}

pub fn arithmetic_for(ring: Ring, split: &Split) -> Arithmetic {
    match ring {
        Ring::Modulo(modulus) if modulus < 1 << 31 => Arithmetic::Narrow(modulus as u32),
        Ring::Modulo(modulus) => Arithmetic::Wide(modulus),
        Ring::Bound => Arithmetic::Float,
        Ring::Exact => Arithmetic::Limbs {
            bits: split.limb_bits().unwrap(),
        },
    }
}

/// Counts by one scan of `split`, with this scheme.
pub fn count_by(instance: &Instance, scheme: Scheme, ring: Ring) -> Tally {
    let bench = &mut bench();
    let limits = &bench.limits.clone();
    let split = planned(instance, scheme, TableUse::Made, bench).unwrap();
    assert!(split.survey().can_end);
    let arithmetic = arithmetic_for(ring, split);
    let mut scan = SplitScan::new(split, arithmetic, ring, &limits.budget).unwrap();
    while scan.step(limits).unwrap() != Status::Finished {}
    scan.into_tally()
}
