//! Unrolls a layer into its graph, by taking some states through it one site at a time.

use std::ops::ControlFlow;

use super::graph::{DEAD, Edge, Graph, check_size};
use super::key_set::KeySet;
use super::keys::{Key, with_key_length};
use super::layer::Layer;
use crate::error::Result;
use crate::runtime::{Limits, Reservation, bytes_of};

/// The limits are first looked at after this many words of keys have been handled.
const WORDS_BEFORE_FIRST_LOOK: usize = 1 << 14;
/// They are looked at again after each further run of this many words, which is about a millisecond
/// of work.
const WORDS_BETWEEN_LOOKS: usize = 1 << 16;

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
        mut watch: impl FnMut(Growth) -> Result<()>,
    ) -> Result<Self> {
        let go_on = |growth| watch(growth).map(ControlFlow::Continue);
        let graph = Self::unroll_until(layer, inputs, limits, go_on)?;
        Ok(graph.expect("this watch never breaks"))
    }

    /// Works as [`Self::unroll`] does, but gives up and returns `None` as soon as `watch` breaks.
    pub fn unroll_until(
        layer: &Layer,
        inputs: &[u64],
        limits: &Limits,
        mut watch: impl FnMut(Growth) -> Result<ControlFlow<()>>,
    ) -> Result<Option<Self>> {
        Unroller::new(layer, limits).run(inputs, &mut watch)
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
    layer: &'a Layer,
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
    fn add_edge<const N: usize>(&mut self, by_move: usize, site: usize, target: &[u64]) {
        self.edges.push(Edge {
            target: self.waiting[site].intern::<N>(target) as u32,
            by_move: by_move as u32,
        });
        self.target_sites.push(site as u16);
    }

    /// Ends a node, whose edges are those that were added since the last one ended.
    #[inline(always)]
    fn end_node(&mut self) {
        self.first_edge.push(self.edges.len() as u32);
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
    fn new(layer: &'a Layer, limits: &'a Limits) -> Self {
        Self {
            layer,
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

    fn run(self, inputs: &[u64], watch: GrowthCallback) -> Result<Option<Graph>> {
        let words = self.layer.words();
        with_key_length!(words, N => self.run_with_length::<N>(inputs, watch))
    }

    fn run_with_length<const N: usize>(
        mut self,
        inputs: &[u64],
        watch: GrowthCallback,
    ) -> Result<Option<Graph>> {
        let layer = self.layer;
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
            let flow = self.add_nodes::<N>(site, &states, &mut scratch, watch)?;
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
            site_ends: first_node_of_site[1..].to_vec(),
            exits: exit_keys.len(),
            exit_keys: exit_keys.into_flat(),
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
            let key = states.get::<N>(number);
            if self.layer.may_be_live::<N>(site, key, scratch) {
                self.layer.expand::<N>(
                    site,
                    key,
                    scratch,
                    #[inline(always)]
                    |by_move, next_site, target| {
                        self.nodes.add_edge::<N>(by_move, next_site, target);
                        Ok(())
                    },
                )?;
            }
            self.nodes.end_node();
            if self.is_time_to_look() && self.look_at_limits(states, watch)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    #[inline(always)]
    fn words_handled(&self) -> usize {
        (self.nodes.edges.len() + self.nodes.first_edge.len()) * self.layer.words()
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
        check_size(edges.len().max(growth.nodes))?;
        Ok(ControlFlow::Continue(()))
    }
}
