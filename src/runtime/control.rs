//! Whether work may go on: the clock, and the flag that cancels it.

use std::time::{Duration, Instant};

use super::monitor::Monitor;
use super::options::Options;
use super::pool::Seat;
use crate::error::{Error, ErrorKind, Result};

#[derive(Clone)]
pub(crate) struct Control {
    started: Instant,
    timeout: Option<Duration>,
    monitor: Option<Monitor>,
    seat: Option<Seat>,
}

impl Control {
    /// The clock starts now.
    pub fn new(options: &Options) -> Self {
        Self {
            started: Instant::now(),
            timeout: options.timeout,
            monitor: Some(options.monitor.clone()),
            seat: options.seat.clone(),
        }
    }

    /// A control with the same clock that lets work run to its end.
    pub fn never_stopping(&self) -> Self {
        Self {
            started: self.started,
            timeout: None,
            monitor: None,
            seat: None,
        }
    }

    /// A control for a part of the work, whose time is up after this long at the latest.
    pub fn within(&self, patience: Duration) -> Self {
        Self {
            started: Instant::now(),
            timeout: Some(patience.min(self.time_left())),
            ..self.clone()
        }
    }

    pub fn time_left(&self) -> Duration {
        let left_of = |limit: Duration| limit.saturating_sub(self.elapsed());
        self.timeout.map_or(Duration::MAX, left_of)
    }

    /// Fails if the work was cancelled or is out of time.
    pub fn check(&self) -> Result<()> {
        self.check_is_wanted()?;
        if let Some(limit) = self.timeout
            && self.elapsed() > limit
            && self.restarted().is_none_or(|time| time.elapsed() > limit)
        {
            let message = format!("no answer within the time limit of {limit:?}");
            return Err(Error::new(ErrorKind::Timeout, message));
        }
        Ok(())
    }

    /// Fails if the work was cancelled, whatever the time.
    pub fn check_is_wanted(&self) -> Result<()> {
        // A run that is crowded out would otherwise go on by a leaner and slower route.
        let is_crowded_out = self.seat.as_ref().is_some_and(Seat::is_crowded_out);
        if is_crowded_out || self.monitor.as_ref().is_some_and(Monitor::is_stopped) {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        Ok(())
    }

    fn restarted(&self) -> Option<Instant> {
        self.monitor.as_ref()?.restarted()
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}
