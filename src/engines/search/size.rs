//! The size of a tree, from a sample of the nodes that wait at each site (Chen's stratified
//! sampling, 1992). Unlike one random descent, a sample seldom dies out before the tree is widest.

use std::rc::Rc;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, RngExt, SeedableRng};

use super::branch::Branch;
use super::descent::Descent;
use super::tree::Tree;
use crate::error::Result;
use crate::runtime::Control;

/// A node that stands for some number of nodes.
#[derive(Clone)]
struct Sampled {
    parent: Rc<Branch>,
    /// The move from the parent. A root has none, and is its own parent.
    by_move: Option<u32>,
    stands_for: f64,
}

impl Tree {
    /// An unbiased guess at the number of nodes, from samples of this size.
    pub fn guess_nodes(&self, sample_size: usize, control: &Control) -> Result<f64> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut by_site = vec![Vec::new(); self.end() as usize + 1];
        for root in self.roots() {
            let site = Descent::new(self, root.clone()).top_site();
            by_site[site].push(Sampled {
                parent: Rc::new(root),
                by_move: None,
                stands_for: 1.0,
            });
        }
        let mut nodes = 0.0;
        for site in 0..by_site.len() {
            control.check()?;
            let waiting = std::mem::take(&mut by_site[site]);
            for one in thinned(waiting, sample_size, &mut random) {
                nodes += one.stands_for;
                let branch = one.by_move.map(|next| Rc::new(one.parent.with(next)));
                let parent = branch.unwrap_or(one.parent);
                for child in Descent::new(self, Branch::clone(&parent)).into_children(self) {
                    by_site[child.site].push(Sampled {
                        parent: parent.clone(),
                        by_move: Some(child.by_move),
                        stands_for: one.stands_for,
                    });
                }
            }
        }
        Ok(nodes.min(f64::MAX))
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
