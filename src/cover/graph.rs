//! The transition over one layer, as a graph on numbered states.

use crate::error::{Error, Result};
use crate::runtime::{Budget, Reservation, bytes_of};

/// The number that stands for a node, an exit or a half from which no tiling goes on.
pub(crate) const DEAD: u32 = u32::MAX;
/// The numbers of nodes and edges have 32 bits, of which `split`'s tapes keep one for a flag.
const MOST_EDGES: usize = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub target: u32,
    /// The number of the edge's move in the layer.
    pub by_move: u32,
}

/// The paths of some input states through a layer. A node is a state, and edges run from lower
/// nodes to higher ones. The *inner* nodes come first. The rest are the *exits*: the states that
/// have passed every site of the layer.
pub(crate) struct Graph {
    /// The node of each key that the graph was unrolled from, or [`DEAD`].
    pub(super) inputs: Vec<u32>,
    /// The edges of node `i` are `first_edge[i]..first_edge[i + 1]`.
    pub(super) first_edge: Vec<u32>,
    pub(super) edges: Vec<Edge>,
    /// The number of nodes up to the end of each site's. No edge joins two nodes of one site.
    pub(super) site_ends: Vec<u32>,
    /// The keys of the exits, side by side. A pruned graph has none.
    pub(super) exit_keys: Vec<u64>,
    pub(super) exits: usize,
    pub(super) reservation: Reservation,
}

impl Graph {
    pub fn inputs(&self) -> &[u32] {
        &self.inputs
    }

    pub fn exit_keys(&self) -> &[u64] {
        &self.exit_keys
    }

    pub fn exits(&self) -> usize {
        self.exits
    }

    /// Returns the node after the last of the site at which an inner node waits.
    pub fn end_of_site(&self, node: usize) -> usize {
        let site = self.site_ends.partition_point(|&end| end as usize <= node);
        self.site_ends[site] as usize
    }

    /// Returns the number of inner nodes, which is also the node of exit 0.
    #[inline(always)]
    pub fn inner(&self) -> usize {
        self.first_edge.len() - 1
    }

    pub fn nodes(&self) -> usize {
        self.inner() + self.exits
    }

