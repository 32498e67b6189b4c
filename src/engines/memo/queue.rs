//! Holds counts back from large tables, so that their waits for memory overlap.
//!
//! A probe of a large index misses the cache, and what follows depends on what it finds. So probes
//! that are made one by one also wait one by one. A queue first reads all the buckets that it will
//! need, in a loop that depends on none of them, and then probes in the cache.

use std::hint::black_box;

use super::table::{IncomingCount, StateTable};
use crate::arith::Layout;
use crate::cover::length;
use crate::error::Result;

/// This is well over the misses that a processor can have under way, yet within the first-level
/// cache.
const MOST_ARRIVALS: usize = 128;

pub(super) struct Queue<'a> {
    /// The arrivals that wait, each with the number of its table.
    arrivals: Vec<(usize, IncomingCount<'a>)>,
    /// The key of each arrival, side by side.
    keys: Vec<u64>,
    key_words: usize,
    layout: Layout,
}

impl<'a> Queue<'a> {
    pub fn new(key_words: usize, layout: Layout) -> Self {
        Self {
            arrivals: Vec::with_capacity(MOST_ARRIVALS),
            keys: Vec::with_capacity(MOST_ARRIVALS * key_words),
            key_words,
            layout,
        }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.arrivals.len() == MOST_ARRIVALS
    }

    #[inline(always)]
    pub fn push(&mut self, table: usize, key: &[u64], arrival: IncomingCount<'a>) {
        self.arrivals.push((table, arrival));
        self.keys.extend_from_slice(key);
    }

    /// Empties the queue into the tables, in order.
    #[inline(never)]
    pub fn deliver<const N: usize>(&mut self, tables: &mut [StateTable]) -> Result<()> {
        let mut seen = 0;
        for &(table, arrival) in &self.arrivals {
            seen |= tables[table].peek(arrival.hash);
        }
        // Without this, the compiler would drop the reads.
        black_box(seen);

        let layout = self.layout;
        let keys = self.keys.chunks_exact(length::<N>(self.key_words));
        for (&(table, arrival), key) in self.arrivals.iter().zip(keys) {
            tables[table].add::<N>(key, arrival, layout)?;
        }
        self.arrivals.clear();
        self.keys.clear();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::super::index::hash;
    use super::super::states::States;
    use super::*;
    use crate::arith::{Ring, Track};
    use crate::cover::ANY_LENGTH;
    use crate::runtime::Budget;

    const TABLES: usize = 2;
    const WEIGHTS: usize = 3;

    /// Most keys come many times, and the tables outgrow several indexes.
    #[test]
    fn tables_sum_what_is_queued_in_order_of_arrival() {
        let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
        let budget = Budget::new(None);
        let (mut layout, _) = Layout::start(Ring::Exact, Track::Every);
        layout.depth = WEIGHTS;
        let one_way = [1, 0, 0];

        // As at the start of a row, each table has a state that is not hashed yet.
        let mut tables = [(); TABLES].map(|()| {
            let mut states = States::new(2, WEIGHTS, &budget);
            states.push::<ANY_LENGTH>(&[0, 0]).unwrap();
            StateTable::of(states, &budget)
        });
        let mut lists = [(); TABLES].map(|()| vec![([0, 0], [0; WEIGHTS])]);

        let mut queue = Queue::new(2, layout);
        for _ in 0..5000 {
            let table = random.random_range(0..TABLES);
            let key = [random.random_range(0..20), random.random_range(0..20)];
            let weight = random.random_range(0..WEIGHTS);
            let arrival = IncomingCount {
                hash: hash(&key),
                value: &one_way,
                weight: weight as u32,
                multiplicity: 1,
            };
            queue.push(table, &key, arrival);
            if queue.is_full() {
                queue.deliver::<ANY_LENGTH>(&mut tables).unwrap();
            }

            let list = &mut lists[table];
            let known = list.iter().position(|(listed, _)| *listed == key);
            let number = known.unwrap_or(list.len());
            if known.is_none() {
                list.push((key, [0; WEIGHTS]));
            }
            list[number].1[weight] += 1;
        }
        queue.deliver::<2>(&mut tables).unwrap();

        for (table, list) in tables.into_iter().zip(&lists) {
            let expected = list.iter().map(|(key, counts)| (&key[..], &counts[..]));
            assert!(table.into_states().iter().eq(expected));
        }
    }
}
