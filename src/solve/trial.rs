//! Chooses a scheme for `split`, by planning each candidate on a narrow strip.

use std::sync::Arc;

use super::first_release;
use crate::cover::{Anchors, Cover, Placing, rows_to_halfway};
use crate::engines::split::{Ending, Scheme, Split, TableUse};
use crate::error::{ErrorKind, Result};
use crate::grid::Board;
use crate::model::{Instance, Shortcut, Supply};
use crate::run::{Budget, Cpu, Limits};

/// A board whose tiles overhang the scan by no more cells than this is counted before a trial ends.
const MOST_CELLS_WITHOUT_TRIAL: usize = 20;
/// By this width, the ratios between the schemes have all but settled.
const MOST_TRIAL_COLS: usize = 10;
/// A candidate whose plans need more than this on the strip is out of the running.
const MOST_TRIAL_BYTES: u64 = 32 << 20;

/// What a state costs under each scheme, beside one of the plainest scan. Middle anchors take
/// longer to plan. Meeting halfway saves nearly half the passes, and the longer counts.
const COST_WITH_FORESIGHT: f64 = 1.05;
const COST_WITH_MIDDLE_ANCHORS: f64 = 1.2;
const COST_MEETING_HALFWAY: f64 = 0.6;

pub(super) fn lightest_scheme(
    instance: &Instance,
    cpu: &Arc<Cpu>,
    limits: &Limits,
) -> Result<Scheme> {
    let untried = first_release::fastest_scheme(instance);
    let overhang = instance.cols().saturating_mul(instance.reach() - 1);
    let is_small = overhang <= MOST_CELLS_WITHOUT_TRIAL;
    if untried.ending == Ending::Mirror || is_small || !instance.grants(Shortcut::Foresight) {
        return Ok(untried);
    }
    let strip = narrow_strip(instance);
    let cost = |scheme_for: fn(&Instance) -> Scheme, cost_per_state: f64| -> Result<f64> {
        Ok(most_states(&strip, scheme_for(&strip), cpu, limits)? * cost_per_state)
    };
    let mut candidates = vec![
        (untried, cost(first_release::whole_scheme, 1.0)?),
        (
            with_foresight(instance),
            cost(with_foresight, COST_WITH_FORESIGHT)?,
        ),
    ];
    if instance.grants(Shortcut::MiddleAnchors) {
        let (scheme, cost_per_state) = if instance.grants(Shortcut::Halfway) {
            (meeting_halfway(instance), COST_MEETING_HALFWAY)
        } else {
            (with_middle_anchors(instance), COST_WITH_MIDDLE_ANCHORS)
        };
        candidates.push((scheme, cost(with_middle_anchors, cost_per_state)?));
    }
    let lightest = candidates.iter().min_by(|(_, a), (_, b)| a.total_cmp(b));
    Ok(lightest.map_or(untried, |&(scheme, _)| scheme))
}

pub(super) fn meeting_halfway(instance: &Instance) -> Scheme {
    Scheme {
        ending: Ending::Halfway(rows_to_halfway(instance)),
        level_from: (instance.rows() / 2).saturating_sub(1),
        ..with_middle_anchors(instance)
    }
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
    let cols = instance.cols().div_ceil(2).min(MOST_TRIAL_COLS);
    let mut strip = instance.with_board(Board::rectangle(rows as u64, cols as u64));
    for tile in &mut strip.tiles {
        tile.supply = Supply::ANY;
    }
    strip
}

/// Infinite if the plan is too large for a trial.
fn most_states(strip: &Instance, scheme: Scheme, cpu: &Arc<Cpu>, limits: &Limits) -> Result<f64> {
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
        Ok(states) => Ok(states as f64),
        Err(error) if error.kind() == ErrorKind::Memory => Ok(f64::INFINITY),
        Err(error) => Err(error),
    }
}
