//! A route: all that is decided about how one region is counted. Every route gives the same count.
//!
//! Checkpoints store routes as JSON, so names here are part of a file format.

use serde::{Deserialize, Serialize};

use super::rewrite::Rewrite;
use crate::arith::vector::Arithmetic;
use crate::arith::{Ring, Track};
use crate::cover::SiteOrder;
use crate::engines::dimers::EquationOrder;
use crate::engines::search::Pruning;
use crate::engines::split::Scheme;
use crate::files::stored::Purpose;
use crate::grid::Symmetry;
use crate::model::Instance;
use crate::runtime::Engine;

/// The sum of two residues must fit a 32-bit lane.
const MOST_NARROW_MODULUS: u64 = 1 << 31;

/// What a route is wanted for.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub region: &'a Instance,
    pub ring: Ring,
    pub purpose: Purpose,
    pub goal: Goal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Count,
    /// The bound or one residue of a count by primes, from the plan of that count.
    Stage,
    /// The cost of the route that a count would take.
    Forecast,
    /// The count after each of this many rows.
    EachLength(usize),
    /// The proved recurrence of a strip.
    Series,
    /// Tilings at random.
    Draw,
    /// Each tiling in turn.
    List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Route {
    /// The turn or flip after which the region is scanned from its top row down.
    pub orientation: Symmetry,
    #[serde(default)]
    pub rewrite: Rewrite,
    pub method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "engine", rename_all = "snake_case")]
pub(super) enum Method {
    Backtrack,
    Memo(MemoSettings),
    Strip { first_terms: TermSource },
    Split { scheme: Scheme, numbers: Numbers },
    Determinant { order: EquationOrder },
    Search { pruning: Pruning, branches: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct MemoSettings {
    pub order: SiteOrder,
    /// If this is a number, the scan gives up when it holds more states, and is routed again.
    pub most_states: Option<usize>,
    /// Whether the profiles that lead nowhere are found first.
    pub avoids_dead_ends: bool,
}

/// Where a strip's first terms come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum TermSource {
    Automaton,
    /// A DP over the first rows.
    Scan,
}

/// What `split` counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Numbers {
    /// An exact count from one scan.
    Limbs { bits: u32 },
    /// The same from `turn` passes forwards, and the rest backwards from the end.
    LimbsFromBothEnds { bits: u32, turn: usize },
    /// An exact count from a bound, and a scan modulo each of enough primes.
    Primes,
    /// Residues in 32-bit lanes.
    NarrowResidues,
    /// Residues in 64-bit lanes.
    WideResidues,
    /// A close bound from one scan.
    Floats,
    /// A loose bound, with no scan.
    Formula,
}

impl Route {
    /// The region as it is scanned: turned, and rewritten.
    pub fn scanned(self, region: &Instance) -> Instance {
        self.rewrite.apply(region, self.orientation)
    }
}

impl Method {
    pub fn engine(self) -> Engine {
        match self {
            Self::Backtrack => Engine::Backtrack,
            Self::Memo(_) => Engine::Memo,
            Self::Strip { .. } => Engine::Recurrence,
            Self::Split { .. } => Engine::Split,
            Self::Determinant { .. } => Engine::Determinant,
            Self::Search { .. } => Engine::Search,
        }
    }
}

impl Numbers {
    /// The arithmetic of the one scan that gives a count in `ring`. `None` if these numbers take
    /// some other number of scans, or cannot give such a count.
    pub fn arithmetic(self, ring: Ring, track: Track) -> Option<Arithmetic> {
        match (self, ring) {
            (Self::Limbs { bits } | Self::LimbsFromBothEnds { bits, .. }, Ring::Exact) => {
                Some(Arithmetic::Limbs { bits })
            }
            (Self::Floats, Ring::Bound) => Some(Arithmetic::Float),
            (Self::WideResidues, Ring::Modulo(modulus)) => Some(Arithmetic::Wide(modulus)),
            (Self::NarrowResidues, Ring::Modulo(modulus)) => {
                // Scores need wide lanes.
                let fits = modulus <= MOST_NARROW_MODULUS && track != Track::Least;
                fits.then_some(Arithmetic::Narrow(modulus as u32))
            }
            _ => None,
        }
    }
}
