//! Unrolls a layer into its graph, by taking some states through it one site at a time.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::graph::{DEAD, Edge, Graph};
use super::key_set::KeySet;
use super::keys::{Key, with_key_length};
use super::layer::Layer;
use super::successors::{Expander, PendingEdge, Successors};
use crate::error::{Error, Result};
use crate::runtime::{Cpu, Limits, Reservation, bytes_of};

/// The numbers of nodes and edges have 32 bits, of which `split`'s tapes keep one for a flag.
const MOST_EDGES: usize = 1 << 30;
/// The limits are first looked at after this many words of keys have been handled.
const WORDS_BEFORE_FIRST_LOOK: usize = 1 << 14;
/// They are looked at again after each further run of this many words, which is about a millisecond
/// of work.
const WORDS_BETWEEN_LOOKS: usize = 1 << 16;
/// A thread takes states with this many words of keys at a time, which is some tens of microseconds
/// of work.
const WORDS_PER_TASK: usize = 256;
/// A round of this many tasks is long enough to wake threads for, and stays in the cache.
const TASKS_PER_ROUND: usize = 32;
/// A site whose states make less than one round is left to one thread, since no work could overlap.
const LEAST_WORDS_TO_SHARE: usize = WORDS_PER_TASK * TASKS_PER_ROUND;

/// The size that a graph has reached so far.
#[derive(Clone, Copy)]
pub(crate) struct Growth {
    pub nodes: usize,
    pub bytes: u64,
}

/// Returns the tables of the few sites after `site`, so that the caller can reserve room in them.
/// They will be about as full as that of `site`, and growing them by doubling would rehash them
/// often.
pub(crate) fn upcoming<T>(waiting: &mut [T], site: usize) -> impl Iterator<Item = &mut T> {
    /// Few tiles are wider than this, so few states skip further.
    const SITES: usize = 3;
    waiting[site + 1..].iter_mut().take(SITES)
}

impl Graph {
    /// Makes the graph of the paths from `inputs`, which are keys side by side. `watch` is called
    /// now and then, and may refuse the work.
    pub fn unroll(
        layer: &Layer,
        inputs: &[u64],
        limits: &Limits,
        watch: impl FnMut(Growth) -> Result<()>,
    ) -> Result<Self> {
        Unroller::new(layer, None, None, limits).run_to_end(inputs, watch)
    }

    /// Works as [`Self::unroll`] does, but on all threads, and with fewer nodes.
    ///
    /// The caller calls a move *skippable* if it need not see that move on an edge. Most states
    /// whose only way on is a skippable move then get no node.
    pub fn unroll_skipping(
        layer: &Layer,
        inputs: &[u64],
        is_skippable: &[bool],
        cpu: &Cpu,
        limits: &Limits,
        watch: impl FnMut(Growth) -> Result<()>,
    ) -> Result<Self> {
        Unroller::new(layer, Some(is_skippable), Some(cpu), limits).run_to_end(inputs, watch)
    }

    /// Works as [`Self::unroll`] does, but gives up and returns `None` as soon as `watch` breaks.
    pub fn unroll_until(
        layer: &Layer,
        inputs: &[u64],
        limits: &Limits,
        mut watch: impl FnMut(Growth) -> Result<ControlFlow<()>>,
    ) -> Result<Option<Self>> {
        Unroller::new(layer, None, None, limits).run(inputs, &mut watch)
    }

    /// Unrolls a layer, or gives `None` as soon as its graph is seen to reach `most_nodes`.
    pub fn unroll_if_small(
        layer: &Layer,
        keys: &[u64],
        most_nodes: usize,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        Self::unroll_until(layer, keys, limits, |growth: Growth| {
            if growth.nodes < most_nodes {
                Ok(ControlFlow::Continue(()))
            } else {
                Ok(ControlFlow::Break(()))
            }
        })
    }
}

type GrowthCallback<'a> = &'a mut dyn FnMut(Growth) -> Result<ControlFlow<()>>;

struct Unroller<'a> {
    expander: Expander<'a>,
    cpu: Option<&'a Cpu>,
    limits: &'a Limits,
    nodes: Nodes,
    /// The number of words of keys handled at which the limits are next looked at.
    next_look: usize,
    reservation: Reservation,
}

