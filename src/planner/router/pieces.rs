//! Many limited tiles: when to search, and when to merge states in `memo`.
//!
//! The size of a search is easily guessed, and that of a table is not. So `memo` is put on trial,
//! for about a tenth of the time that the search would take.

use super::{Router, is_for_size, memo};
use crate::engines::search::{Pruning, Tree};
use crate::error::Result;
use crate::files::stored::Purpose;
use crate::model::Instance;
use crate::planner::route::{Goal, MemoSettings, Method, Request};
use crate::runtime::Engine;

/// It gives the size of a tree to within a factor of two, in a millisecond or so.
const SAMPLE_SIZE: usize = 32;
/// In its first rows, `memo` gains a state in the time that the search takes for a tenth of these.
const NODES_PER_STATE_ON_TRIAL: f64 = 80.0;
/// Below this, `memo` takes longer to find its dead ends than it may be tried for.
const LEAST_NODES_TO_AVOID_DEAD_ENDS: f64 = 2e8;
/// About a day on one thread. Past this, a refusal for memory is more use than a search.
const MOST_NODES: f64 = 2e12;
/// A branch is large enough to repay setting it up.
const NODES_PER_BRANCH: f64 = 8192.0;
/// Enough for even progress and for many threads, and few enough to save in a checkpoint.
const MOST_BRANCHES: usize = 1 << 16;

impl Router {
    pub(super) fn method_for_pieces(
        &self,
        request: Request,
        instance: &Instance,
    ) -> Result<Method> {
        let by_memo = memo(request, instance);
        let Some(nodes) = self.nodes_if_worth_a_search(request, instance)? else {
            return Ok(Method::Memo(by_memo));
        };
        Ok(Method::Memo(MemoSettings {
            most_states: Some((nodes / NODES_PER_STATE_ON_TRIAL) as usize),
            avoids_dead_ends: nodes >= LEAST_NODES_TO_AVOID_DEAD_ENDS,
            ..by_memo
        }))
    }

    /// What to do when `memo` has failed its trial. `None` if a search is out of the question.
    pub(super) fn search_after_memo(
        &self,
        request: Request,
        instance: &Instance,
    ) -> Result<Option<Method>> {
        let nodes = self.nodes_if_worth_a_search(request, instance)?;
        Ok(nodes.map(|nodes| search_of(nodes, request)))
    }

    pub(super) fn search(&self, request: Request, instance: &Instance) -> Result<Method> {
        Ok(search_of(self.guess_nodes(request, instance)?, request))
    }

    fn nodes_if_worth_a_search(
        &self,
        request: Request,
        instance: &Instance,
    ) -> Result<Option<f64>> {
        let wants_total = matches!(request.goal, Goal::Count | Goal::Forecast);
        if !wants_total || self.engine_wanted(request) != Engine::Auto {
            return Ok(None);
        }
        match self.guess_nodes(request, instance) {
            Ok(nodes) => Ok((nodes <= MOST_NODES).then_some(nodes)),
            Err(error) if is_for_size(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn guess_nodes(&self, request: Request, instance: &Instance) -> Result<f64> {
        let tree = Tree::new(instance, pruning(request), &self.limits)?;
        tree.guess_nodes(SAMPLE_SIZE, &self.limits.control)
    }
}

fn search_of(nodes: f64, request: Request) -> Method {
    Method::Search {
        pruning: pruning(request),
        branches: ((nodes / NODES_PER_BRANCH) as usize).clamp(1, MOST_BRANCHES),
    }
}

/// A check takes none of the count's shortcuts.
fn pruning(request: Request) -> Pruning {
    match request.purpose {
        Purpose::Count => Pruning::Full,
        Purpose::Check => Pruning::None,
    }
}
