//! Vectors of counts, and the operations that a replay applies to them at any SIMD level.

use bytemuck::{Pod, Zeroable, cast, cast_ref};
use dashu_int::UBig;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i64x8, u32x16, u64x8};

/// A cache line of counts: eight of 64 bits or sixteen of 32.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vector(pub [u64; 8]);

impl Vector {
    pub const ZERO: Self = Self([0; 8]);

    /// One lane of a vector that has `lanes` of them.
    #[inline(always)]
    pub fn lane(&self, lanes: usize, lane: usize) -> u64 {
        if lanes == 8 {
            self.0[lane]
        } else {
            cast_ref::<_, [u32; 16]>(self)[lane].into()
        }
    }

    pub fn with_first_lane(lanes: usize, value: u64) -> Self {
        let mut vector = Self::ZERO;
        match lanes {
            8 => vector.0[0] = value,
            _ => bytemuck::cast_mut::<_, [u32; 16]>(&mut vector)[0] = value as u32,
        }
        vector
    }

    /// Scores, each lowered by `penalty`.
    #[inline(always)]
    pub fn penalised<S: Simd>(self, simd: S, penalty: u32) -> Self {
        cast((self.signed(simd) - i64::from(penalty)).to_array())
    }

    #[inline(always)]
    fn wide<S: Simd>(self, simd: S) -> u64x8<S> {
        u64x8::load_array(simd, self.0)
    }

    #[inline(always)]
    fn signed<S: Simd>(self, simd: S) -> i64x8<S> {
        i64x8::load_array(simd, cast(self))
    }

    #[inline(always)]
    fn narrow<S: Simd>(self, simd: S) -> u32x16<S> {
        u32x16::load_array(simd, cast(self))
    }

    #[inline(always)]
    fn float<S: Simd>(self, simd: S) -> f32x16<S> {
        f32x16::load_array(simd, cast(self))
    }
}

/// What a lane holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    /// One digit of an exact count in base 2^bits. The spare bits take the carries of a whole pass.
    Limbs { bits: u32 },
    /// A residue modulo at most 2^31.
    Narrow(u32),
    /// A residue modulo at most 2^63.
    Wide(u64),
    /// A scaled float, for an upper bound.
    Float,
}

impl Arithmetic {
    #[inline(always)]
    pub fn lanes(self) -> usize {
        match self {
            Self::Limbs { .. } | Self::Wide(_) => 8,
            Self::Narrow(_) | Self::Float => 16,
        }
    }

    #[inline(always)]
    pub fn add<S: Simd>(self, simd: S, a: Vector, b: Vector) -> Vector {
        match self {
            Self::Limbs { .. } => Vector((a.wide(simd) + b.wide(simd)).to_array()),
            Self::Narrow(modulus) => {
                let sum = a.narrow(simd) + b.narrow(simd);
                cast(sum.min(sum - modulus).to_array())
            }
            Self::Wide(modulus) => {
                // The sum less the modulus lies in -2^63..2^63, so its sign says which of the two to keep.
                let sum = a.signed(simd) + b.signed(simd);
                let less = sum - modulus as i64;
                cast(
                    less.simd_lt(i64x8::splat(simd, 0))
                        .select(sum, less)
                        .to_array(),
                )
            }
            Self::Float => cast((a.float(simd) + b.float(simd)).to_array()),
        }
    }

    /// Of two `[score, count]` pairs, the better score and the count that reaches it. `b` loses `penalty` first.
    /// Scores fall as weight rises, so that the all-zero pair means "no way".
    #[inline(always)]
    pub fn add_best<S: Simd>(
        self,
        simd: S,
        a: [Vector; 2],
        b: [Vector; 2],
        penalty: u32,
    ) -> [Vector; 2] {
        let (ours, theirs) = (
            a[0].signed(simd),
            b[0].penalised(simd, penalty).signed(simd),
        );
        let (ahead, behind, zero) = (
            ours.simd_gt(theirs),
            theirs.simd_gt(ours),
            i64x8::splat(simd, 0),
        );
        let kept = [
            behind.select(zero, a[1].signed(simd)),
            ahead.select(zero, b[1].signed(simd)),
        ];
        let count = self.add(simd, cast(kept[0].to_array()), cast(kept[1].to_array()));
        [cast(ahead.select(ours, theirs).to_array()), count]
    }

