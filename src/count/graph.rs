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
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
}

impl Graph {
    /// Unrolls the sweep from keys laid side by side. `watch(nodes, bytes)` is called now and then, and may stop it.
    pub fn build(sweep: &Sweep, inputs: &[u64], watch: impl FnMut(usize, u64) -> Result<()>) -> Result<Self> {
        by_length!(sweep.words, N => Self::unroll::<N>(sweep, inputs, watch))
    }

    fn unroll<const N: usize>(
        sweep: &Sweep,
        inputs: &[u64],
        mut watch: impl FnMut(usize, u64) -> Result<()>,
    ) -> Result<Self> {
        let last = sweep.stations.len();
        let mut waiting = vec![KeySet::new(sweep.words); last + 1];
        let enter = |key: &[u64]| {
            let station = sweep.settle(key, 0);
            (station, waiting[station].intern::<N>(key))
        };
        let entries: Vec<_> = inputs.chunks_exact(sweep.words).map(enter).collect();
        // Until a station is reached, its nodes are known only by their numbers within it.
        let (mut first_edge, mut edges, mut edge_stations) = (vec![0], Vec::new(), Vec::<u16>::new());
        let (mut first_node, mut next) = (vec![0], Key::from_elem(0, sweep.words));
        let mut next_watch = 1 << 14;
        for station in 0..last {
            let mut keys = std::mem::replace(&mut waiting[station], KeySet::new(sweep.words));
            let following = &mut waiting[station + 1];
            following.reserve(keys.len().saturating_sub(following.len()));
            for id in 0..keys.len() {
                sweep.expand::<N>(station, keys.get::<N>(id), &mut next, |choice, station, key| {
                    edges.push(Edge { target: waiting[station].intern::<N>(key) as u32, choice: choice as u32 });
                    edge_stations.push(station as u16);
                    Ok(())
                })?;
                first_edge.push(edges.len() as u32);
                if (edges.len() + first_edge.len()) * sweep.words > next_watch {
                    next_watch += 1 << 16;
                    let held = keys.bytes() + waiting.iter().map(KeySet::bytes).sum::<u64>();
                    let nodes = first_edge.len() + waiting.iter().map(KeySet::len).sum::<usize>();
                    // Any of these may double before the next look.
                    watch(nodes, 2 * (held + (edges.len() * 10 + first_edge.len() * 4) as u64))?;
                    if edges.len().max(nodes) > 1 << 30 {
                        return Err(Error::size("a row has more than the limit of 2^30 transitions"));
                    }
                }
            }
            first_node.push(first_edge.len() as u32 - 1);
            if let Some(unused) = waiting[station + 1..].iter_mut().take(4).find(|later| later.capacity() == 0) {
                keys.clear();
                *unused = keys;
            }
        }
        edges.iter_mut().zip(edge_stations).for_each(|(edge, station)| edge.target += first_node[usize::from(station)]);
        let entries = entries.into_iter().map(|(station, id)| first_node[station] + id as u32).collect();
        Ok(Self { entries, exits: waiting.swap_remove(last), first_edge, edges })
    }

    /// The number of nodes that are not exits.
    pub fn inner(&self) -> usize {
        self.first_edge.len() - 1
    }

    pub fn nodes(&self) -> usize {
        self.inner() + self.exits.len()
    }

    pub fn bytes(&self) -> u64 {
        self.exits.bytes() + ((self.entries.len() + self.first_edge.capacity()) * 4 + self.edges.capacity() * 8) as u64
    }

    #[inline(always)]
    pub fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.first_edge[node] as usize..self.first_edge[node + 1] as usize]
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Gives exit `i` the number `numbers[i]`, and cuts off all that leads only to exits numbered [`DEAD`].
    /// The keys in `exits` keep their old numbers.
    pub fn prune(&mut self, numbers: &[u32]) {
        let inner = self.inner() as u32;
        let exits = numbers.iter().map(|number| number.saturating_add(inner));
        let mut renamed: Vec<u32> = (0..inner).chain(exits).collect();
        let (mut kept, mut end) = (self.edges.len(), self.edges.len());
        for node in (0..self.inner()).rev() {
            let (start, before) = (self.first_edge[node] as usize, kept);
            for index in (start..end).rev() {
                let target = renamed[self.edges[index].target as usize];
                self.edges[kept - 1] = Edge { target, ..self.edges[index] };
                kept -= usize::from(target != DEAD);
            }
            renamed[node] = if kept < before { node as u32 } else { DEAD };
            (self.first_edge[node], end) = (kept as u32, start);
        }
        self.entries.iter_mut().for_each(|entry| *entry = renamed[*entry as usize]);
    }
}
