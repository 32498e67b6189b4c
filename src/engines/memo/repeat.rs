//! A row that leads from a set of states back to the same set. While such rows last, `memo` can
//! follow the row's graph, and need hash nothing.

use std::ops::ControlFlow;

use super::states::States;
use crate::arith::Layout;
use crate::cover::{ANY_LENGTH, Cover, Graph, Growth, KeySet, Layer};
use crate::engines::scan::Effort;
use crate::error::{ErrorKind, Result};
use crate::runtime::{Budget, Limits, Reservation};

/// The counts of a whole row take several times the room of the hash tables, so past this size
/// those serve instead.
pub(super) const MOST_BYTES: u64 = 256 << 20;

pub(super) struct Repeat {
    graph: Graph,
    /// For each state, the exit node that becomes it again.
    sources: Vec<usize>,
    /// A value for each node.
    sums: Vec<u64>,
    sums_reservation: Reservation,
}

impl Repeat {
    /// Makes the repeat of a row. It gives `None` if the row leads to other states, or is too
    /// large.
    pub fn find(
        cover: &Cover,
        row: usize,
        layer: &Layer,
        states: &States,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        let Some((states, _reservation)) = key_set_if_small(states, cover, &limits.budget) else {
            return Ok(None);
        };
        let Some(graph) = unroll_if_small(layer, &states, limits)? else {
            return Ok(None);
        };
        // Distinct exits stay distinct as the window slides, so if each becomes a known state and
        // they are equally many, then each state is reached once.
        if graph.exits() != states.len() {
            return Ok(None);
        }
        let mut sources = vec![0; states.len()];
        let mut key = cover.empty_key();
        for (exit, exit_key) in graph.exit_keys().chunks_exact(cover.words()).enumerate() {
            key.copy_from_slice(exit_key);
            cover.slide::<ANY_LENGTH>(&mut key, row);
            let Some(state) = states.number::<ANY_LENGTH>(&key) else {
                return Ok(None);
            };
            sources[state] = graph.inner() + exit;
        }
        Ok(Some(Self {
            graph,
            sources,
            sums: Vec::new(),
            sums_reservation: limits.budget.reserve_nothing(),
        }))
    }

    /// Reserves the sums for counts of this size, which grow from row to row. It gives false if the
    /// hash tables should take over.
    pub fn make_room_for(&mut self, layout: Layout) -> bool {
        let sum_bytes = (self.graph.nodes() * layout.words() * size_of::<u64>()) as u64;
        if self.graph.bytes() + sum_bytes > MOST_BYTES {
            return false;
        }
        // As much again is for the table's own values to grow into.
        self.sums_reservation.resize(2 * sum_bytes).is_ok()
    }

    /// Takes the counts through the row, and from one layout to the other.
    pub fn apply(
        &mut self,
        layer: &Layer,
        states: &mut States,
        before: Layout,
        after: Layout,
        budget: &Budget,
    ) -> Result<Effort> {
        let Self { graph, sums, .. } = self;
        let stride = after.words();
        sums.clear();
        sums.reserve_exact(graph.nodes() * stride);
        sums.resize(graph.nodes() * stride, 0);
        let inputs = graph.inputs();
        states.for_each_value(|state, value| {
            let node = inputs[state] as usize;
            before.convert(value, after, &mut sums[node * stride..][..stride]);
        });
        for node in 0..graph.inner() {
            let (value, later) = sums[node * stride..].split_at_mut(stride);
            for edge in graph.edges(node) {
                let nodes_between = edge.target as usize - node - 1;
                let sum = &mut later[nodes_between * stride..][..stride];
                let made = &layer.moves()[edge.by_move as usize];
                match made.multiplicity {
                    1 => after.add(sum, value, made.weight),
                    multiplicity => after.add_times(sum, value, made.weight, multiplicity),
                }
            }
        }
        states.resize_values(stride, budget)?;
        states.for_each_value(|state, value| {
            let node = self.sources[state];
            Layout::copy(value, &sums[node * stride..][..stride]);
        });
        Ok(Effort {
            peak_states: states.len() as u64,
            work: graph.inner() as u64,
        })
    }
}

/// The keys of the states, under the same numbers, if there is room for them.
fn key_set_if_small(
    states: &States,
    cover: &Cover,
    budget: &Budget,
) -> Option<(KeySet, Reservation)> {
    let bytes = KeySet::bytes_for(KeySet::capacity_for(states.len()), cover.words());
    if bytes > MOST_BYTES {
        return None;
    }
    let reservation = budget.reserve(bytes).ok()?;
    let mut keys = KeySet::new(cover.words());
    keys.reserve(states.len());
    for key in states.keys() {
        keys.intern::<ANY_LENGTH>(key);
    }
    // A restored list is not checked for a key that comes twice, which would shift the numbers.
    (keys.len() == states.len()).then_some((keys, reservation))
}

fn unroll_if_small(layer: &Layer, states: &KeySet, limits: &Limits) -> Result<Option<Graph>> {
    let while_small = |growth: Growth| {
        if growth.bytes <= MOST_BYTES {
            Ok(ControlFlow::Continue(()))
        } else {
            Ok(ControlFlow::Break(()))
        }
    };
    match Graph::unroll_until(layer, states.flat(), limits, while_small) {
        Err(error) if error.kind() == ErrorKind::Memory => Ok(None),
        unrolled => unrolled,
    }
}
