//! Makes the graph of a layer, by taking some states through it a site at a time.

use std::ops::ControlFlow;

use super::graph::{DEAD, Edge, Graph};
use super::key_set::KeySet;
use super::keys::{Key, with_key_length};
use super::layer::Layer;
use crate::error::{Error, Result};
use crate::run::{Limits, Reservation, bytes_of};

/// Numbers of nodes and edges have 32 bits, of which tapes keep one for a flag.
const MOST_EDGES: usize = 1 << 30;
/// The limits are first looked at after this many words of keys have been handled, and then after
/// each further interval. That is about a millisecond of work.
const WORDS_BEFORE_FIRST_LOOK: usize = 1 << 14;
const WORDS_BETWEEN_LOOKS: usize = 1 << 16;

/// The size that a graph has reached so far.
#[derive(Clone, Copy)]
pub(crate) struct Growth {
    pub nodes: usize,
    pub bytes: u64,
}

/// The tables of the next few sites. They will be about as crowded as that of `site`, and growing
/// them by doubling would rehash them often.
pub(crate) fn upcoming<T>(waiting: &mut [T], site: usize) -> impl Iterator<Item = &mut T> {
    /// Few tiles are wider than this, so few states skip further.
    const SITES: usize = 3;
    waiting[site + 1..].iter_mut().take(SITES)
}

impl Graph {
    /// The graph from `inputs`, which are keys side by side. `watch` is called now and then, and
    /// may refuse the work.
    ///
    /// Most states whose only way on is a move that `is_silent` get no node. With `None`, all do.
    pub fn unroll(
        layer: &Layer,
        inputs: &[u64],
        is_silent: Option<&[bool]>,
        limits: &Limits,
        mut watch: impl FnMut(Growth) -> Result<()>,
    ) -> Result<Self> {
        let mut go_on = |growth| watch(growth).map(ControlFlow::Continue);
        let graph = Unroller::new(layer, is_silent, limits).run(inputs, &mut go_on)?;
        Ok(graph.expect("this watch never breaks"))
    }

    /// As [`Self::unroll`] with a node for every state, but `None` as soon as `watch` breaks.
    pub fn unroll_until(
        layer: &Layer,
        inputs: &[u64],
        limits: &Limits,
        mut watch: impl FnMut(Growth) -> Result<ControlFlow<()>>,
    ) -> Result<Option<Self>> {
        Unroller::new(layer, None, limits).run(inputs, &mut watch)
    }
}

type Watch<'a> = &'a mut dyn FnMut(Growth) -> Result<ControlFlow<()>>;

/// Nodes are numbered site by site. So until the scan has reached a site, its states are known
/// only by their numbers within it, and so are the targets of the edges that lead there.
struct Unroller<'a> {
    layer: &'a Layer,
    is_silent: Option<&'a [bool]>,
    limits: &'a Limits,
    /// The states that wait at each site, and last those that are through.
    waiting: Vec<KeySet>,
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
    /// The site of each edge's target.
    target_sites: Vec<u16>,
    reservation: Reservation,
}

impl<'a> Unroller<'a> {
    fn new(layer: &'a Layer, is_silent: Option<&'a [bool]>, limits: &'a Limits) -> Self {
        Self {
            layer,
            is_silent,
            limits,
            waiting: vec![KeySet::new(layer.words()); layer.end() + 1],
            first_edge: vec![0],
            edges: Vec::new(),
            target_sites: Vec::new(),
            reservation: limits.budget.reserve_nothing(),
        }
    }

    fn run(self, inputs: &[u64], watch: Watch) -> Result<Option<Graph>> {
        with_key_length!(self.layer.words(), N => self.run_with_length::<N>(inputs, watch))
    }

