//! Takes the lists of the states through the graph of one row.
//!
//! Each node's list is made at once, from the lists of the nodes that lead to it. A list is freed
//! when the last node that needs it has been made.

use super::lines::Lines;
use super::lists::{List, ListSum};
use crate::arith::{Layout, Track};
use crate::cover::{ANY_LENGTH, Cover, Graph, KeySet, Layer};
use crate::error::Result;
use crate::runtime::{Limits, Reservation};

/// This many entries of lists are added in under a millisecond.
const ENTRIES_BETWEEN_CHECKS: u64 = 1 << 16;

/// An edge, as its target sees it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    target: u32,
    source: u32,
    by_move: u32,
}

pub(super) struct ListCrossing<'a> {
    graph: &'a Graph,
    layer: &'a Layer,
    layout: Layout,
    keeps_lightest: bool,
    lines: Lines,
    /// The list of each node, while it is needed.
    lists: Vec<List>,
    bytes_of_lists: u64,
    sum: ListSum,
    /// The entries that have been added so far, and at which the clock is next checked.
    work: u64,
    next_check: u64,
    limits: &'a Limits,
    reservation: Reservation,
    _reservation_for_graph: Reservation,
}

/// The states after a row.
pub(super) struct Crossed {
    /// The list of each exit of the graph.
    pub lists: Vec<List>,
    pub lines: KeySet,
    pub work: u64,
}

impl<'a> ListCrossing<'a> {
    /// The layout must have room for all that the layer can make of the counts.
    pub fn new(
        cover: &Cover,
        graph: &'a Graph,
        layer: &'a Layer,
        layout: Layout,
        limits: &'a Limits,
    ) -> Result<Self> {
        let bytes = graph.nodes() * (size_of::<List>() + size_of::<u32>())
            + graph.edge_count() * size_of::<Arrival>();
        Ok(Self {
            _reservation_for_graph: limits.budget.reserve(bytes as u64)?,
            reservation: limits.budget.reserve_nothing(),
            graph,
            layer,
            layout,
            keeps_lightest: cover.track() == Track::Least,
            lines: Lines::new(cover, layer),
            lists: (0..graph.nodes()).map(|_| List::default()).collect(),
            bytes_of_lists: 0,
            sum: ListSum::new(layout),
            work: 0,
            next_check: ENTRIES_BETWEEN_CHECKS,
            limits,
        })
    }

    /// Takes over the list of each input, which has the lines and the layout of the row before.
    /// Lines are numbered afresh, so that those which no longer occur are forgotten.
    pub fn enter(&mut self, lists: Vec<List>, old_lines: &KeySet, before: Layout) -> Result<()> {
        let mut new_numbers = vec![None; old_lines.len()];
        for (old, &node) in lists.into_iter().zip(self.graph.inputs()) {
            let mut counts = vec![0; old.lines.len() * self.layout.limbs];
            let places = counts.chunks_exact_mut(self.layout.limbs);
            for ((_, count), place) in old.entries(before).zip(places) {
                before.convert(count, self.layout, place);
            }
            let mut lines = old.lines;
            for line in &mut lines {
                let weights = old_lines.get::<ANY_LENGTH>(*line as usize);
                let number = &mut new_numbers[*line as usize];
                *line = *number.get_or_insert_with(|| self.lines.number_of(weights));
            }
            self.store(node as usize, List { lines, counts })?;
        }
        Ok(())
    }

    pub fn run(mut self) -> Result<Crossed> {
        let (arrivals, mut uses_left) = live_arrivals(self.graph);
        for into_node in arrivals.chunk_by(|a, b| a.target == b.target) {
            let node = into_node[0].target as usize;
            // A node may be an input too.
            let entered = self.take(node);
            self.sum.expect_lines(self.lines.len());
            self.sum.add(&entered, 1, |line| line);
            for arrival in into_node {
                self.add(arrival)?;
                let uses = &mut uses_left[arrival.source as usize];
                *uses -= 1;
                if *uses == 0 {
                    self.take(arrival.source as usize);
                }
            }
            let list = match self.keeps_lightest {
                true => self.sum.take_lightest(|line| self.lines.weights(line)),
                false => self.sum.take(),
            };
            self.store(node, list)?;
        }
        Ok(Crossed {
            lists: self.lists.split_off(self.graph.inner()),
            lines: self.lines.into_set(),
            work: self.work,
        })
    }

    fn add(&mut self, arrival: &Arrival) -> Result<()> {
        let by_move = arrival.by_move as usize;
        let addend = &self.lists[arrival.source as usize];
        // Each line of the addend may become a new one.
        self.sum.expect_lines(self.lines.len() + addend.lines.len());
        let successors = self.lines.after_move(by_move, &addend.lines)?;
        let times = self.layer.moves()[by_move].multiplicity;
        (self.sum).add(addend, times, |line| successors[line as usize]);
        self.work += addend.lines.len() as u64;
        if self.work >= self.next_check {
            self.next_check = self.work + ENTRIES_BETWEEN_CHECKS;
            self.limits.control.check()?;
        }
        Ok(())
    }

    fn take(&mut self, node: usize) -> List {
        let list = std::mem::take(&mut self.lists[node]);
        self.bytes_of_lists -= list.bytes();
        list
    }

    fn store(&mut self, node: usize, list: List) -> Result<()> {
        self.bytes_of_lists += list.bytes();
        self.lists[node] = list;
        // The tables of lines may double before the next list is stored.
        let bytes = self.bytes_of_lists + 2 * (self.lines.bytes() + self.sum.bytes());
        self.reservation.resize(bytes)
    }
}

/// Lists the edges that lead on to an exit, by target, and counts those from each inner node.
fn live_arrivals(graph: &Graph) -> (Vec<Arrival>, Vec<u32>) {
    let mut arrivals = Vec::with_capacity(graph.edge_count());
    let mut uses = vec![0; graph.inner()];
    for source in (0..graph.inner()).rev() {
        for edge in graph.edges(source) {
            let is_dead_end = uses.get(edge.target as usize) == Some(&0);
            if !is_dead_end {
                uses[source] += 1;
                arrivals.push(Arrival {
                    target: edge.target,
                    source: source as u32,
                    by_move: edge.by_move,
                });
            }
        }
    }
    arrivals.sort_unstable();
    (arrivals, uses)
}