/// The graph while it is being made. Nodes are numbered site by site. So until the scan has reached
/// a site, its states are known only by their numbers within it, and so are the targets of the
/// edges that lead there.
struct Nodes {
    /// The states that wait at each site, followed by those that have passed every site.
    waiting: Vec<KeySet>,
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
    /// The site of each edge's target.
    target_sites: Vec<u16>,
}

impl Nodes {
    #[inline(always)]
    fn add_edge<const N: usize>(&mut self, edge: PendingEdge, target: &[u64]) {
        self.edges.push(Edge {
            target: self.waiting[usize::from(edge.site)].intern::<N>(target) as u32,
            by_move: edge.by_move,
        });
        self.target_sites.push(edge.site);
    }

    /// Ends a node, whose edges are those that were added since the last one ended.
    #[inline(always)]
    fn end_node(&mut self) {
        self.first_edge.push(self.edges.len() as u32);
    }

    fn add_all<const N: usize>(&mut self, found: &[Successors]) {
        let words = self.waiting[0].words();
        for found in found {
            let mut edges = found.edges.iter().zip(found.keys.chunks_exact(words));
            for &degree in &found.degrees {
                for (&edge, target) in edges.by_ref().take(degree) {
                    self.add_edge::<N>(edge, target);
                }
                self.end_node();
            }
        }
    }

    /// Takes out the states that wait at a site, and reserves room at the next few sites.
    fn take_states(&mut self, site: usize) -> KeySet {
        let empty = KeySet::new(self.waiting[site].words());
        let states = std::mem::replace(&mut self.waiting[site], empty);
        // Later sites get room for a quarter more, since the states multiply along the first rows.
        let expected = states.len() + states.len() / 4;
        for later in upcoming(&mut self.waiting, site) {
            if later.capacity() < states.len() {
                later.reserve(expected - later.len());
            }
        }
        states
    }
}

impl<'a> Unroller<'a> {
    fn new(
        layer: &'a Layer,
        is_skippable: Option<&'a [bool]>,
        cpu: Option<&'a Cpu>,
        limits: &'a Limits,
    ) -> Self {
        Self {
            expander: Expander {
                layer,
                is_skippable,
            },
            cpu,
            limits,
            nodes: Nodes {
                waiting: vec![KeySet::new(layer.words()); layer.end() + 1],
                first_edge: vec![0],
                edges: Vec::new(),
                target_sites: Vec::new(),
            },
            next_look: WORDS_BEFORE_FIRST_LOOK,
            reservation: limits.budget.reserve_nothing(),
        }
    }

    fn run_to_end(
        self,
        inputs: &[u64],
        mut watch: impl FnMut(Growth) -> Result<()>,
    ) -> Result<Graph> {
        let mut go_on = |growth| watch(growth).map(ControlFlow::Continue);
        let graph = self.run(inputs, &mut go_on)?;
        Ok(graph.expect("this watch never breaks"))
    }

    fn run(self, inputs: &[u64], watch: GrowthCallback) -> Result<Option<Graph>> {
        let words = self.expander.layer.words();
        with_key_length!(words, N => self.run_with_length::<N>(inputs, watch))
    }

    fn run_with_length<const N: usize>(
        mut self,
        inputs: &[u64],
        watch: GrowthCallback,
    ) -> Result<Option<Graph>> {
        let layer = self.expander.layer;
        let mut input_places = Vec::with_capacity(inputs.len() / layer.words());
        let mut scratch = Key::from_elem(0, layer.words());
        for key in inputs.chunks_exact(layer.words()) {
            let site = layer.next_open_site(key, 0);
            // An input that has passed every site is tested now. Any other is tested when its node
            // is made.
            let is_dead = site == layer.end() && !layer.may_be_live::<N>(site, key, &mut scratch);
            let place = (!is_dead).then(|| (site, self.nodes.waiting[site].intern::<N>(key)));
            input_places.push(place);
        }

        let mut first_node_of_site = vec![0];
        for site in 0..layer.end() {
            let states = self.nodes.take_states(site);
            let is_crowded = states.len() * layer.words() >= LEAST_WORDS_TO_SHARE;
            let flow = match self.cpu.filter(|cpu| is_crowded && cpu.threads() > 1) {
                Some(cpu) => self.add_nodes_in_parallel::<N>(site, &states, cpu, watch)?,
                None => self.add_nodes::<N>(site, &states, &mut scratch, watch)?,
            };
            if flow.is_break() {
                return Ok(None);
            }
            first_node_of_site.push(self.nodes.first_edge.len() as u32 - 1);
        }

        let Nodes {
            mut waiting,
            first_edge,
            mut edges,
            target_sites,
        } = self.nodes;
        for (edge, &site) in edges.iter_mut().zip(&target_sites) {
            edge.target += first_node_of_site[usize::from(site)];
        }
        let node = |(site, number): (usize, usize)| first_node_of_site[site] + number as u32;
        let exit_keys = waiting.swap_remove(layer.end());
        let graph = Graph {
            inputs: input_places
                .into_iter()
                .map(|place| place.map_or(DEAD, node))
                .collect(),
            first_edge,
            edges,
            exits: exit_keys.len(),
            exit_keys,
            reservation: self.reservation,
        };
        graph.with_exact_reservation().map(Some)
    }

