//! Finds the sector that grows fastest, where not every live state leads to every other.
//!
//! A *sector* is a greatest set of states that all lead to each other. On several at once, the
//! bounds may never meet. But sectors can be very many, so a set is divided only if a short trial
//! neither settles it nor shows it to be slower than one that is known.

use super::iteration::{Bounds, Iteration, Trial};
use super::states::Direction::{Backwards, Forwards};
use super::states::{Path, StateSet};
use crate::error::Result;
use crate::runtime::{Cpu, Limits};

/// By then the greatest item is mostly in the fastest sector, and slower sets are known as such.
const STEPS_OF_TRIAL: usize = 40;

pub(super) fn of_fastest(
    cycle: &Path,
    live: StateSet,
    iteration: &mut Iteration,
    cpu: &Cpu,
    limits: &Limits,
) -> Result<Bounds> {
    let budget = &limits.budget;
    let mut fastest = Bounds::ZERO;
    // Each of these sets has whole sectors.
    let mut sets = vec![live];
    while let Some(set) = sets.pop() {
        let mut set = cycle.lasting(set, cpu, limits)?;
        if set.is_empty() {
            continue;
        }
        let heaviest = match iteration.try_for(STEPS_OF_TRIAL, &set, fastest)? {
            Trial::Settled(bounds) => {
                fastest = fastest.of_greater(bounds);
                continue;
            }
            Trial::Unsettled { heaviest } => heaviest,
        };
        let reached = |direction| {
            let pivot = StateSet::of([heaviest], &cycle.start, budget)?;
            cycle.closure(pivot, &set, direction, cpu, limits)
        };
        let (mut later, mut earlier) = (reached(Forwards)?, reached(Backwards)?);
        let mut sector = later.copy(budget)?;
        sector.keep(&earlier);
        set.remove(&later);
        set.remove(&earlier);
        later.remove(&sector);
        earlier.remove(&sector);
        // A faster sector would most likely be one that feeds the heaviest state.
        sets.extend([set, later, earlier]);

        let sector = cycle.lasting(sector, cpu, limits)?;
        if !sector.is_empty() {
            fastest = fastest.of_greater(iteration.settle(&sector, fastest)?);
        }
    }
    Ok(fastest)
}
