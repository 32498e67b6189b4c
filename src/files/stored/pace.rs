//! When a checkpoint is worth saving: often enough to lose little, and seldom enough to cost
//! little.

use std::time::Duration;

use crate::runtime::Control;

/// Work for at least this many times as long as a save takes, between saves.
const WORK_PER_SAVE: f64 = 30.0;
/// No save is taken to be quicker than a sync on a fast disk.
const LEAST_SECONDS_PER_SAVE: f64 = 0.002;
/// Until a large save has been timed, the disk is taken to write 500 MB a second.
const GUESSED_SECONDS_PER_BYTE: f64 = 2e-9;
/// The time of a save larger than this is put down to its bytes, and not to the sync.
const LARGE_SAVE_BYTES: u64 = 1 << 20;
/// A disk that is full will not be less so in a moment.
const LEAST_SECONDS_PER_FAILURE: f64 = 1.0;

pub(crate) struct Pace {
    clock: Control,
    /// The time on that clock at which the last save ended.
    last_save: Duration,
    seconds_per_save: f64,
    seconds_per_byte: f64,
}

impl Pace {
    /// Makes a pace that has a clock of its own.
    #[cfg(feature = "cli")]
    pub fn new() -> Self {
        Self::on(Control::new(&crate::runtime::Options::default()))
    }

    pub fn on(clock: Control) -> Self {
        Self {
            last_save: clock.elapsed(),
            clock,
            seconds_per_save: LEAST_SECONDS_PER_SAVE,
            seconds_per_byte: GUESSED_SECONDS_PER_BYTE,
        }
    }

    pub fn now(&self) -> Duration {
        self.clock.elapsed()
    }

    /// Whether enough time has passed to spend some on saving this many bytes.
    pub fn is_due(&self, bytes: u64) -> bool {
        let cost = self.seconds_per_save + self.seconds_per_byte * bytes as f64;
        (self.now() - self.last_save).as_secs_f64() > WORK_PER_SAVE * cost
    }

    pub fn record_save(&mut self, bytes: u64, took: Duration) {
        self.last_save = self.now();
        if bytes > LARGE_SAVE_BYTES {
            self.seconds_per_byte = took.as_secs_f64() / bytes as f64;
        } else {
            self.seconds_per_save = took.as_secs_f64().max(LEAST_SECONDS_PER_SAVE);
        }
    }

    pub fn record_failure(&mut self, took: Duration) {
        self.last_save = self.now();
        self.seconds_per_save = took.as_secs_f64().max(LEAST_SECONDS_PER_FAILURE);
    }
}
