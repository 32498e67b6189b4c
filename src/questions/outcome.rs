//! The answer to a count.

use std::time::Duration;

use dashu_int::UBig;

use super::stabilisers::SubgroupCount;
use crate::arith::{Ring, Tally, Track};
use crate::planner::Report;
use crate::runtime::Engine;

/// A count, and what it took.
///
/// ```
/// use tilecount::{Board, Options, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(5, 5), TileSet::squares(1..=4)?);
/// problem.fewest = true;
/// let outcome = problem.count_with(&Options::default())?;
/// assert_eq!(outcome.by.unwrap()[0].0, 8);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The number of tilings; with [`Problem::fewest`](crate::Problem::fewest), of those with the
    /// fewest tiles, and likewise with the most. With [`Problem::sum`](crate::Problem::sum), it is
    /// that sum.
    pub count: UBig,
    /// With [`Problem::by`](crate::Problem::by), each number of tiles whose count is not 0, rising.
    /// With the fewest or the most, the one such number, even if the modulus makes its count 0.
    pub by: Option<Vec<(u64, UBig)>>,
    /// With [`By::Symmetry`](crate::By::Symmetry), the count for each subgroup of the symmetries, up
    /// to conjugacy, in rising order. Shards do not keep these.
    pub subgroups: Option<Vec<SubgroupCount>>,
    /// The engine that did the main part of the work.
    pub engine: Engine,
    /// The threads that it could use.
    pub threads: usize,
    /// The most states held at once.
    pub peak_states: u64,
    /// The nodes that backtracking visited, the states that a DP stored, or the equations that a
    /// determinant solved.
    pub work: u64,
    /// The time taken.
    pub elapsed: Duration,
}

impl Outcome {
    pub(super) fn new(tally: Tally, ring: Ring, track: Track, report: Report) -> Self {
        Self {
            count: ring.reduce(tally.total()),
            by: (track != Track::Plain).then(|| tally.0.into_iter().collect()),
            subgroups: None,
            engine: report.engine,
            threads: report.threads,
            peak_states: report.effort.peak_states,
            work: report.effort.work,
            elapsed: report.elapsed,
        }
    }
}
