//! The transfer matrix of an endless strip, made as small as exact merging of states can make it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;

use dashu_int::UBig;
use hashbrown::HashMap;

use crate::arith::gcd;
use crate::cover::{ANY_LENGTH, Cover, Graph, Growth, GrowthWatch, KeySet, Layer};
use crate::engines::scan::Effort;
use crate::error::Result;
use crate::run::{Control, Limits, Reservation};

/// While it is made smaller, the matrix is held with its transpose and with its merged rows.
const COPIES_HELD: usize = 3;
/// A row's graph has far fewer nodes than this for each site and each state between rows.
const MOST_NODES_PER_SITE_AND_STATE: usize = 8;

/// The number of ways to go to one state.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub state: u32,
    pub ways: UBig,
}

/// The entries of one row that are not zero.
type Row = Vec<Entry>;

/// State 0 is the empty one. So the count for `n` rows is the entry at (0, 0) of the `n`th power.
pub(crate) struct Automaton {
    rows: Vec<Row>,
    effort: Effort,
    _reservation: Reservation,
}

impl Automaton {
    /// `None` as soon as the strip has over `most_states` states, if that is a number.
    pub fn new(cover: &Cover, most_states: Option<usize>, limits: &Limits) -> Result<Option<Self>> {
        let mut explorer = Explorer {
            cover,
            layer: cover.row_layer(0, limits)?,
            most_states: most_states.unwrap_or(usize::MAX),
            states: KeySet::new(cover.words()),
            rows: Vec::new(),
            entries: 0,
            watch: GrowthWatch::default(),
            reservation: limits.budget.reserve_nothing(),
            limits,
        };
        explorer.states.intern::<ANY_LENGTH>(&cover.empty_key());
        while explorer.rows.len() < explorer.states.len() {
            if explorer.follow_new_states()?.is_break() {
                return Ok(None);
            }
        }
        let effort = Effort {
            peak_states: explorer.states.len() as u64,
            work: explorer.entries as u64,
        };
        let mut rows = without_dead_states(&explorer.rows);
        drop(explorer.rows);
        // The entry at (0, 0) is the same for the transpose, so states merge by their pasts as well
        // as by their futures.
        for _ in 0..2 {
            rows = transposed(&lumped(&rows, &limits.control)?);
        }
        let entries: usize = rows.iter().map(Vec::len).sum();
        explorer.reservation.resize(Self::bytes_for(entries))?;
        Ok(Some(Self {
            rows,
            effort,
            _reservation: explorer.reservation,
        }))
    }

    /// The most memory that a matrix with this many entries takes.
    pub fn bytes_for(entries: usize) -> u64 {
        (entries * COPIES_HELD * size_of::<Entry>()) as u64
    }

    pub(super) fn rows(&self) -> &[Row] {
        &self.rows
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

    /// Enough first terms to pin down any recurrence that the counts can have.
    pub fn terms_needed(&self) -> usize {
        2 * self.states()
    }

    /// The same in every release that numbers the states alike, so that a checkpoint is never
    /// misread.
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
    /// Of the states that have been followed, which are the first ones.
    rows: Vec<Row>,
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
        let mut exits = graph.exit_keys().flat().to_vec();
        self.cover.slide_all(&mut exits, 0);
        let exits = exits.chunks_exact(self.cover.words());
        let intern = |key| self.states.intern::<ANY_LENGTH>(key) as u32;
        let state_of_exit: Vec<u32> = exits.map(intern).collect();
        if self.states.len() > self.most_states {
            return Ok(ControlFlow::Break(()));
        }
        for &node in graph.inputs() {
            self.limits.control.check()?;
            let row = paths_from(node, &graph, &state_of_exit);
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
fn paths_from(start: u32, graph: &Graph, state_of_exit: &[u32]) -> Row {
    let mut row = Row::new();
    // The lowest node is taken first, when all the paths into it are known.
    let mut reached = BTreeMap::from([(start, UBig::ONE)]);
    while let Some((node, ways)) = reached.pop_first() {
        let node = node as usize;
        if let Some(exit) = node.checked_sub(graph.inner()) {
            let state = state_of_exit[exit];
            row.push(Entry { state, ways });
            continue;
        }
        for edge in graph.edges(node) {
            *reached.entry(edge.target).or_default() += &ways;
        }
    }
    row
}

fn transposed(rows: &[Row]) -> Vec<Row> {
    let mut columns = vec![Row::new(); rows.len()];
    for (source, row) in (0..).zip(rows) {
        for entry in row {
            columns[entry.state as usize].push(Entry {
                state: source,
                ways: entry.ways.clone(),
            });
        }
    }
    columns
}

/// Keeps only the states that lead back to the empty one, which a search backwards from it finds.
fn without_dead_states(rows: &[Row]) -> Vec<Row> {
    let sources = transposed(rows);
    let mut live = vec![0];
    let mut new_numbers = vec![None; rows.len()];
    new_numbers[0] = Some(0);
    let mut searched = 0;
    while let Some(&state) = live.get(searched) {
        for source in &sources[state as usize] {
            let new_number = &mut new_numbers[source.state as usize];
            if new_number.is_none() {
                *new_number = Some(live.len() as u32);
                live.push(source.state);
            }
        }
        searched += 1;
    }
    let new_row = |&state: &u32| renamed(&rows[state as usize], |target| new_numbers[target]);
    live.iter().map(new_row).collect()
}

/// One state for each class of states that have equally many ways into every class.
///
/// The classes start as the empty state and all the others, and are split until they are so.
fn lumped(rows: &[Row], control: &Control) -> Result<Vec<Row>> {
    let mut classes = vec![1; rows.len()];
    classes[0] = 0;
    loop {
        control.check()?;
        let mut new_classes: HashMap<(u32, Row), u32> = HashMap::new();
        let mut refined = Vec::with_capacity(rows.len());
        for (row, &class) in rows.iter().zip(&classes) {
            let ways_into_classes = renamed(row, |target| Some(classes[target]));
            let fresh = new_classes.len() as u32;
            refined.push(
                *new_classes
                    .entry((class, ways_into_classes))
                    .or_insert(fresh),
            );
        }
        if refined == classes {
            let mut lumped = vec![Row::new(); new_classes.len()];
            for ((_, row), class) in new_classes {
                lumped[class as usize] = row;
            }
            return Ok(lumped);
        }
        classes = refined;
    }
}

/// A row with its states renamed or dropped, by rising state, and with equal ones summed.
fn renamed(row: &Row, new_name: impl Fn(usize) -> Option<u32>) -> Row {
    let mut entries: Vec<(u32, &UBig)> = Vec::with_capacity(row.len());
    for entry in row {
        if let Some(state) = new_name(entry.state as usize) {
            entries.push((state, &entry.ways));
        }
    }
    entries.sort_unstable_by_key(|&(state, _)| state);
    let summed = |equal: &[(u32, &UBig)]| Entry {
        state: equal[0].0,
        ways: equal.iter().map(|&(_, ways)| ways).sum(),
    };
    entries.chunk_by(|a, b| a.0 == b.0).map(summed).collect()
}