    fn run_with_length<const N: usize>(
        mut self,
        inputs: &[u64],
        watch: Watch,
    ) -> Result<Option<Graph>> {
        let words = self.layer.words();
        let mut input_places = Vec::with_capacity(inputs.len() / words);
        let mut scratch = Key::from_elem(0, words);
        for key in inputs.chunks_exact(words) {
            let site = self.layer.next_open_site(key, 0);
            let is_hopeful = self.layer.is_hopeful::<N>(site, key, &mut scratch);
            input_places.push(is_hopeful.then(|| (site, self.waiting[site].intern::<N>(key))));
        }

        let mut first_node_of_site = vec![0];
        let mut next_look = WORDS_BEFORE_FIRST_LOOK;
        for site in 0..self.layer.end() {
            let states = self.take_states(site);
            for number in 0..states.len() {
                self.add_node::<N>(site, states.get::<N>(number), &mut scratch)?;
                if (self.edges.len() + self.first_edge.len()) * words > next_look {
                    next_look += WORDS_BETWEEN_LOOKS;
                    if self.look_at_limits(&states, watch)?.is_break() {
                        return Ok(None);
                    }
                }
            }
            first_node_of_site.push(self.first_edge.len() as u32 - 1);
        }

        for (edge, &site) in self.edges.iter_mut().zip(&self.target_sites) {
            edge.target += first_node_of_site[usize::from(site)];
        }
        let node = |(site, number): (usize, usize)| first_node_of_site[site] + number as u32;
        let exit_keys = self.waiting.swap_remove(self.layer.end());
        let graph = Graph {
            inputs: input_places
                .into_iter()
                .map(|place| place.map_or(DEAD, node))
                .collect(),
            first_edge: self.first_edge,
            edges: self.edges,
            exits: exit_keys.len(),
            exit_keys,
            reservation: self.reservation,
        };
        graph.with_exact_reservation().map(Some)
    }

    fn take_states(&mut self, site: usize) -> KeySet {
        let empty = KeySet::new(self.layer.words());
        let states = std::mem::replace(&mut self.waiting[site], empty);
        // A quarter more, since the crowd grows along the first rows.
        let expected = states.len() + states.len() / 4;
        for later in upcoming(&mut self.waiting, site) {
            if later.capacity() < states.len() {
                later.reserve(expected - later.len());
            }
        }
        states
    }

    /// Makes the next node, with an edge for each move that fits its state.
    #[inline(always)]
    fn add_node<const N: usize>(
        &mut self,
        site: usize,
        key: &[u64],
        scratch: &mut [u64],
    ) -> Result<()> {
        let layer = self.layer;
        if !layer.is_hopeful::<N>(site, key, scratch) {
            self.first_edge.push(self.edges.len() as u32);
            return Ok(());
        }
        layer.expand::<N>(
            site,
            key,
            scratch,
            #[inline(always)]
            |by_move, site, successor| {
                let site = match self.is_silent {
                    Some(is_silent) => layer.follow_forced::<N>(site, successor, is_silent),
                    None => Some(site),
                };
                if let Some(site) = site {
                    self.edges.push(Edge {
                        target: self.waiting[site].intern::<N>(successor) as u32,
                        by_move: by_move as u32,
                    });
                    self.target_sites.push(site as u16);
                }
                Ok(())
            },
        )?;
        self.first_edge.push(self.edges.len() as u32);
        Ok(())
    }

    #[cold]
    fn look_at_limits(&mut self, current: &KeySet, watch: Watch) -> Result<ControlFlow<()>> {
        self.limits.control.check()?;
        let unvisited: usize = self.waiting.iter().map(KeySet::len).sum();
        let key_bytes = current.bytes() + self.waiting.iter().map(KeySet::bytes).sum::<u64>();
        let edge_bytes = bytes_of(&self.edges) + bytes_of(&self.target_sites);
        let growth = Growth {
            nodes: self.first_edge.len() + unvisited,
            bytes: key_bytes + edge_bytes + bytes_of(&self.first_edge),
        };
        if watch(growth)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        // Any of the sets may double before the next look. The lists take pages only as they fill.
        self.reservation.resize(growth.bytes + key_bytes)?;
        if self.edges.len().max(growth.nodes) > MOST_EDGES {
            return Err(Error::size(
                "a row has more than the limit of 2^30 transitions",
            ));
        }
        Ok(ControlFlow::Continue(()))
    }
}
