//! The state that completes another, on a board that is its own mirror image.
//!
//! Two partial tilings make a whole one if the second, upside down, covers just the cells that the
//! first leaves open. So a bump of one is a dent of the other.

use std::ops::Range;

use super::compiled::Cover;
use super::keys::{Key, flip_bit, has_bit};
use super::span::CutSide;
use crate::grid::Cell;

/// Turns the halves of a scan that has done `from_base` rows into those of one with `to_base`.
pub(crate) struct Counterparts<'a> {
    pub cover: &'a Cover,
    pub cut: usize,
    pub from_base: usize,
    pub to_base: usize,
}

impl Counterparts<'_> {
    /// `None` if the counterpart would have a bump or a dent outside its window.
    pub fn of(&self, half: &[u64], side: CutSide) -> Option<Key> {
        let instance = self.cover.instance();
        let lines = self.cover.lines();
        let window = lines.rows_in_window(self.to_base);
        let cols = match side {
            CutSide::Left => 0..self.cut,
            CutSide::Right => self.cut..instance.cols(),
        };
        let mut counterpart = self.cover.empty_key();
        for row in self.rows_in_doubt() {
            for col in cols.clone().filter(|&col| instance.is_open((row, col))) {
                let must_cover = !self.covers(half, (instance.rows() - 1 - row, col));
                if !window.contains(&row) {
                    let does_cover = row < window.start;
                    if must_cover != does_cover {
                        return None;
                    }
                } else if must_cover {
                    flip_bit(&mut counterpart, lines.bit(self.to_base, (row, col)));
                }
            }
        }
        Some(counterpart)
    }

    /// The rows that either window holds, as the counterpart numbers them.
    fn rows_in_doubt(&self) -> Range<usize> {
        let rows = self.cover.rows();
        let from = self.cover.lines().rows_in_window(self.from_base);
        let to = self.cover.lines().rows_in_window(self.to_base);
        to.start.min(rows - from.end)..to.end.max(rows - from.start)
    }

    fn covers(&self, half: &[u64], cell: Cell) -> bool {
        let lines = self.cover.lines();
        let window = lines.rows_in_window(self.from_base);
        let (row, _) = cell;
        if window.contains(&row) {
            has_bit(half, lines.bit(self.from_base, cell))
        } else {
            row < window.start
        }
    }
}
