//! Names for problems that are the same in every release and on every machine.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// 128 bits put an accidental collision out of reach.
const BYTES: usize = 16;

/// The start of a SHA-256 hash, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Fingerprint(pub(crate) String);

impl Fingerprint {
    pub fn of(description: impl AsRef<[u8]>) -> Self {
        let hash = Sha256::digest(description);
        let digits = hash[..BYTES].iter().map(|byte| format!("{byte:02x}"));
        Self(digits.collect())
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
