//! The two uses of a search: to count all tilings, and to find the next one.

use super::backtracker::{Backtracker, Stop};
use crate::arith::{Tally, Track};
use crate::engines::finder::{Finder, Look};
use crate::engines::scan::{Effort, Scan, Status};
use crate::error::Result;
use crate::model::{Instance, Placed};
use crate::runtime::Limits;

fn effort_of(search: &Backtracker) -> Effort {
    Effort {
        peak_states: 1,
        work: search.nodes(),
    }
}

pub(crate) struct Counting {
    search: Backtracker,
    track: Track,
    /// By weight. A search that adds one at a time cannot overflow these.
    counts: Vec<u128>,
    chooses_one: bool,
    /// In place of the counts, if a tiling may count for more than one.
    weighted: Option<Tally>,
}

impl Counting {
    pub fn new(instance: &Instance, limits: &Limits) -> Result<Self> {
        Ok(Self {
            search: Backtracker::new(instance, limits)?,
            track: instance.track,
            counts: vec![0],
            chooses_one: instance.chooses_one,
            weighted: (instance.has_multiplicities() || instance.chooses_one).then(Tally::default),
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
            let choices = if self.chooses_one {
                self.search.weight()
            } else {
                1
            };
            return tally.add(weight as u64, &(self.search.colourings() * choices));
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
                Stop::AtTiling => self.count_tiling(),
                Stop::Paused => return Ok(Status::Unfinished),
                Stop::Exhausted => return Ok(Status::Finished),
            }
        }
    }

    fn progress(&self) -> f64 {
        self.search.progress()
    }

    fn effort(&self) -> Effort {
        effort_of(&self.search)
    }
}

/// A scan that finishes at each tiling, and can then be run again.
pub(crate) struct Listing {
    search: Backtracker,
    found: Option<Vec<Placed>>,
    /// Each node tries about one placement of each.
    images: u64,
}

impl Listing {
    pub fn new(instance: &Instance, limits: &Limits) -> Result<Self> {
        Ok(Self {
            search: Backtracker::new(instance, limits)?,
            found: None,
            images: instance.images().count() as u64,
        })
    }

    /// The tiling at which the scan finished, or `None` if there were no more.
    pub fn take_tiling(&mut self) -> Option<Vec<Placed>> {
        self.found.take()
    }
}

impl Scan for Listing {
    fn step(&mut self, _: &Limits) -> Result<Status> {
        match self.search.advance() {
            Stop::AtTiling => self.found = Some(self.search.placed()),
            Stop::Paused => return Ok(Status::Unfinished),
            Stop::Exhausted => {}
        }
        Ok(Status::Finished)
    }

    fn progress(&self) -> f64 {
        self.search.progress()
    }

    fn effort(&self) -> Effort {
        effort_of(&self.search)
    }
}

impl Finder for Listing {
    fn look(&mut self, _: &Limits) -> Result<Look> {
        Ok(match self.search.advance() {
            Stop::AtTiling => Look::Listed(self.search.placed()),
            Stop::Paused => Look::Nothing,
            Stop::Exhausted => Look::NoMore,
        })
    }

    fn work(&self) -> u64 {
        /// In nanoseconds, roughly.
        const WORK_PER_NODE: u64 = 20;
        const WORK_PER_TRY: u64 = 3;

        self.search.nodes() * (WORK_PER_NODE + WORK_PER_TRY * self.images)
    }
}
