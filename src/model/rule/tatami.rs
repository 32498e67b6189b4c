//! Tatami: four edges of tiles meet at no point between four free cells.
//!
//! They meet just when one tile has a corner at the point from the north-west, and one from the
//! south-east. So each point is a mark, which each such corner sets, and at most one may.

use std::collections::BTreeMap;

use super::{Condition, Demand, Mark, MarkExtent, Rule};
use crate::error::Result;
use crate::grid::Cell;
use crate::model::{Instance, Shortcut};

pub(super) struct Tatami;

/// The four cells around the bottom right corner of this one, in row-major order.
fn around((row, col): Cell) -> [Cell; 4] {
    [
        (row, col),
        (row, col + 1),
        (row + 1, col),
        (row + 1, col + 1),
    ]
}

impl Condition for Tatami {
    fn rule(&self) -> Rule {
        Rule::Tatami
    }

    fn holds(&self, _: &Instance, pieces: &[&[Cell]]) -> bool {
        let mut owners = BTreeMap::new();
        for (number, piece) in pieces.iter().enumerate() {
            owners.extend(piece.iter().map(|&cell| (cell, number)));
        }
        let is_crossing = |&cell: &Cell| match around(cell).map(|cell| owners.get(&cell)) {
            [Some(nw), Some(ne), Some(sw), Some(se)] => {
                nw != ne && ne != se && se != sw && sw != nw
            }
            _ => false,
        };
        !owners.keys().any(is_crossing)
    }

    fn grants(&self) -> &'static [Shortcut] {
        &[Shortcut::Trim, Shortcut::Strip, Shortcut::Foresight]
    }

    fn demand(&self) -> Demand {
        Demand::AtMostOnce
    }

    fn is_local(&self) -> bool {
        true
    }

    fn room(&self, _: &Instance) -> Result<MarkExtent> {
        Ok(MarkExtent {
            planes: 1,
            rows_below: 1,
        })
    }

    fn marks_ending_in(&self, instance: &Instance, row: usize) -> Vec<Mark> {
        let Some(row_above) = row.checked_sub(1) else {
            return Vec::new();
        };
        let mut marks = Vec::new();
        for col in 0..instance.cols().saturating_sub(1) {
            let cells = around((row_above, col));
            let is_inner = cells.iter().all(|&cell| instance.board.is_free(cell));
            if is_inner && instance.is_least_of_its_images(&cells) {
                marks.push(Mark {
                    plane: 0,
                    col,
                    cells: cells.into(),
                });
            }
        }
        marks
    }

    fn times_set(&self, mark: &Mark, piece: &[Cell]) -> usize {
        let has = |cell| piece.binary_search(&cell).is_ok();
        match around(mark.cells[0]).map(has) {
            [true, false, false, true] => 2,
            [true, false, false, false] | [false, false, false, true] => 1,
            _ => 0,
        }
    }

    fn rows_remembered(&self, _: u64) -> u64 {
        1
    }
}
