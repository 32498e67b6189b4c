//! Whether to pair the cut with its reflection, on a board that is its own image left to right.
//!
//! A table then keeps half of its states, but has the claims of two cuts. With small tiles it comes
//! to three fifths of the work. Planning takes several times as long, since the groups multiply.

use super::engine::Split;
use super::offer::{KeptPlan, planned};
use super::plan::{PassPlanner, Scheme};
use super::schemes;
use super::survey::{Survey, TableUse};
use crate::arith::Ring;
use crate::cover::Anchors;
use crate::engines::Workbench;
use crate::error::{ErrorKind, Result};
use crate::model::{Instance, Shortcut};
use crate::runtime::Budget;

/// Pairing saves about as much time on this many steps of replay as it takes to plan one more.
const STEPS_SAVED_PER_STEP_PLANNED: f64 = 170.0;
/// An exact count runs each step for about this many planes, and a residue has twice the lanes.
const PLANES_OF_EXACT_COUNT: f64 = 3.0;
const PLANES_OF_RESIDUE: f64 = 0.5;
/// Where rows differ, one place for the cuts may be far worse than the next. Trying both must pay.
const MARGIN_WHERE_ROWS_DIFFER: f64 = 2.0;
/// A pair of cuts that leaves this share of the work is as good as any.
const GOOD_SHARE: f64 = 0.7;
/// One that leaves more than this share is not worth having.
const WORST_SHARE: f64 = 0.85;
/// A paired table takes at least this much for each state of the unpaired one: two thirds of a
/// narrow residue.
const BYTES_PER_UNPAIRED_STATE: f64 = 2.6;

/// Gives the scheme with a paired cut if that promises less work, or else as it is.
pub(super) fn paired_if_better(
    single: Scheme,
    instance: &Instance,
    ring: Ring,
    table_use: TableUse,
    bench: &mut Workbench,
) -> Result<Scheme> {
    if single.anchors != Anchors::First || !instance.grants(Shortcut::Reflection) {
        return Ok(single);
    }
    let survey = planned(instance, single, table_use, bench).map(|_| ());
    match survey {
        Ok(()) => better_of_single_and_paired(single, instance, ring, table_use, bench),
        Err(error) if error.kind() != ErrorKind::Memory => Err(error),
        Err(_) if paired_table_may_fit(bench) => {
            let better = better_of_single_and_paired(single, instance, ring, table_use, bench)?;
            if better == single {
                // Its survey has now been finished with no regard to its tables.
                bench.take::<KeptPlan>();
            }
            Ok(better)
        }
        // The refusal will come again at once, where it can lead to something leaner.
        Err(_) => Ok(single),
    }
}

/// Plans the single cut, whether or not its tables fit, and then any pair that may beat it.
fn better_of_single_and_paired(
    single: Scheme,
    instance: &Instance,
    ring: Ring,
    table_use: TableUse,
    bench: &mut Workbench,
) -> Result<Scheme> {
    let budget = bench.limits.budget.clone();
    let is_promising =
        |split: &Split| may_pay(split.survey(), instance, ring) && may_be_kept(split, &budget);
    let single_work = match planned(instance, single, TableUse::Sized, bench) {
        Ok(split) if is_promising(split) => split.survey().work(),
        Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
        _ => return Ok(single),
    };
    // The first pair gives each side half of the columns. On a slanted board only every other place
    // is a cell, so the next pair may have far fewer claims.
    let quarter = instance.cols().div_ceil(4);
    let candidates = [quarter, quarter + 1].map(|cut| schemes::paired(single, cut, instance));
    let mut best = (single, WORST_SHARE);
    for paired in candidates.into_iter().flatten() {
        let share = match planned(instance, paired, table_use, bench) {
            Ok(split) if split.survey().can_end => split.survey().work() / single_work,
            Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
            _ => break,
        };
        if share < best.1 {
            best = (paired, share);
        }
        if share < GOOD_SHARE || instance.is_uniform() {
            break;
        }
    }
    Ok(best.0)
}

/// Whether the replay of a single cut is long enough to repay planning a pair.
fn may_pay(single: &Survey, instance: &Instance, ring: Ring) -> bool {
    let planes = match ring {
        Ring::Exact => PLANES_OF_EXACT_COUNT,
        Ring::Modulo(_) | Ring::Bound => PLANES_OF_RESIDUE,
    };
    let margin = if instance.is_uniform() {
        1.0
    } else {
        MARGIN_WHERE_ROWS_DIFFER
    };
    let steps_to_plan = single.steps_planned * growth_of_plan(single.most_groups);
    single.work() * planes >= margin * STEPS_SAVED_PER_STEP_PLANNED * steps_to_plan
}

/// Whether the planner would have room to keep the plan of a pair, even if that were twice as large
/// as guessed. A pass that is not kept is planned again for every row.
fn may_be_kept(single: &Split, budget: &Budget) -> bool {
    let bytes = single.plan_bytes() as f64 * growth_of_plan(single.survey().most_groups);
    PassPlanner::could_keep((2.0 * bytes) as u64, budget)
}

/// Guesses how many times as many steps a pair has to plan, from the groups of a single cut. The
/// formula fits the measured 3.7, 3.3 and 6.3 for dimers, squares 1,2 and squares 1..3, which have
/// 1, 3 and 9 groups.
fn growth_of_plan(groups: usize) -> f64 {
    2.0 * (groups as f64 + 1.0).sqrt()
}

/// Whether the plan that has just failed lacked room only for a table that pairing could make fit.
fn paired_table_may_fit(bench: &mut Workbench) -> bool {
    let budget = bench.limits.budget.clone();
    bench.find::<KeptPlan>().is_some_and(|plan| {
        let survey = plan.split.survey();
        let bytes = survey.most_states as f64 * BYTES_PER_UNPAIRED_STATE;
        !survey.has_failed_to_plan && budget.could_hold(bytes as u64)
    })
}
