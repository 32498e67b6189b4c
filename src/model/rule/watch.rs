//! Marks which say that some tile lies on their *subject*, or a leap from it.
//!
//! The subject is a cell that must be dominated, or a place that a maximal packing must block.

use std::collections::BTreeSet;

use super::{Condition, Mark, MarkExtent};
use crate::error::{Error, Result};
use crate::grid::Cell;
use crate::message::message;
use crate::model::{Instance, Leaps};

/// The marks within a tile's reach may have this many cells. A window lists twice as many, in 64
/// MiB, and as much again for their subjects.
const MOST_CELLS_OF_MARKS: u128 = 1 << 21;

/// Fails if a condition's marks near one row have too many cells to list.
pub(super) fn check_cells_of_marks(
    condition: &dyn Condition,
    instance: &Instance,
    cells: u128,
) -> Result<()> {
    if cells <= MOST_CELLS_OF_MARKS {
        return Ok(());
    }
    Err(Error::size(message!(
        "for {}, the places to check near one row are past the limit of 2^21 cells",
        condition.spelled(&instance.rules)
    )))
}

pub(super) struct Watch<'a> {
    instance: &'a Instance,
    leaps: &'a Leaps,
    /// The most rows that a subject spans.
    reach: usize,
    rows_of_leap: usize,
}

impl<'a> Watch<'a> {
    pub fn new(instance: &'a Instance, leaps: &'a Leaps, reach: usize) -> Self {
        Self {
            instance,
            leaps,
            reach,
            rows_of_leap: instance.rows_of_leap(leaps),
        }
    }

    /// At most `subjects` end at any one cell, and those that start at one have `area` cells in all.
    pub fn room(
        &self,
        condition: &dyn Condition,
        subjects: usize,
        area: u128,
    ) -> Result<MarkExtent> {
        let instance = self.instance;
        let height = self.reach.saturating_add(2 * self.rows_of_leap);
        let targets = self.leaps.most_targets(instance.lattice());
        // A subject is tried once for each row in which its mark may end.
        let tries = self.rows_of_leap.min(self.leaps.longest() as usize).max(1);
        let factors = [1 + targets, instance.cols(), height, tries].map(|it| it as u128);
        let cells = factors.into_iter().fold(area, u128::saturating_mul);
        check_cells_of_marks(condition, instance, cells)?;
        // A mark ends up to a leap below its subject. In the last rows, it may also be that of a
        // subject in the first rows.
        let mut rows_of_subjects = 1 + self.rows_of_leap;
        if instance.joins_last_rows_to_first() && self.rows_of_leap > 0 {
            rows_of_subjects =
                (rows_of_subjects + self.rows_of_leap + self.reach - 1).min(instance.rows());
        }
        Ok(MarkExtent {
            planes: subjects * rows_of_subjects,
            rows_below: height.min(instance.rows().max(1)) - 1,
        })
    }

    /// `add_subjects` adds the cells of each subject whose first cell is in a given row.
    pub fn marks_ending_in(
        &self,
        row: usize,
        add_subjects: impl Fn(usize, &mut Vec<Vec<Cell>>),
    ) -> Vec<Mark> {
        let instance = self.instance;
        let highest = (row + 1).saturating_sub(self.reach + self.rows_of_leap);
        let mut first_rows = BTreeSet::from_iter(highest..=row);
        if instance.joins_last_rows_to_first() {
            first_rows.extend(0..self.reach.max(self.rows_of_leap));
        }
        let mut marks = Vec::new();
        let mut subjects = Vec::new();
        for first_row in first_rows {
            add_subjects(first_row, &mut subjects);
            marks.extend(subjects.drain(..).filter_map(|it| self.mark_of(it, row)));
        }
        // Sorting lets equal rows number their planes in the same way.
        marks.sort_unstable_by(|one, other| one.subject.cmp(&other.subject));
        marks.dedup_by(|one, other| one.subject == other.subject);

        let mut planes_taken = vec![0; instance.cols()];
        for mark in &mut marks {
            mark.plane = planes_taken[mark.col];
            planes_taken[mark.col] += 1;
        }
        marks
    }

    /// Makes a subject's mark, if that ends in this row and stands for its images. It has yet to
    /// get its plane.
    fn mark_of(&self, subject: Vec<Cell>, row: usize) -> Option<Mark> {
        let mut cells = self.instance.cells_a_leap_from(&subject, self.leaps);
        let last = subject[subject.len() - 1];
        let (last_row, _) = cells.last().map_or(last, |&cell| cell.max(last));
        if last_row != row {
            return None;
        }
        cells.extend_from_slice(&subject);
        cells.sort_unstable();
        self.instance
            .is_least_of_its_images(&cells)
            .then_some(Mark {
                plane: 0,
                col: last.1,
                cells,
                subject,
            })
    }
}
