//! Finds which of some patterns of bits have no bit in common with a key, 64 patterns at a time.
//!
//! Testing the patterns one by one would take a branch for each, and those are hard to predict.

use std::ops::Range;

use super::keys::{Key, length, overlap};
use crate::grid::WORD_BITS;
use crate::runtime::bytes_of;

/// A probe looks at this many bits of a key. Its table then takes two cache lines.
const PROBE_BITS: usize = 4;
const PROBE_MASK: u64 = (1 << PROBE_BITS) - 1;
/// A probe takes about as long as testing this many words of patterns.
const WORDS_PER_PROBE: usize = 3;

/// Some lists of patterns, which are numbered through all the lists.
#[derive(Debug, PartialEq)]
pub(super) struct FitIndex {
    words: usize,
    /// The patterns, as keys side by side.
    patterns: Vec<u64>,
    /// The rosters of list `i` are `first_rosters[i]..first_rosters[i + 1]`.
    first_rosters: Vec<usize>,
    rosters: Vec<Roster>,
    probes: Vec<Probe>,
}

/// Up to 64 patterns of one list.
#[derive(Debug, PartialEq)]
pub(super) struct Roster {
    pub patterns: Range<usize>,
    /// There are no probes if the patterns are quicker to test directly.
    probes: Range<usize>,
}

/// A few bits of a key, and for each of their values the patterns that it overlaps.
#[derive(Debug, PartialEq)]
struct Probe {
    word: u32,
    shift: u32,
    overlapped: [u64; 1 << PROBE_BITS],
}

impl FitIndex {
    /// An index takes at most this many times the memory of its patterns, beside its rosters.
    pub const MOST_GROWTH: usize =
        1 + size_of::<Probe>().div_ceil(WORDS_PER_PROBE * size_of::<u64>());

    /// Indexes the patterns, of which each list has the next so many.
    pub fn new(words: usize, patterns: Vec<u64>, lengths: impl Iterator<Item = usize>) -> Self {
        let mut index = Self {
            words,
            patterns,
            first_rosters: vec![0],
            rosters: Vec::new(),
            probes: Vec::new(),
        };
        let mut start = 0;
        for length in lengths {
            let end = start + length;
            for first in (start..end).step_by(WORD_BITS) {
                index.push_roster(first..end.min(first + WORD_BITS));
            }
            index.first_rosters.push(index.rosters.len());
            start = end;
        }
        index
    }

    fn push_roster(&mut self, numbers: Range<usize>) {
        let words = self.words;
        let patterns = &self.patterns[numbers.start * words..numbers.end * words];
        let mut in_any = Key::from_elem(0, words);
        for (position, word) in patterns.iter().enumerate() {
            in_any[position % words] |= word;
        }
        let shifts = |word| {
            (0..WORD_BITS)
                .step_by(PROBE_BITS)
                .map(move |shift| (word, shift))
        };
        let is_needed = |&(word, shift): &(usize, usize)| in_any[word] >> shift & PROBE_MASK != 0;
        let places = (0..words).flat_map(shifts).filter(is_needed);

        let first_probe = self.probes.len();
        let may_pay = patterns.len() > WORDS_PER_PROBE;
        if may_pay && places.clone().count() * WORDS_PER_PROBE < patterns.len() {
            for (word, shift) in places {
                let bits = patterns
                    .chunks_exact(words)
                    .map(|pattern| pattern[word] >> shift);
                self.probes.push(Probe {
                    word: word as u32,
                    shift: shift as u32,
                    overlapped: overlapped_by_each_value(bits),
                });
            }
        }
        self.rosters.push(Roster {
            patterns: numbers,
            probes: first_probe..self.probes.len(),
        });
    }

    pub fn bytes(&self) -> u64 {
        let rosters = bytes_of(&self.first_rosters) + bytes_of(&self.rosters);
        bytes_of(&self.patterns) + rosters + bytes_of(&self.probes)
    }

    #[inline(always)]
    pub fn pattern<const N: usize>(&self, number: usize) -> &[u64] {
        let words = length::<N>(self.words);
        &self.patterns[number * words..][..words]
    }

    #[inline(always)]
    pub fn rosters(&self, list: usize) -> &[Roster] {
        &self.rosters[self.first_rosters[list]..self.first_rosters[list + 1]]
    }

    /// Returns a bit for each pattern of the roster that has no bit in common with the key.
    #[inline(always)]
    pub fn fitting<const N: usize>(&self, roster: &Roster, key: &[u64]) -> u64 {
        let key = &key[..length::<N>(self.words)];
        let mut overlapped = 0;
        if roster.probes.is_empty() {
            for (bit, number) in roster.patterns.clone().enumerate() {
                overlapped |= u64::from(overlap(key, self.pattern::<N>(number))) << bit;
            }
        }
        for probe in &self.probes[roster.probes.clone()] {
            let value = key[probe.word as usize] >> probe.shift & PROBE_MASK;
            overlapped |= probe.overlapped[value as usize];
        }
        !overlapped & u64::MAX >> (WORD_BITS - roster.patterns.len())
    }
}

/// Makes the table of a probe, from each pattern's word with the probe's bits lowest.
fn overlapped_by_each_value(patterns: impl Iterator<Item = u64>) -> [u64; 1 << PROBE_BITS] {
    let mut by_bit = [0; PROBE_BITS];
    for (number, pattern) in patterns.enumerate() {
        for (bit, overlapped) in by_bit.iter_mut().enumerate() {
            *overlapped |= (pattern >> bit & 1) << number;
        }
    }
    let mut table = [0; 1 << PROBE_BITS];
    for value in 1..table.len() {
        table[value] = table[value & (value - 1)] | by_bit[value.trailing_zeros() as usize];
    }
    table
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::grid::ones;

    #[test]
    fn lists_of_any_length_give_just_the_patterns_that_fit() {
        let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
        let mut sparse_word = || 1 << random.random_range(..64_u32);
        let lengths = [0, 1, 3, 64, 65, 200];
        let patterns: Vec<u64> = (0..2 * 333).map(|_| sparse_word()).collect();
        let index = FitIndex::new(2, patterns, lengths.into_iter());
        assert!(index.rosters.iter().any(|roster| !roster.probes.is_empty()));
        let mut start = 0;
        for (list, length) in lengths.into_iter().enumerate() {
            let key: [u64; 2] = random.random();
            let numbers = |roster: &Roster| {
                let first = roster.patterns.start;
                ones(index.fitting::<2>(roster, &key)).map(move |bit| first + bit)
            };
            let found: Vec<_> = index.rosters(list).iter().flat_map(numbers).collect();
            let fits = |&number: &usize| !overlap(&key, index.pattern::<2>(number));
            assert_eq!(
                found,
                (start..start + length).filter(fits).collect::<Vec<_>>()
            );
            start += length;
        }
    }
}
