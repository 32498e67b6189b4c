//! A vector as eight floats of 64 bits. Each operation rounds once, at any SIMD level.

use bytemuck::cast;
use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::lanes::Vector;

impl Vector {
    #[inline(always)]
    pub fn plus_doubles<S: Simd>(self, simd: S, other: Self) -> Self {
        cast((self.doubles(simd) + other.doubles(simd)).to_array())
    }

    #[inline(always)]
    pub fn doubles_times<S: Simd>(self, simd: S, factor: f64) -> Self {
        cast((self.doubles(simd) * factor).to_array())
    }

    #[inline(always)]
    fn doubles<S: Simd>(self, simd: S) -> f64x8<S> {
        f64x8::load_array(simd, cast(self))
    }
}
