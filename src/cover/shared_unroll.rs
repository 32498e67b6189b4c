//! Unrolls a layer into its graph on all threads.
//!
//! No thread adds to a shared set. Each sends the successors that it finds to their sites, in
//! *parcels*. When the scan comes to a site, the repeats in its parcels are found all at once.
//! Nodes are numbered in order of arrival, so the graph is the same on any number of threads.

use super::graph::{DEAD, Edge, Graph, check_size};
use super::keys::{Key, length, with_key_length};
use super::repeats::{self, first_occurrences};
use super::successors::Expander;
use crate::error::Result;
use crate::runtime::{Cpu, Limits, Reservation, bytes_of};

/// A thread takes this many states at a time, which is about a tenth of a millisecond of work.
const STATES_PER_TASK: usize = 512;
/// It takes fewer if their keys would have more words than this.
const MOST_WORDS_PER_TASK: usize = 1 << 12;
/// The watch is told of the growth after this many states, since each may have dozens of
/// successors.
const STATES_PER_ROUND: usize = 1 << 14;

impl Graph {
    /// Works as [`Self::unroll`] does, but on all threads, and with fewer nodes. Most states whose
    /// only way on is a skippable move get none. `watch` is told now and then how many states
    /// have been met, and may refuse the work.
    pub fn unroll_on_all_threads(
        expander: &Expander,
        inputs: &[u64],
        cpu: &Cpu,
        limits: &Limits,
        mut watch: impl FnMut(usize) -> Result<()>,
    ) -> Result<Self> {
        let layer = expander.layer;
        let unroller = SharedUnroller {
            expander,
            cpu,
            limits,
            waiting: (0..=layer.end()).map(|_| Vec::new()).collect(),
            states_waiting: 0,
            first_edge: vec![0],
            edges: Vec::new(),
            reservation: limits.budget.reserve_nothing(),
        };
        with_key_length!(layer.words(), N => unroller.run::<N>(inputs, &mut watch))
    }
}

struct SharedUnroller<'a> {
    expander: &'a Expander<'a>,
    cpu: &'a Cpu,
    limits: &'a Limits,
    /// The parcels that wait at each site, followed by those that have passed every site.
    waiting: Vec<Vec<Parcel>>,
    /// The states in those parcels, counted with repeats.
    states_waiting: usize,
    /// The first edges belong to no node. There is one for each input, which leads to its node.
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
    reservation: Reservation,
}

/// The states that one task sends to one site.
struct Parcel {
    site: usize,
    /// The keys of the states, side by side.
    keys: Vec<u64>,
    /// The edge that leads to each state, counted from the task's first.
    edges: Vec<u32>,
    /// The number of the task's first edge.
    first_edge: usize,
}

/// What one task finds.
struct Findings {
    /// The number of states that the task starts from.
    states: usize,
    /// The edges, whose targets are not known yet.
    edges: Vec<Edge>,
    /// The number of edges up to the end of each state's.
    edge_ends: Vec<u32>,
    /// The parcel for each site from the nearest possible one on, if it has any states.
    parcels: Vec<Parcel>,
}

impl Findings {
    fn new(states: usize) -> Self {
        Self {
            states,
            edges: Vec::with_capacity(2 * states),
            edge_ends: Vec::with_capacity(states),
            parcels: Vec::new(),
        }
    }

    /// Adds an edge that leads to a state at `site`, which is no earlier than `nearest`.
    #[inline(always)]
    fn send(&mut self, by_move: usize, nearest: usize, site: usize, key: &[u64]) {
        while nearest + self.parcels.len() <= site {
            self.parcels.push(Parcel {
                site: nearest + self.parcels.len(),
                keys: Vec::new(),
                edges: Vec::new(),
                first_edge: 0,
            });
        }
        let parcel = &mut self.parcels[site - nearest];
        if parcel.edges.is_empty() {
            // The nearer a site is, the more states it gets.
            let room = self.states / (1 + site - nearest);
            parcel.edges.reserve(room);
            parcel.keys.reserve(room * key.len());
        }
        parcel.keys.extend_from_slice(key);
        parcel.edges.push(self.edges.len() as u32);
        self.add_edge(by_move);
    }

    #[inline(always)]
    fn add_edge(&mut self, by_move: usize) {
        self.edges.push(Edge {
            target: DEAD,
            by_move: by_move as u32,
        });
    }

    fn bytes(&self) -> u64 {
        let parcels: u64 = self.parcels.iter().map(Parcel::bytes).sum();
        parcels + bytes_of(&self.edges) + bytes_of(&self.edge_ends)
    }
}

impl Parcel {
    fn bytes(&self) -> u64 {
        size_of::<Self>() as u64 + bytes_of(&self.keys) + bytes_of(&self.edges)
    }
}

