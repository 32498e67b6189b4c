//! When dominoes, lozenges and dihexes leave the DP: for a determinant, or for a draw by coupling.

use super::Router;
use crate::arith::Ring;
use crate::cover::{Cover, MOST_COLS, Placing};
use crate::engines::dimers::EquationOrder;
use crate::engines::split::Split;
use crate::error::{ErrorKind, Result};
use crate::grid::Lattice;
use crate::model::{Instance, Shortcut};
use crate::run::{Budget, Engine, Limits};
use crate::solve::dimer_cost::DimerCost;
use crate::solve::first_release::{self, FEW_STATES};
use crate::solve::orientation;
use crate::solve::rewrite::Rewrite;
use crate::solve::route::{Goal, Method, Request, Route};
use crate::solve::tuning::{self, StripWorth};
use crate::store::Purpose;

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
    /// The route by a determinant, if that is asked for or would be fastest.
    pub(super) fn by_determinant(
        &self,
        request: Request,
        rewrite: Rewrite,
    ) -> Result<Option<Route>> {
        let engine = self.engine_wanted(request);
        let may_take_it = matches!(engine, Engine::Auto | Engine::Determinant);
        let wants_total = matches!(request.goal, Goal::Count | Goal::Forecast);
        if !may_take_it || !wants_total {
            return Ok(None);
        }
        let thinned = rewrite.thinned(request.region);
        if !thinned.grants(Shortcut::Determinant) {
            return Ok(None);
        }
        let [orientation, _] = orientation::best_two(&thinned);
        let instance = rewrite.apply(request.region, orientation);
        if engine == Engine::Auto && !self.is_determinant_best(request, &instance)? {
            return Ok(None);
        }
        let order = match request.purpose {
            Purpose::Count => EquationOrder::RowByRow,
            Purpose::Check => EquationOrder::BackAndForth,
        };
        Ok(Some(Route {
            orientation,
            rewrite,
            method: Method::Determinant { order },
        }))
    }

    fn is_determinant_best(&self, request: Request, instance: &Instance) -> Result<bool> {
        let cost = DimerCost::of(instance, request.ring);
        let suits_a_recurrence = match tuning::strip_worth(instance.board.rows(), request.ring) {
            StripWorth::Never => false,
            StripWorth::Within(states) => cost.states() <= states as f64,
            StripWorth::Always => cost.states().is_finite(),
        };
        if suits_a_recurrence && instance.grants(Shortcut::Strip) {
            return Ok(false);
        }
        let patience = match request.purpose {
            Purpose::Count => 0.0,
            Purpose::Check => SECONDS_FOR_A_SCAN_TO_CHECK,
        };
        if cost.seconds_by_scan() <= cost.seconds_by_determinant().max(patience) {
            return Ok(false);
        }
        // Narrow corridors side by side have fewer states than their width suggests.
        if instance.is_rectangle() || instance.board.cols() > MOST_COLS {
            return Ok(cost.states() > FEW_STATES as f64);
        }
        Ok(!self.has_at_most(FEW_STATES, instance, instance.rows())?)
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
        if !region.grants(Shortcut::Flips) {
            return Ok(false);
        }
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
        let limits = Limits {
            control: self.limits.control.clone(),
            budget: Budget::new(Some(MOST_BYTES_TO_PLAN.min(self.limits.budget.limit()))),
        };
        let plan = || {
            let cover = Cover::by_spans(&scanned, Placing::default())?;
            let scheme = first_release::whole_scheme(&scanned);
            let mut split = Split::new(cover, scheme, self.prepared.cpu(), &limits.budget)?;
            split.has_more_states_than(most_states, &limits)
        };
        match plan() {
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Size) => Ok(true),
            planned => planned,
        }
    }
}
