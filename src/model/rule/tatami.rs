//! Tatami: four edges of tiles meet at no point between four free cells.
//!
//! They meet just when one tile has a corner at the point from the north-west, and one from the
//! south-east. So each point is a mark, which each such corner sets, and at most one may.

use std::collections::BTreeMap;

use super::{Condition, Demand, Mark, MarkExtent, Rule, Rules};
use crate::error::Result;
use crate::grid::Cell;
use crate::model::{Instance, Shortcut, Topology, Twist};

pub(super) struct Tatami;

/// Gives the four cells around the bottom right corner of a free cell, if all are free. They are
/// those to the north-west, north-east, south-west and south-east. On a small wrapped board, one
/// cell may come more than once.
fn around(instance: &Instance, cell: Cell) -> Option<[Cell; 4]> {
    let [row, col, _] = instance.position_of(cell);
    let at = |down, across| instance.free_cell_at([row + down, col + across, 0]);
    Some([cell, at(0, 1)?, at(1, 0)?, at(1, 1)?])
}

/// The most rows from the first of the cells around a point to the last.
fn rows_below(instance: &Instance) -> usize {
    let spanned = instance.topology.twist.reach(2);
    spanned.min(instance.board.rows()).max(2) as usize - 1
}

impl Condition for Tatami {
    fn value(&self, _: &Rules) -> String {
        Rule::Tatami.to_string()
    }

    fn holds(&self, instance: &Instance, pieces: &[&[Cell]]) -> bool {
        let mut owners = BTreeMap::new();
        for (number, piece) in pieces.iter().enumerate() {
            owners.extend(piece.iter().map(|&cell| (cell, number)));
        }
        let is_crossing = |cells: [Cell; 4]| match cells.map(|cell| owners.get(&cell)) {
            [Some(nw), Some(ne), Some(sw), Some(se)] => {
                nw != ne && ne != se && se != sw && sw != nw
            }
            _ => false,
        };
        let mut points = owners.keys().filter_map(|&cell| around(instance, cell));
        !points.any(is_crossing)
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

    fn room(&self, instance: &Instance) -> Result<MarkExtent> {
        let Topology {
            wraps_rows, twist, ..
        } = instance.topology;
        let rows_below = rows_below(instance);
        // Across such a seam, the north-west cell of a point may be in any of its rows.
        let planes = if wraps_rows || twist != Twist::None {
            1 + rows_below
        } else {
            1
        };
        Ok(MarkExtent { planes, rows_below })
    }

    fn marks_ending_in(&self, instance: &Instance, row: usize) -> Vec<Mark> {
        let rows = row.saturating_sub(rows_below(instance))..=row;
        let mut marks = Vec::new();
        for col in 0..instance.cols() {
            let corners = rows.clone().map(|row| (row, col));
            let free = corners.filter(|&cell| instance.board.is_free(cell));
            let points = free.filter_map(|cell| around(instance, cell));
            let mut plane = 0;
            for point in points.filter(|point| point.map(|it| it.0).into_iter().max() == Some(row))
            {
                let mut cells = point.to_vec();
                cells.sort_unstable();
                cells.dedup();
                if instance.is_least_of_its_images(&cells) {
                    marks.push(Mark {
                        plane,
                        col,
                        cells,
                        subject: point.into(),
                    });
                    plane += 1;
                }
            }
        }
        marks
    }

    fn times_set(&self, mark: &Mark, piece: &[Cell]) -> usize {
        let has = |cell| piece.binary_search(&cell).is_ok();
        match [0, 1, 2, 3].map(|corner| has(mark.subject[corner])) {
            [true, false, false, true] => 2,
            [true, false, false, false] | [false, false, false, true] => 1,
            _ => 0,
        }
    }

    fn rows_remembered(&self, _: u64, _: &Rules) -> u64 {
        1
    }
}
