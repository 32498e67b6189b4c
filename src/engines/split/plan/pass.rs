//! A planned pass, and the sizes and bounds that follow from its tapes.

use std::sync::Arc;

use super::frontier::Frontier;
use super::tape::{FIRST_SLOT, Tape};
use crate::error::Result;
use crate::runtime::{Budget, Reservation};

/// All that replay needs to take a table through one span.
pub(crate) struct Pass {
    /// The tape of each passive group of the frontier before. Each such group keeps its number as
    /// an active group of the frontier after.
    pub tapes: Vec<Tape>,
    pub after: Arc<Frontier>,
    reservation: Reservation,
}

impl Pass {
    pub(super) fn new(tapes: Vec<Tape>, after: Arc<Frontier>, budget: &Budget) -> Result<Self> {
        let tape_bytes: u64 = tapes.iter().map(Tape::bytes).sum();
        Ok(Self {
            reservation: budget.reserve(size_of::<Self>() as u64 + tape_bytes)?,
            tapes,
            after,
        })
    }

    /// Returns the memory that the pass takes, including its frontier.
    pub(super) fn bytes(&self) -> u64 {
        self.reservation.bytes() + self.after.bytes()
    }

    /// Returns the number of passive halves that a tape is run for.
    pub fn members(&self, tape: usize) -> usize {
        self.after.active()[tape].members
    }

    /// Counts the loads, sums and stores of vectors that the pass takes, for each block of a patch.
    pub fn work(&self, lanes: usize) -> f64 {
        let mut work = 0.0;
        for (number, tape) in self.tapes.iter().enumerate() {
            let batches = self.members(number).div_ceil(lanes);
            work += (batches * tape.steps()) as f64;
        }
        work
    }

    /// Returns the most patches that the two tables have together, if the groups are taken in their
    /// order and each frees the patches that it has read.
    pub fn most_patches_in_order(&self, before: &Frontier, lanes: usize) -> usize {
        let mut patches = before.patches(lanes);
        let mut most = patches;
        for group in 0..self.tapes.len() {
            let batches = self.members(group).div_ceil(lanes);
            patches += batches * self.after.patches_of_active_batch(group, lanes);
            patches -= batches * before.patches_of_passive_batch(group, lanes);
            most = most.max(patches);
        }
        most
    }

    /// Returns the most patches that one batch reads, or writes.
    pub fn most_patches_of_a_batch(&self, before: &Frontier, lanes: usize) -> usize {
        let of_group = |group| {
            let read = before.patches_of_passive_batch(group, lanes);
            read.max(self.after.patches_of_active_batch(group, lanes))
        };
        (0..self.tapes.len()).map(of_group).max().unwrap_or(0)
    }

    /// Returns the pass's *gain*. No count after the pass exceeds the largest count before it by
    /// more than this factor.
    pub fn gain(&self) -> f64 {
        self.tapes.iter().map(|tape| tape.gain).fold(1.0, f64::max)
    }

    pub fn most_weight(&self) -> usize {
        self.most(|tape| tape.most_weight)
    }

    pub fn most_additions(&self) -> usize {
        self.most(Tape::additions)
    }

    pub fn most_slots(&self) -> usize {
        self.most(Tape::slots).max(FIRST_SLOT as usize)
    }

    /// Returns the most vectors that one batch reads or writes, for each block of a patch.
    pub fn most_vectors_in_batch(&self) -> usize {
        self.most(|tape| tape.loads.len().max(tape.stores.len()))
    }

    fn most(&self, measure: impl Fn(&Tape) -> usize) -> usize {
        self.tapes.iter().map(measure).max().unwrap_or(0)
    }
}
