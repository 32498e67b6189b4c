//! The transfer matrix of an endless strip, made as small as exact merging of states can make it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;

use dashu_int::UBig;

use super::matrix::{
    MatrixEntry, SparseRow, lumped, transposed, with_start_and_goal, without_dead_states,
};
use crate::arith::gcd;
use crate::cover::{ANY_LENGTH, Cover, Graph, Growth, GrowthWatch, KeySet, Layer};
use crate::engines::ranking::ways_through;
use crate::engines::scan::Effort;
use crate::error::Result;
use crate::runtime::{Limits, Reservation};

/// While it is made smaller, the matrix is held with its transpose and with its merged rows.
const COPIES_HELD: usize = 3;
/// A row's graph has far fewer nodes than this for each site and each state between rows.
const MOST_NODES_PER_SITE_AND_STATE: usize = 8;

/// The count for `n` rows, from 1 on, is the entry of the `n`th power from state 0 to the goal.
pub(crate) struct Automaton {
    rows: Vec<SparseRow>,
    /// The goal is state 0 again, which is the empty one. Under a rule it is state 1, and nothing
    /// leads from there, or back to 0.
    goal: usize,
    effort: Effort,
    _reservation: Reservation,
}

impl Automaton {
    /// Makes the automaton. It gives `None` as soon as the strip has over `most_states` states, if
    /// that is a number.
    pub fn new(cover: &Cover, most_states: Option<usize>, limits: &Limits) -> Result<Option<Self>> {
        let mut explorer = Explorer {
            cover,
            layer: cover.row_layer(cover.steady_row(), limits)?,
            most_states: most_states.unwrap_or(usize::MAX),
            states: KeySet::new(cover.words()),
            rows: Vec::new(),
            entries: 0,
            watch: GrowthWatch::default(),
            reservation: limits.budget.reserve_nothing(),
            limits,
        };
        explorer
            .states
            .intern::<ANY_LENGTH>(&cover.start_of_strip());
        while explorer.rows.len() < explorer.states.len() {
            if explorer.follow_new_states()?.is_break() {
                return Ok(None);
            }
        }
        let effort = Effort {
            peak_states: explorer.states.len() as u64,
            work: explorer.entries as u64,
        };
        let mut rows = explorer.rows;
        let mut goal = 0;
        if cover.has_marks() {
            let is_finished: Vec<_> = explorer
                .states
                .iter()
                .map(|key| cover.accepts(key))
                .collect();
            rows = with_start_and_goal(rows, &is_finished);
            goal = 1;
        }
        rows = without_dead_states(&rows, goal);
        // The transpose has the same paths backwards, so states merge by their pasts as well as by
        // their futures.
        for _ in 0..2 {
            rows = transposed(&lumped(&rows, goal, &limits.control)?);
        }
        let entries: usize = rows.iter().map(Vec::len).sum();
        explorer.reservation.resize(Self::bytes_for(entries))?;
        Ok(Some(Self {
            rows,
            goal,
            effort,
            _reservation: explorer.reservation,
        }))
    }

    /// The most memory that a matrix with this many entries takes.
    pub fn bytes_for(entries: usize) -> u64 {
        (entries * COPIES_HELD * size_of::<MatrixEntry>()) as u64
    }

    pub(super) fn rows(&self) -> &[SparseRow] {
        &self.rows
    }

    pub(super) fn goal(&self) -> usize {
        self.goal
    }

    pub fn states(&self) -> usize {
        self.rows.len()
    }

    pub fn entries(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }

    /// Whether no strip of this many rows has a tiling, since all ways from the empty state back to
    /// it are multiples of a length that does not divide theirs.
    pub fn rules_out(&self, rows: u64) -> bool {
        if self.goal != 0 {
            return self.rows[0].is_empty();
        }
        let mut depths = vec![None; self.states()];
        depths[0] = Some(0_u64);
        let mut period = 0;
        let mut queue = VecDeque::from([(0, 0)]);
        while let Some((state, depth)) = queue.pop_front() {
            for entry in &self.rows[state] {
                let next = entry.state as usize;
                let known = *depths[next].get_or_insert_with(|| {
                    queue.push_back((next, depth + 1));
                    depth + 1
                });
                period = gcd(period, (depth + 1 - known).into());
            }
        }
        !u128::from(rows).is_multiple_of(period)
    }