impl SharedUnroller<'_> {
    fn run<const N: usize>(
        mut self,
        inputs: &[u64],
        watch: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<Graph> {
        let layer = self.expander.layer;
        let words = length::<N>(layer.words());
        let inputs: Vec<_> = inputs.chunks_exact(words).collect();
        self.share_out(&inputs, |key, scratch, found| {
            let site = layer.next_open_site(key, 0);
            // An input that has passed every site is tested now. Any other is tested when its node
            // is made.
            if site < layer.end() || layer.may_be_live::<N>(site, key, scratch) {
                found.send(0, 0, site, &key[..words]);
            } else {
                found.add_edge(0);
            }
        })?;
        self.first_edge[0] = inputs.len() as u32;

        let mut site_ends = Vec::with_capacity(layer.end());
        for site in 0..layer.end() {
            let parcels = std::mem::take(&mut self.waiting[site]);
            let states = self.number_states::<N>(&parcels)?;
            let _list_of_states = self.limits.budget.reserve(bytes_of(&states))?;
            for round in states.chunks(STATES_PER_ROUND) {
                self.expand::<N>(site, round)?;
                watch(self.first_edge.len() + self.states_waiting)?;
            }
            self.release(&parcels)?;
            site_ends.push(self.first_edge.len() as u32 - 1);
        }

        let parcels = std::mem::take(&mut self.waiting[layer.end()]);
        let exits = self.number_states::<N>(&parcels)?;
        let graph = Graph {
            inputs: self.edges[..inputs.len()]
                .iter()
                .map(|edge| edge.target)
                .collect(),
            first_edge: self.first_edge,
            edges: self.edges,
            site_ends,
            exits: exits.len(),
            exit_keys: exits.concat(),
            reservation: self.reservation,
        };
        graph.with_exact_reservation()
    }

    /// Makes the next nodes, for these states of a site.
    fn expand<const N: usize>(&mut self, site: usize, states: &[&[u64]]) -> Result<()> {
        let expander = self.expander;
        self.share_out(states, |key, scratch, found| {
            expander.expand::<N>(
                site,
                key,
                scratch,
                #[inline(always)]
                |by_move, next_site, successor| found.send(by_move, site + 1, next_site, successor),
            );
            found.edge_ends.push(found.edges.len() as u32);
        })
    }

    /// Gives the next nodes to the distinct states of a site, and leads the edges to them.
    fn number_states<'p, const N: usize>(
        &mut self,
        parcels: &'p [Parcel],
    ) -> Result<Vec<&'p [u64]>> {
        let words = length::<N>(self.expander.layer.words());
        let arrivals: usize = parcels.iter().map(|parcel| parcel.edges.len()).sum();
        self.states_waiting -= arrivals;
        let bytes_per_arrival = size_of::<&[u64]>() + repeats::BYTES_PER_KEY;
        let _reservation = self
            .limits
            .budget
            .reserve((arrivals * bytes_per_arrival) as u64)?;
        let mut keys = Vec::with_capacity(arrivals);
        for parcel in parcels {
            keys.extend(parcel.keys.chunks_exact(words));
        }

        // Each position in this list is replaced by the state's node, once it has been read.
        let mut nodes = first_occurrences::<N>(&keys, self.cpu)?;
        let first_node = self.first_edge.len() - 1;
        let mut distinct = 0;
        let mut position = 0;
        for parcel in parcels {
            for &edge in &parcel.edges {
                // Whether a state is new is too irregular to branch on.
                let first = nodes[position] as usize;
                nodes[position] = (first_node + distinct) as u32;
                nodes[position] = nodes[first];
                keys[distinct] = keys[position];
                distinct += usize::from(first == position);
                self.edges[parcel.first_edge + edge as usize].target = nodes[position];
                position += 1;
            }
        }
        keys.truncate(distinct);
        keys.shrink_to_fit();
        Ok(keys)
    }

    /// Calls `visit(key, scratch, findings)` for each state, and adds what it finds to the graph.
    fn share_out(
        &mut self,
        states: &[&[u64]],
        visit: impl Fn(&[u64], &mut [u64], &mut Findings) + Sync,
    ) -> Result<()> {
        let words = self.expander.layer.words();
        let per_task = MOST_WORDS_PER_TASK.div_ceil(words).min(STATES_PER_TASK);
        let tasks: Vec<_> = states.chunks(per_task).collect();
        let limits = self.limits;
        let threads = self.cpu.threads_for(tasks.len());
        let by_task = self.cpu.map_in_parallel(threads, tasks.len(), |task| {
            let mut scratch = Key::from_elem(0, words);
            let mut found = Findings::new(tasks[task].len());
            for key in tasks[task] {
                visit(key, &mut scratch, &mut found);
            }
            found.parcels.retain(|parcel| !parcel.edges.is_empty());
            if tasks[task].len() == per_task {
                limits.control.check()?;
            }
            Ok((limits.budget.reserve(found.bytes())?, found))
        })?;

        let (reservations, by_task): (Vec<_>, Vec<_>) = by_task.into_iter().unzip();
        let mut bytes = 0;
        for found in by_task {
            bytes += found.bytes();
            let first_edge = self.edges.len();
            check_size(first_edge + found.edges.len() + self.first_edge.len())?;
            self.edges.extend(found.edges);
            let ends = found.edge_ends.iter().map(|end| first_edge as u32 + end);
            self.first_edge.extend(ends);
            for parcel in found.parcels {
                self.states_waiting += parcel.edges.len();
                self.waiting[parcel.site].push(Parcel {
                    first_edge,
                    ..parcel
                });
            }
        }
        drop(reservations);
        self.reservation.grow(bytes)
    }

    /// Gives back the memory of parcels whose states have all been expanded.
    fn release(&mut self, parcels: &[Parcel]) -> Result<()> {
        let bytes: u64 = parcels.iter().map(Parcel::bytes).sum();
        self.reservation.resize(self.reservation.bytes() - bytes)
    }
}
