//! When a listing that has found no tiling yet tries a count. A search can take for ever to find
//! nothing, where a DP shows in a moment that there is nothing to find.
//!
//! These times decide only how soon an empty listing ends, and never what a listing gives.

use std::time::Duration;

use super::solver::Solver;
use crate::arith::Ring;
use crate::engines::Purpose;
use crate::model::Instance;
use crate::runtime::{Limits, Options, Share};

/// Each count starts afresh, so it is given this many times as long as the last.
const GROWTH_OF_PATIENCE: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Doubts {
    /// The time on the job's clock at which the next count is tried.
    due: Duration,
    /// The time that this count is given.
    patience: Duration,
    /// After a count that did not finish, the finders run for this many times as long as it did.
    finding_per_counting: f64,
}

/// What came of a doubt.
pub(super) enum Finding {
    NoTiling,
    /// There is a tiling, or no count can tell.
    NoMoreDoubt,
    NotYetKnown,
}

impl Doubts {
    /// A tiling is expected, and finders that work by chance soon have one, so counts get little
    /// time.
    pub const SLIGHT: Self = Self {
        due: Duration::from_millis(250),
        patience: Duration::from_micros(62_500),
        finding_per_counting: 11.0,
    };
    /// An exhaustive finder is slow to prove anything, so the first count comes early and is long.
    pub const EARLY: Self = Self {
        due: Duration::from_millis(20),
        patience: Duration::from_secs(2),
        ..Self::SLIGHT
    };
    /// There may well be no tiling, so counts get most of the time.
    pub const STRONG: Self = Self {
        due: Duration::from_millis(50),
        patience: Duration::from_secs(1),
        finding_per_counting: 0.25,
    };

    /// Tries a count if one is due, in the memory that `limits` have left. Of the time that is left
    /// it gets half, or its usual share if that is more.
    pub fn count_if_due(
        &mut self,
        instance: &Instance,
        limits: &Limits,
        options: &Options,
    ) -> Finding {
        if limits.control.elapsed() < self.due {
            return Finding::NotYetKnown;
        }
        let mut options = limits.what_is_left_of(options);
        let time_left = limits.control.time_left();
        let for_finders = time_left
            .mul_f64((self.finding_per_counting / (1.0 + self.finding_per_counting)).min(0.5));
        let patience = self.patience.min(time_left - for_finders);
        options.timeout = Some(patience);
        match Solver::new(&options).count(instance, Ring::Exact, Purpose::Count, Share::WHOLE) {
            Ok(tally) if tally.is_empty() => Finding::NoTiling,
            Ok(_) => Finding::NoMoreDoubt,
            Err(error) if error.is_for_size() || patience < self.patience => Finding::NoMoreDoubt,
            // If the whole job has been stopped, the finders meet that in their next round.
            Err(_) => {
                self.due = limits.control.elapsed() + patience.mul_f64(self.finding_per_counting);
                self.patience *= GROWTH_OF_PATIENCE;
                Finding::NotYetKnown
            }
        }
    }
}
