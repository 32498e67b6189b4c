//! Finds the keys of a long list that repeat earlier ones, on all threads.
//!
//! The keys are dealt by their hashes into *bins*, each small enough for the cache. Equal keys
//! fall into one bin, so a thread can take each bin alone.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::key_set::hash_of_words;
use super::keys::{are_equal, length};
use crate::error::Result;
use crate::runtime::Cpu;

/// A thread takes about this many keys at a time, both to deal them and as a bin.
const KEYS_PER_TASK: usize = 2048;
/// More bins would each get too few keys from one deal.
const MOST_BINS: usize = 128;
/// The search takes about this much memory for each key.
pub(super) const BYTES_PER_KEY: usize = 48;

/// A key's position in the list, with its hash.
type Dealt = (u32, u64);

/// Returns, for each key, the position of the first one that is equal to it.
pub(super) fn first_occurrences<const N: usize>(keys: &[&[u64]], cpu: &Cpu) -> Result<Vec<u32>> {
    let key_at = |position: u32| {
        let key = keys[position as usize];
        &key[..length::<N>(key.len())]
    };
    let deals = keys.len().div_ceil(KEYS_PER_TASK);
    let bins = deals.next_power_of_two().min(MOST_BINS);
    let threads = cpu.threads_for(deals);

    let dealt = cpu.map_in_parallel(threads, deals, |deal| {
        let positions = deal * KEYS_PER_TASK..keys.len().min((deal + 1) * KEYS_PER_TASK);
        let room = 2 * positions.len() / bins;
        let mut by_bin: Vec<Vec<Dealt>> = (0..bins).map(|_| Vec::with_capacity(room)).collect();
        for position in positions.start as u32..positions.end as u32 {
            let hash = hash_of_words(key_at(position));
            // A hash table uses the lowest bits and the highest.
            by_bin[(hash >> 32) as usize & (bins - 1)].push((position, hash));
        }
        Ok(by_bin)
    })?;

    let repeats = cpu.map_in_parallel(threads, bins, |bin| {
        let len = dealt.iter().map(|by_bin| by_bin[bin].len()).sum();
        let mut firsts = HashTable::with_capacity(len);
        let mut repeats = Vec::with_capacity(len);
        for &(position, hash) in dealt.iter().flat_map(|by_bin| &by_bin[bin]) {
            let is_same = |&first: &u32| are_equal(key_at(first), key_at(position));
            match firsts.entry(hash, is_same, |&first| hash_of_words(key_at(first))) {
                Entry::Occupied(first) => repeats.push((position, *first.get())),
                Entry::Vacant(vacancy) => drop(vacancy.insert(position)),
            }
        }
        Ok(repeats)
    })?;

    let mut firsts: Vec<_> = (0..keys.len() as u32).collect();
    for &(position, first) in repeats.iter().flatten() {
        firsts[position as usize] = first;
    }
    Ok(firsts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_found_across_deals_and_bins() {
        let period = 3 * KEYS_PER_TASK as u32 + 1;
        let words: Vec<_> = (0..3 * period)
            .map(|at| [7, u64::from(at % period)])
            .collect();
        let keys: Vec<&[u64]> = words.iter().map(|key| &key[..]).collect();
        let firsts = first_occurrences::<2>(&keys, &Cpu::new(Some(3))).unwrap();
        assert!(firsts.into_iter().eq((0..3 * period).map(|at| at % period)));
    }
}
