//! The last line of defence for `--timeout`, `--memory` and signals.
//!
//! The library looks at the clock and reserves its memory, and so stops cleanly. But it cannot look
//! up from one product of huge numbers, and it does not see the program's own input and pictures.
//! So a thread watches the whole process, and ends it if it goes well past a limit.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, Once};
use std::thread;
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::output::note;
use super::{allocator, exit, progress, signals};
use crate::runtime::locked;
use crate::{Error, ErrorKind, Monitor, Options};

/// The time that the work has to stop by itself. Freeing gigabytes takes as long again.
const GRACE: Duration = Duration::from_millis(200);
/// The process may hold this much memory beyond its limit before it is ended.
const SLACK_BYTES: u64 = 12 << 20;
/// It may also exceed the limit by one part in this many. A long count must not be lost for a
/// trifle.
const SLACK_PARTS: u64 = 100;
/// Pages are not filled faster than this, which says how long the next look can wait.
const MOST_BYTES_PER_SECOND: f64 = 16e9;
const SHORTEST_NAP: Duration = Duration::from_micros(500);
const LONGEST_NAP: Duration = Duration::from_millis(20);

static WATCH: LazyLock<Mutex<Watchdog>> = LazyLock::new(Mutex::default);
/// Rises before and after each write to standard output, so it is odd during one.
static WRITES: AtomicU64 = AtomicU64::new(0);

#[derive(Default)]
struct Watchdog {
    /// When the clock was started, and the limit.
    time: Option<(Instant, Duration)>,
    memory: Option<u64>,
    /// The run that has a checkpoint, if one does.
    saver: Option<(Monitor, PathBuf)>,
    /// Since when the work has had reason to stop, and nothing to save.
    overdue_since: Option<Instant>,
    has_said_it_is_saving: bool,
    /// The value of [`WRITES`] at the last look.
    writes: u64,
    advice: Option<&'static str>,
}

/// Sets a time limit, whose clock starts now.
pub fn limit_time(limit: Duration) {
    start().time = Some((Instant::now(), limit));
}

/// Lifts the time limit. An answer that is known must not be cut short because its reader is slow.
pub fn stop_the_clock() {
    watch().time = None;
}

/// Sets advice to add to the message, if the program is ended for want of time or memory.
pub fn advise_at_limit(advice: &'static str) {
    watch().advice = Some(advice);
}

/// Sets a limit on memory. If there are several, as for a sweep's cases, the greatest holds.
pub fn limit_memory(limit: u64) {
    let mut watch = start();
    let limit = watch.memory.map_or(limit, |other| other.max(limit));
    watch.memory = Some(limit);
    allocator::refuse_more_than(with_slack(limit));
}

/// If the run has a checkpoint, a signal or the time limit lets it save that first.
pub fn save_before_stopping(options: &mut Options) {
    if let Some(path) = &options.checkpoint {
        options.monitor = signals::stopping_monitor();
        start().saver = Some((options.monitor.clone(), path.clone()));
    }
}

/// Work that is held up by the reader of its output is not ended in the middle of a line for that.
pub(super) fn allowing_for_reader<T>(write: impl FnOnce() -> T) -> T {
    WRITES.fetch_add(1, Relaxed);
    let written = write();
    WRITES.fetch_add(1, Relaxed);
    written
}

/// Says how to go on, after a run has saved some work in this checkpoint and stopped.
pub fn with_advice_to_resume(error: Error, checkpoint: &Path) -> Error {
    let path = checkpoint.display();
    error.and(format!("the same command goes on from {path}"))
}

/// Adds the advice, if the error is for want of time or memory.
pub fn with_advice_at_limit(error: Error, advice: &str) -> Error {
    match error.kind() {
        ErrorKind::Memory | ErrorKind::Timeout => error.and(advice),
        _ => error,
    }
}

fn with_slack(limit: u64) -> u64 {
    limit.saturating_add(SLACK_BYTES.max(limit / SLACK_PARTS))
}

fn watch() -> MutexGuard<'static, Watchdog> {
    locked(&WATCH)
}

fn start() -> MutexGuard<'static, Watchdog> {
    static THREAD: Once = Once::new();
    // If no thread can be had, the library still keeps its own limits.
    THREAD.call_once(|| drop(thread::Builder::new().spawn(keep_watch)));
    watch()
}

fn keep_watch() {
    loop {
        let mut watch = watch();
        watch.end_if_overdue();
        let nap = watch.end_if_too_large();
        drop(watch);
        thread::sleep(nap.clamp(SHORTEST_NAP, LONGEST_NAP));
    }
}

impl Watchdog {
    fn end_if_overdue(&mut self) {
        if self.is_held_up_by_reader() {
            self.overdue_since = None;
        }
        let Some(reason) = self.reason_to_stop() else {
            return;
        };
        if self
            .overdue_since
            .get_or_insert_with(Instant::now)
            .elapsed()
            < GRACE
        {
            return;
        }
        let saver = self.saver.as_ref();
        if saver.is_none_or(|(monitor, _)| !monitor.has_unsaved_work()) {
            if let Some(failed_save) = saver.and_then(|(monitor, _)| monitor.take_failed_save()) {
                note(failed_save);
            }
            self.end(match saver {
                Some((monitor, path)) if monitor.has_saved_work() => {
                    with_advice_to_resume(reason, path)
                }
                Some((_, path)) => reason.with_nothing_saved_in(path),
                None => reason,
            });
        }
        self.overdue_since = None;
        if !std::mem::replace(&mut self.has_said_it_is_saving, true) {
            progress::clear();
            note("saving the checkpoint, once the row under way is done");
        }
    }

    fn is_held_up_by_reader(&mut self) -> bool {
        let before = std::mem::replace(&mut self.writes, WRITES.load(Relaxed));
        self.writes == before && before % 2 == 1
    }

    fn reason_to_stop(&self) -> Option<Error> {
        if signals::have_asked_to_stop() {
            return Some(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        let (started, limit) = self.time?;
        let message = || format!("no answer within the time limit of {limit:?}");
        (started.elapsed() > limit).then(|| Error::new(ErrorKind::Timeout, message()))
    }

    /// Returns how long it would take to become so.
    fn end_if_too_large(&self) -> Duration {
        let Some(limit) = self.memory else {
            return LONGEST_NAP;
        };
        let most = with_slack(limit);
        let mut held = allocator::resident_bytes();
        if held > most {
            allocator::release_free_memory();
            held = allocator::resident_bytes();
        }
        if held > most {
            let limit = ByteSize(limit);
            let message =
                format!("this needs more than the memory budget of {limit}; raise --memory");
            self.end(Error::memory(message));
        }
        Duration::from_secs_f64((most - held) as f64 / MOST_BYTES_PER_SECOND)
    }

    fn end(&self, error: Error) -> ! {
        progress::clear();
        match self.advice {
            Some(advice) => exit::with(&with_advice_at_limit(error, advice)),
            None => exit::with(&error),
        }
    }
}
