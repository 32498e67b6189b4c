//! Maximal: no further tile can be added to the packing.
//!
//! Each place where a tile could lie is a mark, which any tile that is in its way sets.

use std::collections::BTreeSet;

use super::{Condition, Demand, Mark, MarkExtent, Rule};
use crate::error::{Error, Result};
use crate::grid::Cell;
use crate::message::message;
use crate::model::{Instance, Shortcut};
use crate::setting::Setting;

/// The marks within a tile's reach may have this many cells. A window lists twice as many, in 64
/// MiB.
const MOST_CELLS_OF_MARKS: u128 = 1 << 21;

pub(super) struct Maximal;

/// Adds the cells of each place for a tile whose first cell is in this row, unless it is a blank.
fn add_places(instance: &Instance, row: usize, places: &mut Vec<Vec<Cell>>) {
    let listed = instance.unfolded_placements(row, |tile, cells| {
        if !instance.tiles[tile].is_blank {
            places.push(cells.to_vec());
        }
        Ok(())
    });
    listed.expect("this visit never fails");
}

impl Condition for Maximal {
    fn rule(&self) -> Rule {
        Rule::Maximal
    }

    fn holds(&self, instance: &Instance, pieces: &[&[Cell]]) -> bool {
        let covered: BTreeSet<_> = pieces.iter().copied().flatten().collect();
        let is_blocked = |place: &Vec<Cell>| place.iter().any(|cell| covered.contains(cell));
        (0..instance.rows()).all(|row| {
            let mut places = Vec::new();
            add_places(instance, row, &mut places);
            places.iter().all(is_blocked)
        })
    }

    fn grants(&self) -> &'static [Shortcut] {
        &[Shortcut::Trim, Shortcut::Regions, Shortcut::Strip]
    }

    fn demand(&self) -> Demand {
        Demand::AtLeastOnce
    }

    fn is_local(&self) -> bool {
        true
    }

    fn room(&self, instance: &Instance) -> Result<MarkExtent> {
        let images = instance.images();
        let of_tiles = images.filter(|&(tile, _)| !instance.tiles[tile].is_blank);
        let areas: Vec<_> = of_tiles.map(|(_, image)| image.area()).collect();
        let total_area = areas.iter().copied().fold(0, u128::saturating_add);
        let cells_in_reach = instance.cols() as u128 * instance.reach() as u128;
        if total_area.saturating_mul(cells_in_reach) > MOST_CELLS_OF_MARKS {
            return Err(Error::size(message!(
                "for {} maximal, the places of these tiles near one row are past \
                 the limit of 2^21 cells",
                Setting::Rule
            )));
        }
        // Across a seam, any cell of an image may be the last.
        let wraps = !instance.is_flat();
        Ok(MarkExtent {
            planes: if wraps {
                total_area as usize
            } else {
                areas.len()
            },
            rows_below: instance.reach() - 1,
        })
    }

    fn marks_ending_in(&self, instance: &Instance, row: usize) -> Vec<Mark> {
        let reach = instance.reach();
        let mut first_rows = BTreeSet::from_iter((row + 1).saturating_sub(reach)..=row);
        if instance.joins_last_rows_to_first() {
            first_rows.extend(0..reach);
        }
        let mut places = Vec::new();
        for first_row in first_rows {
            add_places(instance, first_row, &mut places);
            places.retain(|cells| cells[cells.len() - 1].0 == row);
        }
        places.retain(|cells| instance.is_least_of_its_images(cells));
        // Sorting lets equal rows number their planes in the same way.
        places.sort_unstable();
        places.dedup();

        let mut planes_taken = vec![0; instance.cols()];
        let mut marks = Vec::new();
        for cells in places {
            let (_, col) = cells[cells.len() - 1];
            let plane = planes_taken[col];
            planes_taken[col] += 1;
            marks.push(Mark { plane, col, cells });
        }
        marks
    }

    fn times_set(&self, mark: &Mark, piece: &[Cell]) -> usize {
        let is_shared = |cell| mark.cells.binary_search(cell).is_ok();
        piece.iter().any(is_shared).into()
    }

    fn rows_remembered(&self, height: u64) -> u64 {
        height - 1
    }
}