    /// A running bound on the lanes seen: as many bits as the largest, or for floats the largest itself.
    #[inline(always)]
    pub fn watch<S: Simd>(self, simd: S, bound: Vector, seen: Vector) -> Vector {
        match self {
            Self::Float => cast(bound.narrow(simd).max(seen.narrow(simd)).to_array()),
            _ => Vector((bound.wide(simd) | seen.wide(simd)).to_array()),
        }
    }
}

/// A limb cut down to `bits`, plus what overflowed in the limb below.
#[inline(always)]
pub(crate) fn carry<S: Simd>(simd: S, limb: Vector, below: Vector, bits: u32) -> Vector {
    Vector(((limb.wide(simd) & ((1 << bits) - 1)) + (below.wide(simd) >> bits)).to_array())
}

/// The number whose digits in base 2^`bits`, lowest first and with their carries still in them, are `limbs`.
pub(crate) fn join_limbs(limbs: impl Iterator<Item = u64>, bits: u32) -> UBig {
    let (mut words, mut pending, mut offset) = (Vec::new(), 0_u128, 0);
    for limb in limbs {
        pending += u128::from(limb) << offset;
        offset += bits;
        if offset >= 64 {
            words.push(pending as u64);
            (pending, offset) = (pending >> 64, offset - 64);
        }
    }
    words.extend([pending as u64, (pending >> 64) as u64]);
    UBig::from_words(&words)
}

/// Floats times a power of two. What would underflow is raised, so that an upper bound stays one.
#[inline(always)]
pub(crate) fn rescale<S: Simd>(simd: S, floats: Vector, factor: f32) -> Vector {
    cast(
        (floats.float(simd) * factor)
            .max(f32x16::splat(simd, f32::MIN_POSITIVE))
            .to_array(),
    )
}

/// Swaps vectors and lanes in a square of `LANES` vectors.
#[inline(always)]
pub(crate) fn transpose<S: Simd, const LANES: usize>(
    simd: S,
    rows: [&Vector; LANES],
    into: &mut [Vector; LANES],
) {
    #[cfg(target_arch = "x86_64")]
    if let (Some(avx2), None) = (simd.level().as_avx2(), simd.level().as_avx512()) {
        let into = bytemuck::cast_slice_mut(into);
        return if LANES == 8 {
            shuffles::transpose_wide(avx2, &rows, into)
        } else {
            shuffles::transpose_narrow(avx2, &rows, into)
        };
    }
    let (mut square, mut turned) = ([Vector::ZERO; LANES], [Vector::ZERO; LANES]);
    for row in 0..LANES {
        square[row] = *rows[row];
    }
    // Interleaving the two halves log2(LANES) times is a transpose.
    for _ in 0..LANES.ilog2() {
        for row in 0..LANES / 2 {
            let (a, b) = (square[row], square[row + LANES / 2]);
            (turned[2 * row], turned[2 * row + 1]) = if LANES == 8 {
                let (low, high) = a.wide(simd).interleave(b.wide(simd));
                (Vector(low.to_array()), Vector(high.to_array()))
            } else {
                let (low, high) = a.narrow(simd).interleave(b.narrow(simd));
                (cast(low.to_array()), cast(high.to_array()))
            };
        }
        square = turned;
    }
    *into = turned;
}

/// AVX2 interleaves within 128-bit halves only, so the portable transpose would pay twice for each step.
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
                    let pair = |row: usize| {
                        _mm256_set_m128i(
                            quarter(from[8 * half + row + 4], part),
                            quarter(from[8 * half + row], part),
                        )
                    };
                    let (a, b, c, d) = (pair(0), pair(1), pair(2), pair(3));
                    let (low_ab, low_cd) =
                        (_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d));
                    let (high_ab, high_cd) =
                        (_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d));
                    to[4 * part][half] = _mm256_unpacklo_epi64(low_ab, low_cd);
                    to[4 * part + 1][half] = _mm256_unpackhi_epi64(low_ab, low_cd);
                    to[4 * part + 2][half] = _mm256_unpacklo_epi64(high_ab, high_cd);
                    to[4 * part + 3][half] = _mm256_unpackhi_epi64(high_ab, high_cd);
                }
            }
        }
    );
}
