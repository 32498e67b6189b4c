//! What planning every pass shows, before any count is touched.

use std::sync::Arc;
use std::time::Duration;

use super::plan::{Frontier, Pass, PassPlanner, ScanEnding, Scheme};
use super::replay::TableFormat;
use crate::arith::Track;
use crate::arith::vector::Arithmetic;
use crate::cover::{GrowthWatch, Span};
use crate::error::Result;
use crate::runtime::Limits;

/// Gains are summed as floats, so they are raised by this factor to stay upper bounds.
const GAIN_MARGIN: f64 = 1.0 + 1e-6;
/// To plan a step of a tape takes from 50 to 1,300 ns, and longest where most states are dead.
const NANOS_TO_PLAN_STEP: f64 = 600.0;
/// A load, a sum or a store of a draw takes roughly this long.
const NANOS_PER_WORK_OF_DRAW: f64 = 1.0;
/// The survey's sizes do not depend on the modulus.
pub(super) const WIDE: Arithmetic = Arithmetic::Wide(1);
pub(super) const NARROW: Arithmetic = Arithmetic::Narrow(1);

/// What is to become of the tables that a survey finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TableUse {
    /// They will be made, so the work is refused as soon as one fits in no arithmetic.
    Made,
    /// Only their sizes are wanted.
    Sized,
}

#[derive(Default)]
pub(crate) struct Survey {
    /// The most states between two passes.
    pub most_states: u64,
    /// The states at each site, summed over the scan.
    pub states_visited: f64,
    /// The most bits that one pass may add to a count, and that all together may.
    pub most_gain_bits: f64,
    pub total_gain_bits: f64,
    /// It is false if the scheme ends in a mirror, but the two tables would be laid out
    /// differently.
    pub can_end: bool,
    /// Whether it ended for want of room for a plan, as opposed to a table.
    pub has_failed_to_plan: bool,
    pub took: Duration,
    /// The patches of the largest table, and the work of all passes, in a wide arithmetic.
    pub(super) most_patches: usize,
    pub(super) work: f64,
    /// The steps of the tapes that were planned, and the most tapes of one pass.
    pub(super) steps_planned: f64,
    pub(super) most_groups: usize,
    /// The most passive batches of any table, in a wide arithmetic.
    pub(super) most_batches: usize,
    /// The pass with the most work.
    pub(super) heaviest: Option<Arc<Pass>>,
    heaviest_work: f64,
}

impl Survey {
    /// Plans each pass in turn. On failure, the survey has the figures of the passes so far.
    pub(super) fn take(
        &mut self,
        planner: &mut PassPlanner,
        table_use: TableUse,
        limits: &Limits,
    ) -> Result<()> {
        let started = limits.control.elapsed();
        let middle = planner.scheme().middle(planner.cover().rows());
        let mut frontier = planner.start();
        let mut at_middle = None;
        let mut watch = GrowthWatch::default();
        for span in planner.spans() {
            limits.control.check()?;
            let pass = planner.pass(span, &frontier, limits);
            let pass = pass.inspect_err(|_| self.has_failed_to_plan = true)?;
            frontier = pass.after.clone();
            self.record(pass, span, planner.cover().sites_per_row());
            let to_plan = planner.steps_planned() as f64 * NANOS_TO_PLAN_STEP;
            limits
                .control
                .check_work(to_plan + self.work * NANOS_PER_WORK_OF_DRAW)?;
            let instance = planner.cover().instance();
            watch.look_ahead(instance, span.base(), frontier.states(), limits)?;
            if table_use == TableUse::Made {
                let bytes = least_table_bytes(&frontier, planner.cover().track());
                ensure_room_for_table(bytes, planner.scheme(), limits)?;
            }
            if Some(span.done_after()) == middle {
                at_middle = Some(frontier.clone());
            }
            if frontier.is_empty() {
                break;
            }
        }
        let is_mirrored = matches!(
            planner.scheme().ending,
            ScanEnding::Mirror | ScanEnding::MirrorWithMultiplicity | ScanEnding::MirrorOnRow
        );
        self.can_end = !is_mirrored || frontier.is_empty() || at_middle == Some(frontier);
        self.steps_planned = planner.steps_planned() as f64;
        self.took = limits.control.elapsed() - started;
        Ok(())
    }

    fn record(&mut self, pass: Arc<Pass>, span: Span, sites_per_row: usize) {
        let states = pass.after.states();
        self.most_states = self.most_states.max(states);
        self.most_patches = self.most_patches.max(pass.after.patches(WIDE.lanes()));
        let batches = pass.after.passive_batches(WIDE.lanes());
        self.most_batches = self.most_batches.max(batches);
        self.most_groups = self.most_groups.max(pass.tapes.len());
        // A side has about half of a row's sites.
        let sites = (span.rows * sites_per_row) as f64 / 2.0;
        self.states_visited += states as f64 * sites;

        let gain_bits = gain_bits(pass.gain());
        self.most_gain_bits = self.most_gain_bits.max(gain_bits);
        self.total_gain_bits += gain_bits;

        let work = pass.work(WIDE.lanes());
        self.work += work;
        if self.heaviest.is_none() || work > self.heaviest_work {
            self.heaviest_work = work;
            self.heaviest = Some(pass);
        }
    }

    /// The loads, sums and stores of a scan with one plane.
    pub fn work(&self) -> f64 {
        self.work
    }

    /// Whether groups are so small that patches are mostly padding, and narrow residues would take
    /// more room than wide ones.
    pub fn is_sparse(&self) -> bool {
        let Some(pass) = &self.heaviest else {
            return false;
        };
        // A narrow block has twice the vectors of a wide one.
        2 * pass.after.patches(NARROW.lanes()) > pass.after.patches(WIDE.lanes())
    }

    /// The largest table, with one 64-bit lane for each state.
    pub fn wide_table_bytes(&self) -> u64 {
        self.most_patches as u64 * TableFormat::least(WIDE, Track::Plain).bytes_per_patch()
    }
}

pub(super) fn gain_bits(gain: f64) -> f64 {
    (gain * GAIN_MARGIN).log2()
}

fn ensure_room_for_table(bytes: u64, scheme: Scheme, limits: &Limits) -> Result<()> {
    match (limits.budget.ensure_room_for(bytes), &limits.scratch) {
        (Err(_), Some(scratch)) if scheme.suits_disk() => scratch.ensure_room_for(bytes),
        (in_memory, _) => in_memory,
    }
}

fn least_table_bytes(frontier: &Frontier, track: Track) -> u64 {
    let bytes_in = |arithmetic: Arithmetic| {
        let patches = frontier.patches(arithmetic.lanes()) as u64;
        patches * TableFormat::least(arithmetic, track).bytes_per_patch()
    };
    match track {
        Track::Plain | Track::Every => bytes_in(WIDE).min(bytes_in(NARROW)),
        // Scores need wide lanes.
        Track::Least => bytes_in(WIDE),
    }
}
