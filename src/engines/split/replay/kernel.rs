//! The hot loops. For one plane of one batch, they do this:
//!
//! ```text
//! load:   for each input patch, and each active half h in it:
//!             slots[loads[h]] = patch[h]          a vector, with a lane for each member
//! run:    for each (to, a, b, ...) in sums:
//!             slots[to] = slots[a] + slots[b] + ...
//! store:  for each LANES new halves h1, h2, ... of one link:
//!             new patch = transpose(slots[stores[h1]], slots[stores[h2]], ...)
//! ```
//!
//! After the transpose, the batch's members are the vectors and the new halves are the lanes, which
//! is how the next pass wants them. With a depth above 1, each slot is that many vectors.
//!
//! Everything here is inlined into code for one SIMD level, and calls no closure that does SIMD:
//! a closure would be compiled for the baseline.

use std::ops::Range;

use fearless_simd::Simd;

use super::address::{Address, Prefetcher};
use super::batches::{Batch, BatchBlocks};
use super::blocks::{BlockWriter, Place};
use super::format::{COUNT_ENTRY, SCORE_ENTRY, TableFormat};
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector, carry, rescale, transpose};
use crate::engines::split::plan::{Frontier, Load, MOST_TERMS, Tape, ZERO_SLOT};
use crate::error::Result;

/// The hot loops for one arithmetic and one track, which are constants wherever this is inlined.
#[derive(Clone, Copy)]
pub(super) struct Kernel<S: Simd, const LANES: usize> {
    pub simd: S,
    pub arithmetic: Arithmetic,
    pub track: Track,
    /// The number of vectors in a slot.
    pub depth: usize,
}

/// Evaluates `$body` with `$kernel` bound to a [`Kernel`] for this SIMD level and this format.
macro_rules! with_kernel {
    // Each case is written out again on the right, so that the compiler sees it as a constant.
    (@one_of $level:ident, $format:ident, $kernel:ident => $body:expr;
        $($case:pat => ($lanes:literal, $arithmetic:expr, $track:expr),)*
    ) => {
        match ($format.arithmetic, $format.track) {
            $($case => fearless_simd::dispatch!($level, simd => {
                let $kernel = Kernel::<_, $lanes> {
                    simd,
                    arithmetic: $arithmetic,
                    track: $track,
                    depth: $track.depth($format.depth),
                };
                $body
            }),)*
            _ => unreachable!("floats track no weights, and scores need wide lanes"),
        }
    };
    ($level:expr, $format:expr, $kernel:ident => $body:expr) => {{
        use $crate::arith::{Track::*, vector::Arithmetic::*};
        let level = $level;
        let format: &TableFormat = $format;
        with_kernel!(@one_of level, format, $kernel => $body;
            (Float, Plain) => (16, Float, Plain),
            (Limbs { bits }, Plain) => (8, Limbs { bits }, Plain),
            (Limbs { bits }, Every) => (8, Limbs { bits }, Every),
            (Limbs { bits }, Least) => (8, Limbs { bits }, Least),
            (Narrow(modulus), Plain) => (16, Narrow(modulus), Plain),
            (Narrow(modulus), Every) => (16, Narrow(modulus), Every),
            (Wide(modulus), Plain) => (8, Wide(modulus), Plain),
            (Wide(modulus), Every) => (8, Wide(modulus), Every),
            (Wide(modulus), Least) => (8, Wide(modulus), Least),
        )
    }};
}
pub(super) use with_kernel;

/// One plane of one batch of the table before a pass.
pub(super) struct PlaneIn<'a, const LANES: usize> {
    pub frontier: &'a Frontier,
    pub format: &'a TableFormat,
    pub batch: Batch,
    pub inputs: &'a BatchBlocks<'a, LANES>,
    /// The plane may be one above the table's top plane, and then holds only carries.
    pub plane: usize,
    pub float_factor: f32,
}

impl<const LANES: usize> PlaneIn<'_, LANES> {
    /// Returns a block of the given plane, or zeros if the table has no such plane.
    #[inline(always)]
    fn block(&self, patch: usize, plane: Option<usize>, entry: usize) -> &[Vector; LANES] {
        match plane {
            Some(plane) if plane < self.format.planes => self.inputs.block(patch, plane, entry),
            _ => const { &[Vector::ZERO; LANES] },
        }
    }
}

/// The same plane and batch of the table after the pass, in which the batch's group is active.
pub(super) struct PlaneOut<'a> {
    pub frontier: &'a Frontier,
    pub format: &'a TableFormat,
    pub batch: Batch,
    pub plane: usize,
}

