//! Lists the tilings in a tree, branch by branch in random order.

use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::tree::{Branch, Descent, Halt, Tree, divide};
use crate::engines::finder::{Finder, Look};
use crate::error::Result;
use crate::runtime::{Budget, Limits, Reservation};

/// With this many branches, two seeds seldom start in the same one.
const BRANCHES: usize = 256;
/// A look takes a small part of a millisecond.
const NANOS_PER_LOOK: u64 = 50_000;
/// The other finders' work is measured by a slower model than that of the trees.
const WORK_PER_100_NANOS: u64 = 150;
/// To hand a tiling over takes about this long for each cell, which may be longer than to find it.
const WORK_PER_CELL_LISTED: u64 = 50;

pub(super) struct SearchListing {
    tree: Arc<dyn Tree>,
    branches: Vec<Branch>,
    descent: Option<Box<dyn Descent>>,
    nodes: u64,
    cells_listed: u64,
    _reservation: Reservation,
}

impl SearchListing {
    /// No root of the tree may stand for its images.
    pub fn new(tree: Arc<dyn Tree>, seed: u64, budget: &Budget) -> Result<Self> {
        let _reservation = budget.reserve(tree.bytes_per_descent())?;
        let mut branches = divide(&tree, BRANCHES);
        branches.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        Ok(Self {
            tree,
            branches,
            descent: None,
            nodes: 0,
            cells_listed: 0,
            _reservation,
        })
    }
}

impl Finder for SearchListing {
    fn look(&mut self, _: &Limits) -> Result<Look> {
        let tree = &self.tree;
        let next = || Some(tree.clone().descend(self.branches.pop()?));
        let Some(mut descent) = self.descent.take().or_else(next) else {
            return Ok(Look::NoMore);
        };
        let nodes_before = descent.nodes();
        let halt = descent.advance(nodes_before + NANOS_PER_LOOK.div_ceil(tree.nanos_per_node()));
        self.nodes += descent.nodes() - nodes_before;
        let look = match halt {
            Halt::AtTiling => {
                let tiling = descent.tiling();
                self.cells_listed += tiling.iter().map(|it| it.cells.len() as u64).sum::<u64>();
                Look::Listed(tiling)
            }
            Halt::Paused => Look::Nothing,
            Halt::Exhausted => return Ok(Look::Nothing),
        };
        self.descent = Some(descent);
        Ok(look)
    }

    fn work(&self) -> u64 {
        self.nodes * self.tree.nanos_per_node() * WORK_PER_100_NANOS / 100
            + self.cells_listed * WORK_PER_CELL_LISTED
    }
}
