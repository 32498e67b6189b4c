//! A list of states with their counts, stored in small chunks.
//!
//! A list grows a chunk at a time, so no long list is ever copied. It is also used up a chunk at a
//! time, so its successors fill the memory that it has just left, while that is still in the cache.

use std::mem;

use crate::cover::{ANY_LENGTH, length};
use crate::error::Result;
use crate::runtime::{Budget, Reservation, bytes_of};

/// The most words in a chunk, unless one state has more. At 32 KiB, the allocator hands a freed
/// chunk out again, and does not return it to the system.
const CHUNK_WORDS: usize = 4096;
/// The first allocation, which serves most lists of a narrow board. It is a power of two, so that
/// doubling it comes to exactly one chunk.
const LEAST_STATES: usize = 16;

/// A list of states, which are numbered in order of arrival. Each is a record of its key and then
/// its value.
pub(super) struct States {
    key_words: usize,
    record_words: usize,
    len: usize,
    /// Each full chunk has 2^`chunk_bits` records.
    full_chunks: Vec<Vec<u64>>,
    chunk_bits: u32,
    /// The first `words_used` words of this chunk are records, and the rest are zeros.
    last_chunk: Vec<u64>,
    words_used: usize,
    reservation: Reservation,
}

impl States {
    pub fn new(key_words: usize, value_words: usize, budget: &Budget) -> Self {
        let record_words = key_words + value_words;
        let states_that_fit = (CHUNK_WORDS / record_words).max(1);
        Self {
            key_words,
            record_words,
            len: 0,
            full_chunks: Vec::new(),
            chunk_bits: states_that_fit.ilog2(),
            last_chunk: Vec::new(),
            words_used: 0,
            reservation: budget.reserve_nothing(),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> u64 {
        self.reservation.bytes()
    }

    /// The records of each chunk.
    #[inline(always)]
    fn chunks(&self) -> impl Iterator<Item = &[u64]> {
        let full_chunks = self.full_chunks.iter().map(Vec::as_slice);
        full_chunks.chain([&self.last_chunk[..self.words_used]])
    }

    /// The key and the value of each state.
    pub fn iter(&self) -> impl Iterator<Item = (&[u64], &[u64])> {
        let chunks = self.chunks();
        let records = chunks.flat_map(|chunk| chunk.chunks_exact(self.record_words));
        records.map(|record| record.split_at(self.key_words))
    }

    pub fn keys(&self) -> impl Iterator<Item = &[u64]> {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &[u64]> {
        self.iter().map(|(_, value)| value)
    }

    /// Calls `visit(number, value)` for each state. On a list of a few states, these plain loops
    /// cost far less than [`Self::values`].
    #[inline(always)]
    pub fn for_each_value(&mut self, mut visit: impl FnMut(usize, &mut [u64])) {
        let mut number = 0;
        for position in 0..=self.full_chunks.len() {
            let records = match self.full_chunks.get_mut(position) {
                Some(full_chunk) => &mut full_chunk[..],
                None => &mut self.last_chunk[..self.words_used],
            };
            for record in records.chunks_exact_mut(self.record_words) {
                visit(number, &mut record[self.key_words..]);
                number += 1;
            }
        }
    }

    /// The bitwise or of all the values.
    pub fn union_of_values(&self) -> Vec<u64> {
        let mut union = vec![0; self.record_words - self.key_words];
        for chunk in self.chunks() {
            for record in chunk.chunks_exact(self.record_words) {
                for (seen, word) in union.iter_mut().zip(&record[self.key_words..]) {
                    *seen |= word;
                }
            }
        }
        union
    }

    /// The key and the value of one state.
    #[inline(always)]
    pub fn get_mut<const N: usize>(&mut self, number: usize) -> (&[u64], &mut [u64]) {
        debug_assert!(number < self.len);
        let full_chunk = self.full_chunks.get_mut(number >> self.chunk_bits);
        let chunk = full_chunk.unwrap_or(&mut self.last_chunk);
        let within_chunk = number & ((1 << self.chunk_bits) - 1);
        let record = &mut chunk[within_chunk * self.record_words..][..self.record_words];
        let (key, value) = record.split_at_mut(length::<N>(self.key_words));
        (key, value)
    }

    pub fn value_mut(&mut self, number: usize) -> &mut [u64] {
        self.get_mut::<ANY_LENGTH>(number).1
    }

    /// Adds a state, and gives its value, which is zero.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, key: &[u64]) -> Result<&mut [u64]> {
        if self.words_used == self.last_chunk.len() {
            self.grow()?;
        }
        let start = self.words_used;
        self.words_used += self.record_words;
        self.len += 1;
        let record = &mut self.last_chunk[start..self.words_used];
        let (place, value) = record.split_at_mut(length::<N>(self.key_words));
        place.copy_from_slice(key);
        Ok(value)
    }

    /// The first chunk doubles until it is full. Later ones are made whole.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        let states_per_chunk = 1 << self.chunk_bits;
        let more_states = self.len.max(LEAST_STATES).min(states_per_chunk);
        let more_words = more_states * self.record_words;
        self.reservation
            .grow((more_words * size_of::<u64>()) as u64)?;
        if self.len >= states_per_chunk {
            self.full_chunks.push(mem::take(&mut self.last_chunk));
            self.words_used = 0;
        }
        self.last_chunk.reserve_exact(more_words);
        self.last_chunk.resize(self.words_used + more_words, 0);
        Ok(())
    }

    /// Gives the same states values of another length. What those hold is then unspecified.
    #[inline]
    pub fn resize_values(&mut self, value_words: usize, budget: &Budget) -> Result<()> {
        let Self {
            key_words,
            record_words,
            ..
        } = *self;
        if key_words + value_words == record_words {
            return Ok(());
        }
        let old = mem::replace(self, Self::new(key_words, value_words, budget));
        old.drain(|records| {
            for record in records.chunks_exact(record_words) {
                self.push::<ANY_LENGTH>(&record[..key_words])?;
            }
            Ok(())
        })
    }

    /// Calls `visit` with the records of each chunk in turn, and then frees that chunk.
    pub fn drain(mut self, mut visit: impl FnMut(&[u64]) -> Result<()>) -> Result<()> {
        for chunk in self.full_chunks {
            visit(&chunk)?;
            let bytes_left = self.reservation.bytes() - bytes_of(&chunk);
            drop(chunk);
            self.reservation.resize(bytes_left)?;
        }
        visit(&self.last_chunk[..self.words_used])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Some of these values are so short that a chunk has many, and one is so long that it
    /// overfills a chunk.
    const VALUE_WORDS: [usize; 4] = [1, 6, 700, CHUNK_WORDS];

    /// Some chunks of states, each with its number as its key and in every word of its value.
    fn numbered(value_words: usize, budget: &Budget) -> States {
        let mut states = States::new(1, value_words, budget);
        for number in 0..=(3 * CHUNK_WORDS / value_words) as u64 {
            let value = states.push::<1>(&[number]).unwrap();
            assert!(value.iter().all(|&word| word == 0));
            value.fill(number);
        }
        states
    }

    #[test]
    fn states_keep_their_numbers_across_chunks() {
        let budget = Budget::new(None);
        for value_words in VALUE_WORDS {
            let mut states = numbered(value_words, &budget);
            let numbers = 0..states.len() as u64;
            for number in numbers.clone() {
                let (key, value) = states.get_mut::<1>(number as usize);
                assert_eq!(key, [number]);
                assert_eq!(value, vec![number; value_words]);
            }
            let mut visited = Vec::new();
            states.for_each_value(|number, value| visited.push([number as u64, value[0]]));
            assert!(
                visited
                    .into_iter()
                    .eq(numbers.clone().map(|number| [number; 2]))
            );
            let union = numbers.clone().fold(0, |union, number| union | number);
            assert_eq!(states.union_of_values(), vec![union; value_words]);

            states.resize_values(value_words + 1, &budget).unwrap();
            assert!(states.keys().map(|key| key[0]).eq(numbers));
            assert!(states.values().all(|value| value.len() == value_words + 1));
        }
    }

    #[test]
    fn a_list_gives_its_memory_back_as_it_is_drained() {
        let budget = Budget::new(None);
        for value_words in VALUE_WORDS {
            let states = numbered(value_words, &budget);
            let mut words_left = states.len() * (1 + value_words);
            let visit = |records: &[u64]| {
                let words_reserved = budget.reserved() as usize / size_of::<u64>();
                assert!((words_left..words_left + CHUNK_WORDS).contains(&words_reserved));
                words_left -= records.len();
                Ok(())
            };
            states.drain(visit).unwrap();
            assert_eq!(words_left, 0);
            assert_eq!(budget.reserved(), 0);
        }
    }
}
