//! Whether work may go on. Every long loop asks, and so heeds the time limit and the stop flag.

use std::time::{Duration, Instant};

use super::clock::Clock;
use super::monitor::Monitor;
use super::options::Options;
use super::pool::Seat;
use crate::error::{Error, ErrorKind, Result};

/// The time that a run has taken, and the reasons for which it must stop.
#[derive(Clone)]
pub(crate) struct Control {
    clock: Clock,
    started: Instant,
    timeout: Option<Duration>,
    monitor: Option<Monitor>,
    seat: Option<Seat>,
}

impl Control {
    /// Makes a control whose time starts now.
    pub fn new(options: &Options) -> Self {
        let clock = options.monitor.clock();
        Self {
            clock: clock.clone(),
            started: clock.now(),
            timeout: options.timeout,
            monitor: Some(options.monitor.clone()),
            seat: options.seat.clone(),
        }
    }

    /// Makes a control that keeps the same time, but lets the work run to its end.
    pub fn never_stopping(&self) -> Self {
        Self {
            clock: self.clock.clone(),
            started: self.started,
            timeout: None,
            monitor: None,
            seat: None,
        }
    }

    /// Makes a control for a part of the work, whose time is up after `patience` at the latest.
    pub fn within(&self, patience: Duration) -> Self {
        Self {
            started: self.clock.now(),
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
            && self.since_restart().is_none_or(|time| time > limit)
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

    /// Returns the time since [`Monitor::restart_clock`] was last called, if it ever was.
    fn since_restart(&self) -> Option<Duration> {
        let restarted = self.monitor.as_ref()?.restarted()?;
        Some(self.clock.since(restarted))
    }

    pub fn elapsed(&self) -> Duration {
        self.clock.since(self.started)
    }
}
