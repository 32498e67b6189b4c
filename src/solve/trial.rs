//! Chooses a scheme for `split`, by planning each candidate on a small corner of the board.

use std::sync::Arc;

use super::first_release;
use crate::cover::{Anchors, Cover, Placing};
use crate::engines::split::{Ending, Scheme, Split, TableUse};
use crate::error::{ErrorKind, Result};
use crate::grid::Board;
use crate::model::{Instance, Supply};
use crate::run::{Budget, Cpu, Limits};

/// A board whose tiles overhang the scan by no more cells than this is counted before a trial ends.
const MOST_CELLS_WITHOUT_TRIAL: usize = 20;
/// A candidate whose plans need more than this on the small board is out of the running.
const MOST_TRIAL_BYTES: u64 = 32 << 20;

/// A way to scan, and what a state costs there, beside one of the plainest scan.
struct Candidate {
    scheme_for: fn(&Instance) -> Scheme,
    cost_per_state: f64,
}

/// The first is allowed on every instance.
const CANDIDATES: [Candidate; 3] = [
    Candidate {
        scheme_for: first_release::whole_scheme,
        cost_per_state: 1.0,
    },
    Candidate {
        scheme_for: with_foresight,
        cost_per_state: 1.05,
    },
    Candidate {
        scheme_for: with_middle_anchors,
        cost_per_state: 1.5,
    },
];

pub(super) fn lightest_scheme(
    instance: &Instance,
    cpu: &Arc<Cpu>,
    limits: &Limits,
) -> Result<Scheme> {
    let untried = first_release::fastest_scheme(instance);
    let overhang = instance.cols().saturating_mul(instance.reach() - 1);
    if untried.ending == Ending::Mirror || overhang <= MOST_CELLS_WITHOUT_TRIAL {
        return Ok(untried);
    }
    if !with_foresight(instance).placing().is_allowed_on(instance) {
        return Ok(untried);
    }
    let strip = narrow_strip(instance);
    let mut lightest = (f64::INFINITY, untried);
    for candidate in &CANDIDATES {
        let scheme = (candidate.scheme_for)(instance);
        if !scheme.placing().is_allowed_on(instance) {
            continue;
        }
        let Some(states) = most_states(&strip, (candidate.scheme_for)(&strip), cpu, limits)? else {
            continue;
        };
        // States grow exponentially with the width.
        let widening = instance.cols() as f64 / strip.cols() as f64;
        let cost_bits = states.log2() * widening + candidate.cost_per_state.log2();
        if cost_bits < lightest.0 {
            lightest = (cost_bits, scheme);
        }
    }
    Ok(lightest.1)
}

pub(super) fn with_foresight(instance: &Instance) -> Scheme {
    Scheme {
        foresight: Placing::MOST_FORESIGHT,
        ..first_release::whole_scheme(instance)
    }
}

pub(super) fn with_middle_anchors(instance: &Instance) -> Scheme {
    let rows = Anchors::Middle.rows_of_whole_scan(instance);
    Scheme {
        anchors: Anchors::Middle,
        ending: Ending::AfterRows(rows),
        level_from: rows - 1,
        ..first_release::whole_scheme(instance)
    }
}

/// A rectangle half as wide, and just long enough to reach most of its states.
fn narrow_strip(instance: &Instance) -> Instance {
    let rows = instance.rows().min(3 * instance.reach());
    let cols = instance.cols().div_ceil(2);
    let mut strip = instance.with_board(Board::rectangle(rows as u64, cols as u64));
    for tile in &mut strip.tiles {
        tile.supply = Supply::ANY;
    }
    strip
}

/// `None` if the plan is too large for a trial.
fn most_states(
    strip: &Instance,
    scheme: Scheme,
    cpu: &Arc<Cpu>,
    limits: &Limits,
) -> Result<Option<f64>> {
    let limits = Limits {
        control: limits.control.clone(),
        budget: Budget::new(Some(MOST_TRIAL_BYTES.min(limits.budget.limit()))),
    };
    let survey = || -> Result<u64> {
        let cover = Cover::by_spans(strip, scheme.placing())?;
        let mut split = Split::new(cover, scheme, cpu.clone(), &limits.budget)?;
        split.take_survey(TableUse::Sized, &limits)?;
        Ok(split.survey().most_states)
    };
    match survey() {
        Ok(states) => Ok(Some(states as f64)),
        Err(error) if error.kind() == ErrorKind::Memory => Ok(None),
        Err(error) => Err(error),
    }
}
