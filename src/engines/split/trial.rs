//! Chooses a scheme for `split`, by planning each candidate on a narrow strip.

use std::sync::Arc;

use super::engine::Split;
use super::plan::Scheme;
use super::schemes::{
    self, LEAST_ROWS_TO_MIRROR, meeting_halfway, with_foresight, with_middle_anchors,
};
use super::survey::TableUse;
use crate::cover::Cover;
use crate::engines::Workbench;
use crate::engines::setup::overhangs;
use crate::error::{ErrorKind, Result};
use crate::grid::CellSet;
use crate::model::{Instance, Shape, Shortcut, Supply, Tile};
use crate::runtime::{Cpu, Limits};

/// A board whose tiles overhang the scan by no more cells than this is counted before a trial ends.
const MOST_CELLS_WITHOUT_TRIAL: usize = 20;
/// Nor does the rest of a trial pay, if the strip foretells fewer states than this.
const LEAST_STATES_FOR_TRIAL: f64 = 50_000.0;
/// By this width, the ratios between the schemes have all but settled.
const MOST_TRIAL_WIDTH: u64 = 10;
/// A candidate whose plans need more than this on the strip is out of the running.
const MOST_TRIAL_BYTES: u64 = 32 << 20;

/// What a state costs under each scheme, beside one of the plainest scan. Middle anchors take
/// longer to plan. Meeting halfway saves nearly half the passes, and the longer counts.
const COST_WITH_FORESIGHT: f64 = 1.05;
const COST_WITH_MIDDLE_ANCHORS: f64 = 1.2;
const COST_MEETING_HALFWAY: f64 = 0.6;

/// A scheme that may beat the plainest, with the one that stands for it on the strip.
struct Candidate {
    scheme: Scheme,
    on_strip: Scheme,
    cost_per_state: f64,
}

pub(crate) fn lightest_scheme(instance: &Instance, bench: &Workbench) -> Result<Scheme> {
    let is_tall = instance.rows() >= LEAST_ROWS_TO_MIRROR;
    if is_tall && instance.grants(Shortcut::Mirror) {
        return Ok(schemes::with_mirror(instance));
    }
    if is_tall && instance.grants(Shortcut::MirrorWithMultiplicity) {
        return Ok(schemes::with_mirror_of_multiplicities(instance));
    }
    if is_tall && instance.grants(Shortcut::MirrorOnRow) {
        return Ok(schemes::with_mirror_on_row(instance));
    }
    let plain = with_better_leader(instance)?;
    let overhang = instance.cols().saturating_mul(instance.reach() - 1);
    // Such a rule always has its own foresight.
    if overhang <= MOST_CELLS_WITHOUT_TRIAL || instance.rules.keep_tiles_apart() {
        return Ok(plain);
    }
    // With single cells to spare, no state is dead. A square's middle says more than its top does.
    let has_image =
        |is_wanted: fn(&Shape) -> bool| instance.images().any(|(_, image)| is_wanted(image));
    let fills_gaps = |(tile, _): (usize, _)| instance.fills_most_gaps(&instance.tiles[tile]);
    let may_foresee = instance.grants(Shortcut::Foresight) && !instance.images().any(fills_gaps);
    let is_no_square = |image: &Shape| !image.is_rectangle() || image.rows() != image.cols();
    let may_anchor = instance.grants(Shortcut::MiddleAnchors) && has_image(is_no_square);
    if !may_foresee && !may_anchor {
        return Ok(plain);
    }

    let strip = narrow_strip(instance);
    let Workbench { cpu, limits, .. } = bench;
    let plain_states = most_states(&strip, schemes::whole(&strip), limits)?;
    let widening = instance.cols() as f64 / strip.cols() as f64;
    if plain_states.powf(widening) < LEAST_STATES_FOR_TRIAL {
        return Ok(plain);
    }
    let mut others = Vec::new();
    if may_foresee {
        others.push(Candidate {
            scheme: with_foresight(instance),
            on_strip: with_foresight(&strip),
            cost_per_state: COST_WITH_FORESIGHT,
        });
    }
    if may_anchor {
        let (scheme, cost_per_state) = if instance.grants(Shortcut::Halfway) {
            (meeting_halfway(instance), COST_MEETING_HALFWAY)
        } else {
            (with_middle_anchors(instance), COST_WITH_MIDDLE_ANCHORS)
        };
        others.push(Candidate {
            scheme,
            on_strip: with_middle_anchors(&strip),
            cost_per_state,
        });
    }
    let threads = cpu.threads_for(others.len());
    let threads = limits.budget.threads_with_room(threads, MOST_TRIAL_BYTES);
    let mut candidates = vec![(plain, plain_states)];
    candidates.extend(cpu.map_in_parallel(threads, others.len(), |number| {
        let other = &others[number];
        let states = most_states(&strip, other.on_strip, limits)?;
        Ok((other.scheme, states * other.cost_per_state))
    })?);
    let lightest = candidates.iter().min_by(|(_, a), (_, b)| a.total_cmp(b));
    Ok(lightest.map_or(plain, |&(scheme, _)| scheme))
}

/// Gives the plainest scheme, with the side that leads each row chosen for the fewest states. That
/// matters where one line has most of them, as the longest diagonal of a square does.
fn with_better_leader(instance: &Instance) -> Result<Scheme> {
    let usual = schemes::whole(instance);
    if !overhangs::is_worth_a_look(instance) {
        return Ok(usual);
    }
    let other = Scheme {
        level_from: usual.level_from.saturating_sub(1),
        ..usual
    };
    let work = |scheme| overhangs::work_of_all_passes(instance, scheme);
    Ok(if work(other)? < work(usual)? {
        other
    } else {
        usual
    })
}

/// Makes a rectangle half as wide, and just long enough to reach most of its states.
fn narrow_strip(instance: &Instance) -> Instance {
    let rows = instance.rows().min(3 * instance.reach());
    let [_, width, depth] = instance.board.sides();
    let sides = [rows as u64, width.div_ceil(2).min(MOST_TRIAL_WIDTH), depth];
    let mut strip = instance.with_board(CellSet::full(instance.lattice(), sides));
    strip.laid.clear();
    // Its cells are all optional if most of the board's are, and otherwise all required.
    let is_kept = |tile: &Tile| !tile.is_blank || instance.fills_most_gaps(tile);
    strip.tiles.retain(is_kept);
    for tile in &mut strip.tiles {
        tile.supply = Supply::ANY;
    }
    strip
}

/// Gives the most states of the scheme's plan, which are infinite if the plan is too large for a
/// trial.
fn most_states(strip: &Instance, scheme: Scheme, limits: &Limits) -> Result<f64> {
    let limits = limits.of_trial(MOST_TRIAL_BYTES);
    let survey = || -> Result<u64> {
        let cover = Cover::by_spans(strip, scheme.placing())?;
        // The passes of a strip are too small to share.
        let one_thread = Arc::new(Cpu::new(Some(1)));
        let mut split = Split::new(cover, scheme, one_thread, &limits.budget)?;
        split.take_survey(TableUse::Sized, &limits)?;
        Ok(split.survey().most_states)
    };
    match survey() {
        Ok(states) => Ok(states as f64),
        Err(error) if error.kind() == ErrorKind::Memory => Ok(f64::INFINITY),
        Err(error) => Err(error),
    }
}
