//! The seed of a draw or a search.

use rand::TryRng;

use crate::{Error, Result};

/// Gives the seed that the user gave, or else a new one.
pub fn seed_or_random(given: Option<u64>) -> Result<u64> {
    if let Some(seed) = given {
        return Ok(seed);
    }
    rand::rngs::SysRng.try_next_u64().map_err(|error| {
        Error::input(format!(
            "the system gave no random number ({error}); give --seed"
        ))
    })
}
