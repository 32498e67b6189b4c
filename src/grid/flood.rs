//! Floods over bitboard words. Only words at the wave's edge are touched, so time is linear in the grid.

use std::collections::VecDeque;

use super::{Bitboard, Cell, ones};

/// The runs of `open` that hold a bit of `seeds`, which is a subset of it.
#[inline(always)]
fn runs_through(open: u64, seeds: u64) -> u64 {
    // A carry runs from each seed to the top of its run; doubling steps go the other way.
    let mut filled = (open.wrapping_add(seeds) ^ open) & open | seeds;
    if filled >> 1 & open & !filled != 0 {
        let mut passable = open;
        for step in [1, 2, 4, 8, 16, 32] {
            filled |= passable & (filled >> step);
            passable &= passable >> step;
        }
    }
    filled
}

/// Numbers a grid's words down each column of words, with a blank one after each column. A flood moves to the next row
/// 64 times as often as to the next column, so this order keeps it in cache.
#[derive(Clone, Copy)]
pub(crate) struct Columns {
    height: usize,
    pub words: usize,
}

impl Columns {
    pub fn of(grid: &Bitboard) -> Self {
        Self {
            height: grid.rows() + 1,
            words: (grid.rows() + 1) * grid.stride(),
        }
    }

    #[inline(always)]
    pub fn word_of(self, (row, col): Cell) -> usize {
        col / 64 * self.height + row
    }

    pub fn cells(self, word: usize, bits: u64) -> impl Iterator<Item = Cell> {
        ones(bits).map(move |bit| (word % self.height, word / self.height * 64 + bit))
    }

    fn copy(self, grid: &Bitboard) -> Vec<u64> {
        let mut words = vec![0; self.words];
        for row in 0..grid.rows() {
            words
                .iter_mut()
                .skip(row)
                .step_by(self.height)
                .zip(grid.row(row))
                .for_each(|(to, from)| *to = *from);
        }
        words
    }

    /// Calls `visit(word, bits)` for the cells of other words that lie left and right of `bits` of `word`.
    #[inline(always)]
    fn beside(self, word: usize, bits: u64, mut visit: impl FnMut(usize, u64)) {
        if bits & 1 != 0 {
            visit(word.wrapping_sub(self.height), 1 << 63);
        }
        if bits >> 63 != 0 {
            visit(word + self.height, 1);
        }
    }
}

/// The cells of `open` connected to any of `starts`.
pub(crate) fn reach(open: &Bitboard, starts: &[Cell]) -> Bitboard {
    let columns = Columns::of(open);
    let mut dry = columns.copy(open);
    // Each seed is a word, some of its bits, and the way to pour from there: 1 is down and -1 is up.
    let starts = starts.iter().filter(|&&start| open.contains(start));
    let mut seeds: VecDeque<_> = starts
        .map(|&start| (columns.word_of(start), 1 << (start.1 % 64), 1_isize))
        .collect();
    while let Some((mut index, mut bits, way)) = seeds.pop_front() {
        while let Some(word) = dry.get_mut(index).filter(|word| **word & bits != 0) {
            bits = runs_through(*word, *word & bits);
            *word ^= bits;
            let mut sow = |index: usize, bits: u64, way: isize| {
                if dry.get(index).is_some_and(|word| word & bits != 0) {
                    seeds.push_back((index, bits, way));
                }
            };
            sow(index.wrapping_add_signed(-way), bits, -way);
            columns.beside(index, bits, |index, bits| sow(index, bits, way));
            index = index.wrapping_add_signed(way);
        }
    }
    let mut reached = open.clone();
    for row in 0..open.rows() {
        let dry = dry.iter().skip(row).step_by(columns.height);
        reached
            .row_mut(row)
            .iter_mut()
            .zip(dry)
            .for_each(|(open, dry)| *open ^= dry);
    }
    reached
}

/// Calls `visit(distance, word, bits)` for the cells at each distance from `starts` in turn, until it returns false.
/// Words are numbered by [`Columns`].
pub(crate) fn waves(
    open: &Bitboard,
    starts: &[Cell],
    mut visit: impl FnMut(usize, usize, u64) -> bool,
) {
    let columns = Columns::of(open);
    let mut dry = columns.copy(open);
    let mut wet = |wave: &mut Vec<(usize, u64)>, index: usize, bits: u64| {
        if let Some(word) = dry.get_mut(index).filter(|word| **word & bits != 0) {
            wave.push((index, *word & bits));
            *word &= !bits;
        }
    };
    let (mut wave, mut next) = (Vec::new(), Vec::new());
    for &start in starts.iter().filter(|&&start| open.contains(start)) {
        wet(&mut wave, columns.word_of(start), 1 << (start.1 % 64));
    }
    let mut distance = 0;
    while !wave.is_empty() {
        for (index, bits) in wave.drain(..) {
            if !visit(distance, index, bits) {
                return;
            }
            wet(&mut next, index, bits << 1 | bits >> 1);
            wet(&mut next, index.wrapping_sub(1), bits);
            wet(&mut next, index + 1, bits);
            columns.beside(index, bits, |index, bits| wet(&mut next, index, bits));
        }
        std::mem::swap(&mut wave, &mut next);
        distance += 1;
    }
}
