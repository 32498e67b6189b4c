//! Reads the header of a version 1 checkpoint.
//!
//! It stores no route. Instead, words after a part's name say what work was being done on it, and
//! the rest of the route is the one that release 0.1 would have taken.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::part::Part;
use crate::arith::{Ring, Tally};
use crate::engines::split::Numbers;
use crate::model::Fingerprint;

/// The engine that a version 1 file was using on a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version1Work {
    Memo,
    Split(Numbers),
}

#[derive(Deserialize)]
struct Version1Header {
    job: Fingerprint,
    finished: BTreeMap<String, Tally>,
    scan: Option<String>,
}

/// The header in today's terms.
pub(super) struct Migrated {
    pub job: Fingerprint,
    pub finished: BTreeMap<Part, Tally>,
    pub work: BTreeMap<Part, Version1Work>,
    pub scan: Option<Part>,
}

/// Reads the header, or gives `None` if it is not one that release 0.1 could have written.
pub(super) fn migrate(json: &[u8]) -> Option<Migrated> {
    let header: Version1Header = serde_json::from_slice(json).ok()?;
    let mut migrated = Migrated {
        job: header.job,
        finished: BTreeMap::new(),
        work: BTreeMap::new(),
        scan: None,
    };
    for (name, tally) in header.finished {
        let words: Vec<_> = name.split(' ').collect();
        let (part, _) = migrated.read_part(&words)?;
        migrated.finished.insert(part, tally);
    }
    if let Some(name) = header.scan {
        let words: Vec<_> = name.split(' ').collect();
        let (part, rest) = migrated.read_part(&words)?;
        migrated
            .work
            .insert(part.clone(), scan_work(part.ring, rest)?);
        migrated.scan = Some(part);
    }
    Some(migrated)
}

impl Migrated {
    /// The part that `words` name, and the words that describe its scan.
    ///
    /// An exact count by primes named its bound and each prime after itself. They are parts in
    /// their own rings now.
    fn read_part<'a, 'b>(&mut self, words: &'a [&'b str]) -> Option<(Part, &'a [&'b str])> {
        let (part, rest) = Part::parse(words)?;
        let (ring, rest) = match rest {
            ["split", "bound", rest @ ..] => (Ring::Bound, rest),
            ["split", "prime", prime, rest @ ..] => (Ring::Modulo(prime.parse().ok()?), rest),
            ["split", rest @ ..] | rest => return Some((part, rest)),
        };
        let stage = part.in_ring(ring);
        self.work.insert(part, Version1Work::Split(Numbers::Primes));
        Some((stage, rest))
    }
}

fn scan_work(ring: Ring, words: &[&str]) -> Option<Version1Work> {
    let numbers = match (words, ring) {
        (["memo"], _) => return Some(Version1Work::Memo),
        (["limbs", bits], _) => Numbers::Limbs {
            bits: bits.parse().ok()?,
        },
        (["lanes", "16"], Ring::Bound) => Numbers::Floats,
        (["lanes", "16"], _) => Numbers::NarrowResidues,
        (["lanes", "8"], _) => Numbers::WideResidues,
        _ => return None,
    };
    Some(Version1Work::Split(numbers))
}
