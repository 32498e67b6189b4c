//! The result of a scan: counts by weight.

use std::collections::BTreeMap;

use dashu_int::UBig;
use serde::{Deserialize, Serialize};

/// The numbers that a scan counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ring {
    Exact,
    /// Modulo a number from 1 to 2^63.
    Modulo(u64),
    /// Any proven upper bound on the count will do.
    Bound,
}

impl Ring {
    pub fn reduce(self, count: UBig) -> UBig {
        match self {
            Self::Modulo(modulus) => (count % modulus).into(),
            _ => count,
        }
    }
}

/// Checkpoints name their parts with this.
impl std::fmt::Display for Ring {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exact => out.write_str("exact"),
            Self::Modulo(modulus) => write!(out, "mod {modulus}"),
            Self::Bound => out.write_str("bound"),
        }
    }
}

/// What a scan does with the weights of the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Track {
    /// All weights are 0.
    Plain = 0,
    /// A count for each total weight.
    Every = 1,
    /// The least total weight and its count.
    Least = 2,
}

/// Counts by total weight. Under [`Track::Least`] the one entry stays even if its residue is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<(u64, String)>", try_from = "Vec<(u64, String)>")]
pub(crate) struct Tally(pub BTreeMap<u64, UBig>);

impl Tally {
    pub fn single(weight: u64, count: UBig) -> Self {
        Self(BTreeMap::from([(weight, count)]))
    }

    pub fn add(&mut self, weight: u64, count: &UBig) {
        *self.0.entry(weight).or_default() += count;
    }

    pub fn add_all(&mut self, other: &Self) {
        other
            .0
            .iter()
            .for_each(|(&weight, count)| self.add(weight, count));
    }

    /// The tally of two independent regions together.
    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for (weight, count) in &self.0 {
            other
                .0
                .iter()
                .for_each(|(more, factor)| product.add(weight + more, &(count * factor)));
        }
        product
    }

    pub fn total(&self) -> UBig {
        self.0.values().sum()
    }

    /// Reduces the counts and drops the entries that `track` has no use for.
    pub fn settled(self, ring: Ring, track: Track) -> Self {
        let reduced = self
            .0
            .into_iter()
            .map(|(weight, count)| (weight, ring.reduce(count)));
        Self(match track {
            Track::Least => reduced.take(1).collect(),
            _ => reduced.filter(|(_, count)| !count.is_zero()).collect(),
        })
    }
}

impl From<Tally> for Vec<(u64, String)> {
    fn from(tally: Tally) -> Self {
        tally
            .0
            .into_iter()
            .map(|(weight, count)| (weight, count.to_string()))
            .collect()
    }
}

impl TryFrom<Vec<(u64, String)>> for Tally {
    type Error = <UBig as std::str::FromStr>::Err;

    fn try_from(entries: Vec<(u64, String)>) -> Result<Self, Self::Error> {
        entries
            .into_iter()
            .map(|(weight, count)| Ok((weight, count.parse()?)))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}
