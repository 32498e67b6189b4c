//! Whether to pair the cut with its reflection, on a board that is its own image left to right.
//!
//! A table then keeps half of its states, but has the claims of two cuts. With small tiles it comes
//! to three fifths of the work. Planning takes several times as long, since the groups multiply.

use super::offer::{KeptPlan, planned};
use super::plan::Scheme;
use super::schemes;
use super::survey::{Survey, TableUse};
use crate::arith::Ring;
use crate::cover::Anchors;
use crate::engines::Workbench;
use crate::error::{ErrorKind, Result};
use crate::model::{Instance, Shortcut};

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
/// A paired table takes about this much for each state of the unpaired one, in narrow residues.
const BYTES_PER_UNPAIRED_STATE: u64 = 2;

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
    let quarter = instance.cols().div_ceil(4);
    let candidates = [quarter, quarter + 1].map(|cut| schemes::paired(single, cut, instance));
    let mut candidates = candidates.into_iter().flatten().peekable();
    let Some(&first) = candidates.peek() else {
        return Ok(single);
    };
    let single_work = match planned(instance, single, table_use, bench).map(|split| split.survey())
    {
        Ok(survey) if may_pay(survey, instance, ring) => survey.work(),
        Ok(_) => return Ok(single),
        Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
        // The refusal will come again at once, where it can lead to something leaner.
        Err(_) => return Ok(if half_may_fit(bench) { first } else { single }),
    };

    let mut best = (single, WORST_SHARE);
    for paired in candidates {
        let share = match planned(instance, paired, table_use, bench) {
            Ok(split) if split.survey().can_end => split.survey().work() / single_work,
            Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
            _ => break,
        };
        if share < best.1 {
            best = (paired, share);
        }
        if share < GOOD_SHARE || instance.is_rectangle() {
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
    let margin = if instance.is_rectangle() {
        1.0
    } else {
        MARGIN_WHERE_ROWS_DIFFER
    };
    // On squares and on dimers, a pair has about this many times the steps to plan.
    let growth = 2.0 * (single.most_groups as f64 + 1.0).sqrt();
    let steps_to_plan = single.steps_planned * growth;
    single.work() * planes >= margin * STEPS_SAVED_PER_STEP_PLANNED * steps_to_plan
}

/// Whether the plan that has just failed lacked room for a table of which half would fit.
fn half_may_fit(bench: &mut Workbench) -> bool {
    let limits = bench.limits.clone();
    bench.find::<KeptPlan>().is_some_and(|plan| {
        let survey = plan.split.survey();
        let bytes = survey.most_states.saturating_mul(BYTES_PER_UNPAIRED_STATE);
        let fits = limits.scratch.is_some() || limits.budget.could_hold(bytes);
        !survey.has_failed_to_plan && fits
    })
}
