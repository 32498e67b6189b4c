//! What the driver needs from an engine.

use std::time::Duration;

use crate::arith::Tally;
use crate::engines::Snapshot;
use crate::error::Result;
use crate::runtime::Limits;

/// Work that goes in steps.
pub(crate) trait Scan {
    /// Whether a step that is stopped halfway leaves the scan as it was before the step. If not,
    /// and there is a checkpoint to save, the driver lets each step finish.
    fn survives_interruption(&self) -> bool {
        false
    }

    /// Takes one step. A long one checks the limits as it goes.
    fn step(&mut self, limits: &Limits) -> Result<Status>;

    /// Roughly how much of the time is spent, from 0 to 1.
    fn progress(&self) -> f64;

    fn effort(&self) -> Effort;

    /// The state to go on from, if the scan can be resumed.
    fn snapshot(&self) -> Option<&dyn Snapshot> {
        None
    }
}

/// A scan that passes through the count of each shorter board.
pub(crate) trait RowByRow: Scan {
    /// The tilings of the rows so far, if the last step ended a row.
    fn tally_of_rows_done(&self) -> Option<Tally>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Unfinished,
    Finished,
    /// The scan grew past the size that it was told to give up at.
    GaveUp,
}

impl Status {
    pub fn finished_if(is_finished: bool) -> Self {
        if is_finished {
            Self::Finished
        } else {
            Self::Unfinished
        }
    }
}

/// What some work took, apart from time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    /// The most states held at once.
    pub peak_states: u64,
    /// The nodes searched, or the states stored.
    pub work: u64,
}

impl Effort {
    pub fn record(&mut self, states_held: u64, work: u64) {
        self.peak_states = self.peak_states.max(states_held);
        self.work += work;
    }

    /// This work and then that.
    pub fn then(mut self, other: Self) -> Self {
        self.record(other.peak_states, other.work);
        self
    }
}

/// Steps a trial until it finishes or gives up. A trial is no part of the work that the user is
/// waiting for, so it shows no progress and is never saved.
pub(super) fn run_to_end(scan: &mut (impl Scan + ?Sized), limits: &Limits) -> Result<Status> {
    loop {
        match scan.step(limits)? {
            Status::Unfinished => limits.control.check()?,
            ended => return Ok(ended),
        }
    }
}

/// Steps a trial until it ends, or has run for this long or for half of the time that is left.
pub(super) fn run_for(patience: Duration, scan: &mut impl Scan, limits: &Limits) -> Result<Status> {
    let control = &limits.control;
    let brief = Limits {
        control: control.within(patience.min(control.time_left() / 2)),
        ..limits.clone()
    };
    match run_to_end(scan, &brief) {
        Err(error) if error.is_stop() => control.check().map(|()| Status::Unfinished),
        status => status,
    }
}
