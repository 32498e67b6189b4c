//! How to run a count, as opposed to what to count.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::machine;
use crate::Error;

/// A method of counting. All give the same answer.
///
/// ```
/// assert_eq!("memo".parse::<tilecount::Engine>()?.to_string(), "memo");
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the problem.
    #[default]
    Auto,
    /// Depth-first search, in time proportional to the count or worse.
    Backtrack,
    /// The broken-profile DP in a hash table.
    Memo,
    /// The same DP planned on half-frontiers, and replayed with SIMD on all threads.
    Split,
    /// The linear recurrence of a plain strip, in time logarithmic in its length.
    Recurrence,
}

impl fmt::Display for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Auto => "auto",
            Self::Backtrack => "backtrack",
            Self::Memo => "memo",
            Self::Split => "split",
            Self::Recurrence => "recurrence",
        })
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        [
            Self::Auto,
            Self::Backtrack,
            Self::Memo,
            Self::Split,
            Self::Recurrence,
        ]
        .into_iter()
        .find(|engine| engine.to_string().eq_ignore_ascii_case(name))
        .ok_or_else(|| {
            Error::input(format!(
                "'{name}' is none of auto, split, memo, backtrack and recurrence"
            ))
        })
    }
}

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
    /// When to give up.
    pub timeout: Option<Duration>,
    /// Count again by an independent route, and fail if the two differ.
    pub verify: bool,
    /// A file to save progress in, and to go on from if it exists.
    pub checkpoint: Option<PathBuf>,
    /// Lets another thread watch and stop the run.
    pub monitor: Monitor,
}

impl Options {
    /// The number of threads in force.
    pub fn thread_limit(&self) -> usize {
        self.threads.map_or_else(machine::cores, |threads| {
            threads.clamp(1, machine::MAX_THREADS)
        })
    }

    /// The memory budget in force, in bytes: [`Self::memory`], but no more than the process may use.
    pub fn memory_limit(&self) -> u64 {
        self.memory.map_or_else(machine::default_memory, |bytes| {
            bytes.min(machine::memory_ceiling())
        })
    }
}

/// A handle on a running count. Clones watch the same run.
///
/// ```
/// use std::sync::{Arc, atomic::AtomicBool};
/// use tilecount::{Board, ErrorKind, Monitor, Options, Problem, TileSet};
/// let mut options = Options::default();
/// options.monitor = Monitor::with_stop_flag(Arc::new(AtomicBool::new(true)));
/// let problem = Problem::new(Board::rectangle(30, 30), TileSet::squares([1, 2])?);
/// assert_eq!(problem.count_with(&options).unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Monitor {
    stop: Arc<AtomicBool>,
    progress: Arc<AtomicU64>,
    failed_save: Arc<Mutex<Option<Error>>>,
}

impl Monitor {
    /// A monitor whose run saves its checkpoint, if it has one, and stops soon after `stop` is raised.
    pub fn with_stop_flag(stop: Arc<AtomicBool>) -> Self {
        Self {
            stop,
            ..Self::default()
        }
    }

    /// Roughly how much of the work is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        f64::from_bits(self.progress.load(Relaxed))
    }

    /// Why a checkpoint could not be saved since the last call, if one could not. The count goes on regardless.
    pub fn take_failed_save(&self) -> Option<Error> {
        self.failed_save.lock().ok()?.take()
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    pub(super) fn set_progress(&self, done: f64) {
        self.progress.store(done.to_bits(), Relaxed);
    }

    pub(super) fn report_failed_save(&self, error: Error) {
        if let Ok(mut slot) = self.failed_save.lock() {
            *slot = Some(error);
        }
    }
}
