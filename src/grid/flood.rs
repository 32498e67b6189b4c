//! Floods over bitboard words. Only words at the wave's edge are touched, so time is linear in the grid.

use std::collections::VecDeque;

use super::{Bitboard, Cell};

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

/// Calls `visit(word, bits)` for the cells above, below, and in the words beside, `bits` of word `index`.
#[inline(always)]
fn neighbours(index: usize, bits: u64, stride: usize, mut visit: impl FnMut(usize, u64)) {
    visit(index.wrapping_sub(stride), bits);
    visit(index + stride, bits);
    if bits & 1 != 0 && !index.is_multiple_of(stride) {
        visit(index - 1, 1 << 63);
    }
    if bits >> 63 != 0 && !(index + 1).is_multiple_of(stride) {
        visit(index + 1, 1);
    }
}

/// The cells of `open` connected to any of `starts`.
pub(crate) fn reach(open: &Bitboard, starts: &[Cell]) -> Bitboard {
    let mut dry = open.clone();
    let (stride, words) = (dry.stride(), dry.words_mut());
    let mut edge = VecDeque::new();
    let mut wet = |edge: &mut VecDeque<(usize, u64)>, index: usize, bits: u64| {
        if let Some(word) = words.get_mut(index).filter(|word| **word & bits != 0) {
            let filled = runs_through(*word, *word & bits);
            *word ^= filled;
            edge.push_back((index, filled));
        }
    };
    for &start in starts.iter().filter(|&&start| open.contains(start)) {
        wet(&mut edge, open.word_of(start), 1 << (start.1 % 64));
    }
    while let Some((index, bits)) = edge.pop_front() {
        neighbours(index, bits, stride, |index, bits| wet(&mut edge, index, bits));
    }
    words.iter_mut().zip(open.words()).for_each(|(dry, open)| *dry ^= open);
    dry
}

/// Calls `visit(distance, word, bits)` for the cells at each distance from `starts` in turn, until it returns false.
pub(crate) fn waves(open: &Bitboard, starts: &[Cell], mut visit: impl FnMut(usize, usize, u64) -> bool) {
    let mut dry = open.clone();
    let (stride, words) = (dry.stride(), dry.words_mut());
    let mut wet = |wave: &mut Vec<(usize, u64)>, index: usize, bits: u64| {
        if let Some(word) = words.get_mut(index).filter(|word| **word & bits != 0) {
            wave.push((index, *word & bits));
            *word &= !bits;
        }
    };
    let (mut wave, mut next) = (Vec::new(), Vec::new());
    for &start in starts.iter().filter(|&&start| open.contains(start)) {
        wet(&mut wave, open.word_of(start), 1 << (start.1 % 64));
    }
    let mut distance = 0;
    while !wave.is_empty() {
        for (index, bits) in wave.drain(..) {
            if !visit(distance, index, bits) {
                return;
            }
            wet(&mut next, index, bits << 1 | bits >> 1);
            neighbours(index, bits, stride, |index, bits| wet(&mut next, index, bits));
        }
        std::mem::swap(&mut wave, &mut next);
        distance += 1;
    }
}
