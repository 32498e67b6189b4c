//! The recurrence over one sweep, unrolled into a graph on numbered states.

use super::keys::{Key, KeySet, by_length};
use super::recurrence::Sweep;
use crate::{Error, Result};

/// In place of a node from which no tiling goes on.
pub(crate) const DEAD: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub target: u32,
    pub choice: u32,
}

/// Edges run from lower nodes to higher ones. The last nodes are the exits: states that have covered every station.
pub(crate) struct Graph {
    /// The node of each input.
    pub entries: Vec<u32>,
    /// Node `inner() + i` has key `i`.
    pub exits: KeySet,
    nodes: usize,
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
}

impl Graph {
    /// Unrolls the sweep from keys laid side by side. `watch(nodes, bytes)` is called now and then, and may stop it.
    pub fn build(
        sweep: &Sweep,
        inputs: &[u64],
        watch: impl FnMut(usize, u64) -> Result<()>,
    ) -> Result<Self> {
        Self::build_skipping(sweep, inputs, &[], watch)
    }

    /// As [`Self::build`], but with no node for most states whose only way on is a choice that `is_silent`.
    pub fn build_skipping(
        sweep: &Sweep,
        inputs: &[u64],
        is_silent: &[bool],
        mut watch: impl FnMut(usize, u64) -> Result<()>,
    ) -> Result<Self> {
        by_length!(sweep.words, N => Self::unroll::<N>(sweep, inputs, is_silent, &mut watch))
    }

    fn unroll<const N: usize>(
        sweep: &Sweep,
        inputs: &[u64],
        is_silent: &[bool],
        watch: &mut dyn FnMut(usize, u64) -> Result<()>,
    ) -> Result<Self> {
        let last = sweep.stations.len();
        let mut waiting = vec![KeySet::new(sweep.words); last + 1];
        let enter = |key: &[u64]| {
            let station = sweep.settle(key, 0);
            (station, waiting[station].intern::<N>(key))
        };
        let entries: Vec<_> = inputs.chunks_exact(sweep.words).map(enter).collect();
        // Until a station is reached, its nodes are known only by their numbers within it.
        let (mut first_edge, mut edges, mut edge_stations) =
            (vec![0], Vec::new(), Vec::<u16>::new());
        let (mut first_node, mut next) = (vec![0], Key::from_elem(0, sweep.words));
        let mut next_watch = 1 << 14;
        for station in 0..last {
            let keys = std::mem::replace(&mut waiting[station], KeySet::new(sweep.words));
            // Nearby stations will be about as crowded as this one, and growing by doubling would rehash them often.
            for later in waiting[station + 1..]
                .iter_mut()
                .take(3)
                .filter(|later| later.capacity() < keys.len())
            {
                later.reserve(keys.len() + keys.len() / 4 - later.len());
            }
            for id in 0..keys.len() {
                sweep.expand::<N>(
                    station,
                    keys.get::<N>(id),
                    &mut next,
                    #[inline(always)]
                    |choice, station, key| {
                        let station = if is_silent.is_empty() {
                            Some(station)
                        } else {
                            sweep.follow_forced::<N>(station, key, is_silent)
                        };
                        if let Some(station) = station {
                            edges.push(Edge {
                                target: waiting[station].intern::<N>(key) as u32,
                                choice: choice as u32,
                            });
                            edge_stations.push(station as u16);
                        }
                        Ok(())
                    },
                )?;
                first_edge.push(edges.len() as u32);
                if (edges.len() + first_edge.len()) * sweep.words > next_watch {
                    next_watch += 1 << 16;
                    let held = keys.bytes() + waiting.iter().map(KeySet::bytes).sum::<u64>();
                    let nodes = first_edge.len() + waiting.iter().map(KeySet::len).sum::<usize>();
                    // Any of these may double before the next look.
                    watch(
                        nodes,
                        2 * (held + (edges.len() * 10 + first_edge.len() * 4) as u64),
                    )?;
                    if edges.len().max(nodes) > 1 << 30 {
                        return Err(Error::size(
                            "a row has more than the limit of 2^30 transitions",
                        ));
                    }
                }
            }
            first_node.push(first_edge.len() as u32 - 1);
        }
        edges
            .iter_mut()
            .zip(edge_stations)
            .for_each(|(edge, station)| edge.target += first_node[usize::from(station)]);
        let entries = entries
            .into_iter()
            .map(|(station, id)| first_node[station] + id as u32)
            .collect();
        let exits = waiting.swap_remove(last);
        Ok(Self {
            entries,
            nodes: first_edge.len() - 1 + exits.len(),
            exits,
            first_edge,
            edges,
        })
    }

    /// The number of nodes that are not exits.
    pub fn inner(&self) -> usize {
        self.first_edge.len() - 1
    }

    pub fn nodes(&self) -> usize {
        self.nodes
    }

    pub fn bytes(&self) -> u64 {
        self.exits.bytes()
            + ((self.entries.len() + self.first_edge.capacity()) * 4 + self.edges.capacity() * 8)
                as u64
    }

    #[inline(always)]
    pub fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.first_edge[node] as usize..self.first_edge[node + 1] as usize]
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The graph without all that leads only to exits numbered [`DEAD`]. Exit `i` becomes exit `numbers[i]`, and has no
    /// key any more. A node whose one way on is a choice that `is_silent` is bypassed.
    pub fn pruned(self, numbers: &[u32], is_silent: &[bool]) -> Self {
        // The new graph is made from its end, so until its size is known, nodes and edges count backwards.
        let live_exits = numbers.iter().filter(|&&number| number != DEAD).count() as u32;
        let from_end = |&number: &u32| {
            if number == DEAD {
                DEAD
            } else {
                live_exits - 1 - number
            }
        };
        let mut renamed: Vec<u32> = std::iter::repeat_n(DEAD, self.inner())
            .chain(numbers.iter().map(from_end))
            .collect();
        let (mut edges, mut ends) = (Vec::with_capacity(self.edges.len()), vec![0]);
        for node in (0..self.inner()).rev() {
            let before = edges.len();
            let renamed_edges = self.edges(node).iter().rev().map(|edge| Edge {
                target: renamed[edge.target as usize],
                ..*edge
            });
            edges.extend(renamed_edges.filter(|edge| edge.target != DEAD));
            renamed[node] = match edges[before..] {
                [] => DEAD,
                [only] if is_silent[only.choice as usize] => {
                    edges.pop();
                    only.target
                }
                _ => {
                    ends.push(edges.len() as u32);
                    live_exits + ends.len() as u32 - 2
                }
            };
        }
        let nodes = live_exits as usize + ends.len() - 1;
        let forwards = |node: u32| {
            if node == DEAD {
                DEAD
            } else {
                nodes as u32 - 1 - node
            }
        };
        edges.reverse();
        edges
            .iter_mut()
            .for_each(|edge| edge.target = forwards(edge.target));
        Self {
            entries: self
                .entries
                .iter()
                .map(|&entry| forwards(renamed[entry as usize]))
                .collect(),
            exits: KeySet::new(self.exits.words()),
            nodes,
            first_edge: ends
                .iter()
                .rev()
                .map(|end| edges.len() as u32 - end)
                .collect(),
            edges,
        }
    }
}
