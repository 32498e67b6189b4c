//! Dominate: every empty cell is a leap from a covered one.
//!
//! Each cell is a mark, which any tile that is on it or a leap from it sets.

use std::collections::BTreeSet;

use super::watch::Watch;
use super::{Condition, Demand, Mark, MarkExtent, Rules};
use crate::error::Result;
use crate::grid::Cell;
use crate::model::{Instance, Shortcut};
use crate::setting::Setting;

pub(super) struct Dominate;

fn watch(instance: &Instance) -> Watch<'_> {
    Watch::new(instance, &instance.rules.dominate, 1)
}

impl Condition for Dominate {
    fn setting(&self) -> Setting {
        Setting::Dominate
    }

    fn value(&self, rules: &Rules) -> String {
        rules.dominate.to_string()
    }

    fn holds(&self, instance: &Instance, pieces: &[&[Cell]]) -> bool {
        let mut watched = BTreeSet::new();
        for &piece in pieces {
            watched.extend(piece.iter().copied());
            watched.extend(instance.cells_a_leap_from(piece, &instance.rules.dominate));
        }
        watched.len() as u128 == instance.board.free_cells()
    }

    fn grants(&self) -> &'static [Shortcut] {
        &[Shortcut::Trim, Shortcut::Strip]
    }

    fn demand(&self) -> Demand {
        Demand::AtLeastOnce
    }

    fn is_local(&self) -> bool {
        true
    }

    fn room(&self, instance: &Instance) -> Result<MarkExtent> {
        watch(instance).room(self, 1, 1)
    }

    fn marks_ending_in(&self, instance: &Instance, row: usize) -> Vec<Mark> {
        watch(instance).marks_ending_in(row, |row, subjects| {
            let cells = (0..instance.cols()).map(|col| (row, col));
            let free = cells.filter(|&cell| instance.board.is_free(cell));
            subjects.extend(free.map(|cell| vec![cell]));
        })
    }

    fn times_set(&self, mark: &Mark, piece: &[Cell]) -> usize {
        mark.is_touched_by(piece).into()
    }

    /// A state knows which cells ahead are watched already, and which behind are not yet.
    fn rows_remembered(&self, _: u64, rules: &Rules) -> u64 {
        2 * rules.dominate.longest()
    }
}