    /// Gives a number of first terms that is enough to pin down any recurrence that the counts can
    /// have.
    pub fn terms_needed(&self) -> usize {
        2 * self.states()
    }

    /// Gives a checksum that is the same in every release that numbers the states alike, so that a
    /// checkpoint is never misread.
    pub(super) fn checksum(&self) -> u64 {
        let mut checksum = crc32fast::Hasher::new();
        for (source, row) in (0..).zip(&self.rows) {
            for entry in row {
                checksum.update(bytemuck::cast_slice(&[source, entry.state]));
                checksum.update(bytemuck::cast_slice(entry.ways.as_words()));
            }
        }
        checksum.finalize().into()
    }

    /// What finding the states took.
    pub fn effort(&self) -> Effort {
        self.effort
    }
}

/// A breadth-first search of the states between rows.
struct Explorer<'a> {
    cover: &'a Cover,
    layer: Layer,
    most_states: usize,
    states: KeySet,
    /// The rows of the states that have been followed, which are the first states.
    rows: Vec<SparseRow>,
    entries: usize,
    watch: GrowthWatch,
    reservation: Reservation,
    limits: &'a Limits,
}

impl Explorer<'_> {
    /// Makes the row of each state that has none yet. Breaks if the states become too many.
    fn follow_new_states(&mut self) -> Result<ControlFlow<()>> {
        let Some(graph) = self.graph_from_new_states()? else {
            return Ok(ControlFlow::Break(()));
        };
        let mut exits = graph.exit_keys().to_vec();
        self.cover.slide_all(&mut exits, self.cover.steady_row());
        let exits = exits.chunks_exact(self.cover.words());
        let intern = |key| self.states.intern::<ANY_LENGTH>(key) as u32;
        let state_of_exit: Vec<u32> = exits.map(intern).collect();
        if self.states.len() > self.most_states {
            return Ok(ControlFlow::Break(()));
        }
        for &node in graph.inputs() {
            self.limits.control.check()?;
            let row = paths_from(node, &graph, &self.layer, &state_of_exit);
            self.entries += row.len();
            self.rows.push(row);
            self.reservation
                .resize(self.states.bytes() + Automaton::bytes_for(self.entries))?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn graph_from_new_states(&mut self) -> Result<Option<Graph>> {
        let new_keys = &self.states.flat()[self.rows.len() * self.cover.words()..];
        let nodes_per_state = MOST_NODES_PER_SITE_AND_STATE * self.layer.end().max(1);
        Graph::unroll_until(&self.layer, new_keys, self.limits, |growth: Growth| {
            if growth.nodes / nodes_per_state > self.most_states {
                return Ok(ControlFlow::Break(()));
            }
            self.watch.check(self.cover, 0, growth.nodes, self.limits)?;
            Ok(ControlFlow::Continue(()))
        })
    }
}

/// The number of paths from one node to each state.
fn paths_from(start: u32, graph: &Graph, layer: &Layer, state_of_exit: &[u32]) -> SparseRow {
    let mut row = SparseRow::new();
    // The lowest node is taken first, when all the paths into it are known.
    let mut reached = BTreeMap::from([(start, UBig::ONE)]);
    while let Some((node, ways)) = reached.pop_first() {
        let node = node as usize;
        if let Some(exit) = node.checked_sub(graph.inner()) {
            let state = state_of_exit[exit];
            row.push(MatrixEntry { state, ways });
            continue;
        }
        for edge in graph.edges(node) {
            *reached.entry(edge.target).or_default() +=
                &*ways_through(layer, edge.by_move as usize, &ways);
        }
    }
    row
}
