//! Counts by K for the rows of a triangle. A row ends at the greatest K that has a tiling, which a
//! count modulo M cannot tell from the last that is not a multiple of M. So these are exact, and
//! are reduced afterwards.

use crate::console::errors::too_large;
use crate::{Outcome, Result};

/// A row has a term for each K below its greatest, even if they are nearly all 0.
const GREATEST_K: u64 = 1 << 24;

/// Reduces exact counts, and keeps those that become 0.
pub fn row_of(mut exact: Outcome, modulus: Option<u64>) -> Result<Outcome> {
    for (k, count) in exact.by.iter_mut().flatten() {
        check_k(*k)?;
        if let Some(modulus) = modulus {
            *count = (&*count % modulus).into();
        }
    }
    Ok(exact)
}

pub fn check_k(k: u64) -> Result<()> {
    if k > GREATEST_K {
        return Err(too_large(format!(
            "a row up to K = {k} is past the limit of 2^24; --format csv leaves out the zeros"
        )));
    }
    Ok(())
}
