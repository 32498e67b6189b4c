//! The two uses of a search: to count all tilings, and to find the next one.

use super::backtracker::{BacktrackStop, Backtracker};
use crate::arith::{Tally, Track};
use crate::engines::finder::{Finder, Look};
use crate::engines::scan::{Effort, Scan, Status};
use crate::error::Result;
use crate::model::Instance;
use crate::runtime::Limits;

pub(crate) struct Counting {
    search: Backtracker,
    track: Track,
    /// The number of tilings of each weight. A search that adds one at a time cannot overflow
    /// these.
    counts: Vec<u128>,
    chooses_one: bool,
    /// This takes the place of the counts if a tiling may count for more than one.
    weighted: Option<Tally>,
    /// The instance, if it has columns. Its tilings are then counted in `weighted`.
    with_columns: Option<Instance>,
}

impl Counting {
    pub fn new(instance: &Instance, limits: &Limits) -> Result<Self> {
        let has_columns = instance.columns.is_some();
        Ok(Self {
            search: Backtracker::new(instance, limits)?,
            track: instance.track,
            counts: vec![0],
            chooses_one: instance.chooses_one,
            weighted: (instance.has_multiplicities() || instance.chooses_one || has_columns)
                .then(Tally::default),
            with_columns: has_columns.then(|| instance.clone()),
        })
    }

    pub fn tally(&self) -> Tally {
        let mut tally = self.weighted.clone().unwrap_or_default();
        for (weight, &count) in (0..).zip(&self.counts) {
            if count > 0 {
                tally.add(weight, &count.into());
            }
        }
        tally
    }

    #[inline(always)]
    fn count_tiling(&mut self) {
        let weight = match self.track {
            Track::Plain => 0,
            Track::Every | Track::Least => self.search.weight() as usize,
        };
        if let Some(tally) = &mut self.weighted {
            if let Some(instance) = &self.with_columns {
                let weights = instance.weights_of_copies(self.search.copies());
                return tally.add_at(weights, &self.search.multiplicity());
            }
            let choices = if self.chooses_one {
                self.search.weight()
            } else {
                1
            };
            return tally.add(weight as u64, &(self.search.multiplicity() * choices));
        }
        if weight >= self.counts.len() {
            self.counts.resize(weight + 1, 0);
        }
        self.counts[weight] += 1;
    }
}

impl Scan for Counting {
    fn step(&mut self, _: &Limits) -> Result<Status> {
        loop {
            match self.search.advance() {
                BacktrackStop::AtTiling => self.count_tiling(),
                BacktrackStop::Paused => return Ok(Status::Unfinished),
                BacktrackStop::Exhausted => return Ok(Status::Finished),
            }
        }
    }

    fn progress(&self) -> f64 {
        self.search.progress()
    }

    fn effort(&self) -> Effort {
        Effort {
            peak_states: 1,
            work: self.search.nodes(),
        }
    }
}

/// Finds each tiling in turn.
pub(crate) struct BacktrackListing {
    search: Backtracker,
    /// The number of images of all tiles. Each node tries about one placement of each.
    images: u64,
}

impl BacktrackListing {
    pub fn new(instance: &Instance, limits: &Limits) -> Result<Self> {
        Ok(Self {
            search: Backtracker::new(instance, limits)?,
            images: instance.images().count() as u64,
        })
    }
}

impl Finder for BacktrackListing {
    fn look(&mut self, _: &Limits) -> Result<Look> {
        Ok(match self.search.advance() {
            BacktrackStop::AtTiling => Look::Listed(self.search.placed()),
            BacktrackStop::Paused => Look::Nothing,
            BacktrackStop::Exhausted => Look::NoMore,
        })
    }

    fn work(&self) -> u64 {
        /// A node, and each try of a placement, take roughly this many nanoseconds.
        const WORK_PER_NODE: u64 = 20;
        const WORK_PER_TRY: u64 = 3;

        self.search.nodes() * (WORK_PER_NODE + WORK_PER_TRY * self.images)
    }
}
