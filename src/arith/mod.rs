//! What a count is held in: tallies, layouts, residues and vectors of lanes.

mod layout;
pub(crate) mod modular;
mod tally;
pub(crate) mod vector;

pub(crate) use layout::Layout;
pub(crate) use tally::{Ring, Tally, Track};

/// The greatest common divisor. That of 0 and `b` is `b`, so 0 is where a running divisor starts.
pub(crate) fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
