//! A set of keys, stored side by side and always compared in full.

use hashbrown::HashTable;

use super::keys::{are_equal, length, with_key_length};
use crate::runtime::bytes_of;

/// A set of distinct keys, which are numbered in order of arrival. Callers keep it under 2^32 keys.
#[derive(Clone, Debug)]
pub(crate) struct KeySet {
    words: usize,
    keys: Vec<u64>,
    /// Finds the number of a key by its hash.
    index: HashTable<u32>,
}

impl KeySet {
    pub fn new(words: usize) -> Self {
        Self {
            words,
            keys: Vec::new(),
            index: HashTable::new(),
        }
    }

    pub fn words(&self) -> usize {
        self.words
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.index.len()
    }

    #[inline(always)]
    pub fn get<const N: usize>(&self, number: usize) -> &[u64] {
        nth::<N>(&self.keys, self.words, number)
    }

    pub fn iter(&self) -> std::slice::ChunksExact<'_, u64> {
        self.keys.chunks_exact(self.words)
    }

    /// Returns all the keys, side by side.
    pub fn flat(&self) -> &[u64] {
        &self.keys
    }

    pub fn into_flat(self) -> Vec<u64> {
        self.keys
    }

    /// Returns the key's number, if the key is in the set.
    #[inline(always)]
    pub fn number<const N: usize>(&self, key: &[u64]) -> Option<usize> {
        let key = &key[..length::<N>(self.words)];
        self.find::<N>(key, hash_of_words(key))
    }

    /// Returns the key's number, after adding the key if it is new. A new key gets the old
    /// [`Self::len`].
    #[inline(always)]
    pub fn intern<const N: usize>(&mut self, key: &[u64]) -> usize {
        let key = &key[..length::<N>(self.words)];
        let key_hash = hash_of_words(key);
        if let Some(number) = self.find::<N>(key, key_hash) {
            return number;
        }
        let fresh = u32::try_from(self.len()).expect("callers keep a set under 2^32 keys");
        let rehash =
            |&number: &u32| hash_of_words(nth::<N>(&self.keys, self.words, number as usize));
        self.index.insert_unique(key_hash, fresh, rehash);
        self.keys.extend_from_slice(key);
        fresh as usize
    }

    #[inline(always)]
    fn find<const N: usize>(&self, key: &[u64], key_hash: u64) -> Option<usize> {
        let is_same = |&number: &u32| are_equal(self.get::<N>(number as usize), key);
        let number = self.index.find(key_hash, is_same)?;
        Some(*number as usize)
    }

    /// Empties the set, and keeps its memory.
    pub fn clear(&mut self) {
        self.keys.clear();
        self.index.clear();
    }

    /// Returns how many keys fit before more memory is taken.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.index.capacity()
    }

    /// Returns the capacity that a set will have once it is made to hold this many keys. The index
    /// has a power of two of buckets, and is at most seven eighths full.
    pub fn capacity_for(keys: usize) -> usize {
        let buckets = (keys * 8).div_ceil(7).next_power_of_two().max(8);
        buckets / 8 * 7
    }

    /// Returns an upper bound on the [`Self::bytes`] of a set with this capacity.
    pub fn bytes_for(capacity: usize, words: usize) -> u64 {
        /// A key has a number and a control byte in the index, and a share of the empty buckets and
        /// the padding.
        const INDEX_BYTES_PER_KEY: usize = 9;
        (capacity * (words * size_of::<u64>() + INDEX_BYTES_PER_KEY)) as u64
    }

    pub fn reserve(&mut self, more: usize) {
        with_key_length!(self.words, N => {
            let rehash = |&number: &u32| hash_of_words(nth::<N>(&self.keys, self.words, number as usize));
            self.index.reserve(more, rehash)
        });
        let missing_words = self.capacity() * self.words - self.keys.len();
        self.keys.reserve_exact(missing_words);
    }

    pub fn bytes(&self) -> u64 {
        bytes_of(&self.keys) + self.index.allocation_size() as u64
    }

    /// Sorts these numbers by their keys, which are compared from their first words on.
    pub fn sorted<const N: usize>(&self, numbers: impl Iterator<Item = u32>) -> Vec<u32> {
        let key = |number: u32| self.get::<N>(number as usize);
        // The first word mostly decides, so it is kept at hand.
        let mut order: Vec<_> = numbers.map(|number| (key(number)[0], number)).collect();
        order.sort_unstable_by(|&(a_first, a), &(b_first, b)| {
            a_first.cmp(&b_first).then_with(|| key(a).cmp(key(b)))
        });
        order.into_iter().map(|(_, number)| number).collect()
    }
}

#[inline(always)]
fn nth<const N: usize>(keys: &[u64], words: usize, number: usize) -> &[u64] {
    let words = length::<N>(words);
    &keys[number * words..][..words]
}

/// Hashes some words. `split` orders its bundles by this, so its checkpoints depend on every bit.
#[inline(always)]
pub(crate) fn hash_of_words(key: &[u64]) -> u64 {
    // Any odd numbers with well-mixed bits would do. The second is 2^64 over the golden ratio.
    const WORD_FACTOR: u64 = 0xd6e8_feb8_6659_fd93;
    const FINAL_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

    // Words are mixed apart from each other, so that their multiplications overlap in time.
    let mut sum: u64 = 0;
    for (position, &word) in key.iter().enumerate() {
        let factor = WORD_FACTOR.wrapping_mul(2 * position as u64 + 1);
        sum = sum.wrapping_add(folded_product(word, factor));
    }
    folded_product(sum, FINAL_FACTOR)
}

/// Multiplies two words, and folds the high half of the product onto the low half.
#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
