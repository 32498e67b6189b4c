//! Maximal: no further tile can be added to the packing.
//!
//! Each place where a tile could lie is a mark, which any tile that is in its way sets. Where
//! tiles keep apart, so does a tile that is a leap from the place.

use std::collections::BTreeSet;

use super::watch::Watch;
use super::{Condition, Demand, Mark, MarkExtent, Rule, Rules};
use crate::error::Result;
use crate::grid::Cell;
use crate::model::{Instance, Shortcut};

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

fn watch(instance: &Instance) -> Watch<'_> {
    Watch::new(instance, &instance.rules.apart, instance.reach())
}

impl Condition for Maximal {
    fn value(&self, _: &Rules) -> String {
        Rule::Maximal.to_string()
    }

    fn holds(&self, instance: &Instance, pieces: &[&[Cell]]) -> bool {
        let mut barred = BTreeSet::new();
        for &piece in pieces {
            barred.extend(piece.iter().copied());
            barred.extend(instance.cells_a_leap_from(piece, &instance.rules.apart));
        }
        let is_blocked = |place: &Vec<Cell>| place.iter().any(|cell| barred.contains(cell));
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
        // Across a seam, any cell of an image may be the last.
        let wraps = !instance.is_flat();
        let places = if wraps {
            total_area as usize
        } else {
            areas.len()
        };
        watch(instance).room(self, places, total_area)
    }

    fn marks_ending_in(&self, instance: &Instance, row: usize) -> Vec<Mark> {
        watch(instance).marks_ending_in(row, |row, places| add_places(instance, row, places))
    }

    fn times_set(&self, mark: &Mark, piece: &[Cell]) -> usize {
        mark.is_touched_by(piece).into()
    }

    fn rows_remembered(&self, height: u64, _: &Rules) -> u64 {
        height - 1
    }
}