/// Ceilings on the counts stored in one entry. A ceiling is, lane by lane, the bitwise OR of the
/// counts, or for floats the largest.
#[derive(Clone, Copy)]
pub(super) struct Ceilings {
    /// The ceiling of the top plane tells when limbs need another plane, and how far floats can be
    /// scaled.
    pub in_top_plane: Vector,
    /// The ceiling of all the planes tells which weights still occur.
    pub in_any_plane: Vector,
}

impl Ceilings {
    pub const NOTHING: Self = Self {
        in_top_plane: Vector::ZERO,
        in_any_plane: Vector::ZERO,
    };
}

impl<S: Simd, const LANES: usize> Kernel<S, LANES> {
    /// Fills the slots from the batch's patches.
    #[inline(always)]
    pub fn load(self, from: &PlaneIn<LANES>, tape: &Tape, slots: &mut [Vector]) {
        let mut remaining = &tape.loads[..];
        let mut patch = 0;
        for link in from.frontier.links_of_passive(from.batch.group()) {
            let (of_link, later) = remaining.split_at(link.active_members());
            remaining = later;
            for loads in of_link.chunks(LANES) {
                match self.track {
                    Track::Plain => self.load_entry(from, patch, 0, loads, slots),
                    Track::Every => self.load_live_entries(from, patch, loads, slots),
                    Track::Least => self.load_scores_and_counts(from, patch, loads, slots),
                }
                patch += 1;
            }
        }
    }

