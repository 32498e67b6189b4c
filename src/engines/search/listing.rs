//! Lists the tilings in a tree, branch by branch in random order.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::branch::Branch;
use super::descent::{Descent, DescentStop};
use super::tree::Tree;
use crate::engines::finder::{Finder, Look};
use crate::error::Result;
use crate::model::Placed;
use crate::runtime::Limits;

/// With this many branches, two seeds seldom start in the same one.
const BRANCHES: usize = 256;
/// This many nodes take a small part of a millisecond.
const NODES_PER_LOOK: u64 = 1024;
/// A node takes roughly this many nanoseconds for each set of moves at its site.
const WORK_PER_SET: u64 = 60;

pub(crate) struct SearchListing {
    tree: Tree,
    branches: Vec<Branch>,
    descent: Option<Descent>,
    nodes: u64,
}

impl SearchListing {
    pub fn new(tree: Tree, seed: u64) -> Self {
        let mut branches = tree.divide(vec![Branch::WHOLE], BRANCHES);
        branches.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        Self {
            tree,
            branches,
            descent: None,
            nodes: 0,
        }
    }
}

impl Finder for SearchListing {
    fn look(&mut self, _: &Limits) -> Result<Look> {
        let tree = &self.tree;
        let next = || Some(Descent::new(tree, self.branches.pop()?));
        let Some(mut descent) = self.descent.take().or_else(next) else {
            return Ok(Look::NoMore);
        };
        let nodes_before = descent.nodes;
        let stop = descent.advance(tree, nodes_before + NODES_PER_LOOK);
        self.nodes += descent.nodes - nodes_before;
        let placed = |&number: &u32| Placed {
            tile: tree.moves[number as usize].tile as usize,
            cells: tree.cells_of(number),
        };
        let look = match stop {
            DescentStop::AtTiling => Look::Listed(descent.moves.iter().map(placed).collect()),
            DescentStop::Paused => Look::Nothing,
            DescentStop::Exhausted => return Ok(Look::Nothing),
        };
        self.descent = Some(descent);
        Ok(look)
    }

    fn work(&self) -> u64 {
        let sets_per_site = self.tree.first_moves.len().div_ceil(self.tree.holes.len());
        self.nodes * sets_per_site as u64 * WORK_PER_SET
    }
}
