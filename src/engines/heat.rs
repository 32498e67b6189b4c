//! What the engines share when they count the tilings that have each placement.
//!
//! Each gives a map with just the placements that are in some tiling, and with the blanks.

use std::sync::Arc;

use crate::error::{Error, ErrorKind};
use crate::model::Instance;
use crate::runtime::{Cpu, Limits, Monitor, Share};

pub(crate) use super::dimers::inverse_counts as by_determinant;
pub(crate) use super::memo::heat_counts as by_memo;
pub(crate) use super::split::heat::{counts as by_split, shares as roughly_by_split};

/// One region's heat map, as an engine is asked for it.
pub(crate) struct HeatTask<'a> {
    /// The region as it is scanned. It has a free cell.
    pub instance: &'a Instance,
    pub cpu: &'a Arc<Cpu>,
    pub limits: &'a Limits,
    pub monitor: &'a Monitor,
    pub share: Share,
}

impl HeatTask<'_> {
    /// Says how much of the task is done, from 0 to 1.
    pub fn report(&self, done: f64) {
        self.monitor.set_progress(self.share.at(done));
    }
}

/// Makes the error for a heat map that has other tilings than the count found.
pub(crate) fn counts_disagree() -> Error {
    let message = "the heat map and the count differ, which is a fault in tilecount";
    Error::new(ErrorKind::Mismatch, message)
}
