//! Several columns that all follow from one number of tiles, which any engine can count by.
//!
//! Every tiling covers the same area. So if the tiles whose number is free are of just two sorts,
//! the copies of one sort fix the cells that are left for the other.

use super::{Instance, Tile};
use crate::arith::{Tally, Track, Weights};

/// An instance with no columns, and how its weights become those of the first.
pub(crate) struct OneColumn {
    /// It has the same tiles, of which the counted ones weigh 1.
    pub instance: Instance,
    /// The weights of the tiles whose number is fixed.
    fixed: Vec<u128>,
    /// The cells that those leave.
    cells_left: u128,
    counted: Sort,
    others: Sort,
}

/// Tiles that weigh the same for each cell, in every column.
struct Sort {
    tiles: Vec<usize>,
    /// The area and the weights of the first of them.
    area: u128,
    weights: Vec<u128>,
}

impl Sort {
    fn of(tile: &Tile, instance: &Instance) -> Self {
        Self {
            tiles: Vec::new(),
            area: tile.area(),
            weights: instance.weights_of(tile).map(u128::from).collect(),
        }
    }

    fn empty(columns: usize) -> Self {
        Self {
            tiles: Vec::new(),
            area: 1,
            weights: vec![0; columns],
        }
    }

    /// Compares the weights for each cell.
    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        let ours = self.weights.iter().map(|weight| weight * other.area);
        ours.cmp(other.weights.iter().map(|weight| weight * self.area))
    }

    /// Whether the number of its copies tells the cells that they cover.
    fn has_one_area(&self, instance: &Instance) -> bool {
        (self.tiles.iter()).all(|&tile| instance.tiles[tile].area() == self.area)
    }
}

impl Instance {
    /// Gives an instance with no columns that answers the same question, if there is one.
    pub fn with_one_column(&self) -> Option<OneColumn> {
        self.columns.as_ref()?;
        let (fixed, cells_left) = self.weights_of_fixed_tiles()?;
        let [mut others, mut counted] = self.lighter_and_heavier_sort()?;
        // The lightest tilings have the fewest of the heavier sort. For all tilings either sort
        // will do, and the larger tiles have fewer numbers of copies.
        let is_lighter_larger = others.area > counted.area && !counted.tiles.is_empty();
        if self.track == Track::Every && is_lighter_larger && others.has_one_area(self) {
            std::mem::swap(&mut counted, &mut others);
        }
        if !counted.has_one_area(self) {
            return None;
        }
        let mut instance = self.without_columns();
        for &tile in &counted.tiles {
            instance.tiles[tile].weight = 1;
        }
        Some(OneColumn {
            instance,
            fixed,
            cells_left,
            counted,
            others,
        })
    }

    /// Also gives the cells that those tiles leave, unless they need more than there are.
    fn weights_of_fixed_tiles(&self) -> Option<(Vec<u128>, u128)> {
        let mut weights = vec![0; self.weights_per_tile()];
        let mut cells_left = self.board.free_cells();
        for tile in &self.tiles {
            let Some(copies @ 1..) = tile.supply.exact().map(u128::from) else {
                continue;
            };
            cells_left = cells_left.checked_sub(tile.area().checked_mul(copies)?)?;
            for (sum, weight) in weights.iter_mut().zip(self.weights_of(tile)) {
                *sum += copies * u128::from(weight);
            }
        }
        Some((weights, cells_left))
    }

    /// Sorts the tiles whose number is free, if they are of two sorts at most.
    fn lighter_and_heavier_sort(&self) -> Option<[Sort; 2]> {
        let may_fit = self.which_tiles_may_fit();
        let mut sorts: Vec<Sort> = Vec::new();
        for (number, tile) in self.tiles.iter().enumerate() {
            let is_too_large = tile.area() > self.board.free_cells();
            if !may_fit[number] || is_too_large || tile.supply.exact().is_some() {
                continue;
            }
            let own = Sort::of(tile, self);
            let place = match sorts.binary_search_by(|sort| sort.compare(&own)) {
                Ok(place) => place,
                Err(_) if sorts.len() == 2 => return None,
                Err(place) => {
                    sorts.insert(place, own);
                    place
                }
            };
            sorts[place].tiles.push(number);
        }
        sorts.resize_with(2, || Sort::empty(self.weights_per_tile()));
        sorts.try_into().ok()
    }
}

impl OneColumn {
    /// Turns a tally of [`Self::instance`] into one by all the columns.
    pub fn in_all_columns(&self, tally: &Tally) -> Tally {
        let mut widened = Tally::default();
        for (copies, count) in &tally.0 {
            widened.add_at(self.weights_with(copies.first().into()), count);
        }
        widened
    }

    /// Gives the weights of a tiling that has so many counted tiles.
    fn weights_with(&self, copies: u128) -> Weights {
        let Self {
            counted, others, ..
        } = self;
        let cells_of_others = self.cells_left - copies * counted.area;
        let in_column = |column: usize| {
            let of_others = cells_of_others * others.weights[column] / others.area;
            // A weight is at most the number of cells, which fits a word.
            (self.fixed[column] + copies * counted.weights[column] + of_others) as u64
        };
        (0..self.fixed.len()).map(in_column).collect()
    }
}
