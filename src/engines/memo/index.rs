//! Finds the number of a state from the hash of its key, by linear probing.

use crate::error::{Error, Result};
use crate::message::message;
use crate::runtime::{Budget, Reservation};
use crate::setting::Setting;

/// With no more states than this, a state's number fits a bucket.
const MOST_STATES: usize = 1 << 31;
/// An index has this many buckets for each state that is expected. With fewer, more probes meet
/// another state first, and each of those is a branch that the processor cannot foresee.
const BUCKETS_PER_STATE: usize = 3;
/// An index takes this many times the expected states. Past two thirds full, probes grow long.
const HEADROOM: usize = 2;
const VACANT: u32 = 0;

pub(super) struct StateIndex {
    /// The low bits of a bucket hold a state's number plus one. The bits that this leaves over
    /// hold some of its hash, so that the key of another state is seldom fetched in vain.
    buckets: Vec<u32>,
    tag_mask: u32,
    capacity: usize,
    reservation: Reservation,
}

impl StateIndex {
    pub fn new(budget: &Budget) -> Self {
        Self {
            buckets: Vec::new(),
            tag_mask: 0,
            capacity: 0,
            reservation: budget.reserve_nothing(),
        }
    }

    /// The most states that it may be given.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Forgets all states, and makes room for more than `expected`, which must not be 0.
    pub fn reset(&mut self, expected: usize) -> Result<()> {
        if expected >= MOST_STATES {
            let message = message!(
                "memo holds at most 2^31 states; try {} split",
                Setting::Engine
            );
            return Err(Error::size(message));
        }
        let buckets = BUCKETS_PER_STATE * expected;
        self.reservation
            .resize((buckets * size_of::<u32>()) as u64)?;
        // The old buckets go first, so that the two are never held at once.
        self.buckets = Vec::new();
        self.buckets = vec![VACANT; buckets];
        self.capacity = (HEADROOM * expected).min(MOST_STATES);
        let number_mask = u32::MAX >> (self.capacity as u32).leading_zeros();
        self.tag_mask = !number_mask;
        Ok(())
    }

    /// Where the probe for a hash starts. The high bits decide that, and the low ones the tag.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.buckets.len() as u128) >> u64::BITS) as usize
    }

    /// Reads the bucket where the probe for a hash starts, which brings it into the cache.
    #[inline(always)]
    pub fn peek(&self, hash: u64) -> u32 {
        self.buckets.get(self.home(hash)).copied().unwrap_or(VACANT)
    }

    /// The number that has this hash and `is_wanted`. If there is none, `fresh` is filed under the
    /// hash. It must be below the capacity.
    #[inline(always)]
    pub fn find_or_file(
        &mut self,
        hash: u64,
        fresh: usize,
        mut is_wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        debug_assert!(fresh < self.capacity);
        let tag = hash as u32 & self.tag_mask;
        let mut position = self.home(hash);
        loop {
            // The capacity is below the number of buckets, so a vacant one ends every probe.
            let Some(bucket) = self.buckets.get_mut(position) else {
                position = 0;
                continue;
            };
            if *bucket == VACANT {
                *bucket = tag | (fresh as u32 + 1);
                return None;
            }
            if *bucket & self.tag_mask == tag {
                let number = (*bucket ^ tag) as usize - 1;
                if is_wanted(number) {
                    return Some(number);
                }
            }
            position += 1;
        }
    }
}

#[inline(always)]
pub(super) fn hash(key: &[u64]) -> u64 {
    /// This is 2^64 over the golden ratio. Any odd number with well-mixed bits would do.
    const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

    let mix = |hash: u64, word: &u64| {
        let product = u128::from(hash ^ word) * u128::from(FACTOR);
        product as u64 ^ (product >> u64::BITS) as u64
    };
    key.iter().fold(0, mix).wrapping_mul(FACTOR)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    #[test]
    fn a_full_index_tells_apart_states_with_one_hash() {
        // The last starts its probes at the last bucket, and has every bit of the tag set.
        for shared_hash in [0, hash(&[1]), u64::MAX] {
            // Capacities on each side of a power of two, where numbers take another bit.
            for expected in [1, 15, 16, 17] {
                let mut index = StateIndex::new(&Budget::new(None));
                index.reset(expected).unwrap();
                for fresh in 0..index.capacity() {
                    assert_eq!(index.find_or_file(shared_hash, fresh, |_| false), None);
                }
                for wanted in 0..index.capacity() {
                    let found = index.find_or_file(shared_hash, 0, |number| number == wanted);
                    assert_eq!(found, Some(wanted));
                }
            }
        }
    }

    #[test]
    fn an_index_that_is_too_large_is_refused() {
        let mut index = StateIndex::new(&Budget::new(Some(1 << 20)));
        assert_eq!(index.reset(1 << 20).unwrap_err().kind(), ErrorKind::Memory);
        assert_eq!(
            index.reset(MOST_STATES).unwrap_err().kind(),
            ErrorKind::Size
        );
    }
}
