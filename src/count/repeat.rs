//! A row that leads from a set of states back to the same set. While such rows last, `memo` need hash nothing.

use super::graph::Graph;
use super::keys::KeySet;
use super::layout::Layout;
use super::recurrence::Sweep;
use crate::arith::Record;
use crate::run::Job;
use crate::{Error, ErrorKind, Result};

/// A whole row's counts take several times the room of the hash tables, so past this size those serve instead.
const MOST_BYTES: u64 = 256 << 20;

pub(super) struct Repeat {
    graph: Graph,
    /// The exit that becomes each state.
    exits: Vec<usize>,
    /// The counts at every node.
    sums: Vec<u64>,
}

fn has_room(bytes: u64, job: &Job) -> bool {
    bytes <= MOST_BYTES && job.fits(2 * bytes)
}

impl Repeat {
    /// `None` if the row leads to other states, or is too large.
    pub fn find(
        layout: &Layout,
        row: usize,
        sweep: &Sweep,
        states: &KeySet,
        job: &Job,
    ) -> Result<Option<Self>> {
        let watch = |_, bytes| {
            if has_room(bytes, job) {
                job.check_within_step()
            } else {
                Err(Error::size("no room"))
            }
        };
        let graph = match Graph::build(sweep, states.flat(), watch) {
            Err(error) if error.kind() == ErrorKind::Size => return Ok(None),
            graph => graph?,
        };
        let (mut exits, mut next) = (vec![None; states.len()], layout.empty_key());
        for (exit, key) in graph.exits.iter().enumerate() {
            next.copy_from_slice(key);
            layout.advance::<0>(&mut next, row);
            if states
                .number::<0>(&next)
                .is_none_or(|state| exits[state].replace(graph.inner() + exit).is_some())
            {
                return Ok(None);
            }
        }
        Ok(exits.into_iter().collect::<Option<_>>().map(|exits| Self {
            graph,
            exits,
            sums: Vec::new(),
        }))
    }

    /// Takes the states' `values` through the row, from one record to the other. False if there is no room.
    pub fn apply(
        &mut self,
        sweep: &Sweep,
        values: &mut Vec<u64>,
        [before, after]: [Record; 2],
        job: &Job,
    ) -> bool {
        let (Self { graph, exits, sums }, stride) = (self, after.words());
        if !has_room(graph.bytes() + (graph.nodes() * stride * 8) as u64, job) {
            return false;
        }
        sums.clear();
        sums.reserve_exact(graph.nodes() * stride);
        sums.resize(graph.nodes() * stride, 0);
        for (value, &entry) in values.chunks_exact(before.words()).zip(&graph.entries) {
            before.convert(value, after, &mut sums[entry as usize * stride..][..stride]);
        }
        for node in 0..graph.inner() {
            let (value, later) = sums[node * stride..].split_at_mut(stride);
            for edge in graph.edges(node) {
                let sum = &mut later[(edge.target as usize - node - 1) * stride..][..stride];
                after.add(sum, value, sweep.choices[edge.choice as usize].weight);
            }
        }
        values.clear();
        exits
            .iter()
            .for_each(|exit| values.extend_from_slice(&sums[exit * stride..][..stride]));
        job.record_states(exits.len() as u64, graph.inner() as u64);
        true
    }
}
