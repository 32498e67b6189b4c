//! How another thread watches and stops a run.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::clock::Clock;
use super::lock::locked;
use crate::error::Error;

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
    /// The bits of an `f64`, which is the fraction of the work that is done.
    progress: Arc<AtomicU64>,
    failed_save: Arc<Mutex<Option<Error>>>,
    /// The number of [`Saving`] guards that exist.
    saves: Arc<AtomicUsize>,
    has_saved_work: Arc<AtomicBool>,
    clock: Clock,
    /// The time of the last call of [`Self::restart_clock`].
    restarted: Arc<Mutex<Option<Instant>>>,
}

/// A guard that a run holds while it would lose work if its process were ended.
pub(crate) struct Saving(Arc<AtomicUsize>);

impl Drop for Saving {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Monitor {
    /// Makes a monitor whose run stops soon after `stop` is raised. The run first saves its
    /// checkpoint, if it has one.
    pub fn with_stop_flag(stop: Arc<AtomicBool>) -> Self {
        Self {
            stop,
            ..Self::default()
        }
    }

    /// Makes a monitor whose runs measure their time by this clock.
    #[cfg(test)]
    pub(crate) fn with_clock(clock: Clock) -> Self {
        Self {
            clock,
            ..Self::default()
        }
    }

    /// Returns roughly how much of the work is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        f64::from_bits(self.progress.load(Relaxed))
    }

    /// Returns the error of a checkpoint's save, if one has failed since the last call. The count
    /// goes on regardless.
    pub fn take_failed_save(&self) -> Option<Error> {
        locked(&self.failed_save).take()
    }

    /// Says whether the run is saving its checkpoint now, or is in a scan that it would save before
    /// it stopped.
    pub fn has_unsaved_work(&self) -> bool {
        self.saves.load(Relaxed) > 0
    }

    /// Makes [`Options::timeout`](crate::Options::timeout) count from now, so that it can be a
    /// limit on each of a run's results. That holds for every run with this monitor.
    pub fn restart_clock(&self) {
        *locked(&self.restarted) = Some(self.clock.now());
    }

    /// Makes a monitor for one of several runs that are stopped together. That run has its own
    /// progress, and restarts only its own time limit.
    #[cfg(feature = "cli")]
    pub(crate) fn of_part(&self) -> Self {
        Self {
            stop: self.stop.clone(),
            saves: self.saves.clone(),
            has_saved_work: self.has_saved_work.clone(),
            clock: self.clock.clone(),
            ..Self::default()
        }
    }

    pub(super) fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(super) fn restarted(&self) -> Option<Instant> {
        *locked(&self.restarted)
    }

    pub(crate) fn saving(&self) -> Saving {
        self.saves.fetch_add(1, Relaxed);
        Saving(self.saves.clone())
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    pub(crate) fn set_progress(&self, done: f64) {
        self.progress.store(done.to_bits(), Relaxed);
    }

    /// Says whether a checkpoint has gained any work from the run.
    #[cfg(feature = "cli")]
    pub(crate) fn has_saved_work(&self) -> bool {
        self.has_saved_work.load(Relaxed)
    }

    pub(crate) fn report_saved_work(&self) {
        self.has_saved_work.store(true, Relaxed);
    }

    pub(crate) fn report_failed_save(&self, error: Error) {
        *locked(&self.failed_save) = Some(error);
    }
}
