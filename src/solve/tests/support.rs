use super::super::route::{Goal, Request};
use super::super::solver::Solver;
use crate::arith::{Ring, Tally, Track};
use crate::grid::Bitboard;
use crate::model::Instance;
use crate::run::{Engine, Options, Share};
use crate::store::Purpose;

pub fn with(engine: Engine) -> Options {
    Options {
        engine,
        ..Options::default()
    }
}

pub fn request(region: &Instance, ring: Ring, goal: Goal) -> Request<'_> {
    Request {
        region,
        ring,
        purpose: Purpose::Count,
        goal,
    }
}

pub fn count(mut solver: Solver, instance: &Instance, ring: Ring) -> Tally {
    let tally = solver.count(instance, ring, Purpose::Count, Share::WHOLE);
    tally.unwrap()
}

/// With every tile weighing 1, unless the track is plain.
pub fn tracked(mut instance: Instance, track: Track) -> Instance {
    instance.track = track;
    for tile in &mut instance.tiles {
        tile.weight = u32::from(track != Track::Plain);
    }
    instance
}

/// Few states for this many rows, and then many, from whichever end it is scanned.
pub fn narrow_then_wide(narrow_rows: usize) -> Instance {
    const WIDE: usize = 14;
    let wide_rows = narrow_rows..narrow_rows + WIDE;
    let is_free = |row: usize, col: usize| col < 4 || wide_rows.contains(&row);
    let board = Bitboard::from_fn(2 * narrow_rows + WIDE, WIDE, is_free).unwrap();
    Instance::on(board.into(), "1x1,2x2")
}
