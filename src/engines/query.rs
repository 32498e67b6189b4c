//! What the planner asks of the engines about one region.

use crate::arith::Ring;
use crate::model::Instance;
use crate::runtime::Engine;

#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub region: &'a Instance,
    pub ring: Ring,
    pub purpose: Purpose,
    pub goal: Goal,
}

/// Why a region is counted. A check must never be answered from the count that it checks, and
/// shares as little with that count as it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Count,
    Check,
}

/// The kind of answer that a query wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The count of the region.
    Count,
    /// The bound or one residue of a count that this engine makes by primes.
    Stage(Engine),
    /// The time and memory of the route that a count would take.
    Forecast,
    /// The count after each row, up to this many rows.
    EachLength(usize),
    /// Tilings drawn at random.
    Draw,
    /// Tilings as fast as they can be found, in any order.
    Find,
    /// Each tiling in turn, in little memory.
    List,
}

impl<'a> Query<'a> {
    /// Makes a query that is exact and is no check.
    pub fn exact(region: &'a Instance, goal: Goal) -> Self {
        Self {
            region,
            ring: Ring::Exact,
            purpose: Purpose::Count,
            goal,
        }
    }
}

impl Goal {
    /// Whether the goal is the count of the whole region, or the forecast of that count.
    pub fn is_total(self) -> bool {
        matches!(self, Self::Count | Self::Forecast)
    }

    /// Whether the goal is met by a [`Finder`](super::Finder), which needs no route.
    pub fn needs_finder(self) -> bool {
        matches!(self, Self::Find | Self::List)
    }
}
