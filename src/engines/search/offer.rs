//! The offer of `search`, which is for boxes of pieces.
//!
//! The size of a search is easily guessed, and that of a table of states is not. So `memo` goes
//! first, for about a tenth of the time that the search would take, and the search follows if
//! `memo` gives up or runs out of memory.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::listing::SearchListing;
use super::scan::SearchScan;
use super::tree::{Pruning, Tree};
use crate::arith::Ring;
use crate::cover::has_many_counters;
use crate::engines::route::EngineMethod;
use crate::engines::scan::run_for;
use crate::engines::setup::orientation;
use crate::engines::workbench::Prepared;
use crate::engines::{
    Attempt, Bidder, Fate, FinderOffer, Forecast, Goal, Method, Price, Purpose, Route, Scan,
    Status, Tender, Traits, Workbench,
};
use crate::error::Result;
use crate::model::Instance;
use crate::runtime::Engine;

/// A sample of this size gives the size of a tree to within a factor of two, in a millisecond or
/// so.
const SAMPLE_SIZE: usize = 32;
/// This many nodes take one thread about a day. Past that, a refusal is more use than a search.
const MOST_NODES: f64 = 2e12;
/// A branch of this many nodes repays setting it up.
const NODES_PER_BRANCH: f64 = 8192.0;
/// This many branches give even progress on many threads, and are few enough to save in a
/// checkpoint.
const MOST_BRANCHES: usize = 1 << 16;

pub(crate) struct SearchBidder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SearchMethod {
    pruning: Pruning,
    /// The tree is divided into about this many branches.
    branches: usize,
}

/// The size of one tree, which both the price and the route depend on.
struct GuessedSize {
    instance: Instance,
    pruning: Pruning,
    nodes: f64,
}

impl Prepared for GuessedSize {
    fn is_worth_keeping_for(&self, instance: &Instance) -> bool {
        self.instance == *instance
    }
}

impl Bidder for SearchBidder {
    fn traits(&self) -> Traits {
        Traits {
            name: Some(Engine::Search),
            uses_threads: true,
            ..Traits::NONE
        }
    }

    fn price(&self, tender: &mut Tender) -> Result<Option<Price>> {
        let goal = tender.query.goal;
        Ok(match goal {
            Goal::List if has_many_counters(tender.query.region) => Some(Price::Least),
            Goal::Count | Goal::Forecast if self.may_have_room(tender)? => Some(Price::Least),
            Goal::Find | Goal::Count | Goal::Forecast => Some(Price::High),
            Goal::List | Goal::Stage(_) | Goal::EachLength(_) | Goal::Draw => None,
        })
    }

    fn route(&self, tender: &mut Tender) -> Result<Option<Route>> {
        let branches = (guess_nodes(tender)? / NODES_PER_BRANCH) as usize;
        let method = SearchMethod {
            pruning: pruning_for(tender.query.purpose),
            branches: branches.clamp(1, MOST_BRANCHES),
        };
        Ok(Some(tender.setup()?.route(Method::Search(method))))
    }

    fn may_have_room(&self, tender: &mut Tender) -> Result<bool> {
        Ok(tender.failed == Some(Engine::Memo) && nodes_if_worth_a_search(tender)?.is_some())
    }

    fn finder(&self) -> Option<FinderOffer> {
        Some(FinderOffer {
            is_exhaustive: true,
            start: |task, limits| {
                let tree = Tree::new(&task.instance, Pruning::Full, limits)?;
                Ok(Box::new(SearchListing::new(tree, task.seed)))
            },
        })
    }

    /// A box of pieces has few ways onto a narrow part of its board, so it is costed as a search.
    fn guess(&self, whole: &Instance, bench: &Workbench) -> Result<Option<Forecast>> {
        /// A sample of this size gives the size of a tree to within a factor of two.
        const SAMPLE_SIZE: usize = 64;
        /// This many branches keep the threads of any machine busy.
        const BRANCHES: usize = 1024;

        if !has_many_counters(whole) {
            return Ok(None);
        }
        let [orientation, _] = orientation::best_two(whole);
        let method = SearchMethod {
            pruning: Pruning::Full,
            branches: BRANCHES,
        };
        match method.time(&whole.transformed(orientation), SAMPLE_SIZE, bench) {
            Err(error) if error.is_for_size() => Ok(None),
            forecast => forecast.map(Some),
        }
    }
}

/// Guesses the nodes of the search, if the query is for a box of pieces that it could finish.
pub(crate) fn nodes_if_worth_a_search(tender: &mut Tender) -> Result<Option<f64>> {
    let is_open_to_it = tender.query.goal.is_total() && tender.named.is_none();
    if !is_open_to_it || !has_many_counters(&tender.setup()?.instance) {
        return Ok(None);
    }
    match guess_nodes(tender) {
        Ok(nodes) => Ok((nodes <= MOST_NODES).then_some(nodes)),
        Err(error) if error.is_for_size() => Ok(None),
        Err(error) => Err(error),
    }
}

fn guess_nodes(tender: &mut Tender) -> Result<f64> {
    let instance = &tender.setup()?.instance;
    let pruning = pruning_for(tender.query.purpose);
    if let Some(known) = tender.bench.find::<GuessedSize>()
        && (&known.instance, known.pruning) == (instance, pruning)
    {
        return Ok(known.nodes);
    }
    let limits = &tender.bench.limits;
    let nodes = Tree::new(instance, pruning, limits)?.guess_nodes(SAMPLE_SIZE, &limits.control)?;
    tender.bench.keep(GuessedSize {
        instance: instance.clone(),
        pruning,
        nodes,
    });
    Ok(nodes)
}

/// A check takes none of the count's shortcuts.
fn pruning_for(purpose: Purpose) -> Pruning {
    match purpose {
        Purpose::Count => Pruning::Full,
        Purpose::Check => Pruning::None,
    }
}

impl EngineMethod for SearchMethod {
    fn engine(&self) -> Engine {
        Engine::Search
    }

    fn count(&self, mut attempt: Attempt) -> Result<Fate> {
        let tree = Tree::new(attempt.instance, self.pruning, attempt.limits)?;
        let mut scan = SearchScan::new(&tree, self.branches, attempt.cpu, &attempt.limits.budget)?;
        if let Some(snapshot) = attempt.snapshot.take() {
            scan.restore(snapshot)?;
        }
        attempt.drive(scan, |scan| scan.tally())
    }

    fn forecast(&self, instance: &Instance, _: Ring, bench: &mut Workbench) -> Result<Forecast> {
        /// A sample of this size gives the size of a tree to within a tenth or so.
        const SAMPLE_SIZE: usize = 2048;

        self.time(instance, SAMPLE_SIZE, bench)
    }
}

impl SearchMethod {
    /// Begins the search to time its nodes, and multiplies that by the size of the tree.
    fn time(self, instance: &Instance, sample_size: usize, bench: &Workbench) -> Result<Forecast> {
        const PATIENCE: Duration = Duration::from_millis(100);

        let limits = &bench.limits;
        let tree = Tree::new(instance, self.pruning, limits)?;
        let mut scan = SearchScan::new(&tree, self.branches, &bench.cpu, &limits.budget)?;
        let started = limits.control.elapsed();
        let status = run_for(PATIENCE, &mut scan, limits)?;
        let mut seconds = (limits.control.elapsed() - started).as_secs_f64();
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
}