    /// Returns one entry's block in the plane being loaded and, for limbs, in the plane below.
    #[inline(always)]
    fn blocks<'a>(
        self,
        from: &'a PlaneIn<LANES>,
        patch: usize,
        entry: usize,
    ) -> [&'a [Vector; LANES]; 2] {
        let plane_below = match self.arithmetic {
            Arithmetic::Limbs { .. } => from.plane.checked_sub(1),
            _ => None,
        };
        let own = from.block(patch, Some(from.plane), entry);
        [own, from.block(patch, plane_below, entry)]
    }

    /// Makes a stored count ready for a pass: limbs take their carries, and floats their scaling.
    #[inline(always)]
    fn refreshed(self, own: Vector, below: Vector, float_factor: f32) -> Vector {
        match self.arithmetic {
            Arithmetic::Limbs { bits } => carry(self.simd, own, below, bits),
            Arithmetic::Float => rescale(self.simd, own, float_factor),
            Arithmetic::Narrow(_) | Arithmetic::Wide(_) => own,
        }
    }

    /// Loads one entry of a patch into the first vector of each slot.
    #[inline(always)]
    fn load_entry(
        self,
        from: &PlaneIn<LANES>,
        patch: usize,
        entry: usize,
        loads: &[Load],
        slots: &mut [Vector],
    ) {
        let [own, below] = self.blocks(from, patch, entry);
        for (half, load) in loads.iter().enumerate().take(LANES) {
            let count = self.refreshed(own[half], below[half], from.float_factor);
            let slot = &mut slots[load.slot() * self.depth];
            *slot = if load.adds() {
                self.arithmetic.add(self.simd, *slot, count)
            } else {
                count
            };
        }
    }

    /// Loads the live entries into the start of each slot. The rest of the slot is cleared, for
    /// the weights that the pass will add.
    #[inline(always)]
    fn load_live_entries(
        self,
        from: &PlaneIn<LANES>,
        patch: usize,
        loads: &[Load],
        slots: &mut [Vector],
    ) {
        let live = from.format.live.clone();
        for (offset, entry) in live.clone().enumerate() {
            self.load_entry(from, patch, entry, loads, &mut slots[offset..]);
        }
        for load in loads {
            let slot = &mut slots[load.slot() * self.depth..][..self.depth];
            slot[live.len()..].fill(Vector::ZERO);
        }
    }

    /// Loads a patch's scores and counts into the two vectors of each slot.
    #[inline(always)]
    fn load_scores_and_counts(
        self,
        from: &PlaneIn<LANES>,
        patch: usize,
        loads: &[Load],
        slots: &mut [Vector],
    ) {
        // Every plane has the same scores, so a new top plane takes those of the one below.
        let plane_with_scores = from.plane.min(from.format.planes - 1);
        let scores = from.block(patch, Some(plane_with_scores), SCORE_ENTRY);
        let [own, below] = self.blocks(from, patch, COUNT_ENTRY);
        for (half, load) in loads.iter().enumerate().take(LANES) {
            let count = self.refreshed(own[half], below[half], from.float_factor);
            let mut pair = [scores[half], count];
            let slot = load.slot() * self.depth;
            if load.adds() {
                let known = [slots[slot], slots[slot + 1]];
                pair = self.arithmetic.add_best(self.simd, known, pair, 0);
            }
            slots[slot..][..self.depth].copy_from_slice(&pair);
        }
    }

    /// Does the tape's sums. `coming` are blocks that will be loaded next.
    #[inline(always)]
    pub fn run(self, tape: &Tape, slots: &mut [Vector], coming: &[Address]) {
        match self.track {
            Track::Plain => self.add_plainly(tape, slots, coming),
            Track::Every => self.add_by_weight(tape, slots),
            Track::Least => self.keep_lightest(tape, slots),
        }
    }

    /// Does the sums when tiles weigh nothing. Memory would be idle meanwhile, so the coming blocks
    /// are prefetched between the sums.
    #[inline(always)]
    fn add_plainly(self, tape: &Tape, slots: &mut [Vector], coming: &[Address]) {
        assert!(tape.sums.slots() <= slots.len());
        let mut prefetcher = Prefetcher::new(coming, tape.sums.count());
        for (terms, operands) in tape.sums.series() {
            // SAFETY: `Sums` keeps each slot below its `slots()`, which the assertion above found
            // to fit.
            unsafe {
                match terms {
                    2 => self.add_series::<3>(operands, slots, &mut prefetcher),
                    3 => self.add_series::<4>(operands, slots, &mut prefetcher),
                    4 => self.add_series::<5>(operands, slots, &mut prefetcher),
                    5 => self.add_series::<6>(operands, slots, &mut prefetcher),
                    MOST_TERMS => self.add_series::<7>(operands, slots, &mut prefetcher),
                    _ => unreachable!("a sum has no other number of terms"),
                }
            }
        }
    }

    /// Does some sums that each have this many operands. Checking every slot would double the time.
    ///
    /// # Safety
    /// Each operand must be below the number of slots.
    #[inline(always)]
    unsafe fn add_series<const OPERANDS: usize>(
        self,
        operands: &[u32],
        slots: &mut [Vector],
        prefetcher: &mut Prefetcher<LANES>,
    ) {
        for sum in operands.as_chunks::<OPERANDS>().0 {
            prefetcher.tick();
            // SAFETY: the caller vouches for every operand.
            unsafe {
                let mut total = *slots.get_unchecked(sum[1] as usize);
                for &term in &sum[2..] {
                    let term = *slots.get_unchecked(term as usize);
                    total = self.arithmetic.add(self.simd, total, term);
                }
                *slots.get_unchecked_mut(sum[0] as usize) = total;
            }
        }
    }

    /// Does the sums on lists of counts by weight. In each, `b` is moved up by the weight that it
    /// gains.
    #[inline(always)]
    fn add_by_weight(self, tape: &Tape, slots: &mut [Vector]) {
        for (&sum, &weight) in tape.sums.of_two_terms().iter().zip(&tape.sum_weights) {
            let [to, a, b] = self.first_vectors(sum);
            let weight = weight as usize;
            // The loop runs downwards, because the sum may share its slot with `b`.
            for entry in (weight..self.depth).rev() {
                let from_b = slots[b + entry - weight];
                slots[to + entry] = self.arithmetic.add(self.simd, slots[a + entry], from_b);
            }
            if to != a {
                slots.copy_within(a..a + weight, to);
            }
        }
    }

    /// Does the sums on pairs of a score and a count. Each keeps the better pair, or adds the
    /// counts on a tie.
    #[inline(always)]
    fn keep_lightest(self, tape: &Tape, slots: &mut [Vector]) {
        for (&sum, &weight) in tape.sums.of_two_terms().iter().zip(&tape.sum_weights) {
            let [to, a, b] = self.first_vectors(sum);
            let a = [slots[a], slots[a + 1]];
            let b = [slots[b], slots[b + 1]];
            let best = self.arithmetic.add_best(self.simd, a, b, weight);
            slots[to..][..self.depth].copy_from_slice(&best);
        }
    }

    /// Returns the indices at which the three slots of a sum start.
    #[inline(always)]
    fn first_vectors(self, [to, a, b]: [u32; 3]) -> [usize; 3] {
        let depth = self.depth;
        [to as usize * depth, a as usize * depth, b as usize * depth]
    }

    /// Writes the slots to new patches, and raises the ceilings of each entry in `seen`.
    #[inline(always)]
    pub fn store(
        self,
        to: &PlaneOut,
        tape: &Tape,
        slots: &[Vector],
        writer: &mut BlockWriter,
        seen: &mut [Ceilings],
    ) -> Result<()> {
        for (entry, seen) in seen[..self.depth].iter_mut().enumerate() {
            let stored = self.store_entry(to, entry, tape, slots, writer)?;
            seen.in_any_plane = self
                .arithmetic
                .raise_ceiling(self.simd, seen.in_any_plane, stored);
            if to.plane + 1 == to.format.planes {
                seen.in_top_plane =
                    self.arithmetic
                        .raise_ceiling(self.simd, seen.in_top_plane, stored);
            }
        }
        Ok(())
    }

    /// Writes one block of each new patch. It returns a ceiling on their counts, as in
    /// [`Ceilings`], or zeros if the format has no use for one.
    #[inline(always)]
    fn store_entry(
        self,
        to: &PlaneOut,
        entry: usize,
        tape: &Tape,
        slots: &[Vector],
        writer: &mut BlockWriter,
    ) -> Result<Vector> {
        let needs_ceiling = self.needs_ceiling(to);
        let mut ceiling = Vector::ZERO;
        let mut link_start = 0;
        for link in to.frontier.links_of_active(to.batch.group()) {
            let link_end = link_start + link.passive_members();
            // The batch is active in the new frontier, so its patches of one link follow each
            // other.
            let first_patch = link.patch(LANES, to.batch.number(), 0);
            let mut place = Place {
                index: to.format.block_index(first_patch, to.plane, entry),
                batch: to.frontier.first_batch(link.passive(), LANES),
            };
            for start in (link_start..link_end).step_by(LANES) {
                let stores = start..link_end.min(start + LANES);
                let mut rows = self.rows(tape, slots, stores.clone(), entry);
                let scores;
                if self.track == Track::Least && entry == SCORE_ENTRY {
                    scores = self.penalised(rows, &tape.store_weights[stores]);
                    rows = scores.each_ref();
                }
                if needs_ceiling {
                    for row in rows {
                        ceiling = self.arithmetic.raise_ceiling(self.simd, ceiling, *row);
                    }
                }
                self.write_transposed(rows, place, writer)?;
                place.index += to.format.blocks_per_patch();
                place.batch += 1;
            }
            link_start = link_end;
        }
        Ok(ceiling)
    }

    #[inline(always)]
    fn write_transposed(
        self,
        rows: [&Vector; LANES],
        place: Place,
        writer: &mut BlockWriter,
    ) -> Result<()> {
        if writer.has_shelves() {
            let mut block = [Vector::ZERO; LANES];
            transpose(self.simd, rows, &mut block);
            return writer.stream(place, &block);
        }
        let block = writer.fill(place)?.try_into();
        transpose(
            self.simd,
            rows,
            block.expect("the store has this kernel's lanes"),
        );
        Ok(())
    }

    #[inline(always)]
    fn needs_ceiling(self, to: &PlaneOut) -> bool {
        let can_outgrow = matches!(
            self.arithmetic,
            Arithmetic::Limbs { .. } | Arithmetic::Float
        );
        let is_top_plane = to.plane + 1 == to.format.planes;
        self.track == Track::Every || can_outgrow && is_top_plane
    }

    /// Returns one entry of up to `LANES` stores, padded with zeros.
    #[inline(always)]
    fn rows<'a>(
        self,
        tape: &Tape,
        slots: &'a [Vector],
        stores: Range<usize>,
        entry: usize,
    ) -> [&'a Vector; LANES] {
        let zero = &slots[ZERO_SLOT as usize * self.depth];
        let mut rows = [zero; LANES];
        if self.track == Track::Every {
            // Lists of counts are moved up by their stores' weights only now.
            for (row, store) in rows.iter_mut().zip(stores) {
                if let Some(entry) = entry.checked_sub(tape.store_weights[store] as usize) {
                    *row = &slots[tape.stores[store] as usize * self.depth + entry];
                }
            }
            return rows;
        }
        let stored_slots = &tape.stores[stores];
        if let Some(full_patch) = stored_slots.first_chunk::<LANES>() {
            // This is the same loop as below, but with a constant length, so that it unrolls.
            for (row, &slot) in rows.iter_mut().zip(full_patch) {
                *row = &slots[slot as usize * self.depth + entry];
            }
        } else {
            for (row, &slot) in rows.iter_mut().zip(stored_slots) {
                *row = &slots[slot as usize * self.depth + entry];
            }
        }
        rows
    }

    /// Lowers each vector of scores by the weight of its store.
    #[inline(always)]
    fn penalised(self, rows: [&Vector; LANES], weights: &[u32]) -> [Vector; LANES] {
        let mut scores = [Vector::ZERO; LANES];
        for ((score, row), &weight) in scores.iter_mut().zip(rows).zip(weights) {
            *score = row.penalised(self.simd, weight);
        }
        scores
    }
}
