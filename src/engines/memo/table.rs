//! A hash table of states and their counts.

use super::index::{StateIndex, hash};
use super::states::States;
use crate::arith::Layout;
use crate::cover::length;
use crate::error::Result;
use crate::runtime::Budget;

/// The first index, which serves most tables of a narrow board.
const LEAST_EXPECTED: usize = 16;

pub(super) struct StateTable {
    states: States,
    /// Finds a state by its key. It is empty until the first look-up builds it.
    index: StateIndex,
}

/// A count on its way to a table.
#[derive(Clone, Copy)]
pub(super) struct IncomingCount<'a> {
    /// The hash of the key that the count goes to.
    pub hash: u64,
    pub value: &'a [u64],
    /// The weight and the multiplicity of the move that the count comes by.
    pub weight: u32,
    pub multiplicity: u64,
}

impl StateTable {
    /// Makes a table of states, no two of which may have the same key. They are not hashed until
    /// another arrives.
    pub fn of(states: States, budget: &Budget) -> Self {
        Self {
            states,
            index: StateIndex::new(budget),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// How many states it can hold before it must hash them all again.
    pub fn capacity(&self) -> usize {
        self.index.capacity()
    }

    /// Brings a bucket into the cache, as [`StateIndex::peek`] does.
    #[inline(always)]
    pub fn peek(&self, key_hash: u64) -> u32 {
        self.index.peek(key_hash)
    }

    /// Adds a count to that of `key`, which may be new.
    #[inline(always)]
    pub fn add<const N: usize>(
        &mut self,
        key: &[u64],
        arrival: IncomingCount,
        layout: Layout,
    ) -> Result<()> {
        if self.len() >= self.capacity() {
            self.expect::<N>(self.len())?;
        }
        let fresh = self.len();
        let has_key = |number| {
            let (candidate, _) = self.states.get_mut::<N>(number);
            let pairs = candidate.iter().zip(key);
            pairs.fold(0, |differences, (a, b)| differences | a ^ b) == 0
        };
        let IncomingCount {
            value,
            weight,
            multiplicity,
            ..
        } = arrival;
        match (
            self.index.find_or_file(arrival.hash, fresh, has_key),
            multiplicity,
        ) {
            (Some(number), 1) => layout.add(self.states.get_mut::<N>(number).1, value, weight),
            (None, 1) => layout.add_to_zero(self.states.push::<N>(key)?, value, weight),
            (Some(number), _) => {
                layout.add_times(self.states.value_mut(number), value, weight, multiplicity);
            }
            (None, _) => layout.add_times(self.states.push::<N>(key)?, value, weight, multiplicity),
        }
        Ok(())
    }

    /// Makes the index anew, for about this many states in all.
    #[cold]
    pub fn expect<const N: usize>(&mut self, states: usize) -> Result<()> {
        let expected = states.max(self.len()).max(LEAST_EXPECTED);
        self.index.reset(expected)?;
        self.states.keys().enumerate().for_each(|(number, key)| {
            let key = &key[..length::<N>(key.len())];
            self.index.find_or_file(hash(key), number, |_| false);
        });
        Ok(())
    }

    /// Frees the index, once no more states can arrive.
    pub fn into_states(self) -> States {
        self.states
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::{Ring, Track};

    #[test]
    fn keys_with_one_hash_are_compared_in_full() {
        let budget = Budget::new(None);
        let (layout, one_way) = Layout::start(Ring::Exact, Track::Plain);
        let mut table = StateTable::of(States::new(2, 1, &budget), &budget);
        let arrival = IncomingCount {
            hash: 0,
            value: &one_way,
            weight: 0,
            multiplicity: 1,
        };
        for key in [[1, 1], [1, 2], [2, 1], [1, 2]] {
            table.add::<2>(&key, arrival, layout).unwrap();
        }
        assert!(table.into_states().values().eq([[1], [2], [1]]));
    }
}
