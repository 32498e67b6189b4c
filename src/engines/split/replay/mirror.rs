//! Meeting in the middle: a board that is its own mirror image needs only half a scan.
//!
//! The ways to go on below a state on the middle line are then the ways to reach the same state
//! from the bottom edge. So the count is the sum, over the states, of the ways to reach each from
//! the top times the ways to reach it from the bottom. With an even number of rows those are one
//! table. With an odd number, the second has one more row.

use dashu_int::UBig;
use fearless_simd::Simd;

use super::feed::{Batch, Feed, Inputs, Source};
use super::format::{Format, NextFormat, power_above};
use super::kernel::{Kernel, PlaneIn, with_kernel};
use super::table::Table;
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector};
use crate::engines::split::plan::{FIRST_SLOT, Pass};
use crate::error::Result;
use crate::run::{Control, Cpu, Limits};

/// `loads` is a pass of no rows. Its tapes only load, which lays the claims on their halves and so
/// merges the entries of a table that are one state. That must come before multiplying.
pub(super) fn join(
    loads: &Pass,
    tables: [&Table; 2],
    threads_wanted: usize,
    cpu: &Cpu,
    limits: &Limits,
) -> Result<UBig> {
    let join = Join {
        loads,
        tables,
        loaded: tables.map(|table| table.format().after(loads)),
        feed: Feed::new(Source::Lent(tables[0]), loads),
        control: &limits.control,
    };
    let bytes_per_thread = join.slot_bytes();
    let threads = limits
        .budget
        .threads_with_room(threads_wanted, bytes_per_thread);
    let _reservation = limits.budget.reserve(threads as u64 * bytes_per_thread)?;
    let mut subtotals: Vec<_> = (0..threads).map(|_| Subtotal::default()).collect();
    cpu.in_parallel(&mut subtotals, |subtotal| {
        with_kernel!(cpu.simd(), tables[0].format(), kernel => join.work(kernel, subtotal))
    })?;
    Ok(join.total(&subtotals))
}

/// What the threads share.
struct Join<'a> {
    loads: &'a Pass,
    tables: [&'a Table; 2],
    /// The format of each table's counts once they are in slots.
    loaded: [NextFormat; 2],
    /// Of the first table.
    feed: Feed<'a>,
    control: &'a Control,
}

/// One thread's part of the sum.
#[derive(Default)]
struct Subtotal {
    /// Item `i` is the sum of the products of planes whose numbers add up to `i`.
    by_planes: Vec<UBig>,
    of_floats: f64,
}

impl Join<'_> {
    fn is_one_table(&self) -> bool {
        std::ptr::eq(self.tables[0], self.tables[1])
    }

    fn planes(&self, table: usize) -> usize {
        self.loaded[table].format.planes
    }

    fn slot_bytes(&self) -> u64 {
        let mut planes = self.planes(0);
        if !self.is_one_table() {
            planes += self.planes(1);
        }
        (planes * self.loads.most_slots() * size_of::<Vector>()) as u64
    }

    /// Takes batches until none is left.
    #[inline(always)]
    fn work<S: Simd, const LANES: usize>(
        &self,
        kernel: Kernel<S, LANES>,
        subtotal: &mut Subtotal,
    ) -> Result<()> {
        assert!(
            kernel.track == Track::Plain,
            "weights do not grant the mirror"
        );
        subtotal
            .by_planes
            .resize(self.planes(0) + self.planes(1), UBig::ZERO);
        let mut inputs = Inputs::default();
        let mut first = Vec::new();
        let mut second = Vec::new();
        while let Some(batch) = self.feed.next(&mut inputs) {
            self.control.check()?;
            self.load_all_planes(kernel, 0, batch, &inputs, &mut first);
            let other = if self.is_one_table() {
                &first
            } else {
                inputs.borrow_from(self.tables[1], batch);
                self.load_all_planes(kernel, 1, batch, &inputs, &mut second);
                &second
            };
            let slots = self.loads.tapes[batch.group()].slots();
            self.add_products(kernel.arithmetic, [&first, other], slots, subtotal);
        }
        Ok(())
    }

    /// Loads a batch of one table into `slots`, one plane after another.
    #[inline(always)]
    fn load_all_planes<S: Simd, const LANES: usize>(
        &self,
        kernel: Kernel<S, LANES>,
        table: usize,
        batch: Batch,
        inputs: &Inputs<LANES>,
        slots: &mut Vec<Vector>,
    ) {
        let tape = &self.loads.tapes[batch.group()];
        slots.resize(self.planes(table) * tape.slots(), Vector::ZERO);
        for (plane, slots) in slots.chunks_exact_mut(tape.slots()).enumerate() {
            let from = PlaneIn {
                frontier: self.tables[table].frontier(),
                format: self.tables[table].format(),
                batch,
                inputs,
                plane,
                float_factor: self.loaded[table].float_factor,
            };
            kernel.load(&from, tape, slots);
        }
    }

    /// Multiplies each plane of one batch by each of the other, slot by slot and lane by lane.
    #[inline(always)]
    fn add_products(
        &self,
        arithmetic: Arithmetic,
        [first, second]: [&[Vector]; 2],
        slots_per_plane: usize,
        subtotal: &mut Subtotal,
    ) {
        for (i, a) in first.chunks_exact(slots_per_plane).enumerate() {
            for (j, b) in second.chunks_exact(slots_per_plane).enumerate() {
                let a = &a[FIRST_SLOT as usize..];
                let b = &b[FIRST_SLOT as usize..];
                let sum = &mut subtotal.by_planes[i + j];
                match arithmetic {
                    Arithmetic::Float => subtotal.of_floats += dot_floats(a, b),
                    Arithmetic::Narrow(_) => *sum += dot_narrow(a, b),
                    // In a square, planes i and j give the same product as j and i.
                    _ if self.is_one_table() && i > j => {}
                    _ if self.is_one_table() && i < j => *sum += dot_wide(a, b) << 1,
                    _ => *sum += dot_wide(a, b),
                }
            }
        }
    }

    fn total(&self, subtotals: &[Subtotal]) -> UBig {
        let [first, second]: [&Format; 2] = self.loaded.each_ref().map(|loaded| &loaded.format);
        let bits_per_plane = match first.arithmetic {
            Arithmetic::Float => {
                let sum = subtotals.iter().map(|subtotal| subtotal.of_floats).sum();
                return power_above(sum, first.exponent + second.exponent);
            }
            Arithmetic::Limbs { bits } => bits as usize,
            Arithmetic::Narrow(_) | Arithmetic::Wide(_) => 0,
        };
        let mut total = UBig::ZERO;
        for subtotal in subtotals {
            for (planes, sum) in subtotal.by_planes.iter().enumerate() {
                total += sum << (planes * bits_per_plane);
            }
        }
        total
    }
}

