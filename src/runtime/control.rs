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
    /// The most work that a draw may take, in rough nanoseconds that are the same on any machine.
    most_work: f64,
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
            most_work: f64::INFINITY,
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
            most_work: f64::INFINITY,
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

    /// Makes the control stop a draw that takes more than this work.
    pub fn allowing(self, most_work: f64) -> Self {
        Self { most_work, ..self }
    }

    /// Fails as if the time were up, if a draw that has taken so much work is past what is allowed.
    pub fn check_work(&self, work: f64) -> Result<()> {
        if work > self.most_work {
            return Err(Error::new(ErrorKind::Timeout, "the draw has had its turn"));
        }
        Ok(())
    }

    /// Takes the result of work that ran [within](Self::within) a shorter time. It gives `None` if
    /// just that time ran out.
    pub fn unless_cut_short<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.is_stop() => self.check().map(|()| None),
            result => result.map(Some),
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
