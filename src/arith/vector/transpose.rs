//! Transposes a square of vectors.

use bytemuck::cast;
use fearless_simd::prelude::*;

use super::lanes::{Vector, WIDE_LANES};

/// Swaps vectors and lanes in a square of `LANES` vectors.
#[inline(always)]
pub(crate) fn transpose<S: Simd, const LANES: usize>(
    simd: S,
    rows: [&Vector; LANES],
    into: &mut [Vector; LANES],
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2()
        && simd.level().as_avx512().is_none()
    {
        let into = bytemuck::cast_slice_mut(into);
        if LANES == WIDE_LANES {
            shuffles::transpose_wide(avx2, &rows, into);
        } else {
            shuffles::transpose_narrow(avx2, &rows, into);
        }
        return;
    }

    let mut square = [Vector::ZERO; LANES];
    let mut turned = [Vector::ZERO; LANES];
    for row in 0..LANES {
        square[row] = *rows[row];
    }
    // Write an element's row and lane as one binary number. Interleaving the top half of the square
    // with the bottom half rotates that number by a bit, so log2(LANES) rounds swap row and lane.
    for _ in 0..LANES.ilog2() {
        for row in 0..LANES / 2 {
            let (low, high) = interleave::<S, LANES>(simd, square[row], square[row + LANES / 2]);
            turned[2 * row] = low;
            turned[2 * row + 1] = high;
        }
        square = turned;
    }
    *into = turned;
}

/// Takes the lanes of `a` and `b` by turns, and returns them as two vectors.
#[inline(always)]
fn interleave<S: Simd, const LANES: usize>(simd: S, a: Vector, b: Vector) -> (Vector, Vector) {
    if LANES == WIDE_LANES {
        let (low, high) = a.wide(simd).interleave(b.wide(simd));
        (Vector(low.to_array()), Vector(high.to_array()))
    } else {
        let (low, high) = a.narrow(simd).interleave(b.narrow(simd));
        (cast(low.to_array()), cast(high.to_array()))
    }
}

/// The transposes for AVX2. It interleaves within 128 bits only, so the portable transpose would
/// pay twice for each round.
///
/// Here the loads do the work across 128 bits: each register takes the same quarter of two rows.
/// What is left is to transpose squares that are 128 bits wide, two to a register.
#[cfg(target_arch = "x86_64")]
mod shuffles {
    use std::arch::x86_64::*;

    use super::Vector;

    #[inline(always)]
    fn quarter(vector: &Vector, part: usize) -> __m128i {
        bytemuck::cast_ref::<_, [__m128i; 4]>(vector)[part]
    }

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn transpose_wide(avx2: Avx2, from: &[&Vector], to: &mut [[__m256i; 2]]) {
            for half in 0..2 {
                for part in 0..4 {
                    let even = _mm256_set_m128i(
                        quarter(from[4 * half + 2], part),
                        quarter(from[4 * half], part),
                    );
                    let odd = _mm256_set_m128i(
                        quarter(from[4 * half + 3], part),
                        quarter(from[4 * half + 1], part),
                    );
                    to[2 * part][half] = _mm256_unpacklo_epi64(even, odd);
                    to[2 * part + 1][half] = _mm256_unpackhi_epi64(even, odd);
                }
            }
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn transpose_narrow(avx2: Avx2, from: &[&Vector], to: &mut [[__m256i; 2]]) {
            for half in 0..2 {
                for part in 0..4 {
                    // `kernel!` names its target features, so this closure has them too.
                    let pair = |row: usize| {
                        _mm256_set_m128i(
                            quarter(from[8 * half + row + 4], part),
                            quarter(from[8 * half + row], part),
                        )
                    };
                    let a = pair(0);
                    let b = pair(1);
                    let c = pair(2);
                    let d = pair(3);
                    let low_ab = _mm256_unpacklo_epi32(a, b);
                    let low_cd = _mm256_unpacklo_epi32(c, d);
                    let high_ab = _mm256_unpackhi_epi32(a, b);
                    let high_cd = _mm256_unpackhi_epi32(c, d);
                    to[4 * part][half] = _mm256_unpacklo_epi64(low_ab, low_cd);
                    to[4 * part + 1][half] = _mm256_unpackhi_epi64(low_ab, low_cd);
                    to[4 * part + 2][half] = _mm256_unpacklo_epi64(high_ab, high_cd);
                    to[4 * part + 3][half] = _mm256_unpackhi_epi64(high_ab, high_cd);
                }
            }
        }
    );
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::arith::vector::lanes::NARROW_LANES;
    use crate::arith::vector::simd_levels;

    fn check_transpose<const LANES: usize>() {
        // Every 32 bits of the square are different.
        let mut square = [Vector::ZERO; LANES];
        for (part, number) in bytemuck::cast_slice_mut::<_, u32>(&mut square)
            .iter_mut()
            .zip(1..)
        {
            *part = number;
        }
        for level in simd_levels() {
            let mut turned = [Vector::ZERO; LANES];
            dispatch!(level, simd => transpose(simd, square.each_ref(), &mut turned));
            for (row, before) in square.iter().enumerate() {
                for (lane, after) in turned.iter().enumerate() {
                    assert_eq!(
                        after.lane(LANES, row),
                        before.lane(LANES, lane),
                        "{level:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn eight_lanes_transpose_at_every_level() {
        check_transpose::<WIDE_LANES>();
    }

    #[test]
    fn sixteen_lanes_transpose_at_every_level() {
        check_transpose::<NARROW_LANES>();
    }
}
