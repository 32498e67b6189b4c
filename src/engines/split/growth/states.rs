//! Sets of a frontier's states, and the states that passes lead to from them, or to them from.

use std::sync::Arc;

use super::layout::{LANES, STATES_PER_PATCH, patches_loaded, stores_per_patch};
use crate::engines::split::plan::{Frontier, Pass, Tape};
use crate::error::Result;
use crate::runtime::{Budget, Cpu, Limits, Reservation};

/// Fewer steps of tapes than this are not worth waking a thread for.
const WORK_PER_THREAD: f64 = 30_000.0;

/// Some states of one frontier, as a word for each patch.
pub(super) struct StateSet {
    patches: Vec<u64>,
    _reservation: Reservation,
}

/// Some passes, each of which starts from the frontier that the last one led to.
pub(super) struct Path {
    pub start: Arc<Frontier>,
    pub passes: Vec<Arc<Pass>>,
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Forwards,
    Backwards,
}

impl StateSet {
    pub fn of(
        positions: impl IntoIterator<Item = usize>,
        frontier: &Frontier,
        budget: &Budget,
    ) -> Result<Self> {
        let mut set = Self::empty(frontier.patches(LANES), budget)?;
        for position in positions {
            set.patches[position / STATES_PER_PATCH] |= 1 << (position % STATES_PER_PATCH);
        }
        Ok(set)
    }

    fn empty(patches: usize, budget: &Budget) -> Result<Self> {
        Ok(Self {
            _reservation: budget.reserve((patches * size_of::<u64>()) as u64)?,
            patches: vec![0; patches],
        })
    }

    pub fn copy(&self, budget: &Budget) -> Result<Self> {
        let mut copy = Self::empty(self.patches.len(), budget)?;
        copy.add(self);
        Ok(copy)
    }

    pub fn patches(&self) -> &[u64] {
        &self.patches
    }

    pub fn is_empty(&self) -> bool {
        self.patches.iter().all(|&patch| patch == 0)
    }

    pub fn add(&mut self, other: &Self) {
        self.merge(other, |own, other| own | other);
    }

    pub fn keep(&mut self, other: &Self) {
        self.merge(other, |own, other| own & other);
    }

    pub fn remove(&mut self, other: &Self) {
        self.merge(other, |own, other| own & !other);
    }

    /// Keeps the states whose positions pass a test.
    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        for (number, patch) in self.patches.iter_mut().enumerate() {
            let dropped = members(*patch).filter(|bit| !is_kept(number * STATES_PER_PATCH + bit));
            dropped.for_each(|bit| *patch ^= 1 << bit);
        }
    }

    fn merge(&mut self, other: &Self, operation: fn(u64, u64) -> u64) {
        assert_eq!(self.patches.len(), other.patches.len());
        for (own, &other) in self.patches.iter_mut().zip(&other.patches) {
            *own = operation(*own, other);
        }
    }

    /// Gives the states that the pass leads to from these.
    fn after(&self, before: &Frontier, pass: &Pass, cpu: &Cpu, limits: &Limits) -> Result<Self> {
        let mut after = Self::empty(pass.after.patches(LANES), &limits.budget)?;
        let _of_batches = limits
            .budget
            .reserve(size_of_val(&after.patches[..]) as u64)?;
        let batches: Vec<_> = before.each_passive_batch(LANES).collect();
        let stored = cpu.map_in_parallel(threads_for(pass, cpu), batches.len(), |number| {
            limits.control.check()?;
            let (group, batch) = batches[number];
            let loaded = patches_loaded(before, group, batch);
            let loaded = loaded.map(|(patch, loads)| (self.patches[patch], loads));
            let sizes = stores_per_patch(&pass.after, group);
            Ok(run_forwards(&pass.tapes[group], loaded, sizes))
        })?;
        for (patch, states) in after.patches.iter_mut().zip(stored.into_iter().flatten()) {
            *patch = states;
        }
        Ok(after)
    }

    /// Gives the states from which the pass leads to any of these.
    fn before(&self, before: &Frontier, pass: &Pass, cpu: &Cpu, limits: &Limits) -> Result<Self> {
        let mut sources = Self::empty(before.patches(LANES), &limits.budget)?;
        let _of_batches = limits
            .budget
            .reserve(size_of_val(&sources.patches[..]) as u64)?;
        let mut rest = &self.patches[..];
        let mut batches = Vec::new();
        for (group, batch) in before.each_passive_batch(LANES) {
            let (stored, later) = rest.split_at(pass.after.patches_of_active_batch(group, LANES));
            batches.push((group, batch, stored));
            rest = later;
        }
        let loaded = cpu.map_in_parallel(threads_for(pass, cpu), batches.len(), |number| {
            limits.control.check()?;
            let (group, batch, stored) = batches[number];
            let stored = stored.iter().copied();
            let stored = stored.zip(stores_per_patch(&pass.after, group));
            let sizes = patches_loaded(before, group, batch).map(|(_, loads)| loads);
            Ok(run_backwards(&pass.tapes[group], stored, sizes))
        })?;
        for (&(group, batch, _), loaded) in batches.iter().zip(loaded) {
            for ((patch, _), states) in patches_loaded(before, group, batch).zip(loaded) {
                sources.patches[patch] = states;
            }
        }
        Ok(sources)
    }
}

