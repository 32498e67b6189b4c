//! Finds the least weight of a tiling, for a listing of the lightest ones.
//!
//! An engine may find it without a count, and a count always does. Nobody can tell which is sooner,
//! so they take turns.

use std::time::Duration;

use super::solver::Solver;
use crate::arith::Ring;
use crate::engines::{BIDDERS, Goal, LeastWeight, Purpose, Query};
use crate::error::Result;
use crate::model::Instance;
use crate::runtime::Share;

/// What a count has told of the least weight.
pub(super) enum Counted {
    Least(u64),
    NoTiling,
    OutOfTime,
}

impl Solver {
    /// Lets the engines that need no count look for at most so long.
    pub(super) fn least_weight_without_count(
        &mut self,
        instance: &Instance,
        patience: Duration,
    ) -> Result<LeastWeight> {
        let (trimmed, _) = instance.trimmed();
        let mut tender = self.tender(Query::exact(&trimmed, Goal::Count));
        for bidder in BIDDERS {
            match bidder.least_weight(&mut tender, patience)? {
                LeastWeight::OutOfReach => {}
                told => return Ok(told),
            }
        }
        Ok(LeastWeight::OutOfReach)
    }

    /// Counts for at most so long.
    pub(super) fn least_weight_by_count(
        &mut self,
        instance: &Instance,
        patience: Duration,
    ) -> Result<Counted> {
        // The weight is all that is wanted, so the count is in the cheapest ring.
        let count =
            |it: &mut Self| it.count(instance, Ring::Modulo(1), Purpose::Count, Share::WHOLE);
        let tally = self.under(self.control().within(patience), count)?;
        Ok(match tally {
            Some(tally) => match tally.0.keys().next() {
                Some(least) => Counted::Least(least.first()),
                None => Counted::NoTiling,
            },
            None => Counted::OutOfTime,
        })
    }
}
