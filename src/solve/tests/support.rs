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

/// Few states for longer than any short trial looks, and then many.
pub fn narrow_then_wide() -> Instance {
    let is_free = |row: usize, col: usize| col < 4 || (300..314).contains(&row);
    let board = Bitboard::from_fn(614, 14, is_free).unwrap();
    Instance::on(board.into(), "1x1,2x2")
}
