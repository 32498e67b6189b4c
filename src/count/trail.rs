//! A sweep's graph with the exact count at every node, so that tilings can be ranked and found by rank.

use std::borrow::Borrow;
use std::sync::Arc;

use dashu_int::UBig;

use super::graph::Graph;
use super::layout::Layout;
use super::recurrence::Sweep;
use crate::Result;
use crate::grid::Cell;

pub(super) struct Trail {
    sweep: Arc<Sweep>,
    graph: Graph,
    inputs: Vec<UBig>,
    counts: Vec<UBig>,
}

/// The option that holds `rank` when each takes as many ranks as its count. `rank` becomes the rank within it.
pub(super) fn choose<T>(
    options: impl IntoIterator<Item = (T, impl Borrow<UBig>)>,
    rank: &mut UBig,
) -> T {
    for (option, count) in options {
        if *rank < *count.borrow() {
            return option;
        }
        *rank -= count.borrow();
    }
    unreachable!("a rank is below the sum of the counts")
}

impl Trail {
    /// `watch` is as for [`Graph::build`].
    pub fn new(
        sweep: Arc<Sweep>,
        keys: &[u64],
        inputs: Vec<UBig>,
        mut watch: impl FnMut(usize, u64) -> Result<()>,
    ) -> Result<Self> {
        let graph = Graph::build(&sweep, keys, &mut watch)?;
        let mut trail = Self {
            sweep,
            graph,
            inputs,
            counts: Vec::new(),
        };
        watch(trail.graph.nodes(), trail.bytes())?;
        let Self {
            graph,
            inputs,
            counts,
            ..
        } = &mut trail;
        counts.resize(graph.nodes(), UBig::ZERO);
        graph
            .entries
            .iter()
            .zip(&*inputs)
            .for_each(|(&node, count)| counts[node as usize] += count);
        for node in 0..graph.inner() {
            let (earlier, later) = counts.split_at_mut(node + 1);
            graph
                .edges(node)
                .iter()
                .for_each(|edge| later[edge.target as usize - node - 1] += &earlier[node]);
        }
        Ok(trail)
    }

    pub fn bytes(&self) -> u64 {
        let words = self
            .inputs
            .iter()
            .map(|count| count.as_words().len())
            .max()
            .unwrap_or(0);
        let per_count = size_of::<UBig>() + if words > 1 { 10 * words + 48 } else { 0 };
        self.graph.bytes() + ((self.graph.nodes() + self.inputs.len()) * per_count) as u64
    }

    /// The exits' keys side by side, with the window moved down from row `base` if one is given.
    pub fn exits(&self, layout: &Layout, base: Option<usize>) -> Vec<u64> {
        let mut keys = self.graph.exits.flat().to_vec();
        if let Some(base) = base {
            keys.chunks_exact_mut(layout.words)
                .for_each(|key| layout.advance::<0>(key, base));
        }
        keys
    }

    pub fn exit_counts(&self) -> &[UBig] {
        &self.counts[self.graph.inner()..]
    }

    /// Follows the path of this rank from an exit back to an input, whose number it returns, and notes its pieces.
    pub fn walk_back(
        &self,
        exit: usize,
        rank: &mut UBig,
        layout: &Layout,
        base: usize,
        pieces: &mut Vec<(usize, Vec<Cell>)>,
    ) -> usize {
        enum Way {
            Edge { source: usize, choice: usize },
            Input(usize),
        }
        let (graph, mut node) = (&self.graph, self.graph.inner() + exit);
        loop {
            let edges = (0..node.min(graph.inner())).rev().flat_map(|source| {
                let arriving = graph
                    .edges(source)
                    .iter()
                    .filter(move |edge| edge.target as usize == node);
                arriving.map(move |edge| {
                    (
                        Way::Edge {
                            source,
                            choice: edge.choice as usize,
                        },
                        &self.counts[source],
                    )
                })
            });
            let inputs = graph
                .entries
                .iter()
                .zip(&self.inputs)
                .enumerate()
                .filter(|(_, (entry, _))| **entry as usize == node);
            match choose(
                edges.chain(inputs.map(|(input, (_, count))| (Way::Input(input), count))),
                rank,
            ) {
                Way::Input(input) => return input,
                Way::Edge { source, choice } => {
                    let cells = layout.cells(self.sweep.mask::<0>(choice), base);
                    pieces.push((self.sweep.choices[choice].tile as usize, cells));
                    node = source;
                }
            }
        }
    }
}
