//! The additions that one passive group needs in one pass.
//!
//! A tape is a straight-line program: first loads, then sums, then stores. It works on numbered
//! *slots*, which are its registers. In a replay, a slot has a lane for each member of a batch.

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

/// The instruction `slots[to] = slots[a] + slots[b]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sum {
    pub to: u32,
    pub a: u32,
    pub b: u32,
}

/// The sums of a tape, and the number of slots that they run in.
///
/// The kernel does not check a sum's slots, so every one of them must be below that number. The
/// fields are private, and the one constructor sees to it.
#[derive(Debug)]
pub(crate) struct Sums {
    list: Vec<Sum>,
    slots: usize,
}

impl Sums {
    pub(super) fn new(list: Vec<Sum>, slots: usize) -> Self {
        let highest_slot = |sum: &Sum| sum.to.max(sum.a).max(sum.b);
        let highest = list.iter().map(highest_slot).fold(ZERO_SLOT, u32::max);
        assert!(
            (highest as usize) < slots,
            "a sum must stay within the slots"
        );
        Self { list, slots }
    }

    #[inline(always)]
    pub fn list(&self) -> &[Sum] {
        &self.list
    }

    #[inline(always)]
    pub fn slots(&self) -> usize {
        self.slots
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
    /// The weight that the operand `b` of each sum gains. The list is empty if tiles weigh nothing.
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

    /// Counts the loads and the sums. No chain of additions is longer than this.
    pub fn additions(&self) -> usize {
        self.loads.len() + self.sums.list().len()
    }

    /// Tells whether the group's part of the table is larger after the pass than before.
    pub fn grows(&self) -> bool {
        self.stores.len() > self.loads.len()
    }

    pub fn bytes(&self) -> u64 {
        let program = bytes_of(&self.loads) + bytes_of(&self.sums.list) + bytes_of(&self.stores);
        let weights = bytes_of(&self.sum_weights) + bytes_of(&self.store_weights);
        size_of::<Self>() as u64 + program + weights
    }
}