impl Path {
    pub fn end(&self) -> &Arc<Frontier> {
        self.passes.last().map_or(&self.start, |pass| &pass.after)
    }

    /// Counts the rows, each of which has a pass for either side.
    pub fn rows(&self) -> usize {
        self.passes.len() / 2
    }

    /// Gives the frontier from which a pass starts.
    pub fn before(&self, pass: usize) -> &Frontier {
        let earlier = self.passes[..pass].last();
        earlier.map_or(&self.start, |earlier| &earlier.after)
    }

    /// Takes a set of states from one end of the path to the other.
    pub fn follow(
        &self,
        mut states: StateSet,
        direction: Direction,
        cpu: &Cpu,
        limits: &Limits,
    ) -> Result<StateSet> {
        let passes = self.passes.iter().enumerate();
        match direction {
            Direction::Forwards => {
                for (number, pass) in passes {
                    states = states.after(self.before(number), pass, cpu, limits)?;
                }
            }
            Direction::Backwards => {
                for (number, pass) in passes.rev() {
                    states = states.before(self.before(number), pass, cpu, limits)?;
                }
            }
        }
        Ok(states)
    }

    /// Adds all the states that can be reached by going round a cycle, without leaving `within`.
    pub fn closure(
        &self,
        mut states: StateSet,
        within: &StateSet,
        direction: Direction,
        cpu: &Cpu,
        limits: &Limits,
    ) -> Result<StateSet> {
        let mut new = states.copy(&limits.budget)?;
        while !new.is_empty() {
            new = self.follow(new, direction, cpu, limits)?;
            new.keep(within);
            new.remove(&states);
            states.add(&new);
        }
        Ok(states)
    }

    /// Keeps the states that can be reached after going round a cycle any number of times, without
    /// leaving the set.
    pub fn lasting(&self, mut states: StateSet, cpu: &Cpu, limits: &Limits) -> Result<StateSet> {
        loop {
            let copy = states.copy(&limits.budget)?;
            let mut fed = self.follow(copy, Direction::Forwards, cpu, limits)?;
            fed.keep(&states);
            if fed.patches == states.patches {
                return Ok(states);
            }
            states = fed;
        }
    }
}

/// Lists the states that a set has in one patch.
#[inline]
pub(super) fn members(mut patch: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (patch != 0).then(|| patch.trailing_zeros() as usize)?;
        patch &= patch - 1;
        Some(lowest)
    })
}

pub(super) fn threads_for(pass: &Pass, cpu: &Cpu) -> usize {
    cpu.threads_for((pass.work(LANES) / WORK_PER_THREAD) as usize)
}

/// Runs a tape with a bit in each lane. Each patch comes with its number of loads, and `sizes` are
/// the stores of the patches that it gives.
fn run_forwards(
    tape: &Tape,
    loaded: impl Iterator<Item = (u64, usize)>,
    sizes: impl Iterator<Item = usize>,
) -> Vec<u64> {
    let mut slots = vec![0_u8; tape.slots()];
    let mut loads = tape.loads.iter();
    for (patch, size) in loaded {
        for (&lanes, load) in patch.to_le_bytes()[..size].iter().zip(&mut loads) {
            slots[load.slot()] |= lanes;
        }
    }
    for (to, terms) in tape.sums.iter() {
        let terms = terms.iter().map(|&term| slots[term as usize]);
        slots[to as usize] = terms.fold(0, |all, lanes| all | lanes);
    }
    let mut stored = tape.stores.iter().map(|&slot| slots[slot as usize]);
    let patches = sizes.map(|size| transposed(patch_of(stored.by_ref().take(size))));
    patches.collect()
}

/// Works as [`run_forwards`] does, but from the stores to the loads.
fn run_backwards(
    tape: &Tape,
    stored: impl Iterator<Item = (u64, usize)>,
    sizes: impl Iterator<Item = usize>,
) -> Vec<u64> {
    let mut slots = vec![0_u8; tape.slots()];
    let mut stores = tape.stores.iter();
    for (patch, size) in stored {
        let halves = transposed(patch).to_le_bytes();
        for (&lanes, &slot) in halves[..size].iter().zip(&mut stores) {
            slots[slot as usize] |= lanes;
        }
    }
    for (to, terms) in tape.sums.iter().rev() {
        let lanes = std::mem::take(&mut slots[to as usize]);
        for &term in terms {
            slots[term as usize] |= lanes;
        }
    }
    let mut loaded = tape.loads.iter().map(|load| slots[load.slot()]);
    let patches = sizes.map(|size| patch_of(loaded.by_ref().take(size)));
    patches.collect()
}

fn patch_of(halves: impl Iterator<Item = u8>) -> u64 {
    let mut bytes = [0; LANES];
    for (byte, lanes) in bytes.iter_mut().zip(halves) {
        *byte = lanes;
    }
    u64::from_le_bytes(bytes)
}

/// Swaps the bytes of a word with the bits of a byte, in squares of side 1, then 2, then 4.
fn transposed(mut patch: u64) -> u64 {
    for (distance, above_diagonal) in [
        (7, 0x00aa_00aa_00aa_00aa),
        (14, 0x0000_cccc_0000_cccc),
        (28, 0x0000_0000_f0f0_f0f0),
    ] {
        let differing = (patch ^ patch >> distance) & above_diagonal;
        patch ^= differing | differing << distance;
    }
    patch
}
