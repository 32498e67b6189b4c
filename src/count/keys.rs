//! Frontier keys: bit strings of one length, stored side by side and compared in full.

use hashbrown::HashTable;
use smallvec::SmallVec;

pub(crate) type Key = SmallVec<[u64; 8]>;

/// Evaluates `$body` with the constant `$n` set to `$words`, or to 0 for keys too long to gain from that.
macro_rules! by_length {
    ($words:expr, $n:ident => $body:expr) => {
        by_length!($words, $n => $body; 1 2 3 4 6 8)
    };
    ($words:expr, $n:ident => $body:expr; $($length:literal)*) => {
        match $words {
            $($length => { const $n: usize = $length; $body })*
            _ => { const $n: usize = 0; $body }
        }
    };
}
pub(crate) use by_length;

/// The words in a key of this many bits: a length that [`by_length`] knows, if there is one.
pub(super) fn words_for(bits: usize) -> usize {
    match bits.div_ceil(64).max(1) {
        words @ (5 | 7) => words + 1,
        words => words,
    }
}

#[inline(always)]
pub(super) fn length<const N: usize>(words: usize) -> usize {
    if N > 0 { N } else { words }
}

#[inline(always)]
pub(super) fn has_bit(key: &[u64], bit: usize) -> bool {
    key[bit / 64] >> (bit % 64) & 1 != 0
}

#[inline(always)]
pub(super) fn flip_bit(key: &mut [u64], bit: usize) {
    key[bit / 64] ^= 1 << (bit % 64);
}

#[inline(always)]
pub(super) fn overlap(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |shared, (a, b)| shared | a & b) != 0
}

#[inline(always)]
pub(super) fn unite(union: &mut [u64], a: &[u64], b: &[u64]) {
    union
        .iter_mut()
        .zip(a.iter().zip(b))
        .for_each(|(union, (a, b))| *union = a | b);
}

#[inline(always)]
fn hash(key: &[u64]) -> u64 {
    let mix = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    // Words are mixed apart from each other, so that their multiplications overlap in time.
    let spread = |(at, &word): (usize, &u64)| {
        mix(
            word,
            0xd6e8_feb8_6659_fd93_u64.wrapping_mul(2 * at as u64 + 1),
        )
    };
    mix(
        key.iter()
            .enumerate()
            .map(spread)
            .fold(0, u64::wrapping_add),
        0x9e37_79b9_7f4a_7c15,
    )
}

/// Distinct keys, numbered in order of arrival.
#[derive(Clone, Debug)]
pub(crate) struct KeySet {
    words: usize,
    keys: Vec<u64>,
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

    pub fn len(&self) -> usize {
        self.index.len()
    }

    #[inline(always)]
    pub fn get<const N: usize>(&self, id: usize) -> &[u64] {
        let words = length::<N>(self.words);
        &self.keys[id * words..][..words]
    }

    pub fn iter(&self) -> std::slice::ChunksExact<'_, u64> {
        self.keys.chunks_exact(self.words)
    }

    pub fn flat(&self) -> &[u64] {
        &self.keys
    }

    #[inline(always)]
    fn find<const N: usize>(&self, key: &[u64], key_hash: u64) -> Option<usize> {
        let key = &key[..length::<N>(self.words)];
        let differences = |id: usize| {
            self.get::<N>(id)
                .iter()
                .zip(key)
                .fold(0, |bits, (a, b)| bits | a ^ b)
        };
        self.index
            .find(key_hash, |&id| differences(id as usize) == 0)
            .map(|&id| id as usize)
    }

    #[inline(always)]
    pub fn number<const N: usize>(&self, key: &[u64]) -> Option<usize> {
        self.find::<N>(key, hash(&key[..length::<N>(self.words)]))
    }

    /// The key's number, which is the old [`Self::len`] if the key is new.
    #[inline(always)]
    pub fn intern<const N: usize>(&mut self, key: &[u64]) -> usize {
        let (words, fresh) = (self.words, self.index.len());
        let key = &key[..length::<N>(words)];
        let key_hash = hash(key);
        if let Some(id) = self.find::<N>(key, key_hash) {
            return id;
        }
        let (id, keys) = (
            u32::try_from(fresh).expect("callers keep a set under 2^32 keys"),
            &self.keys,
        );
        self.index.insert_unique(key_hash, id, |&id| {
            hash(&keys[id as usize * length::<N>(words)..][..length::<N>(words)])
        });
        self.keys.extend_from_slice(key);
        fresh
    }

    /// How many keys fit before more memory is taken.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.index.capacity()
    }

    /// The capacity of a set made to hold this many keys: tables are powers of two, seven eighths full.
    pub fn capacity_for(keys: usize) -> usize {
        (keys * 8).div_ceil(7).next_power_of_two().max(8) / 8 * 7
    }

    pub fn words(&self) -> usize {
        self.words
    }

    pub fn reserve(&mut self, more: usize) {
        let (words, keys) = (self.words, &self.keys);
        by_length!(words, N => {
            self.index.reserve(more, |&id| hash(&keys[id as usize * length::<N>(words)..][..length::<N>(words)]))
        });
        self.keys
            .reserve_exact(self.index.capacity() * words - self.keys.len());
    }

    pub fn bytes(&self) -> u64 {
        (self.keys.capacity() * 8 + self.index.allocation_size()) as u64
    }

    /// The numbers of the keys that `keep` accepts, by rising key.
    pub fn sorted<const N: usize>(&self, mut keep: impl FnMut(&[u64]) -> bool) -> Vec<u32> {
        let key = |id: u32| self.get::<N>(id as usize);
        let mut order: Vec<_> = (0..self.len() as u32)
            .filter(|&id| keep(key(id)))
            .map(|id| (key(id)[0], id))
            .collect();
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| key(a.1).cmp(key(b.1))));
        order.into_iter().map(|(_, id)| id).collect()
    }
}