#[inline(always)]
fn dot_floats(a: &[Vector], b: &[Vector]) -> f64 {
    let a: &[[f32; 16]] = bytemuck::cast_slice(a);
    let b: &[[f32; 16]] = bytemuck::cast_slice(b);
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += f64::from(a[lane]) * f64::from(b[lane]);
        }
    }
    sums.iter().sum()
}

/// Each word holds two residues of at most 31 bits, so its two products fit a word together. The
/// halves of that word can be summed 2^32 times without overflow, and slots are fewer than that.
#[inline(always)]
fn dot_narrow(a: &[Vector], b: &[Vector]) -> u128 {
    const LOW_HALF: u64 = u32::MAX as u64;
    let mut low_sums = [0_u64; 8];
    let mut high_sums = [0_u64; 8];
    for (Vector(a), Vector(b)) in a.iter().zip(b) {
        for word in 0..8 {
            let of_low_residues = (a[word] & LOW_HALF) * (b[word] & LOW_HALF);
            let of_high_residues = (a[word] >> 32) * (b[word] >> 32);
            let products = of_low_residues + of_high_residues;
            low_sums[word] += products & LOW_HALF;
            high_sums[word] += products >> 32;
        }
    }
    let total = |sums: [u64; 8]| sums.into_iter().map(u128::from).sum::<u128>();
    total(low_sums) + (total(high_sums) << 32)
}

/// The sum is kept in three words: two for the products, and one that counts their overflows.
#[inline(always)]
fn dot_wide(a: &[Vector], b: &[Vector]) -> UBig {
    let a: &[u64] = bytemuck::cast_slice(a);
    let b: &[u64] = bytemuck::cast_slice(b);
    let mut sum: u128 = 0;
    let mut overflows: u64 = 0;
    for (&a, &b) in a.iter().zip(b) {
        let (wrapped, has_overflowed) = sum.overflowing_add(u128::from(a) * u128::from(b));
        sum = wrapped;
        overflows += u64::from(has_overflowed);
    }
    UBig::from_words(&[sum as u64, (sum >> 64) as u64, overflows])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_of_the_largest_lanes_do_not_overflow() {
        let limbs = [Vector([u64::MAX; 8]); 3];
        assert_eq!(
            dot_wide(&limbs, &limbs),
            UBig::from(u64::MAX).pow(2) * 24_u8
        );
        let residue: u32 = (1 << 31) - 1;
        let residues = [bytemuck::cast([residue; 16]); 3];
        assert_eq!(
            dot_narrow(&residues, &residues),
            u128::from(residue).pow(2) * 48
        );
    }
}
