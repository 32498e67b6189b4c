//! The size of a tree, from a sample of the nodes that wait at each level (Chen's stratified
//! sampling, 1992). Unlike one random descent, a sample seldom dies out before the tree is widest.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, RngExt, SeedableRng};

use super::tree::{Branch, Tree, children};
use crate::error::Result;
use crate::runtime::Control;

/// This is about a day. Past that, a refusal is more use than a search.
pub(super) const MOST_NANOS: f64 = 1e14;
/// Each node of a sample is reached anew from the root, so a deeper tree is not sampled.
const MOST_LEVELS: usize = 1024;
/// The clock is read at each level, and after as many nodes as take a search this long.
const NANOS_BETWEEN_CHECKS: u64 = 50_000;

/// A node that stands for some number of nodes.
struct Sampled {
    branch: Branch,
    stands_for: f64,
}

/// How closely the size of a tree is wanted.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// The number of nodes that are visited at each level.
    pub sample_size: usize,
    /// A search that takes longer than this is given as endless.
    pub most_nanos: f64,
}

impl Survey {
    /// It gives the size of a tree to within a factor of two, in a few milliseconds.
    pub const QUICK: Self = Self {
        sample_size: 32,
        most_nanos: MOST_NANOS,
    };

    /// Gives an unbiased guess at the time that one thread takes for the whole tree.
    pub fn guess_nanos(self, tree: &Arc<dyn Tree>, control: &Control) -> Result<f64> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut by_level: BTreeMap<usize, Vec<Sampled>> = BTreeMap::new();
        let wait = |by_level: &mut BTreeMap<_, Vec<_>>, branches: Vec<Branch>, stands_for| {
            for branch in branches {
                let waiting = by_level.entry(tree.level(&branch)).or_default();
                waiting.push(Sampled { branch, stands_for });
            }
        };
        wait(&mut by_level, tree.roots(), 1.0);
        let nodes_per_check = NANOS_BETWEEN_CHECKS.div_ceil(tree.nanos_per_node());
        let mut nanos = 0.0;
        for _ in 0..=MOST_LEVELS {
            let Some((_, waiting)) = by_level.pop_first() else {
                return Ok(nanos);
            };
            let sample = thinned(waiting, self.sample_size, &mut random);
            for (number, one) in (0..).zip(sample) {
                if number % nodes_per_check == 0 {
                    control.check()?;
                }
                nanos += one.stands_for * tree.nanos_per_node() as f64;
                if nanos > self.most_nanos {
                    return Ok(f64::INFINITY);
                }
                let children = children(tree, &one.branch).unwrap_or_default();
                wait(&mut by_level, children, one.stands_for);
            }
        }
        Ok(f64::INFINITY)
    }
}

/// Keeps at most `size` of the nodes, which together stand for as many as all did. The nodes are
/// laid along a line, each as long as what it stands for, and picked at even steps.
fn thinned(all: Vec<Sampled>, size: usize, random: &mut impl Rng) -> Vec<Sampled> {
    if all.len() <= size {
        return all;
    }
    let step = all.iter().map(|one| one.stands_for).sum::<f64>() / size as f64;
    let mut position: f64 = random.random();
    let mut picked = Vec::new();
    for one in all {
        position += one.stands_for / step;
        let picks = position.floor();
        position -= picks;
        if picks > 0.0 {
            let stands_for = picks * step;
            picked.push(Sampled { stands_for, ..one });
        }
    }
    picked
}
