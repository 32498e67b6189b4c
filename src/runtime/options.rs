//! How to run a count, as opposed to what to count.

use std::path::PathBuf;
use std::time::Duration;

use super::engine::Engine;
use super::machine::{self, Allowance};
use super::monitor::Monitor;
use super::pool::Seat;

/// The engine and the limits of a run. None of them changes the answer.
///
/// ```
/// use tilecount::{Board, ErrorKind, Options, Problem, TileSet};
/// let mut options = Options::default();
/// options.memory = Some(64 << 20);
/// let problem = Problem::new(Board::rectangle(100, 100), TileSet::squares([1, 2])?);
/// assert_eq!(problem.count_with(&options).unwrap_err().kind(), ErrorKind::Memory);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The method of counting.
    pub engine: Engine,
    /// The most threads to use; by default, the cores that the process may use.
    pub threads: Option<usize>,
    /// The most bytes to use; by default, most of what the process may use.
    pub memory: Option<u64>,
    /// The time after which the run gives up.
    pub timeout: Option<Duration>,
    /// Whether to count again by another route, and fail if the two differ.
    pub verify: bool,
    /// A file to save progress in, and to go on from if it exists.
    pub checkpoint: Option<PathBuf>,
    /// A folder in which a count's table may lie, if it does not fit the memory. Nothing is left
    /// there, however the process ends.
    pub scratch: Option<PathBuf>,
    /// The handle by which another thread can watch and stop the run.
    pub monitor: Monitor,
    /// The run's place among those that share the memory, if it shares it.
    pub(crate) seat: Option<Seat>,
}

impl Options {
    /// Returns the number of threads in force.
    pub fn thread_limit(&self) -> usize {
        machine::thread_limit(self.threads)
    }

    /// Returns the options for what follows once this much of the time has been spent.
    pub(crate) fn after(&self, elapsed: Duration) -> Self {
        Self {
            timeout: self.timeout.map(|limit| limit.saturating_sub(elapsed)),
            ..self.clone()
        }
    }

    /// Returns the memory budget in force, in bytes. That is [`Self::memory`], but no more than the
    /// process may use now.
    pub fn memory_limit(&self) -> u64 {
        Allowance::now().limit(self.memory)
    }
}
