//! A flood fill that wets whole runs of cells at a time, in time linear in the grid.

use std::collections::VecDeque;

use super::{Bitboard, Cell, WordColumns, column_bit};

/// This step leads from the index of a word to that of the word below it.
const DOWN: isize = 1;

/// Cells of one word that the water has come to.
struct Seed {
    /// The index of the word, as [`WordColumns`] numbers it.
    index: usize,
    bits: u64,
    /// The way to pour from there: [`DOWN`] or its negative.
    step: isize,
}

/// Finds the cells of `open` that are connected to any of `starts`.
///
/// From each seed the water pours straight down or up, a word at a time, for as long as it finds
/// dry cells. Any that it leaves behind it or beside it get seeds of their own. A vertical corridor
/// thus costs one seed, not one for each row.
pub(crate) fn reach(open: &Bitboard, starts: &[Cell]) -> Bitboard {
    let columns = WordColumns::of(open);
    let mut dry = columns.copy(open);
    let mut seeds = VecDeque::new();
    for &(row, col) in starts {
        if open.contains((row, col)) {
            seeds.push_back(Seed {
                index: columns.word_of((row, col)),
                bits: column_bit(col),
                step: DOWN,
            });
        }
    }

    while let Some(seed) = seeds.pop_front() {
        pour(seed, columns, &mut dry, &mut seeds);
    }

    // What is still dry was never reached.
    let mut reached = open.clone();
    columns.toggle(&mut reached, &dry);
    reached
}

/// Wets the cells in a straight line of words from `seed`, and sows more seeds along the way.
#[inline(always)]
fn pour(seed: Seed, columns: WordColumns, dry: &mut [u64], seeds: &mut VecDeque<Seed>) {
    let Seed {
        mut index,
        mut bits,
        step,
    } = seed;
    while let Some(word) = dry.get_mut(index)
        && *word & bits != 0
    {
        bits = runs_through(*word, *word & bits);
        *word ^= bits;

        let mut sow = |index: usize, bits: u64, step: isize| {
            if dry.get(index).is_some_and(|word| word & bits != 0) {
                seeds.push_back(Seed { index, bits, step });
            }
        };
        sow(index.wrapping_add_signed(-step), bits, -step);
        columns.beside(index, bits, |index, bits| sow(index, bits, step));
        index = index.wrapping_add_signed(step);
    }
}

/// Gives the runs of `open` that hold a bit of `seeds`, which is a subset of it.
#[inline(always)]
fn runs_through(open: u64, seeds: u64) -> u64 {
    // Adding a seed sends a carry to the top of its run, and changes every bit on the way.
    let changed = open.wrapping_add(seeds) ^ open;
    let mut filled = (changed & open) | seeds;

    // No carry runs downwards, so that way is filled by shifts that double in length.
    let dry_below = (filled >> 1) & open & !filled;
    if dry_below != 0 {
        // Each bit of this says that the next `shift` bits are all open.
        let mut passable = open;
        for shift in [1, 2, 4, 8, 16, 32] {
            filled |= passable & (filled >> shift);
            passable &= passable >> shift;
        }
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_fills_its_own_run_both_ways_and_no_other() {
        assert_eq!(runs_through(0b0110_1111_0111, 0b0100_0000), 0b1111_0000);
        assert_eq!(
            runs_through(0b0110_1111_0111, 0b0010_0000_0101),
            0b0110_0000_0111
        );
        for bit in 0..u64::BITS {
            assert_eq!(runs_through(u64::MAX, 1 << bit), u64::MAX);
        }
    }
}
