//! A cache line, and the ways to read it as lanes.

use bytemuck::{Pod, Zeroable, cast, cast_mut, cast_ref};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i64x8, u32x16, u64x8};

/// The number of 64-bit lanes in a vector.
pub(super) const WIDE_LANES: usize = 8;
/// The number of 32-bit lanes in a vector.
pub(super) const NARROW_LANES: usize = 16;

/// A cache line of counts: eight of 64 bits or sixteen of 32.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vector(pub [u64; WIDE_LANES]);

impl Vector {
    pub const ZERO: Self = Self([0; WIDE_LANES]);

    /// Reads one lane of a vector that has `lanes` of them.
    #[inline(always)]
    pub fn lane(&self, lanes: usize, lane: usize) -> u64 {
        if lanes == WIDE_LANES {
            self.0[lane]
        } else {
            cast_ref::<_, [u32; NARROW_LANES]>(self)[lane].into()
        }
    }

    /// Makes a vector of `lanes` lanes, all of which are zero but the first.
    pub fn with_first_lane(lanes: usize, value: u64) -> Self {
        let mut vector = Self::ZERO;
        if lanes == WIDE_LANES {
            vector.0[0] = value;
        } else {
            cast_mut::<_, [u32; NARROW_LANES]>(&mut vector)[0] = value as u32;
        }
        vector
    }

    /// Reads the lanes as the scores of [`super::Arithmetic::add_best`], and lowers each by
    /// `penalty`.
    #[inline(always)]
    pub fn penalised<S: Simd>(self, simd: S, penalty: u32) -> Self {
        let scores = self.signed(simd) - i64::from(penalty);
        cast(scores.to_array())
    }

    #[inline(always)]
    pub(super) fn wide<S: Simd>(self, simd: S) -> u64x8<S> {
        u64x8::load_array(simd, self.0)
    }

    #[inline(always)]
    pub(super) fn signed<S: Simd>(self, simd: S) -> i64x8<S> {
        i64x8::load_array(simd, cast(self))
    }

    #[inline(always)]
    pub(super) fn narrow<S: Simd>(self, simd: S) -> u32x16<S> {
        u32x16::load_array(simd, cast(self))
    }

    #[inline(always)]
    pub(super) fn float<S: Simd>(self, simd: S) -> f32x16<S> {
        f32x16::load_array(simd, cast(self))
    }
}
