//! Tries one pattern after another, for as long as that is worth it. Time goes by a model, in
//! nanoseconds, so that what is found is the same on any machine.

use std::collections::HashSet;

use super::combinations::{Combinations, MODULUS};
use super::pattern::Pattern;
use super::proof::Colouring;
use crate::grid::CellSet;
use crate::model::{Instance, Shape};

const NANOS_PER_ENTRY: u64 = 2;
const NANOS_PER_CELL_TALLIED: u64 = 20;
const NANOS_TO_SIZE_UP_IMAGE: u64 = 100;
/// To lay an image takes this long, and so long again for each place in its box.
const NANOS_TO_LAY: [u128; 2] = [50, 5];
/// A proof is checked on the board itself if that takes no longer than this.
const MOST_NANOS_TO_CHECK_BOARD: u128 = 20_000_000;

/// How long a colouring is looked for.
#[derive(Clone, Copy)]
pub(crate) enum Patience {
    /// The look takes some microseconds, which is enough for a chessboard.
    Glance,
    /// It takes a small part of the time that a count is likely to.
    BeforeCount,
    /// It takes a fraction of a second, and finds all that the others do.
    Full,
}

impl Patience {
    fn nanos(self, instance: &Instance) -> u64 {
        const GLANCE: f64 = 1e4;
        const FULL: f64 = 3e8;
        /// The bound on the states is far too high, so only this share of it is spent.
        const SHARE_OF_BOUND: f64 = 0.02;
        /// A count that has many states takes longer than this for each cell.
        const MOST_PER_CELL: f64 = 2e4;

        let nanos = match self {
            Self::Glance => GLANCE,
            Self::Full => FULL,
            Self::BeforeCount => {
                let cells = instance.board.free_cells() as f64;
                let longest_side = instance.board.sides().into_iter().max().unwrap_or(0);
                let width = instance.board.volume() as f64 / longest_side.max(1) as f64;
                let lines = if instance.is_flat() { 1.0 } else { 2.0 };
                let states = (instance.reach() as f64).powf(lines * width);
                (cells * MOST_PER_CELL.min(SHARE_OF_BOUND * states)).clamp(GLANCE, FULL)
            }
        };
        nanos as u64
    }
}

impl Instance {
    pub(super) fn find_colouring(&self, patience: Patience) -> Option<Colouring> {
        // Any number of single cells makes up for any tally.
        let fills_at_will = |(tile, image): (usize, &Shape)| {
            image.area() == 1 && self.tiles[tile].supply.exact().is_none()
        };
        if self.board.free_cells() == 0 || self.images().any(fills_at_will) {
            return None;
        }
        let mut nanos_left = patience.nanos(self);
        for pattern in Pattern::all_for(self) {
            if nanos_left == 0 {
                break;
            }
            if let Some(colouring) = self.try_pattern(pattern, &mut nanos_left) {
                return Some(colouring);
            }
        }
        None
    }

