//! The parts into which a checkpoint divides a job.

use serde::{Deserialize, Serialize};

use crate::arith::Ring;
use crate::engines::Purpose;
use crate::model::Fingerprint;

/// One region in one ring. It is stored as words, such as `count 5f0c…e1 mod 7`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Part {
    pub purpose: Purpose,
    /// The fingerprint of the region after it has been turned for its scan, and before any
    /// rewriting.
    pub region: Fingerprint,
    pub ring: Ring,
}

impl Part {
    /// The part that the first of `words` name, and the words that are left.
    pub(super) fn parse<'a, 'b>(words: &'a [&'b str]) -> Option<(Self, &'a [&'b str])> {
        let (purpose, region, rest) = match words {
            ["count", region, rest @ ..] => (Purpose::Count, region, rest),
            ["check", region, rest @ ..] => (Purpose::Check, region, rest),
            _ => return None,
        };
        let (ring, rest) = match rest {
            ["exact", rest @ ..] => (Ring::Exact, rest),
            ["bound", rest @ ..] => (Ring::Bound, rest),
            ["mod", modulus, rest @ ..] => (Ring::Modulo(modulus.parse().ok()?), rest),
            _ => return None,
        };
        let part = Self {
            purpose,
            region: Fingerprint(region.to_string()),
            ring,
        };
        Some((part, rest))
    }

    pub(super) fn in_ring(&self, ring: Ring) -> Self {
        Self {
            ring,
            ..self.clone()
        }
    }
}

impl From<Part> for String {
    fn from(part: Part) -> Self {
        let purpose = match part.purpose {
            Purpose::Count => "count",
            Purpose::Check => "check",
        };
        format!("{purpose} {} {}", part.region, part.ring)
    }
}

impl TryFrom<String> for Part {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let words: Vec<_> = name.split(' ').collect();
        match Self::parse(&words) {
            Some((part, [])) => Ok(part),
            _ => Err("no part has this name"),
        }
    }
}
