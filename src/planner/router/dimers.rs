//! When dominoes, lozenges and dihexes leave the DP: for a determinant, or for a draw by coupling.

use super::{Router, is_for_size};
use crate::arith::Ring;
use crate::cover::{Cover, MOST_COLS, Placing};
use crate::engines::dimers::EquationOrder;
use crate::engines::split::Split;
use crate::error::{Error, Result};
use crate::files::stored::Purpose;
use crate::grid::Lattice;
use crate::model::{Instance, Shortcut};
use crate::planner::dimer_cost::DimerCost;
use crate::planner::first_release::{self, FEW_STATES};
use crate::planner::orientation;
use crate::planner::rewrite::Rewrite;
use crate::planner::route::{Goal, Method, Request, Route};
use crate::planner::tuning::{self, StripWorth};
use crate::runtime::Engine;

/// A scan shares less with a determinant than another determinant does, so a check waits this long.
const SECONDS_FOR_A_SCAN_TO_CHECK: f64 = 0.5;

// What a seed draws depends on these, so they never change.
/// The states of all the tables that a draw by rank keeps. Past this, dominoes take over 20 GiB.
const MOST_DOMINO_STATES_TO_RANK: u64 = 1 << 30;
/// Past this, a draw by rank takes seconds.
const MOST_LOZENGE_STATES_TO_RANK: u64 = 1 << 22;
/// A plan that takes more than this has far more states than those.
const MOST_BYTES_TO_PLAN: u64 = 256 << 20;

impl Router {
    /// The route by a determinant, if the request allows one.
    pub(super) fn by_determinant(&self, request: Request) -> Option<Route> {
        let engine = self.engine_wanted(request);
        let may_take_it = matches!(engine, Engine::Auto | Engine::Determinant);
        let wants_total = matches!(request.goal, Goal::Count | Goal::Forecast);
        if !may_take_it || !wants_total {
            return None;
        }
        // Tiles of blocks are dimers only once they are rewritten, also for a check.
        let purpose = Purpose::Count;
        let rewrite = Rewrite::choose(Request { purpose, ..request }, engine);
        let thinned = rewrite.thinned(request.region);
        if !thinned.grants(Shortcut::Determinant) {
            return None;
        }
        let [orientation, _] = orientation::best_two(&thinned);
        let order = match request.purpose {
            Purpose::Count => EquationOrder::RowByRow,
            Purpose::Check => EquationOrder::BackAndForth,
        };
        Some(Route {
            orientation,
            rewrite,
            method: Method::Determinant { order },
        })
    }

    /// The same, if another route has been refused for its size. Otherwise, the refusal.
    pub(super) fn determinant_after(&self, refusal: Error, request: Request) -> Result<Route> {
        let route = is_for_size(&refusal).then(|| self.by_determinant(request));
        route.flatten().ok_or(refusal)
    }

    /// Whether a route by a determinant is asked for, or would be fastest.
    pub(super) fn prefers_determinant(&self, request: Request, route: Route) -> Result<bool> {
        let instance = route.scanned(request.region);
        if self.engine_wanted(request) == Engine::Determinant {
            return Ok(true);
        }
        let cost = DimerCost::of(&instance, request.ring);
        let suits_a_recurrence = match tuning::strip_worth(instance.board.rows(), request.ring) {
            StripWorth::Never => false,
            StripWorth::Within(states) => cost.states() <= states as f64,
            StripWorth::Always => cost.states().is_finite(),
        };
        if suits_a_recurrence && instance.grants(Shortcut::Strip) {
            return Ok(false);
        }
        if instance.board.cols() > MOST_COLS {
            return Ok(true);
        }
        let fits = |bytes: f64| self.limits.budget.could_hold(bytes as u64);
        let only_a_scan_fits = fits(cost.bytes_by_scan()) && !fits(cost.bytes_to_set_up());
        let patience = match request.purpose {
            Purpose::Count => 0.0,
            Purpose::Check => SECONDS_FOR_A_SCAN_TO_CHECK,
        };
        let is_scan_quicker = cost.seconds_by_scan() <= cost.seconds_by_determinant().max(patience);
        if only_a_scan_fits || is_scan_quicker {
            return Ok(false);
        }
        if instance.is_rectangle() {
            return Ok(cost.states() > FEW_STATES as f64);
        }
        // Corridors and frozen parts have fewer states than their width suggests.
        match self.has_at_most(FEW_STATES, &instance, instance.rows()) {
            Err(error) if is_for_size(&error) => Ok(true),
            has_few_states => Ok(!has_few_states?),
        }
    }

    /// Whether a determinant for each length of a strip is quicker than one scan for all.
    pub(super) fn has_quick_determinants(&self, strip: &Instance, ring: Ring) -> bool {
        if self.asked != Engine::Auto || !strip.grants(Shortcut::Determinant) {
            return false;
        }
        let cost = DimerCost::of(strip, ring);
        let of_all_lengths = cost.seconds_by_determinant() * strip.rows() as f64 / 2.0;
        cost.states() > FEW_STATES as f64 && of_all_lengths < cost.seconds_by_scan()
    }

    /// Whether a region that grants flips has too many states to be drawn by rank.
    pub fn wants_coupling(&self, region: &Instance) -> Result<bool> {
        let most_states = match region.lattice() {
            Lattice::Square => MOST_DOMINO_STATES_TO_RANK,
            _ => MOST_LOZENGE_STATES_TO_RANK,
        };
        let [orientation, _] = orientation::best_two(region);
        let scanned = region.transformed(orientation);
        // Between two passes, a state has a bit for each crossing and a few for its claim.
        let most_per_row = (scanned.dimer_width() + 3.0).exp2();
        if scanned.rows() as f64 * most_per_row <= most_states as f64 {
            return Ok(false);
        }
        let limits = self.limits.of_trial(MOST_BYTES_TO_PLAN);
        let plan = || {
            let cover = Cover::by_spans(&scanned, Placing::default())?;
            let scheme = first_release::whole_scheme(&scanned);
            let mut split = Split::new(cover, scheme, self.prepared.cpu(), &limits.budget)?;
            split.has_more_states_than(most_states, &limits)
        };
        match plan() {
            // With less room the plan proves nothing, and a seed's draws must not depend on that.
            Err(error) if is_for_size(&error) && limits.budget.limit() < MOST_BYTES_TO_PLAN => {
                Err(self.limits.budget.refusal(MOST_BYTES_TO_PLAN as f64))
            }
            Err(error) if is_for_size(&error) => Ok(true),
            planned => planned,
        }
    }
}
