//! Finds which of a pass's new halves occur alike.
//!
//! Two halves need the same tape if they occur with exactly the same halves and claims. Such halves
//! form a *class*. Each half gets a digest of what it occurs with, to which threads can add in any
//! order. Two classes with one digest would share a tape, with zeros in the gaps, so no count rests
//! on the digests.
//!
//! A digest depends on keys alone, and not on how the last pass was grouped. So where the states
//! recur, so do the groups.

use super::frontier::HalfGroup;
use super::runs::Runs;
use crate::cover::hash_of_words;

/// The number of samples by which similar classes are found.
const SAMPLES: usize = 4;

/// A digest of a set of halves, or of the halves and claims that one new half occurs with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Digest {
    /// The least hash in the set, under each of several hash functions. Two sets agree in one about
    /// as often as an item of either is in both, so sorting brings similar sets together.
    samples: [u32; SAMPLES],
    /// The sum of the hashes.
    sum: u64,
}

impl Digest {
    pub const EMPTY: Self = Self {
        samples: [u32::MAX; SAMPLES],
        sum: 0,
    };

    fn of_key(key: &[u64]) -> Self {
        let hash = hash_of_words(key);
        let rehashed = |round: usize| hash_of_words(&[hash, round as u64 + 1]);
        Self {
            // Two samples are added later, and must stay below those of the empty set.
            samples: std::array::from_fn(|sample| rehashed(sample) as u32 >> 1),
            // Sums are multiplied later, and an odd factor loses no bits.
            sum: rehashed(SAMPLES) | 1,
        }
    }

    /// Returns the digest of the union of two sets that share nothing.
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self {
            samples: std::array::from_fn(|at| self.samples[at].min(other.samples[at])),
            sum: self.sum.wrapping_add(other.sum),
        }
    }

    /// Returns the digest of these halves, each under one claim. There must be some.
    #[inline(always)]
    fn under(self, claim: Self) -> Self {
        Self {
            samples: std::array::from_fn(|at| self.samples[at] + claim.samples[at]),
            sum: self.sum.wrapping_mul(claim.sum),
        }
    }
}

/// The digest of each new half, as far as some of the tapes tell it.
pub(super) struct HalfDigests(pub Vec<Digest>);

impl HalfDigests {
    pub fn new(halves: usize) -> Self {
        Self(vec![Digest::EMPTY; halves])
    }

    /// Adds the runs of one group's tape.
    pub fn add(&mut self, group: &HalfGroup, Runs { runs, stored }: &Runs) {
        let of_members = digest_of_each_set_of_classes(group);
        for run in runs {
            // A claim and a half with the same key must not be interchangeable.
            let claim = Digest::of_key(&[hash_of_words(&run.claim) ^ 1]);
            for stored in &stored[run.stores.clone()] {
                let added = of_members[usize::from(stored.members.0)].under(claim);
                let digest = &mut self.0[stored.half as usize];
                *digest = digest.and(added);
            }
        }
    }

    /// Adds what other tapes tell.
    pub fn with(mut self, others: Self) -> Self {
        for (digest, other) in self.0.iter_mut().zip(others.0) {
            *digest = digest.and(other);
        }
        self
    }
}

fn digest_of_each_set_of_classes(group: &HalfGroup) -> Vec<Digest> {
    let mut digests = vec![Digest::EMPTY];
    for keys in group.keys_by_class() {
        let halves = keys.chunks_exact(group.words()).map(Digest::of_key);
        let class = halves.fold(Digest::EMPTY, Digest::and);
        for without_class in 0..digests.len() {
            digests.push(digests[without_class].and(class));
        }
    }
    digests
}
