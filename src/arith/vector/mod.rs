//! Vectors of counts, and the operations that engines apply to them at any SIMD level.
//!
//! A vector is one cache line, which is read as 8 *wide* lanes of 64 bits or as 16 *narrow* lanes
//! of 32. A SIMD *level* is a set of instructions, such as AVX2, and is chosen at run time.
//!
//! A function that is generic over `Simd` gets its target features from the caller that it is
//! inlined into. So each is `#[inline(always)]`, as is all that it calls, and none holds a closure.
//!
//! | File | Job |
//! |---|---|
//! | `lanes` | The vector, and the ways to read it |
//! | `arithmetic` | What a lane holds, and how two lanes add |
//! | `doubles` | Lanes as floats of 64 bits |
//! | `limbs` | The carries of exact counts |
//! | `transpose` | The transpose of a square of vectors |
//! | `field` | Products modulo a prime, for determinants |
//! | `semiring` | Lanes that multiply as well as add, for heat maps |
//! | `levels` | The SIMD levels that tests run at |

mod arithmetic;
mod doubles;
mod field;
mod lanes;
#[cfg(test)]
mod levels;
mod limbs;
mod semiring;
mod transpose;

pub(crate) use arithmetic::{Arithmetic, rescale};
pub(crate) use field::{Factor, PrimeField};
pub(crate) use lanes::Vector;
#[cfg(test)]
pub(crate) use levels::simd_levels;
pub(crate) use limbs::{carry, join_limbs};
pub(crate) use semiring::{Extent, Floats, Residues, Semiring};
pub(crate) use transpose::transpose;
