//! The sums of a tape, packed for the kernel.
//!
//! A sum is the slot that it writes, followed by the slots of its terms. Sums with equally many
//! terms come in long *series*, so that the kernel need not branch on each.

use super::tape::ZERO_SLOT;
use crate::runtime::bytes_of;

/// The most terms of one sum. Longer ones save little more, and would make the series shorter.
pub(crate) const MOST_TERMS: usize = 6;

/// The sums of a tape, and the number of slots that they run in.
///
/// The kernel does not check a sum's slots, so every one of them must be below that number. The
/// fields are private, and [`SumsFromLast::finish`] sees to it.
#[derive(Debug)]
pub(crate) struct Sums {
    operands: Vec<u32>,
    series: Vec<Series>,
    slots: usize,
    count: usize,
}

#[derive(Debug)]
struct Series {
    terms: u32,
    sums: u32,
}

impl Sums {
    #[inline(always)]
    pub fn slots(&self) -> usize {
        self.slots
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    /// Counts the additions. Each sum has one fewer than it has terms.
    #[inline(always)]
    pub fn additions(&self) -> usize {
        self.operands.len() - 2 * self.count
    }

    pub fn bytes(&self) -> u64 {
        bytes_of(&self.operands) + bytes_of(&self.series)
    }

    /// Lists each series, as the number of terms of each of its sums, and their operands.
    #[inline(always)]
    pub fn series(&self) -> impl DoubleEndedIterator<Item = (usize, &[u32])> {
        SeriesList {
            series: self.series.iter(),
            operands: &self.operands,
        }
    }

    /// Lists each sum, as the slot that it writes and the slots of its terms.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u32, &[u32])> {
        let sums = self
            .series()
            .flat_map(|(terms, operands)| operands.chunks_exact(1 + terms));
        sums.map(|sum| (sum[0], &sum[1..]))
    }

    /// Returns the sums of a tape on which each has two terms.
    #[inline(always)]
    pub fn of_two_terms(&self) -> &[[u32; 3]] {
        assert_eq!(self.additions(), self.count);
        self.operands.as_chunks().0
    }
}

struct SeriesList<'a> {
    series: std::slice::Iter<'a, Series>,
    /// The operands of the series that are left.
    operands: &'a [u32],
}

impl Series {
    #[inline(always)]
    fn operands(&self) -> usize {
        (1 + self.terms as usize) * self.sums as usize
    }
}

impl<'a> Iterator for SeriesList<'a> {
    type Item = (usize, &'a [u32]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let series = self.series.next()?;
        let operands = self.operands.split_off(..series.operands())?;
        Some((series.terms as usize, operands))
    }
}

impl DoubleEndedIterator for SeriesList<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let series = self.series.next_back()?;
        let start = self.operands.len() - series.operands();
        Some((series.terms as usize, self.operands.split_off(start..)?))
    }
}

/// Collects the sums of a tape from the last to the first. It is kept between tapes only to reuse
/// its buffers.
#[derive(Default)]
pub(super) struct SumsFromLast {
    operands: Vec<u32>,
    series: Vec<Series>,
}

impl SumsFromLast {
    #[inline(always)]
    pub fn prepend(&mut self, to: u32, terms: &[u32]) {
        self.operands.extend(terms.iter().rev());
        self.operands.push(to);
        let terms = terms.len() as u32;
        match self.series.last_mut() {
            Some(series) if series.terms == terms => series.sums += 1,
            _ => self.series.push(Series { terms, sums: 1 }),
        }
    }

    pub fn finish(&mut self, slots: usize) -> Sums {
        let highest = self.operands.iter().copied().fold(ZERO_SLOT, u32::max);
        assert!(
            (highest as usize) < slots,
            "a sum must stay within the slots"
        );
        Sums {
            count: self.series.iter().map(|series| series.sums as usize).sum(),
            operands: self.operands.drain(..).rev().collect(),
            series: self.series.drain(..).rev().collect(),
            slots,
        }
    }
}
