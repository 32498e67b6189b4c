//! A random draw as one more way to find a tiling.
//!
//! Where tilings are very rare, the finders must hold nearly as many states as a draw does, and the
//! draw is far quicker with them. So a listing that has found nothing gives turns to a draw. Each
//! turn is measured by the engines' models of work, so that a seed finds the same on any machine
//! that is not many times slower than they say.

use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha20Rng;

use super::draws::Sampler;
use super::solver::Solver;
use crate::error::Result;
use crate::model::{Instance, Placed, sort_tiling};

/// The first turn comes when the finders have worked for this many rough nanoseconds, and this many
/// for each cell. By then they have tiled any board on which that is easy.
const FIRST_DUE: u64 = 50_000_000;
const FIRST_DUE_PER_CELL: u64 = 200_000;
/// The draw may have done this many times the work of each finder.
const LEAD: u64 = 6;
/// A model cannot stop the draw within a step. So it is given up if a turn takes this many times as
/// long as its work should, and two seconds more.
const OVERRUN: u32 = 8;
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct LastResort {
    /// The work of the finders at which the draw has its next turn.
    due: u64,
    has_begun: bool,
    random: ChaCha20Rng,
    sampler: Option<Sampler>,
}

/// What came of a turn.
pub(super) enum Drawn {
    /// The tiling is sorted, and may have been drawn before.
    Tiling(Vec<Placed>),
    NoTiling,
    NotYet,
    OutOfReach,
}

impl LastResort {
    pub fn new(instance: &Instance, seed: u64) -> Self {
        let cells = instance.board.free_cells().try_into().unwrap_or(u64::MAX);
        Self {
            due: FIRST_DUE_PER_CELL
                .saturating_mul(cells)
                .saturating_add(FIRST_DUE),
            has_begun: false,
            random: ChaCha20Rng::seed_from_u64(seed),
            sampler: None,
        }
    }

    /// Puts the first turn off until the finders have done at least so much work.
    pub fn put_off(&mut self, work: u128) {
        self.due = self.due.max(work.try_into().unwrap_or(u64::MAX));
    }

    pub fn has_drawn(&self) -> bool {
        self.sampler.is_some()
    }

    /// Takes a turn if one is due, now that the finders have done so much work.
    pub fn draw(&mut self, work: u64, instance: &Instance, solver: &mut Solver) -> Result<Drawn> {
        if let Some(sampler) = &self.sampler {
            let mut tiling = sampler.draw(&mut self.random)?;
            sort_tiling(&mut tiling);
            return Ok(Drawn::Tiling(tiling));
        }
        if work < self.due {
            return Ok(Drawn::NotYet);
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            // What an earlier count has left depends on the clock.
            solver.bench.clear();
        }
        let allowed = self.due.saturating_mul(LEAD);
        self.due = self.due.saturating_mul(2);
        let patience = Duration::from_nanos(allowed) * OVERRUN + GRACE;
        let turn = solver.control().within(patience).allowing(allowed as f64);
        let made = solver.under(turn.clone(), |solver| solver.sampler(instance));
        match made {
            Ok(Some(Some(sampler))) => self.sampler = Some(sampler.under(solver.limits().clone())),
            Ok(Some(None)) => return Ok(Drawn::NoTiling),
            Ok(None) if turn.elapsed() < patience => return Ok(Drawn::NotYet),
            Err(error) if !error.is_for_size() => return Err(error),
            Ok(None) | Err(_) => return Ok(Drawn::OutOfReach),
        }
        self.draw(work, instance, solver)
    }
}
