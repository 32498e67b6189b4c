//! The numbers that counts are held in, from one lane of a SIMD vector to the result of a scan.
//!
//! - A *ring* is what a count is wanted in: the integers, the residues of a modulus, or an upper
//!   bound.
//! - A *track* is what a scan does with the weights of tiles. It ignores them, keeps a count for
//!   every total weight, or keeps only the least total with its count.
//! - A *tally* is the result of a scan: a count for each total weight.
//! - A *limb* is one digit of a long count, held in one word.
//!
//! | File | Job |
//! |---|---|
//! | `tally`, `weights` | Rings, tracks and tallies; and the weights that a tally is kept by |
//! | `layout` | A state's counts as a row of words, for engines that add one state at a time |
//! | `vector` | Counts in the lanes of SIMD vectors, for engines that add many at once |
//! | `modular` | Primes, and the Chinese remainder theorem |
//! | `lifting` | That theorem for many counts at once |

mod layout;
mod lifting;
pub(crate) mod modular;
mod tally;
pub(crate) mod vector;
mod weights;

pub(crate) use layout::Layout;
pub(crate) use lifting::Lifting;
pub(crate) use tally::{Ring, Tally, Track};
pub(crate) use weights::Weights;

/// Returns the greatest common divisor. That of 0 and `b` is `b`, so a running divisor starts at 0.
pub(crate) fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
