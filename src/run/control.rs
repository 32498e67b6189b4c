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

    /// Fails if the work was cancelled or is out of time.
    pub fn check(&self) -> Result<()> {
        // A run that is crowded out would otherwise go on by a leaner and slower route.
        let is_crowded_out = self.seat.as_ref().is_some_and(Seat::is_crowded_out);
        if is_crowded_out || self.monitor.as_ref().is_some_and(Monitor::is_stopped) {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        if let Some(limit) = self.timeout
            && self.elapsed() > limit
            && self.restarted().is_none_or(|time| time.elapsed() > limit)
        {
            let message = format!("no answer within the time limit of {limit:?}");
            return Err(Error::new(ErrorKind::Timeout, message));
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
