//! What a depth-first search would take: a guess at the size of its tree, times the cost of a node.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::driver::Driver;
use super::forecast::{Forecast, memo_bytes};
use super::orientation;
use super::route::{MemoSettings, Request, Route};
use super::router::Setback;
use super::solver::Solver;
use crate::cover::Cover;
use crate::engines::backtrack::Backtracker;
use crate::engines::search::{Pruning, SearchScan, Tree};
use crate::engines::{Scan, Status};
use crate::error::{ErrorKind, Result};
use crate::model::Instance;
use crate::runtime::{Engine, Limits, Share};

impl Solver {
    pub(super) fn forecast_backtracking(&self, instance: &Instance) -> Result<Forecast> {
        const SECONDS_PER_NODE: f64 = 1.5e-8;
        /// The descents together place about this many cells, which takes some milliseconds.
        const CELLS_PLACED: u128 = 2_000_000;
        const MOST_DESCENTS: u128 = 20_000;

        let mut search = Backtracker::new(instance, &self.limits)?;
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let descents = (CELLS_PLACED / instance.board.free_cells()).clamp(1, MOST_DESCENTS);
        let guesses = (0..descents).map(|_| search.guess_nodes(&mut random));
        let nodes = guesses.sum::<f64>() / descents as f64;
        Ok(Forecast {
            engine: Engine::Backtrack,
            states: 1.0,
            bytes: search.bytes() as f64,
            seconds: (nodes * SECONDS_PER_NODE).min(f64::MAX),
            ..Forecast::default()
        })
    }

    pub(super) fn forecast_search(
        &self,
        instance: &Instance,
        pruning: Pruning,
        branches: usize,
    ) -> Result<Forecast> {
        /// It gives the size of a tree to within a tenth or so.
        const SAMPLE_SIZE: usize = 2048;

        let tree = Tree::new(instance, pruning, &self.limits)?;
        self.time_search(&tree, branches, SAMPLE_SIZE)
    }

    /// The same, but sooner and less closely.
    pub(super) fn guess_at_search(&self, instance: &Instance) -> Result<Forecast> {
        /// It gives the size of a tree to within a factor of two.
        const SAMPLE_SIZE: usize = 64;
        /// These keep the threads of any machine busy.
        const BRANCHES: usize = 1024;

        let [orientation, _] = orientation::best_two(instance);
        let scanned = instance.transformed(orientation);
        let tree = Tree::new(&scanned, Pruning::Full, &self.limits)?;
        self.time_search(&tree, BRANCHES, SAMPLE_SIZE)
    }

    /// The search is begun, to time its nodes.
    fn time_search(&self, tree: &Tree, branches: usize, sample_size: usize) -> Result<Forecast> {
        const PATIENCE: Duration = Duration::from_millis(100);

        let limits = &self.limits;
        let mut scan = SearchScan::new(tree, branches, &self.cpu, &limits.budget)?;
        let started = Instant::now();
        let status = self.run_for(PATIENCE, &mut scan)?;
        let mut seconds = started.elapsed().as_secs_f64();
        if status == Status::Unfinished {
            let nodes = tree.guess_nodes(sample_size, &limits.control)?;
            seconds *= (nodes / scan.effort().work.max(1) as f64).max(1.0);
        }
        Ok(Forecast {
            engine: Engine::Search,
            states: scan.effort().peak_states as f64,
            bytes: limits.budget.reserved() as f64,
            seconds: seconds.min(f64::MAX),
            ..Forecast::default()
        })
    }

    /// Of a route on which `memo` may give way to a search. If its trial is too long to wait for,
    /// the search's time stands, since the count will take no longer.
    pub(super) fn forecast_trial(
        &mut self,
        request: Request,
        route: Route,
        settings: MemoSettings,
    ) -> Result<Forecast> {
        /// A row of more states takes longer than anyone waits for an estimate.
        const MOST_STATES: usize = 4_000_000;
        const PATIENCE: Duration = Duration::from_secs(10);

        let instance = route.scanned(request.region);
        let cover = Cover::by_rows(&instance, settings.order)?;
        let most_states = settings.most_states.min(Some(MOST_STATES));
        let started = Instant::now();
        let mut scan = self.memo_scan(&cover, request.ring, settings)?;
        scan.give_up_past(most_states);
        let status = match self.run_for(PATIENCE, &mut scan) {
            Err(error) if error.kind() == ErrorKind::Memory => Status::GaveUp,
            status => status?,
        };
        let states = scan.effort().peak_states as f64;
        let of_trial = Forecast {
            engine: Engine::Memo,
            states,
            bytes: memo_bytes(&cover, states, scan.value_words() as f64),
            seconds: started.elapsed().as_secs_f64(),
            is_rough: status == Status::Unfinished,
            ..Forecast::default()
        };
        drop(scan);
        if status == Status::Finished {
            return Ok(of_trial);
        }
        let next = self
            .router
            .reroute(request, route, Setback::TooManyStates)?;
        Ok(of_trial.then(self.forecast_route(request, next)?))
    }

    /// Steps a scan until it ends, or has run for this long or for half of the time that is left.
    pub(super) fn run_for(&self, patience: Duration, scan: &mut impl Scan) -> Result<Status> {
        let control = &self.limits.control;
        let limits = Limits {
            control: control.within(patience.min(control.time_left() / 2)),
            ..self.limits.clone()
        };
        match Driver::unseen(&limits).run(scan, Share::WHOLE, None) {
            Err(error) if error.is_stop() => control.check().map(|()| Status::Unfinished),
            status => status,
        }
    }
}
