//! What a count is held in: tallies, records, residues and vectors of lanes.

pub(crate) mod modular;
mod record;
mod tally;
pub(crate) mod vector;

pub(crate) use record::Record;
pub(crate) use tally::{Ring, Tally, Track};

/// The greatest common divisor. That of 0 and `b` is `b`, so 0 is where a running divisor starts.
pub(crate) fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
