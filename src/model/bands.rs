//! A rewrite for large tiles, which shrinks the bands of a board in which nothing can happen.
//!
//! A tile that is more than half as high as the board crosses the middle rows wherever it lies. If
//! no outline can change between some rows, they are alike in every tiling, and one of them will
//! do. A single cell that is unlimited, has no weight and has multiplicity 1 does not count as a
//! tile here, since it fills whatever is left in just one way. The blank is such a cell, so a band
//! also ends where the optional cells change.

use std::ops::Range;

use super::axis::Axis;
use super::thinning::{KeptLines, Thinning};
use super::{Instance, Shape, Shortcut, Supply};

impl Instance {
    /// Gives an instance with the same tilings, in which each such band is one row or column. It
    /// gives `None` if there is no band.
    pub fn shrunk(&self) -> Option<Self> {
        self.shrinking().apply(self)
    }

    pub(super) fn shrinking(&self) -> Thinning {
        let [rows, cols] = Axis::BOTH.map(|axis| match self.grants(Shortcut::Thinning) {
            true => self.outside_bands(axis),
            false => KeptLines::ALL,
        });
        Thinning { rows, cols }
    }

    /// Finds the rows (or columns) that may differ from the one before in some tiling.
    fn outside_bands(&self, axis: Axis) -> KeptLines {
        let length = axis.length(&self.board);
        let slack_of = |image: &Shape| length - axis.length(&image.0);
        let is_large = |image: &Shape| slack_of(image) < axis.length(&image.0) - 1;
        if axis.wraps(self) || !self.images_but_filler().all(is_large) {
            return KeptLines::ALL;
        }
        let sliding = |line: u64, slack: u64| line..(line + slack).saturating_add(1);
        let outlines = std::iter::once(&self.board).chain(&self.required);
        let fixed = outlines.flat_map(|cells| axis.breaks(cells));
        let mut lines: Vec<_> = fixed.map(|line| sliding(line, 0)).collect();
        for image in self.images_but_filler() {
            let breaks = axis.breaks(&image.0).into_iter();
            lines.extend(breaks.map(|line| sliding(line, slack_of(image))));
        }
        let lines = united(lines);
        if lines[0].end >= length {
            return KeptLines::ALL;
        }
        KeptLines::Ranges(lines)
    }

    /// Gives every image except the single cell that fills whatever the others leave.
    fn images_but_filler(&self) -> impl Iterator<Item = &Shape> {
        let can_fill = |(tile, image): (usize, &Shape)| {
            let tile = &self.tiles[tile];
            let counts_for_nothing = tile.weight == 0 && tile.multiplicity == 1;
            image.area() == 1 && tile.supply == Supply::ANY && counts_for_nothing
        };
        // With a second such tile, there would be many ways to fill what is left.
        let filler = self.images().position(can_fill);
        let numbered = self.images().map(|(_, image)| image).enumerate();
        numbered.filter_map(move |(number, image)| (Some(number) != filler).then_some(image))
    }
}

/// Puts the same numbers into as few ranges as can be, in rising order.
fn united(mut ranges: Vec<Range<u64>>) -> Vec<Range<u64>> {
    ranges.sort_unstable_by_key(|range| range.start);
    let mut united: Vec<Range<u64>> = Vec::new();
    for range in ranges {
        match united.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => united.push(range),
        }
    }
    united
}
