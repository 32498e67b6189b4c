//! A sparse matrix of counts, and the ways to make it smaller that keep its paths from state 0 to
//! a goal, which is state 0 or 1.

use dashu_int::UBig;
use hashbrown::HashMap;

use crate::error::Result;
use crate::runtime::Control;

/// The number of ways to go to one state.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct MatrixEntry {
    pub state: u32,
    pub ways: UBig,
}

/// The entries of one row that are not zero.
pub(super) type SparseRow = Vec<MatrixEntry>;

/// Puts two states before the others: a copy of the first, and one that stands for all those that
/// are finished.
pub(super) fn with_start_and_goal(
    mut rows: Vec<SparseRow>,
    is_finished: &[bool],
) -> Vec<SparseRow> {
    for row in &mut rows {
        let into_goal = renamed(row, |target| is_finished[target].then_some(1));
        for entry in row.iter_mut() {
            entry.state += 2;
        }
        row.extend(into_goal);
    }
    let start = rows[0].clone();
    [start, SparseRow::new()].into_iter().chain(rows).collect()
}

pub(super) fn transposed(rows: &[SparseRow]) -> Vec<SparseRow> {
    let mut columns = vec![SparseRow::new(); rows.len()];
    for (source, row) in (0..).zip(rows) {
        for entry in row {
            columns[entry.state as usize].push(MatrixEntry {
                state: source,
                ways: entry.ways.clone(),
            });
        }
    }
    columns
}

/// Keeps only the states that lead to the goal, which a search backwards from it finds.
pub(super) fn without_dead_states(rows: &[SparseRow], goal: usize) -> Vec<SparseRow> {
    let sources = transposed(rows);
    let mut live = Vec::from_iter(0..=goal as u32);
    let mut new_numbers = vec![None; rows.len()];
    for &state in &live {
        new_numbers[state as usize] = Some(state);
    }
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

/// Merges each class of states that have equally many ways into every class into one state.
///
/// The classes start as state 0, the goal and all the others, and are split until they are so.
pub(super) fn lumped(rows: &[SparseRow], goal: usize, control: &Control) -> Result<Vec<SparseRow>> {
    let first_class = |state: usize| state.min(goal + 1) as u32;
    let mut classes: Vec<_> = (0..rows.len()).map(first_class).collect();
    loop {
        control.check()?;
        let mut new_classes: HashMap<(u32, SparseRow), u32> = HashMap::new();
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
            let mut lumped = vec![SparseRow::new(); new_classes.len()];
            for ((_, row), class) in new_classes {
                lumped[class as usize] = row;
            }
            return Ok(lumped);
        }
        classes = refined;
    }
}

/// A row with its states renamed or dropped, by rising state, and with equal ones summed.
fn renamed(row: &SparseRow, new_name: impl Fn(usize) -> Option<u32>) -> SparseRow {
    let mut entries: Vec<(u32, &UBig)> = Vec::with_capacity(row.len());
    for entry in row {
        if let Some(state) = new_name(entry.state as usize) {
            entries.push((state, &entry.ways));
        }
    }
    entries.sort_unstable_by_key(|&(state, _)| state);
    let summed = |equal: &[(u32, &UBig)]| MatrixEntry {
        state: equal[0].0,
        ways: equal.iter().map(|&(_, ways)| ways).sum(),
    };
    entries.chunk_by(|a, b| a.0 == b.0).map(summed).collect()
}
