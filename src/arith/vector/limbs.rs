//! Exact counts as digits in base 2^bits, each in a word with room above it for carries.

use dashu_int::UBig;
use fearless_simd::prelude::*;

use super::lanes::Vector;

/// Cuts a limb down to `bits`, and adds what overflowed in the limb below.
///
/// A carry goes one limb up and no further, so no limb waits for another. With 32 bits or more, the
/// result is below 2^(bits + 1).
#[inline(always)]
pub(crate) fn carry<S: Simd>(simd: S, limb: Vector, below: Vector, bits: u32) -> Vector {
    let digit = limb.wide(simd) & ((1 << bits) - 1);
    let overflow = below.wide(simd) >> bits;
    Vector((digit + overflow).to_array())
}

/// Returns the number whose digits in base 2^`bits` are `limbs`. They come lowest first, and may
/// still hold their carries.
pub(crate) fn join_limbs(limbs: impl Iterator<Item = u64>, bits: u32) -> UBig {
    let mut words = Vec::new();
    // `pending` is what has been summed above `words`, and the next limb starts at its bit
    // `offset`.
    let mut pending = 0_u128;
    let mut offset = 0;
    for limb in limbs {
        pending += u128::from(limb) << offset;
        offset += bits;
        if offset >= u64::BITS {
            words.push(pending as u64);
            pending >>= u64::BITS;
            offset -= u64::BITS;
        }
    }
    words.push(pending as u64);
    words.push((pending >> u64::BITS) as u64);
    UBig::from_words(&words)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::arith::vector::lanes::WIDE_LANES;
    use crate::arith::vector::simd_levels;

    /// These run from the fewest bits that a limb may have to the most.
    const BITS: [u32; 6] = [32, 33, 47, 56, 62, 63];

    fn value_of(limbs: &[u64], bits: u32) -> UBig {
        let places = (0..).step_by(bits as usize);
        let terms = limbs.iter().zip(places);
        terms.map(|(&limb, place)| UBig::from(limb) << place).sum()
    }

    /// Returns the limbs after a carry, with one more on top.
    fn carried(level: Level, limbs: &[u64], bits: u32) -> Vec<u64> {
        let mut carried = Vec::new();
        let mut below = Vector::ZERO;
        for &limb in limbs.iter().chain(&[0]) {
            let limb = Vector([limb; WIDE_LANES]);
            let lanes = dispatch!(level, simd => carry(simd, limb, below, bits)).0;
            assert_eq!(lanes, [lanes[0]; WIDE_LANES]);
            carried.push(lanes[0]);
            below = limb;
        }
        carried
    }

    #[test]
    fn full_limbs_join_without_losing_a_carry() {
        for bits in BITS {
            // These are enough limbs for one to start at every offset in a word that any can.
            for length in 0..=65 {
                let limbs = vec![u64::MAX; length];
                let joined = join_limbs(limbs.iter().copied(), bits);
                assert_eq!(joined, value_of(&limbs, bits), "{length} of {bits} bits");
            }
        }
    }

    #[test]
    fn carrying_full_limbs_keeps_their_value_and_frees_their_spare_bits() {
        let limbs = [u64::MAX; 5];
        for level in simd_levels() {
            for bits in BITS {
                let carried = carried(level, &limbs, bits);
                assert_eq!(value_of(&carried, bits), value_of(&limbs, bits));
                assert!(carried.iter().all(|limb| limb >> bits <= 1), "{bits} bits");
            }
        }
    }
}
