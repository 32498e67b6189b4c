//! Rows with a byte for each cell, read and painted a word of cells at a time.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use crate::grid::WORD_BITS;

/// Sets the bit in `words` for each byte of `line` that is among `free`.
#[inline(always)]
pub(super) fn mark_bytes<S: Simd>(simd: S, line: &[u8], free: &[u8], words: &mut [u64]) {
    for (bytes, word) in line.chunks(WORD_BITS).zip(words) {
        let vector = load(simd, bytes);
        let within_line = u64::MAX >> (WORD_BITS - bytes.len());
        for &mark in free {
            let matches = vector.simd_eq(u8x64::splat(simd, mark));
            *word |= matches.to_bitmask() & within_line;
        }
    }
}

/// Appends `line` to `out`, with `paint` in place of each byte whose bit is set in `words`.
#[inline(always)]
pub(super) fn paint_bytes<S: Simd>(
    simd: S,
    line: &[u8],
    words: &[u64],
    paint: u8,
    out: &mut Vec<u8>,
) {
    let end = out.len() + line.len();
    for (bytes, &word) in line.chunks(WORD_BITS).zip(words) {
        let is_painted = mask8x64::from_bitmask(simd, word);
        let painted = is_painted.select(u8x64::splat(simd, paint), load(simd, bytes));
        out.extend_from_slice(&painted.to_array());
    }
    // The last vector was written whole.
    out.truncate(end);
}

/// Loads up to 64 bytes, and pads them with zeros.
#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8]) -> u8x64<S> {
    let whole = match bytes.try_into() {
        Ok(whole) => whole,
        Err(_) => padded(bytes),
    };
    u8x64::load_array(simd, whole)
}

#[inline(always)]
fn padded(bytes: &[u8]) -> [u8; WORD_BITS] {
    std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0))
}