    /// Makes a node for each state, with an edge for each move that fits it.
    fn add_nodes<const N: usize>(
        &mut self,
        site: usize,
        states: &KeySet,
        scratch: &mut [u64],
        watch: GrowthCallback,
    ) -> Result<ControlFlow<()>> {
        for number in 0..states.len() {
            self.expander.expand::<N>(
                site,
                states.get::<N>(number),
                scratch,
                #[inline(always)]
                |edge, target| self.nodes.add_edge::<N>(edge, target),
            )?;
            self.nodes.end_node();
            if self.is_time_to_look() && self.look_at_limits(states, watch)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Makes the same nodes as [`Self::add_nodes`], in rounds. One thread numbers the successors
    /// that the last round found, in order, while the others find more.
    fn add_nodes_in_parallel<const N: usize>(
        &mut self,
        site: usize,
        states: &KeySet,
        cpu: &Cpu,
        watch: GrowthCallback,
    ) -> Result<ControlFlow<()>> {
        let per_task = WORDS_PER_TASK.div_ceil(states.words());
        let firsts: Vec<_> = (0..states.len()).step_by(per_task).collect();
        let threads = cpu.threads_for(TASKS_PER_ROUND);
        let mut found = Vec::new();
        for round in firsts.chunks(TASKS_PER_ROUND) {
            let nodes = Mutex::new(&mut self.nodes);
            found = cpu.map_in_parallel(threads, 1 + round.len(), |task| {
                let Some(place) = task.checked_sub(1) else {
                    nodes
                        .lock()
                        .expect("only this task locks it")
                        .add_all::<N>(&found);
                    return Ok(Successors::default());
                };
                let numbers = round[place]..states.len().min(round[place] + per_task);
                self.expander.successors::<N>(site, states, numbers)
            })?;
            if self.is_time_to_look() && self.look_at_limits(states, watch)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        self.nodes.add_all::<N>(&found);
        Ok(ControlFlow::Continue(()))
    }

    #[inline(always)]
    fn words_handled(&self) -> usize {
        (self.nodes.edges.len() + self.nodes.first_edge.len()) * self.expander.layer.words()
    }

    #[inline(always)]
    fn is_time_to_look(&self) -> bool {
        self.words_handled() > self.next_look
    }

    #[cold]
    fn look_at_limits(
        &mut self,
        current: &KeySet,
        watch: GrowthCallback,
    ) -> Result<ControlFlow<()>> {
        self.next_look += WORDS_BETWEEN_LOOKS;
        self.limits.control.check()?;
        let Nodes {
            waiting,
            first_edge,
            edges,
            target_sites,
        } = &self.nodes;
        let unvisited: usize = waiting.iter().map(KeySet::len).sum();
        let key_bytes = current.bytes() + waiting.iter().map(KeySet::bytes).sum::<u64>();
        let edge_bytes = bytes_of(edges) + bytes_of(target_sites);
        let growth = Growth {
            nodes: first_edge.len() + unvisited,
            bytes: key_bytes + edge_bytes + bytes_of(first_edge),
        };
        if watch(growth)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        // Any of the sets may double before the next look. The lists take pages only as they fill.
        self.reservation.resize(growth.bytes + key_bytes)?;
        if edges.len().max(growth.nodes) > MOST_EDGES {
            return Err(Error::size(
                "a row has more than the limit of 2^30 transitions",
            ));
        }
        Ok(ControlFlow::Continue(()))
    }
}
