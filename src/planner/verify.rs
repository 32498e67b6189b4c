//! Checks a count against a second one, which the router sends by another route.

use crate::arith::{Ring, Tally, Track, modular};
use crate::error::{Error, ErrorKind, Result};

/// Counts use primes just below 2^31, so a prime below this is none of theirs.
const CHECKING_PRIME_LIMIT: u64 = 1 << 30;

/// The ring of the second count. A count modulo M says nothing modulo any other number.
pub(crate) fn checking_ring(ring: Ring) -> Ring {
    match ring {
        Ring::Modulo(_) => ring,
        Ring::Exact | Ring::Bound => {
            let prime = modular::primes_below(CHECKING_PRIME_LIMIT).next();
            Ring::Modulo(prime.expect("there are primes below the limit"))
        }
    }
}

/// Fails unless the two agree. `check` is in `ring`, which is the [`checking_ring`] of the count's.
pub(crate) fn compare(count: Tally, check: &Tally, ring: Ring, track: Track) -> Result<()> {
    let count = count.settled(ring, track);
    if count == *check {
        return Ok(());
    }
    let message = format!(
        "verification failed: the two routes give {} and {} ({ring}); trust neither",
        count.total(),
        check.total(),
    );
    Err(Error::new(ErrorKind::Mismatch, message))
}
