//! The hot loops, which take one batch through one pass.
//!
//! Everything here is inlined into code for one SIMD level, and so calls no closure.

use fearless_simd::Simd;

use crate::arith::vector::{Semiring, Vector};
use crate::engines::split::plan::{PathList, Tape, ZERO_SLOT};

/// Takes the ways to reach the states before a pass to those after it.
#[inline(always)]
pub(super) fn run_tape<S: Simd, R: Semiring>(
    (simd, numbers): (S, R),
    tape: &Tape,
    before: &[Vector],
    slots: &mut [Vector],
    after: &mut [Vector],
) {
    slots[ZERO_SLOT as usize] = Vector::ZERO;
    for (load, &ways) in tape.loads.iter().zip(before) {
        let slot = &mut slots[load.slot()];
        *slot = if load.adds() {
            numbers.add(simd, *slot, ways)
        } else {
            ways
        };
    }
    for (terms, operands) in tape.sums.series() {
        for sum in operands.chunks_exact(1 + terms) {
            let mut ways = numbers.add(simd, slots[sum[1] as usize], slots[sum[2] as usize]);
            for &term in &sum[3..] {
                ways = numbers.add(simd, ways, slots[term as usize]);
            }
            slots[sum[0] as usize] = ways;
        }
    }
    for (&store, ways) in tape.stores.iter().zip(after) {
        *ways = slots[store as usize];
    }
}

/// Takes the ways to finish from the states after a pass to those before it. That is the tape's
/// transpose, in which each sum hands its result to all of its terms.
#[inline(always)]
pub(super) fn undo_tape<S: Simd, R: Semiring>(
    (simd, numbers): (S, R),
    tape: &Tape,
    after: &[Vector],
    slots: &mut [Vector],
    before: &mut [Vector],
) {
    slots[..tape.slots()].fill(Vector::ZERO);
    for (&store, &ways) in tape.stores.iter().zip(after) {
        slots[store as usize] = numbers.add(simd, slots[store as usize], ways);
    }
    for (terms, operands) in tape.sums.series().rev() {
        for sum in operands.rchunks_exact(1 + terms) {
            let ways = std::mem::replace(&mut slots[sum[0] as usize], Vector::ZERO);
            for &term in &sum[1..] {
                slots[term as usize] = numbers.add(simd, slots[term as usize], ways);
            }
        }
    }
    for (load, ways) in tape.loads.iter().zip(before) {
        *ways = slots[load.slot()];
    }
}

/// One batch's run of a path list, first forwards and then back.
pub(super) struct PathRun<'a, R: Semiring> {
    pub paths: &'a PathList,
    /// The multiplicity of each move.
    pub factors: &'a [R::Factor],
    pub slots: &'a mut [Vector],
}

impl<R: Semiring> PathRun<'_, R> {
    /// Fills each state's slot with the ways to reach it.
    #[inline(always)]
    pub fn forwards<S: Simd>(&mut self, (simd, numbers): (S, R), before: &[Vector]) {
        let slots = &mut *self.slots;
        slots[PathList::EMPTY_SLOT] = Vector::ZERO;
        for &load in &self.paths.loads {
            slots[load as usize] = Vector::ZERO;
        }
        for (&load, &ways) in self.paths.loads.iter().zip(before) {
            slots[load as usize] = numbers.add(simd, slots[load as usize], ways);
        }
        for step in &self.paths.steps {
            let factor = self.factors[step.by_move as usize];
            let ways = numbers.times(simd, slots[step.from as usize], factor);
            slots[step.to as usize] = numbers.add(simd, slots[step.arrived()], ways);
        }
    }

    /// Replaces those by the ways to finish, and adds the tilings that make each move to its
    /// products.
    #[inline(always)]
    pub fn backwards<S: Simd>(
        &mut self,
        (simd, numbers): (S, R),
        after: &[Vector],
        by_move: &mut [R::Products],
        before: &mut [Vector],
    ) {
        let slots = &mut *self.slots;
        for (&store, &ways) in self.paths.stores.iter().zip(after) {
            slots[store as usize] = ways;
        }
        for step in self.paths.steps.iter().rev() {
            let number = step.by_move as usize;
            let ways = numbers.times(simd, slots[step.to as usize], self.factors[number]);
            numbers.add_product(simd, &mut by_move[number], slots[step.from as usize], ways);
            slots[step.sum_after()] = numbers.add(simd, slots[step.sum_before()], ways);
        }
        slots[PathList::SPARE_SLOT] = Vector::ZERO;
        for (&load, ways) in self.paths.loads.iter().zip(before) {
            *ways = slots[load as usize];
        }
    }
}