    fn try_pattern(&self, pattern: Pattern, nanos_left: &mut u64) -> Option<Colouring> {
        let images: usize = self.tiles.iter().map(|tile| tile.images.len()).sum();
        *nanos_left = nanos_left.saturating_sub(images as u64 * NANOS_TO_SIZE_UP_IMAGE);
        let stand_in = self.stand_in(pattern);
        let exact_tiles: Vec<_> = (0..self.tiles.len())
            .filter(|&it| self.tiles[it].supply.exact().is_some())
            .collect();
        let length = pattern.colours as usize + exact_tiles.len();
        let least_nanos = stand_in.nanos_to_lay_all() + (length * length) as u128;
        if least_nanos + u128::from(pattern.volume()) > u128::from(*nanos_left) {
            return None;
        }
        // A vector has the cells of each colour, and then the copies of each tile that has no
        // choice.
        let (of_board, cells_tallied) = pattern.tally(&self.board);
        let copies = exact_tiles
            .iter()
            .map(|&tile| u128::from(self.tiles[tile].supply.least));
        let target = of_board.iter().copied().chain(copies);
        let target = target
            .map(|entry| (entry % u128::from(MODULUS)) as u64)
            .collect();

        let mut combinations = Combinations::new(target);
        let mut seen = HashSet::new();
        let mut entries = Vec::new();
        let mut rows_laid = 0;
        let is_over =
            |it: &Combinations| it.has_target() || it.work * NANOS_PER_ENTRY > *nanos_left;
        let colours = stand_in.colours(pattern);
        while rows_laid < stand_in.rows() && !is_over(&combinations) {
            let laid = stand_in.unfolded_placements(rows_laid, |tile, cells| {
                entries.clear();
                entries.extend(
                    cells
                        .iter()
                        .map(|&(row, col)| colours[row * stand_in.cols() + col]),
                );
                entries.sort_unstable();
                let place_of_tile = exact_tiles.binary_search(&tile).ok();
                entries.extend(place_of_tile.map(|place| pattern.colours as usize + place));
                if !seen.contains(&entries) && !is_over(&combinations) {
                    seen.insert(entries.clone());
                    let mut vector = vec![0; length];
                    entries.iter().for_each(|&entry| vector[entry] += 1);
                    combinations.add(vector);
                }
                Ok(())
            });
            laid.ok()?;
            rows_laid += 1;
        }
        let is_complete = !is_over(&combinations);
        let to_lay = stand_in.nanos_to_lay_all() as u64 * rows_laid as u64 / stand_in.rows() as u64;
        let to_tally = cells_tallied * NANOS_PER_CELL_TALLIED;
        *nanos_left =
            nanos_left.saturating_sub(to_lay + to_tally + combinations.work * NANOS_PER_ENTRY);

        let mut numbers = combinations.separating_numbers().filter(|_| is_complete)?;
        let mut under_tiles = vec![0; self.tiles.len()];
        for (tile, number) in exact_tiles
            .into_iter()
            .zip(numbers.split_off(of_board.len()))
        {
            under_tiles[tile] = -number;
        }
        let is_small = self.nanos_to_lay_all() <= MOST_NANOS_TO_CHECK_BOARD;
        let placements = if is_small { self } else { &stand_in };
        let mut forms = Colouring::forms(pattern, numbers, under_tiles, of_board);
        forms.find(|it| it.has_unequal_sums(self) && it.holds_under_each_tile(placements))
    }

    /// Gives an instance on which every placement of this one has a like, with the same colours. It
    /// is a full box that is just large enough, unless the board itself is no larger.
    pub(super) fn stand_in(&self, pattern: Pattern) -> Self {
        let side = |axis: usize| {
            let (side, period) = (self.board.sides()[axis], pattern.periods[axis]);
            let images = self.images().map(|(_, image)| image.0.sides()[axis]);
            let longest = images.max().unwrap_or(1);
            if self.is_flat() {
                return side.min(longest.saturating_add(period - 1));
            }
            // The colours must meet across a seam as they did, and the seams must stay apart.
            let least = longest.saturating_mul(2).saturating_add(period);
            side.checked_sub(least)
                .map_or(side, |spare| least + spare % period)
        };
        let board = CellSet::full(self.lattice(), std::array::from_fn(side));
        match self.laid.is_empty() && board.volume() < self.board.volume() {
            true => self.with_board(board),
            false => self.clone(),
        }
    }

    /// Gives the colour of each place in the board's box, in row-major order.
    fn colours(&self, pattern: Pattern) -> Vec<usize> {
        let places = CellSet::full(self.lattice(), self.board.sides());
        places.cells().map(|cell| pattern.colour(cell)).collect()
    }

    fn nanos_to_lay_all(&self) -> u128 {
        let [per_image, per_place] = NANOS_TO_LAY;
        let to_lay = |(_, image): (usize, &Shape)| {
            let sides = self.board.sides().into_iter().zip(image.0.sides());
            let starts = |(side, of_image): (u64, u64)| match self.is_flat() {
                true => side - of_image + 1,
                false => side,
            };
            let nanos = image
                .0
                .volume()
                .saturating_mul(per_place)
                .saturating_add(per_image);
            sides
                .map(starts)
                .map(u128::from)
                .fold(nanos, u128::saturating_mul)
        };
        let to_colour = self
            .board
            .volume()
            .saturating_mul(NANOS_PER_CELL_TALLIED.into());
        self.images()
            .map(to_lay)
            .fold(to_colour, u128::saturating_add)
            .min(u64::MAX.into())
    }
}
