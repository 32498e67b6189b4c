//! Plans a long strip until its frontiers recur, and finds the states that lie on its tilings.
//!
//! A frontier has just the states that its rows can reach, so those recur with it. Many of them may
//! lead nowhere, and yet have more ways to go on than any that is live.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashSet;

use super::layout::{LANES, position_of};
use super::states::Direction::{Backwards, Forwards};
use super::states::{Path, StateSet};
use super::table::FloatTable;
use crate::cover::{Anchors, RowsDone};
use crate::engines::split::plan::{Frontier, PassPlanner};
use crate::engines::split::replay::Table;
use crate::error::Result;
use crate::runtime::{Cpu, Limits};

/// The rows that lead from a frontier back to it.
pub(super) struct Cycle {
    pub path: Path,
    /// The states of that frontier that lie on tilings of long boards. There are some.
    pub live: StateSet,
    /// The least number of rows after which it repeats whether a long board has a tiling.
    pub period: u64,
}

struct Explorer<'a> {
    planner: PassPlanner,
    /// The rows that are too far from both ends to tell apart.
    steady_rows: Range<usize>,
    cpu: &'a Cpu,
    limits: &'a Limits,
}

impl Cycle {
    /// Gives `None` if no long board has a tiling.
    pub fn find(planner: PassPlanner, cpu: &Cpu, limits: &Limits) -> Result<Option<Self>> {
        let cover = planner.cover();
        let steady = cover.signature(cover.rows() / 2);
        let first = (0..).find(|&row| cover.signature(row) == steady);
        let first = first.expect("the middle row is steady");
        let mut explorer = Explorer {
            steady_rows: first..first + cover.rows_alike_from(first, &limits.control)?,
            planner,
            cpu,
            limits,
        };
        let (start, reached) = explorer.first_to_recur()?;
        explorer.cycle_from(start, reached)
    }
}

impl Explorer<'_> {
    /// Gives the first frontier that comes twice on steady rows, with the states that are reached.
    fn first_to_recur(&mut self) -> Result<(Arc<Frontier>, StateSet)> {
        let mut frontier = self.planner.start();
        let mut reached = StateSet::of([0], &frontier, &self.limits.budget)?;
        let mut seen = HashSet::new();
        let mut row = 0;
        while !frontier.is_empty()
            && (row < self.steady_rows.start || seen.insert(frontier.clone()))
        {
            let path = self.plan(row..row + 1, frontier)?;
            reached = path.follow(reached, Forwards, self.cpu, self.limits)?;
            frontier = path.end().clone();
            row += 1;
        }
        Ok((frontier, reached))
    }

    fn cycle_from(&mut self, start: Arc<Frontier>, mut reached: StateSet) -> Result<Option<Cycle>> {
        let (cpu, limits) = (self.cpu, self.limits);
        if start.is_empty() {
            return Ok(None);
        }
        // Each row comes with the states before it from which the board's last rows can be tiled.
        let mut rows: Vec<(Path, StateSet)> = Vec::new();
        let mut frontier = start.clone();
        while rows.is_empty() || frontier != start {
            let mut ending = self.states_that_end(&frontier)?;
            ending.keep(&reached);
            let steady = self.steady_rows.start;
            let row = self.plan(steady..steady + 1, frontier)?;
            reached = row.follow(reached, Forwards, cpu, limits)?;
            frontier = row.end().clone();
            rows.push((row, ending));
        }
        let has_tiling: Vec<_> = rows.iter().map(|(_, it)| !it.is_empty()).collect();
        if !has_tiling.contains(&true) {
            return Ok(None);
        }

        let mut live = StateSet::of([], &start, &limits.budget)?;
        for (row, ending) in rows.iter().rev() {
            live = row.follow(live, Backwards, cpu, limits)?;
            live.add(ending);
        }
        live.keep(&reached);
        let passes = rows.into_iter().flat_map(|(row, _)| row.passes).collect();
        let path = Path { start, passes };
        Ok(Some(Cycle {
            live: path.closure(live, &reached, Backwards, cpu, limits)?,
            path,
            period: period_of(&has_tiling),
        }))
    }

    /// Finds the states that lead to a tiling, if the frontier lies some fixed way from the end.
    fn states_that_end(&mut self, frontier: &Arc<Frontier>) -> Result<StateSet> {
        let (cover, scheme) = (self.planner.cover(), self.planner.scheme());
        let end = scheme.rows_to_scan(cover.rows());
        // Otherwise a steady row may drop a state that could end the board, or leave cells open.
        let may_end_anywhere = !cover.has_marks() && scheme.anchors == Anchors::First;
        let first = if may_end_anywhere {
            end
        } else {
            self.steady_rows.end
        };
        let last_rows = self.plan(first..end, frontier.clone())?;
        let last = last_rows.end();
        let finished = Table::finished_states_of(last, self.planner.cover());
        let positions = finished.into_iter().map(|state| position_of(state, last));
        let finished = StateSet::of(positions, last, &self.limits.budget)?;
        last_rows.follow(finished, Backwards, self.cpu, self.limits)
    }

    /// Plans some rows from a frontier. It stops early if no state is left.
    fn plan(&mut self, rows: Range<usize>, start: Arc<Frontier>) -> Result<Path> {
        let passes = Vec::new();
        let mut path = Path { start, passes };
        let mut done = RowsDone::level(rows.start);
        while done.base() < rows.end && !path.end().is_empty() {
            self.limits.control.check()?;
            let span = self.planner.scheme().span_after(done);
            let pass = self.planner.pass(span, path.end(), self.limits)?;
            let table_bytes = FloatTable::bytes_for(pass.after.patches(LANES));
            self.limits.budget.ensure_room_for(table_bytes)?;
            path.passes.push(pass);
            done = span.done_after();
        }
        Ok(path)
    }
}

/// Finds the least shift that takes a circle of items to itself.
fn period_of(circle: &[bool]) -> u64 {
    let keeps = |&shift: &usize| {
        circle
            .iter()
            .cycle()
            .skip(shift)
            .zip(circle)
            .all(|(a, b)| a == b)
    };
    (1..circle.len()).find(keeps).unwrap_or(circle.len()) as u64
}
