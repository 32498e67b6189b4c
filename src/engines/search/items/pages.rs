//! Sets of options as bits, a page of 1,024 at a time.

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::grid::{WORD_BITS, ones};

/// The bits of a page are four vectors of AVX2. To renumber the options onto a smaller page would
/// cost more than it saves.
const WORDS: usize = 16;
pub(super) const OPTIONS_PER_PAGE: usize = WORDS * WORD_BITS;

/// A set of the options on one page, by their places there.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct OptionSet([u64; WORDS]);

/// Some options, in rising order.
#[derive(Default)]
pub(super) struct Page {
    pub options: Vec<u32>,
    /// For each item, this has the options that take it.
    pub takers: Vec<OptionSet>,
}

impl OptionSet {
    /// Makes the set of the first so many places.
    pub fn first(length: usize) -> Self {
        Self(std::array::from_fn(|word| {
            let ones = length.saturating_sub(word * WORD_BITS).min(WORD_BITS);
            u64::MAX.unbounded_shr((WORD_BITS - ones) as u32)
        }))
    }

    #[inline(always)]
    pub fn insert(&mut self, place: usize) {
        self.0[place / WORD_BITS] |= 1 << (place % WORD_BITS);
    }

    #[inline(always)]
    pub fn remove(&mut self, place: usize) {
        self.0[place / WORD_BITS] &= !(1 << (place % WORD_BITS));
    }

    pub fn contains(&self, place: usize) -> bool {
        self.0[place / WORD_BITS] >> (place % WORD_BITS) & 1 == 1
    }

    #[inline(always)]
    pub fn remove_all(&mut self, other: &Self) {
        for word in 0..WORDS {
            self.0[word] &= !other.0[word];
        }
    }

    #[inline(always)]
    pub fn shared_with(&self, other: &Self) -> Self {
        let mut shared = *self;
        for word in 0..WORDS {
            shared.0[word] &= other.0[word];
        }
        shared
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Counts the options that it shares with another set, but may take several for one. It lays
    /// the words over each other, which is far cheaper than counting each. It is 0 just if none is
    /// shared, and is seldom out for a few.
    #[inline(always)]
    pub fn roughly_shared<S: Simd>(&self, other: &Self, simd: S) -> u32 {
        let ([a, b, c, d], [e, f, g, h]) = (self.vectors(simd), other.vectors(simd));
        let (low, high) = ((a & e | b & f) | (c & g | d & h)).split();
        // As two words, these would be counted by vector instructions, which are slower.
        cast::<_, u128>((low | high).to_array()).count_ones()
    }

    #[inline(always)]
    fn vectors<S: Simd>(&self, simd: S) -> [u64x4<S>; 4] {
        let [a, b, c, d] = cast(self.0);
        let load = u64x4::load_array;
        [load(simd, a), load(simd, b), load(simd, c), load(simd, d)]
    }

    pub fn least(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word * WORD_BITS + self.0[word].trailing_zeros() as usize)
    }

    /// Visits the places in rising order.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        // Most words are empty, and a test of each would often be mispredicted.
        let mut occupied = 0;
        for word in 0..WORDS {
            occupied |= u64::from(self.0[word] != 0) << word;
        }
        for word in ones(occupied) {
            for bit in ones(self.0[word]) {
                visit(word * WORD_BITS + bit);
            }
        }
    }
}

impl Page {
    /// Gives the memory of a page, for so many items.
    pub fn bytes(items: usize) -> u64 {
        (items * size_of::<OptionSet>() + OPTIONS_PER_PAGE * size_of::<u32>()) as u64
    }
}

/// Puts these options on the pages, in the place of what they held. `items_of` gives the items that
/// an option takes, of which there are `items` in all.
#[inline(always)]
pub(super) fn fill_pages<'a>(
    pages: &mut Vec<Page>,
    options: &[u32],
    items: usize,
    items_of: impl Fn(u32) -> &'a [u32],
) {
    pages.resize_with(options.len().div_ceil(OPTIONS_PER_PAGE), Page::default);
    for (page, options) in pages.iter_mut().zip(options.chunks(OPTIONS_PER_PAGE)) {
        page.options.clear();
        page.options.extend_from_slice(options);
        page.takers.clear();
        page.takers.resize(items, OptionSet::default());
        for (place, &option) in options.iter().enumerate() {
            for &item in items_of(option) {
                page.takers[item as usize].insert(place);
            }
        }
    }
}
