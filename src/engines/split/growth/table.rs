//! A float for each state of a frontier, and the sweeps over all of them.
//!
//! A sweep goes by stretches of a fixed length, so no rounding depends on the threads.

use std::ops::Range;

use memmap2::MmapMut;

use super::layout::{LANES, STATES_PER_PATCH};
use super::states::{StateSet, members};
use crate::arith::vector::Vector;
use crate::error::{Error, Result};
use crate::runtime::{Budget, Cpu, Limits, Reservation, huge_pages};

/// A stretch of this many patches takes about a tenth of a millisecond.
const PATCHES_PER_STRETCH: usize = 1024;

pub(super) type Patch = [Vector; LANES];
/// The floats of one patch, in the order of a set's bits.
pub(super) type Floats = [f64; STATES_PER_PATCH];

pub(super) struct FloatTable {
    pages: MmapMut,
    patches: usize,
    _reservation: Reservation,
}

/// Sweeps over the states of one set.
#[derive(Clone, Copy)]
pub(super) struct Sweeper<'a> {
    pub states: &'a StateSet,
    cpu: &'a Cpu,
    limits: &'a Limits,
}

/// What a vector and its product show.
#[derive(Clone, Copy)]
pub(super) struct Ratios {
    pub least: f64,
    /// The least ratio among the items that are above the floor.
    pub least_above_floor: f64,
    pub greatest: f64,
    /// The sum of the product.
    pub total: f64,
}

impl FloatTable {
    pub fn bytes_for(patches: usize) -> u64 {
        (patches * size_of::<Patch>()) as u64
    }

    pub fn new(patches: usize, budget: &Budget) -> Result<Self> {
        let reservation = budget.reserve(Self::bytes_for(patches))?;
        let pages = huge_pages::map(patches.max(1) * size_of::<Patch>());
        let refusal = |error| Error::memory(format!("the system refused more memory: {error}"));
        Ok(Self {
            pages: pages.map_err(refusal)?,
            patches,
            _reservation: reservation,
        })
    }

    pub fn patches(&self) -> &[Patch] {
        &bytemuck::cast_slice(&self.pages)[..self.patches]
    }

    pub fn patches_mut(&mut self) -> &mut [Patch] {
        &mut bytemuck::cast_slice_mut(&mut self.pages)[..self.patches]
    }

    pub fn floats(&self) -> &[Floats] {
        bytemuck::cast_slice(self.patches())
    }
}

impl<'a> Sweeper<'a> {
    pub fn new(states: &'a StateSet, cpu: &'a Cpu, limits: &'a Limits) -> Self {
        Self {
            states,
            cpu,
            limits,
        }
    }

    /// Gives what `look` makes of each stretch of patches, in order.
    pub fn survey<T: Send>(self, look: impl Fn(Range<usize>) -> T + Sync) -> Result<Vec<T>> {
        let patches = self.states.patches().len();
        let stretches = patches.div_ceil(PATCHES_PER_STRETCH);
        let threads = self.cpu.threads_for(stretches);
        self.cpu.map_in_parallel(threads, stretches, |stretch| {
            self.limits.control.check()?;
            let first = stretch * PATCHES_PER_STRETCH;
            Ok(look(first..patches.min(first + PATCHES_PER_STRETCH)))
        })
    }

    /// Calls `change` with the number and the floats of each patch. Then it raises the items of the
    /// set to the floor at least, and clears all others.
    pub fn rewrite(
        self,
        table: &mut FloatTable,
        floor: f64,
        change: impl Fn(usize, &mut Floats) + Sync,
    ) -> Result<()> {
        let floats: &mut [Floats] = bytemuck::cast_slice_mut(table.patches_mut());
        let mut stretches: Vec<_> = floats.chunks_mut(PATCHES_PER_STRETCH).enumerate().collect();
        let threads = self.cpu.threads_for(stretches.len());
        let rewrite = |(stretch, patches): &mut (usize, &mut [Floats])| {
            for (number, floats) in (*stretch * PATCHES_PER_STRETCH..).zip(patches.iter_mut()) {
                change(number, floats);
                for float in floats.iter_mut() {
                    *float = float.max(floor);
                }
                for outsider in members(!self.states.patches()[number]) {
                    floats[outsider] = 0.0;
                }
            }
            self.limits.control.check()
        };
        let done = self
            .cpu
            .map_items_in_parallel(threads, &mut stretches, rewrite);
        done.map(drop)
    }

    pub fn ratios(self, vector: &FloatTable, product: &FloatTable, floor: f64) -> Result<Ratios> {
        let (vector, product) = (vector.floats(), product.floats());
        let of_stretches = self.survey(|patches| {
            let mut ratios = Ratios::OF_NOTHING;
            for patch in patches {
                for state in members(self.states.patches()[patch]) {
                    ratios.add(vector[patch][state], product[patch][state], floor);
                }
            }
            ratios
        })?;
        Ok(of_stretches
            .into_iter()
            .fold(Ratios::OF_NOTHING, Ratios::with))
    }
}

impl Ratios {
    const OF_NOTHING: Self = Self {
        least: f64::INFINITY,
        least_above_floor: f64::INFINITY,
        greatest: 0.0,
        total: 0.0,
    };

    #[inline]
    fn add(&mut self, before: f64, after: f64, floor: f64) {
        let ratio = after / before;
        self.total += after;
        // Nearly every ratio lies between two that were seen already.
        if ratio > self.greatest {
            self.greatest = ratio;
        }
        if ratio < self.least_above_floor {
            self.least = self.least.min(ratio);
            if before > floor {
                self.least_above_floor = ratio;
            }
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            least_above_floor: self.least_above_floor.min(other.least_above_floor),
            greatest: self.greatest.max(other.greatest),
            total: self.total + other.total,
        }
    }
}
