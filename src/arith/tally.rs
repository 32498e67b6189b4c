//! The result of a scan, which is its counts by weight, and the ring and track that it was asked
//! for.

use std::collections::BTreeMap;
use std::fmt;

use dashu_int::UBig;
use serde::{Deserialize, Serialize};

use super::Weights;

/// The numbers that a count is wanted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ring {
    Exact,
    /// The count is wanted modulo a number from 1 to [`Self::MOST_MODULUS`].
    Modulo(u64),
    /// Any proven upper bound on the count will do.
    Bound,
}

impl Ring {
    /// The largest modulus, at which the sum of two residues still fits a word.
    pub const MOST_MODULUS: u64 = 1 << 63;

    pub fn reduce(self, count: UBig) -> UBig {
        match self {
            Self::Modulo(modulus) => (count % modulus).into(),
            Self::Exact | Self::Bound => count,
        }
    }
}

/// Fingerprints and the names of parts rely on this text.
impl fmt::Display for Ring {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact => out.write_str("exact"),
            Self::Modulo(modulus) => write!(out, "mod {modulus}"),
            Self::Bound => out.write_str("bound"),
        }
    }
}

/// What a scan does with the weights of the tiles. Fingerprints rely on the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Track {
    /// All weights are 0.
    Plain = 0,
    /// The scan keeps a count for each total weight.
    Every = 1,
    /// The scan keeps the least total weight, and the count of the tilings that have it.
    Least = 2,
}

impl Track {
    /// Returns how many values a table holds for each state, when tilings have this many weights.
    pub fn depth(self, weights: usize) -> usize {
        match self {
            Self::Plain => 1,
            Self::Every => weights,
            // The two values are a score and a count.
            Self::Least => 2,
        }
    }
}

/// The number of tilings of each total weight. Under [`Track::Least`] the one entry stays even if
/// its residue is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "StoredTally", try_from = "StoredTally")]
pub(crate) struct Tally(pub BTreeMap<Weights, UBig>);

/// A tally as files hold it: each weight, with its count in decimal.
type StoredTally = Vec<(Weights, String)>;

impl Tally {
    pub fn single(weight: u64, count: UBig) -> Self {
        Self(BTreeMap::from([(weight.into(), count)]))
    }

    /// Makes the tally of this many tilings that weigh nothing.
    pub fn weightless(count: UBig) -> Self {
        Self::single(0, count)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, weight: u64, count: &UBig) {
        self.add_at(weight.into(), count);
    }

    pub fn add_at(&mut self, weights: Weights, count: &UBig) {
        *self.0.entry(weights).or_default() += count;
    }

    pub fn add_all(&mut self, other: &Self) {
        for (weights, count) in &other.0 {
            self.add_at(weights.clone(), count);
        }
    }

    /// Returns the tally of two independent regions together. It calls `go_on` now and then, and
    /// fails if that does.
    pub fn times<E>(&self, other: &Self, go_on: impl Fn() -> Result<(), E>) -> Result<Self, E> {
        let mut product = Self::default();
        for (our_weight, our_count) in &self.0 {
            go_on()?;
            for (their_weight, their_count) in &other.0 {
                product.add_at(our_weight.plus(their_weight), &(our_count * their_count));
            }
        }
        Ok(product)
    }

    pub fn total(&self) -> UBig {
        self.0.values().sum()
    }

    /// Reduces the counts, and drops the entries that `track` has no use for.
    pub fn settled(self, ring: Ring, track: Track) -> Self {
        let entries = self.0.into_iter();
        let reduced = entries.map(|(weight, count)| (weight, ring.reduce(count)));
        Self(match track {
            Track::Least => reduced.take(1).collect(),
            Track::Plain | Track::Every => reduced.filter(|(_, count)| !count.is_zero()).collect(),
        })
    }
}

impl From<Tally> for StoredTally {
    fn from(tally: Tally) -> Self {
        let in_decimal = |(weight, count): (Weights, UBig)| (weight, count.to_string());
        tally.0.into_iter().map(in_decimal).collect()
    }
}

impl TryFrom<StoredTally> for Tally {
    type Error = <UBig as std::str::FromStr>::Err;

    fn try_from(entries: StoredTally) -> Result<Self, Self::Error> {
        let mut tally = Self::default();
        for (weight, count) in entries {
            tally.add_at(weight, &count.parse()?);
        }
        Ok(tally)
    }
}
