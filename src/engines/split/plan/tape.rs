//! The additions that one passive group needs in one pass.
//!
//! A tape is a straight-line program: first loads, then sums, then stores. It works on numbered
//! *slots*, which are its registers. In a replay, a slot has a lane for each member of a batch.

use super::sums::Sums;
use crate::runtime::bytes_of;

/// The slot for loads that nothing needs.
pub(super) const TRASH_SLOT: u32 = 0;
/// The slot that stays zero, with which patches are padded.
pub(crate) const ZERO_SLOT: u32 = 1;
/// The first slot that holds counts.
pub(crate) const FIRST_SLOT: u32 = 2;

/// The slot that one count of the table is loaded into, and whether it is added to what is there.
/// While a tape is being recorded, a load holds a symbol in place of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Load(u32);

impl Load {
    const ADDS: u32 = 1 << 31;
    /// The load of a count from which no tiling goes on.
    pub(super) const UNUSED: Self = Self(u32::MAX);

    pub(super) fn setting(slot: u32) -> Self {
        Self(slot)
    }

    /// Makes a load that adds to a slot which an earlier load has set. That happens when two states
    /// of the table become one once their claims are applied.
    pub(super) fn adding_to(slot: u32) -> Self {
        Self(slot | Self::ADDS)
    }

    /// Returns the same kind of load, into another slot.
    pub(super) fn redirected(self, slot: u32) -> Self {
        Self(slot | self.0 & Self::ADDS)
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        (self.0 & !Self::ADDS) as usize
    }

    #[inline(always)]
    pub fn adds(self) -> bool {
        self.0 & Self::ADDS != 0
    }
}

/// The program that takes the counts of one passive group through one pass.
#[derive(Debug)]
pub(crate) struct Tape {
    /// One load for each active half that the group occurs with, link by link.
    pub loads: Vec<Load>,
    pub sums: Sums,
    /// The slot of each new half that the group comes to occur with, link by link.
    pub stores: Vec<u32>,
    /// The weight that the second term of each sum gains. The list is empty if tiles weigh nothing.
    /// Otherwise each sum has two terms.
    pub sum_weights: Vec<u32>,
    /// The weight that each store gains. The list is empty if tiles weigh nothing.
    pub store_weights: Vec<u32>,
    /// The most loads, counted with repeats, that any store is the sum of.
    pub gain: f64,
    /// The most weight that any load gains on its way to a store.
    pub most_weight: usize,
}

impl Tape {
    pub fn slots(&self) -> usize {
        self.sums.slots()
    }

    /// Counts the loads and the additions of the sums. No chain of additions is longer than this.
    pub fn additions(&self) -> usize {
        self.loads.len() + self.sums.additions()
    }

    /// Counts the loads, the additions and the stores.
    pub fn steps(&self) -> usize {
        self.additions() + self.stores.len()
    }

    /// Tells whether the group's part of the table is larger after the pass than before.
    pub fn grows(&self) -> bool {
        self.stores.len() > self.loads.len()
    }

    pub fn bytes(&self) -> u64 {
        let program = bytes_of(&self.loads) + self.sums.bytes() + bytes_of(&self.stores);
        let weights = bytes_of(&self.sum_weights) + bytes_of(&self.store_weights);
        size_of::<Self>() as u64 + program + weights
    }
}
