//! How another thread watches and stops a run.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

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
    progress: Arc<AtomicU64>,
    failed_save: Arc<Mutex<Option<Error>>>,
    /// The number of [`Saving`]s that live.
    saves: Arc<AtomicUsize>,
    has_saved_work: Arc<AtomicBool>,
    restarted: Arc<Mutex<Option<Instant>>>,
}

/// While this lives, the run would lose work if its process were ended.
pub(crate) struct Saving(Arc<AtomicUsize>);

impl Drop for Saving {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Monitor {
    /// A monitor whose run saves its checkpoint, if it has one, and stops soon after `stop` is
    /// raised.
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

    /// Why a checkpoint could not be saved since the last call, if one could not. The count goes on
    /// regardless.
    pub fn take_failed_save(&self) -> Option<Error> {
        self.failed_save.lock().ok()?.take()
    }

    /// Whether the run is in a scan that it would save in its checkpoint before it stopped, or is
    /// saving now.
    pub fn has_unsaved_work(&self) -> bool {
        self.saves.load(Relaxed) > 0
    }

    /// Makes [`Options::timeout`](crate::Options::timeout) count from now, so that it can be a
    /// limit on each of a run's results. That holds for every run with this monitor.
    pub fn restart_clock(&self) {
        if let Ok(mut restarted) = self.restarted.lock() {
            *restarted = Some(Instant::now());
        }
    }

    /// For one of several runs that are stopped together. Its progress and its clock are its own.
    #[cfg(feature = "cli")]
    pub(crate) fn of_part(&self) -> Self {
        Self {
            stop: self.stop.clone(),
            saves: self.saves.clone(),
            has_saved_work: self.has_saved_work.clone(),
            ..Self::default()
        }
    }

    pub(super) fn restarted(&self) -> Option<Instant> {
        *self.restarted.lock().ok()?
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

    /// Whether a checkpoint has gained any work from the run.
    #[cfg(feature = "cli")]
    pub(crate) fn has_saved_work(&self) -> bool {
        self.has_saved_work.load(Relaxed)
    }

    pub(crate) fn report_saved_work(&self) {
        self.has_saved_work.store(true, Relaxed);
    }

    pub(crate) fn report_failed_save(&self, error: Error) {
        if let Ok(mut slot) = self.failed_save.lock() {
            *slot = Some(error);
        }
    }
}
