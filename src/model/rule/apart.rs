//! Apart: no two cells of different tiles are a leap apart.
//!
//! Each two cells that are a leap apart are a mark, which at most one tile may touch. A scan needs
//! fewer states than those marks would give, since it keeps only the cells that are *barred*.

use std::collections::BTreeSet;

use super::watch::check_cells_of_marks;
use super::{Condition, Demand, Mark, MarkExtent, Rules};
use crate::error::Result;
use crate::grid::Cell;
use crate::model::{Instance, Shortcut};
use crate::setting::Setting;

pub(super) struct Apart;

impl Condition for Apart {
    fn setting(&self) -> Setting {
        Setting::Apart
    }

    fn value(&self, rules: &Rules) -> String {
        rules.apart.to_string()
    }

    fn holds(&self, instance: &Instance, pieces: &[&[Cell]]) -> bool {
        let covered: BTreeSet<_> = pieces.iter().copied().flatten().collect();
        pieces.iter().all(|piece| {
            let near = instance.cells_a_leap_from(piece, &instance.rules.apart);
            !near.iter().any(|cell| covered.contains(cell))
        })
    }

    fn grants(&self) -> &'static [Shortcut] {
        &[
            Shortcut::Trim,
            Shortcut::Strip,
            Shortcut::Reflection,
            Shortcut::MirrorOnRow,
        ]
    }

    fn demand(&self) -> Demand {
        Demand::AtMostOnce
    }

    fn is_local(&self) -> bool {
        true
    }

    fn is_scanned_by_bars(&self) -> bool {
        true
    }

    fn room(&self, instance: &Instance) -> Result<MarkExtent> {
        let leaps = &instance.rules.apart;
        let planes = leaps.most_targets(instance.lattice());
        check_cells_of_marks(self, instance, planes as u128 * instance.cols() as u128)?;
        Ok(MarkExtent {
            planes,
            rows_below: instance.rows_of_leap(leaps),
        })
    }

    fn marks_ending_in(&self, instance: &Instance, row: usize) -> Vec<Mark> {
        let mut marks = Vec::new();
        for col in (0..instance.cols()).filter(|&col| instance.board.is_free((row, col))) {
            let near = instance.cells_a_leap_from(&[(row, col)], &instance.rules.apart);
            let earlier = near.into_iter().filter(|&other| other < (row, col));
            let pairs = earlier.map(|other| vec![other, (row, col)]);
            let least = pairs.filter(|pair| instance.is_least_of_its_images(pair));
            let mark = |(plane, pair)| Mark::on(pair, plane, col);
            marks.extend(least.enumerate().map(mark));
        }
        marks
    }

    fn times_set(&self, mark: &Mark, piece: &[Cell]) -> usize {
        mark.is_touched_by(piece).into()
    }

    fn rows_remembered(&self, _: u64, rules: &Rules) -> u64 {
        rules.apart.longest()
    }
}
