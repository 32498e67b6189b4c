//! The mirror join: a board that is its own mirror image needs only half a scan.
//!
//! The ways to go on below a state on the middle line are then the ways to reach the same state
//! from the bottom edge. So the count is the sum, over the states, of the ways to reach each from
//! the top times the ways to reach it from the bottom. With an even number of rows those are one
//! table. With an odd number, the second has one more row.

use dashu_int::UBig;
use fearless_simd::Simd;

use super::batches::{Batch, BatchBlocks, BatchQueue, InputTable};
use super::counts::Counts;
use super::format::{NextFormat, TableFormat};
use super::kernel::{Kernel, PlaneIn, with_kernel};
use super::products::{Subtotals, total_with_doubles};
use super::table::Table;
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector};
use crate::engines::split::plan::{FIRST_SLOT, Pass};
use crate::error::Result;
use crate::runtime::{Control, Cpu, Limits};

/// Returns the sum, over the states, of the product of their counts in the two tables.
///
/// `loads` is a pass of no rows. Its tapes only load, which applies the claims to their halves, and
/// so merges the counts that belong to one state. That must come before multiplying.
pub(super) fn join(
    loads: &Pass,
    tables: [&Table; 2],
    threads_wanted: usize,
    cpu: &Cpu,
    limits: &Limits,
) -> Result<UBig> {
    let join = MirrorJoin {
        loads,
        tables,
        loaded: tables.map(|table| table.format().after(loads)),
        queue: BatchQueue::new(InputTable::Borrowed(tables[0]), loads),
        control: &limits.control,
    };
    let bytes_per_thread = join.slot_bytes();
    let threads = limits
        .budget
        .threads_with_room(threads_wanted, bytes_per_thread);
    let _reservation = limits.budget.reserve(threads as u64 * bytes_per_thread)?;
    let mut by_thread: Vec<_> = (0..threads).map(|_| Subtotals::default()).collect();
    cpu.in_parallel(&mut by_thread, |subtotals| {
        with_kernel!(cpu.simd(), tables[0].format(), kernel => join.work(kernel, subtotals))
    })?;
    let formats = join.loaded.each_ref().map(|loaded| &loaded.format);
    Ok(total_with_doubles(&by_thread, formats))
}

/// All that the threads of the join share.
struct MirrorJoin<'a> {
    loads: &'a Pass,
    tables: [&'a Table; 2],
    /// The format of each table's counts once they are in slots.
    loaded: [NextFormat; 2],
    /// The queue of the first table's batches, which are those of the second too.
    queue: BatchQueue<'a>,
    control: &'a Control,
}

impl MirrorJoin<'_> {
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
        subtotals: &mut Subtotals,
    ) -> Result<()> {
        assert!(
            kernel.track == Track::Plain,
            "weights do not grant the mirror"
        );
        let mut inputs = BatchBlocks::default();
        let mut first = Vec::new();
        let mut second = Vec::new();
        while let Some(batch) = self.queue.next(&mut inputs) {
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
            let planes = loaded_planes(&first, slots);
            let is_paired = self.queue.frontier().passive()[batch.group()].is_paired;
            let subtotal = subtotals.part(is_paired);
            match kernel.arithmetic {
                Arithmetic::Limbs { .. } if self.is_one_table() => subtotal.add_squares(planes),
                arithmetic => {
                    subtotal.add_products(arithmetic, planes, loaded_planes(other, slots))
                }
            }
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
        inputs: &BatchBlocks<LANES>,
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
}

/// Lists the slots that hold counts, for each plane in turn.
fn loaded_planes(slots: &[Vector], per_plane: usize) -> impl Iterator<Item = &[Vector]> + Clone {
    slots
        .chunks_exact(per_plane)
        .map(|plane| &plane[FIRST_SLOT as usize..])
}
