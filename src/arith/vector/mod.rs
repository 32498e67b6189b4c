//! Vectors of counts, and the operations that a replay applies to them at any SIMD level.
//!
//! A function that is generic over `Simd` gets its target features from the caller that it is
//! inlined into. So each is `#[inline(always)]`, as is all that it calls, and none holds a closure.

mod arithmetic;
mod field;
mod lanes;
#[cfg(test)]
mod levels;
mod limbs;
mod transpose;

pub(crate) use arithmetic::{Arithmetic, rescale};
pub(crate) use field::{Factor, Field};
pub(crate) use lanes::Vector;
#[cfg(test)]
pub(crate) use levels::simd_levels;
pub(crate) use limbs::{carry, join_limbs};
pub(crate) use transpose::transpose;