    /// Returns the edges from an inner node.
    #[inline(always)]
    pub fn edges(&self, node: usize) -> &[Edge] {
        let first = self.first_edge[node] as usize;
        let end = self.first_edge[node + 1] as usize;
        &self.edges[first..end]
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub fn bytes(&self) -> u64 {
        let lists = bytes_of(&self.inputs) + bytes_of(&self.first_edge) + bytes_of(&self.edges);
        lists + bytes_of(&self.site_ends) + bytes_of(&self.exit_keys)
    }

    /// Returns a graph with fewer nodes and the same paths to the exits that matter.
    ///
    /// Exit `i` becomes exit `exit_numbers[i]`, or is dropped if that is [`DEAD`]. A node that
    /// leads only to dropped exits is dropped too. A node whose one remaining edge is a skippable
    /// move is bypassed.
    pub fn pruned(
        self,
        exit_numbers: &[u32],
        is_skippable: &[bool],
        budget: &Budget,
    ) -> Result<Self> {
        let most_bytes = 2 * bytes_of(&self.first_edge) + self.bytes();
        let reservation = budget.reserve(most_bytes)?;

        // A node's fate rests on later nodes, so the new graph is made from its end. Until its
        // size is known, its nodes and edges are numbered from the end too.
        let exits = exit_numbers.iter().filter(|&&exit| exit != DEAD).count();
        let mut renamed = Vec::with_capacity(self.nodes());
        renamed.resize(self.inner(), DEAD);
        renamed.extend(exit_numbers.iter().map(|&exit| reversed(exit, exits)));
        let mut nodes = exits;
        let mut edges = Vec::with_capacity(self.edges.len());
        let mut edge_ends = vec![0];
        let mut old_site_ends = self.site_ends.iter().rev().peekable();
        let mut nodes_past_site = Vec::with_capacity(self.site_ends.len());
        for node in (0..self.inner()).rev() {
            while old_site_ends.next_if(|&&end| node < end as usize).is_some() {
                nodes_past_site.push(nodes);
            }
            let start = edges.len();
            for edge in self.edges(node).iter().rev() {
                let target = renamed[edge.target as usize];
                if target != DEAD {
                    edges.push(Edge { target, ..*edge });
                }
            }
            match edges[start..] {
                [] => {}
                [only] if is_skippable[only.by_move as usize] => {
                    edges.pop();
                    renamed[node] = only.target;
                }
                _ => {
                    edge_ends.push(edges.len() as u32);
                    renamed[node] = nodes as u32;
                    nodes += 1;
                }
            }
        }

        edges.reverse();
        for edge in &mut edges {
            edge.target = reversed(edge.target, nodes);
        }
        let new_node = |&old: &u32| match old {
            DEAD => DEAD,
            _ => reversed(renamed[old as usize], nodes),
        };
        let from_start = |end: &u32| edges.len() as u32 - end;
        let graph = Self {
            inputs: self.inputs.iter().map(new_node).collect(),
            first_edge: edge_ends.iter().rev().map(from_start).collect(),
            edges,
            site_ends: nodes_past_site
                .iter()
                .rev()
                .map(|past| (nodes - past) as u32)
                .collect(),
            exit_keys: Vec::new(),
            exits,
            reservation,
        };
        graph.with_exact_reservation()
    }

    pub(super) fn with_exact_reservation(mut self) -> Result<Self> {
        self.reservation.resize(self.bytes())?;
        Ok(self)
    }
}

/// Fails if a graph that is being made has too many nodes or edges.
pub(super) fn check_size(items: usize) -> Result<()> {
    if items > MOST_EDGES {
        return Err(Error::size(
            "a row has more than the limit of 2^30 transitions",
        ));
    }
    Ok(())
}

/// Returns the number of one of `count` things when they are counted from the other end.
#[inline(always)]
fn reversed(number: u32, count: usize) -> u32 {
    if number == DEAD {
        DEAD
    } else {
        count as u32 - 1 - number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lists each inner node's edges, as pairs of a target and a move.
    fn edges_of(graph: &Graph) -> Vec<Vec<(u32, u32)>> {
        let pairs = |node| {
            graph
                .edges(node)
                .iter()
                .map(|edge| (edge.target, edge.by_move))
        };
        (0..graph.inner())
            .map(|node| pairs(node).collect())
            .collect()
    }

    /// Makes a graph in which node 0 forks to 1, 2 and 3, whose single edges lead to the exits 4, 5
    /// and 6.
    fn fork() -> Graph {
        let edges = [(1, 0), (2, 0), (3, 0), (4, 0), (5, 1), (6, 0)];
        let edges = edges.map(|(target, by_move)| Edge { target, by_move });
        Graph {
            inputs: vec![0, 1, 2, 3],
            first_edge: vec![0, 3, 4, 5, 6],
            edges: edges.into(),
            site_ends: vec![1, 4],
            exit_keys: Vec::new(),
            exits: 3,
            reservation: Budget::new(None).reserve_nothing(),
        }
    }

    #[test]
    fn pruning_drops_dead_ends_and_bypasses_only_skippable_moves() {
        let pruned = fork().pruned(&[1, 0, DEAD], &[true, false], &Budget::new(None));
        let pruned = pruned.unwrap();
        // Old node 2 is now node 1, and the exits are nodes 2 and 3, in their new order.
        assert_eq!(edges_of(&pruned), [vec![(3, 0), (1, 0)], vec![(2, 1)]]);
        assert_eq!(pruned.inputs(), [0, 3, 1, DEAD]);
        assert_eq!(pruned.nodes(), 4);
        assert_eq!([0, 1].map(|node| pruned.end_of_site(node)), [1, 2]);
    }
}
