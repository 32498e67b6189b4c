//! The least weight of a path into each node of a layer's graph.

use crate::cover::{Edge, Graph, Layer};

pub(super) struct Lightest {
    of_inputs: Vec<u64>,
    of_nodes: Vec<u64>,
}

impl Lightest {
    pub fn new(graph: &Graph, layer: &Layer, of_inputs: Vec<u64>) -> Self {
        let mut of_nodes = vec![u64::MAX; graph.nodes()];
        for (&node, &weight) in graph.inputs().iter().zip(&of_inputs) {
            of_nodes[node as usize] = of_nodes[node as usize].min(weight);
        }
        for node in 0..graph.inner() {
            for edge in graph.edges(node) {
                let gained = layer.moves()[edge.by_move as usize].weight;
                let weight = of_nodes[node] + u64::from(gained);
                of_nodes[edge.target as usize] = of_nodes[edge.target as usize].min(weight);
            }
        }
        Self {
            of_inputs,
            of_nodes,
        }
    }

    pub fn of_exits(&self, graph: &Graph) -> &[u64] {
        &self.of_nodes[graph.inner()..]
    }

    /// Whether a lightest path into the node starts at this input.
    pub fn has_input(&self, input: usize, node: usize) -> bool {
        self.of_inputs[input] == self.of_nodes[node]
    }

    /// Whether a lightest path into the edge's target ends with it.
    pub fn has_edge(&self, layer: &Layer, source: usize, edge: &Edge) -> bool {
        let gained = layer.moves()[edge.by_move as usize].weight;
        self.of_nodes[source] + u64::from(gained) == self.of_nodes[edge.target as usize]
    }
}
