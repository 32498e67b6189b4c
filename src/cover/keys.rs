//! Keys: the bit strings that stand for states. All keys of one cover are equally long.
//!
//! Hot functions take that length, in words, as a constant `N`, so that their loops unroll.
//! [`with_key_length`] supplies it. Code that is not hot passes [`ANY_LENGTH`].

use smallvec::SmallVec;

use crate::grid::ones;

/// One key. Many keys are stored side by side in one slice of words instead.
pub(crate) type Key = SmallVec<[u64; 8]>;

/// The value of `N` which says that the length is known only at run time.
pub(crate) const ANY_LENGTH: usize = 0;

/// Evaluates `$body` with the constant `$n` set to `$words`, or to [`ANY_LENGTH`] for keys too
/// long to gain from that.
macro_rules! with_key_length {
    ($words:expr, $n:ident => $body:expr) => {
        with_key_length!($words, $n => $body; 1 2 3 4 6 8)
    };
    ($words:expr, $n:ident => $body:expr; $($length:literal)*) => {
        match $words {
            $($length => { const $n: usize = $length; $body })*
            _ => { const $n: usize = $crate::cover::ANY_LENGTH; $body }
        }
    };
}
pub(crate) use with_key_length;

/// Returns the number of words in a key of this many bits. A length that [`with_key_length`] has no
/// constant for is rounded up to the next one that it has, if there is one.
pub(super) fn words_for(bits: usize) -> usize {
    match bits.div_ceil(64).max(1) {
        words @ (5 | 7) => words + 1,
        words => words,
    }
}

/// Returns the length of a key in words, as a constant if `N` is one.
#[inline(always)]
pub(crate) fn length<const N: usize>(words: usize) -> usize {
    if N == ANY_LENGTH { words } else { N }
}

#[inline(always)]
pub(crate) fn has_bit(key: &[u64], bit: usize) -> bool {
    key[bit / 64] >> (bit % 64) & 1 != 0
}

#[inline(always)]
pub(super) fn flip_bit(key: &mut [u64], bit: usize) {
    key[bit / 64] ^= 1 << (bit % 64);
}

pub(super) fn set_bit(key: &mut [u64], bit: usize) {
    key[bit / 64] |= 1 << (bit % 64);
}

pub(super) fn key_of(bits: impl Iterator<Item = usize>, words: usize) -> Key {
    let mut key = Key::from_elem(0, words);
    for bit in bits {
        set_bit(&mut key, bit);
    }
    key
}

/// Lists the bits that are set, lowest first.
pub(super) fn set_bits(key: &[u64]) -> impl Iterator<Item = usize> {
    let words = key.iter().enumerate();
    words.flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
}

/// Tells whether two keys have a bit in common. It has no early exit, which would be a branch.
#[inline(always)]
pub(crate) fn overlap(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |shared, (a, b)| shared | a & b) != 0
}

/// Tells whether two keys are the same. It has no early exit either.
#[inline(always)]
pub(super) fn are_equal(a: &[u64], b: &[u64]) -> bool {
    a.iter()
        .zip(b)
        .fold(0, |differences, (a, b)| differences | a ^ b)
        == 0
}

/// Yields the words of the key that has the bits of both.
#[inline(always)]
pub(crate) fn union(a: &[u64], b: &[u64]) -> impl Iterator<Item = u64> {
    a.iter().zip(b).map(|(a, b)| a | b)
}
