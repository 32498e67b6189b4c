//! What the ways of branching have in common: a tree of partial tilings, its branches, and the
//! descent of one.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::arith::Tally;
use crate::model::Placed;

/// Which nodes the search leaves out. Checkpoints store it as part of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Pruning {
    None,
    /// The search drops nodes that lead to no tiling, such as those with pockets.
    DeadEnds,
    /// It also lets one branch stand for its images.
    Full,
}

/// The part of a tree in which some moves have been made. Checkpoints store these.
#[derive(Clone)]
pub(super) struct Branch {
    /// Each kind of tree has its own way to write its moves as numbers.
    pub moves: Vec<u32>,
    /// The number of branches that this one stands for, which have as many tilings each.
    pub times: u64,
}

impl Branch {
    pub const WHOLE: Self = Self {
        moves: Vec::new(),
        times: 1,
    };
}

/// A tree that has a node for each partial tiling.
pub(super) trait Tree: Send + Sync {
    /// Gives branches that together count each tiling once.
    fn roots(&self) -> Vec<Branch>;

    /// Whether the moves of a branch from a file can be made.
    fn has(&self, branch: &Branch) -> bool;

    fn descend(self: Arc<Self>, branch: Branch) -> Box<dyn Descent>;

    /// Says how far down the top of a branch is. A child is further down than its parent.
    fn level(&self, branch: &Branch) -> usize {
        branch.moves.len()
    }

    /// The usual time of a node, by a model that is the same on any machine.
    fn nanos_per_node(&self) -> u64;

    /// The most memory that one descent takes.
    fn bytes_per_descent(&self) -> u64;

    /// The descents together count each tiling this many times.
    fn overcount(&self) -> u64 {
        1
    }
}

/// The search of one branch, which can be paused.
pub(super) trait Descent: Send + Sync {
    /// Goes on to the next tiling, but pauses once it has visited `most_nodes` in all.
    fn advance(&mut self, most_nodes: u64) -> Halt;

    /// The number of nodes that have been visited.
    fn nodes(&self) -> u64;

    /// Gives the branches that it has still to search.
    fn rest(&self) -> Vec<Branch>;

    /// Adds the tiling at which it has halted, as often as the branch counts.
    fn count(&self, tally: &mut Tally);

    /// Gives the tiling at which it has halted. The instance must have no fold.
    fn tiling(&self) -> Vec<Placed>;
}

/// Why a descent stopped.
pub(super) enum Halt {
    AtTiling,
    Paused,
    Exhausted,
}

/// Gives the branches just below this one, or `None` if its top is a tiling.
pub(super) fn children(tree: &Arc<dyn Tree>, branch: &Branch) -> Option<Vec<Branch>> {
    let mut descent = tree.clone().descend(branch.clone());
    match descent.advance(1) {
        Halt::AtTiling => None,
        Halt::Paused | Halt::Exhausted => Some(descent.rest()),
    }
}

/// Divides the tree until it has about `wanted` branches.
pub(super) fn divide(tree: &Arc<dyn Tree>, wanted: usize) -> Vec<Branch> {
    /// A tree that hardly widens is not followed for more than this many nodes for each branch that
    /// is wanted, since each node is reached anew from the root.
    const MOST_NODES_PER_BRANCH: usize = 4;

    let mut largest_first = VecDeque::from(tree.roots());
    let mut leaves = Vec::new();
    for _ in 0..wanted * MOST_NODES_PER_BRANCH {
        if largest_first.len() + leaves.len() >= wanted {
            break;
        }
        let Some(branch) = largest_first.pop_front() else {
            break;
        };
        match children(tree, &branch) {
            Some(children) => largest_first.extend(children),
            None => leaves.push(branch),
        }
    }
    leaves.into_iter().chain(largest_first).collect()
}
