//! Finds tilings by dominoes or lozenges as perfect matchings, in polynomial time.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::graph::PlanarGraph;
use super::matching::{completed, random_matching};
use crate::engines::finder::{Finder, Look};
use crate::error::Result;
use crate::model::{Instance, Placed};
use crate::runtime::Limits;

/// One matching takes roughly this many nanoseconds for each cell.
const WORK_PER_CELL: u64 = 500;

pub(crate) struct Matcher {
    graph: PlanarGraph,
    is_dark: Vec<bool>,
    random: ChaCha8Rng,
    work: u64,
}

impl Matcher {
    /// The instance must grant the determinant, and have two colours.
    pub fn new(instance: &Instance, seed: u64, limits: &Limits) -> Result<Self> {
        let graph = PlanarGraph::of(instance, limits)?;
        Ok(Self {
            is_dark: graph.two_colours().expect("the board has two colours"),
            graph,
            random: ChaCha8Rng::seed_from_u64(seed),
            work: 0,
        })
    }
}

impl Finder for Matcher {
    fn look(&mut self, limits: &Limits) -> Result<Look> {
        let graph = &self.graph;
        self.work += WORK_PER_CELL * self.is_dark.len() as u64;
        let start = random_matching(graph, &mut self.random);
        let Some(partners) = completed(start, graph, &self.is_dark, &limits.control)? else {
            return Ok(Look::NoMore);
        };
        let arcs = graph.arcs().iter().filter(|arc| arc.from < arc.to);
        let matched = arcs.filter(|arc| partners[arc.from as usize] == arc.to);
        let tiling = matched.map(|arc| Placed {
            tile: arc.tile as usize,
            cells: vec![graph.cell(arc.from), graph.cell(arc.to)],
        });
        Ok(Look::Chanced(tiling.collect()))
    }

    fn work(&self) -> u64 {
        self.work
    }
}
