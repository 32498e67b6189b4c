//! The limits that nearly all long work must heed.

use super::budget::Budget;
use super::control::Control;
use super::options::Options;
use super::scratch::Scratch;

/// The time, the memory and the disk of a run. Clones share one deadline and one ledger.
#[derive(Clone)]
pub(crate) struct Limits {
    pub control: Control,
    pub budget: Budget,
    pub scratch: Option<Scratch>,
}

impl Limits {
    /// Makes the limits of a run whose time starts now, and which has reserved nothing yet.
    pub fn new(options: &Options) -> Self {
        Self {
            control: Control::new(options),
            budget: Budget::of(options),
            scratch: options.scratch.as_deref().map(Scratch::new),
        }
    }

    /// Makes the limits of a trial, which has the same deadline and a small ledger of its own.
    pub fn of_trial(&self, most_bytes: u64) -> Self {
        Self {
            control: self.control.clone(),
            budget: self.budget.of_trial(most_bytes),
            scratch: None,
        }
    }

    /// Returns the options for a run within this one, which gets the time and memory that are left.
    pub fn what_is_left_of(&self, options: &Options) -> Options {
        Options {
            memory: Some(self.budget.limit().saturating_sub(self.budget.reserved())),
            ..options.after(self.control.elapsed())
        }
    }

    #[cfg(test)]
    pub fn none() -> Self {
        Self::new(&Options::default())
    }
}

impl Options {
    /// Makes the run share the memory with the other runs of this process that call this. Its
    /// [`memory`](Self::memory) is then a limit on all of them together, so set that first.
    pub fn share_memory(&mut self) {
        self.seat = Some(super::pool::POOL_OF_PROCESS.seat(self.memory));
    }

    /// Runs `work`. If the runs that [share the memory](Self::share_memory) leave it too little, it
    /// waits for them and starts again. All of that is within one time limit.
    ///
    /// ```
    /// use tilecount::{Board, Options, Problem, TileSet};
    /// let problem = Problem::new(Board::rectangle(4, 4), TileSet::parse("domino")?);
    /// let mut options = Options::default();
    /// options.share_memory();
    /// let outcome = options.in_turn(|options| problem.count_with(options))?;
    /// assert_eq!(outcome.count, 36_u8.into());
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn in_turn<T>(&self, mut work: impl FnMut(&Self) -> crate::Result<T>) -> crate::Result<T> {
        let Some(seat) = &self.seat else {
            return work(self);
        };
        let control = Control::new(self);
        let mut is_first_try = true;
        let in_time_left = || {
            if std::mem::take(&mut is_first_try) {
                return work(self);
            }
            work(&self.after(control.elapsed()))
        };
        seat.in_turn(in_time_left, || control.check())
    }
}
