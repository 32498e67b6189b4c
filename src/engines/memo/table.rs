//! A hash table of states and their counts.

use crate::cover::KeySet;
use crate::error::{Error, Result};
use crate::run::{Budget, Reservation, bytes_of};

/// States are numbered in 32 bits, and a table doubles as it grows.
const MOST_STATES: usize = 1 << 31;
/// The first allocation, which serves most tables of a narrow board.
const LEAST_GROWTH: usize = 8;
/// Values are zeroed this many words ahead. A word read just after its own `memset` would stall.
const ZEROED_AHEAD: usize = 256;

pub(super) struct Table {
    keys: KeySet,
    /// `stride` words for each state. Zeros may follow the last.
    values: Vec<u64>,
    stride: usize,
    reservation: Reservation,
}

impl Table {
    pub fn new(key_words: usize, stride: usize, budget: &Budget) -> Self {
        Self {
            keys: KeySet::new(key_words),
            values: Vec::new(),
            stride,
            reservation: budget.reserve_nothing(),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn capacity(&self) -> usize {
        self.keys.capacity()
    }

    #[inline(always)]
    pub fn keys(&self) -> &KeySet {
        &self.keys
    }

    /// The values of all states, side by side.
    pub fn flat_values(&self) -> &[u64] {
        &self.values[..self.len() * self.stride]
    }

    pub fn flat_values_mut(&mut self) -> &mut [u64] {
        let words = self.len() * self.stride;
        &mut self.values[..words]
    }

    pub fn values(&self) -> std::slice::ChunksExact<'_, u64> {
        self.flat_values().chunks_exact(self.stride)
    }

    pub fn bytes(&self) -> u64 {
        self.keys.bytes() + bytes_of(&self.values)
    }

    /// The value of `key`, which is zero if the key is new.
    #[inline(always)]
    pub fn value<const N: usize>(&mut self, key: &[u64]) -> Result<&mut [u64]> {
        if self.len() == self.keys.capacity() {
            self.reserve(self.len().max(LEAST_GROWTH))?;
        }
        let start = self.keys.intern::<N>(key) * self.stride;
        let end = start + self.stride;
        if end > self.values.len() {
            let zeroed = (end + ZEROED_AHEAD).min(self.values.capacity());
            self.values.resize(zeroed, 0);
        }
        Ok(&mut self.values[start..end])
    }

    #[cold]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        if self.len() + more >= MOST_STATES {
            let message = "memo holds at most 2^31 states; try `Engine::Split`";
            return Err(Error::size(message));
        }
        let capacity = KeySet::capacity_for(self.len() + more).max(self.capacity());
        let key_bytes = KeySet::bytes_for(capacity, self.keys.words());
        let value_bytes = (capacity * self.stride * size_of::<u64>()) as u64;
        self.reservation.resize(key_bytes + value_bytes)?;
        self.keys.reserve(more);
        let missing_words = self.keys.capacity() * self.stride - self.values.len();
        self.values.reserve_exact(missing_words);
        Ok(())
    }

    /// Gives the same states new values, of `stride` words each.
    pub fn replace_values<'a>(
        &mut self,
        stride: usize,
        values: impl Iterator<Item = &'a [u64]>,
    ) -> Result<()> {
        self.values.clear();
        if stride != self.stride {
            self.stride = stride;
            self.reserve(0)?;
        }
        for value in values {
            self.values.extend_from_slice(value);
        }
        Ok(())
    }
}
