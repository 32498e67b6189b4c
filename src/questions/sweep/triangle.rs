//! Where a row of a triangle ends: at the greatest K that has a tiling. A count modulo M cannot
//! tell that from the last K whose count is no multiple of M, so it is asked for apart.

use super::misfits;
use crate::{Error, Options, Problem, Result};

/// A row has a term for each K below its greatest, even if they are nearly all 0.
const GREATEST_K: u64 = 1 << 24;

/// What a sweep must know of each case, if its rows may become those of a triangle.
#[derive(Clone, Copy, Default)]
pub struct TriangleNeeds {
    /// Whether the greatest K is to be counted apart.
    pub greatest_k: bool,
    /// Whether a case whose row would be too long to write hits a limit.
    pub short_rows: bool,
}

/// Finds the greatest K that has a tiling, if there is a tiling.
pub fn greatest_k(problem: &Problem, options: &Options) -> Result<Option<u64>> {
    let of_most = Problem {
        most: true,
        distinct: false,
        ..problem.clone()
    };
    let options = Options {
        checkpoint: None,
        ..options.clone()
    };
    let outcome = options.in_turn(|options| misfits::count(&of_most, options))?;
    Ok(outcome.by.and_then(|by| by.last().map(|&(k, _)| k)))
}

pub fn check_k(k: u64) -> Result<()> {
    if k > GREATEST_K {
        return Err(Error::size(format!(
            "a row up to K = {k} is past the limit of 2^24; --format csv leaves out the zeros"
        )));
    }
    Ok(())
}
