//! The least weights of a path into each node of a layer's graph.

use crate::cover::{Cover, Edge, Graph, Layer};

/// Each list has the weights of one input, move or node after another.
pub(super) struct Lightest {
    columns: usize,
    of_inputs: Vec<u64>,
    of_moves: Vec<u64>,
    of_nodes: Vec<u64>,
}

impl Lightest {
    pub fn new(graph: &Graph, cover: &Cover, layer: &Layer, of_inputs: Vec<u64>) -> Self {
        let columns = cover.instance().weights_per_tile();
        let moves = layer.moves().iter();
        let of_moves: Vec<_> = moves.flat_map(|made| cover.weights_of(made)).collect();
        let mut of_nodes = vec![u64::MAX; graph.nodes() * columns];
        for (&node, weights) in graph.inputs().iter().zip(of_inputs.chunks_exact(columns)) {
            let least = &mut of_nodes[node as usize * columns..][..columns];
            lower(least, weights.iter().copied());
        }
        for node in 0..graph.inner() {
            let (done, later) = of_nodes.split_at_mut((node + 1) * columns);
            let before = &done[node * columns..];
            for edge in graph.edges(node) {
                let gained = &of_moves[edge.by_move as usize * columns..];
                let least = &mut later[(edge.target as usize - node - 1) * columns..][..columns];
                lower(least, sums(before, gained));
            }
        }
        Self {
            columns,
            of_inputs,
            of_moves,
            of_nodes,
        }
    }

    fn nth<'a>(&self, weights: &'a [u64], number: usize) -> &'a [u64] {
        &weights[number * self.columns..][..self.columns]
    }

    pub fn of_exits(&self, graph: &Graph) -> &[u64] {
        &self.of_nodes[graph.inner() * self.columns..]
    }

    /// Whether a lightest path into the node starts at this input.
    pub fn has_input(&self, input: usize, node: usize) -> bool {
        self.nth(&self.of_inputs, input) == self.nth(&self.of_nodes, node)
    }

    /// Whether a lightest path into the edge's target ends with it.
    pub fn has_edge(&self, source: usize, edge: &Edge) -> bool {
        let gained = self.nth(&self.of_moves, edge.by_move as usize);
        let least = self.nth(&self.of_nodes, edge.target as usize);
        sums(self.nth(&self.of_nodes, source), gained).eq(least.iter().copied())
    }
}

fn sums(before: &[u64], gained: &[u64]) -> impl Iterator<Item = u64> + Clone {
    before.iter().zip(gained).map(|(old, more)| old + more)
}

/// Replaces the least weights, if these are lighter.
fn lower(least: &mut [u64], weights: impl Iterator<Item = u64> + Clone) {
    if weights.clone().lt(least.iter().copied()) {
        for (place, weight) in least.iter_mut().zip(weights) {
            *place = weight;
        }
    }
}
