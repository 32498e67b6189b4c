//! Replays one pass on a table, with the batches shared among the threads.

use std::sync::Arc;

use dashu_int::UBig;
use fearless_simd::Simd;

use super::address::Address;
use super::batches::{Batch, BatchBlocks, BatchQueue, InputTable};
use super::blocks::{BlockWriter, NewBlockList};
use super::counts::Counts;
use super::format::{Extent, NextFormat, TableFormat};
use super::kernel::{Ceilings, Kernel, PlaneIn, PlaneOut, with_kernel};
use super::store::{BlockStore, ShelfSize};
use super::table::Table;
use super::{halfway, mirror};
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector};
use crate::engines::split::plan::{ComplementIndex, Frontier, Pass, ZERO_SLOT};
use crate::error::Result;
use crate::runtime::{Budget, Control, Cpu, Limits, Reservation};

/// Less work than this, in operations on vectors, is not worth waking a thread for.
const WORK_PER_THREAD: f64 = 30_000.0;
/// The clock is checked after this many additions, which take a fraction of a millisecond.
const ADDITIONS_BETWEEN_CHECKS: usize = 1 << 18;

/// Replays passes, and keeps the memory for that from pass to pass and from scan to scan.
pub(crate) struct Replayer {
    cpu: Arc<Cpu>,
    store: Option<Arc<BlockStore>>,
    workers: Vec<ThreadMemory>,
}

/// The memory that one thread works in.
struct ThreadMemory {
    slots: Vec<Vector>,
    reservation: Reservation,
    /// The ceilings on what the thread has stored in each entry, in the current pass.
    seen: Vec<Ceilings>,
}

impl Replayer {
    pub fn new(cpu: Arc<Cpu>) -> Self {
        Self {
            cpu,
            store: None,
            workers: Vec::new(),
        }
    }

    pub fn cpu(&self) -> &Cpu {
        &self.cpu
    }

    pub fn release_memory(&mut self) {
        self.store = None;
        self.workers.clear();
    }

    /// Makes the first table of a scan.
    pub fn start(
        &mut self,
        frontier: Arc<Frontier>,
        arithmetic: Arithmetic,
        track: Track,
        shelves: ShelfSize,
        budget: &Budget,
    ) -> Result<Table> {
        let store = BlockStore::recycling(self.store.take(), shelves, budget);
        self.store = Some(store.clone());
        Table::start(
            frontier,
            TableFormat::least(arithmetic, track),
            store,
            budget,
        )
    }

    /// Takes a whole table through the pass.
    pub(super) fn replay_whole(
        &mut self,
        pass: &Pass,
        before: InputTable,
        limits: &Limits,
    ) -> Result<Table> {
        let queue = BatchQueue::new(before, pass);
        self.run(
            pass,
            &queue,
            pass.after.clone(),
            &mut Extent::default(),
            limits,
        )
    }

    /// Takes the table of one band through the pass. `after` is the pass's frontier, restricted to
    /// that band. What the new counts show of their format is added to `extent`.
    pub(super) fn replay_band(
        &mut self,
        pass: &Pass,
        before: Table,
        after: Arc<Frontier>,
        extent: &mut Extent,
        limits: &Limits,
    ) -> Result<Table> {
        let queue = BatchQueue::new(InputTable::Owned(before), pass);
        self.run(pass, &queue, after, extent, limits)
    }

    pub(super) fn join_mirrored(
        &mut self,
        loads: &Pass,
        tables: [&Table; 2],
        limits: &Limits,
    ) -> Result<UBig> {
        // The join has slots of its own.
        self.workers.clear();
        let threads = self.threads_worth_waking(loads, tables[0].format());
        mirror::join(loads, tables, threads, &self.cpu, limits)
    }

    /// Returns the count of the whole board, from the lesser and the greater table of a scan that
    /// meets halfway.
    pub fn join_halfway(
        &mut self,
        complements: &ComplementIndex,
        tables: [&Table; 2],
        limits: &Limits,
    ) -> Result<UBig> {
        self.workers.clear();
        halfway::join(complements, tables, &self.cpu, limits)
    }

    fn run(
        &mut self,
        pass: &Pass,
        queue: &BatchQueue,
        after: Arc<Frontier>,
        extent: &mut Extent,
        limits: &Limits,
    ) -> Result<Table> {
        let NextFormat {
            mut format,
            float_factor,
        } = queue.format().after(pass);
        let blocks = after.patches(format.lanes()) * format.blocks_per_patch();
        let store = queue.store();
        store.expect(blocks.saturating_sub(queue.reusable_blocks()))?;
        let batches = after.passive_batches(format.lanes());
        let block_list = NewBlockList::new(store, blocks, batches, &limits.budget)?;
        let threads = self.prepare_workers(pass, &format, &limits.budget)?;
        let workers = &mut self.workers[..threads];

        let shared = SharedPass {
            pass,
            queue,
            after: &after,
            block_list: &block_list,
            format: &format,
            float_factor,
            control: &limits.control,
        };
        let simd = self.cpu.simd();
        self.cpu.in_parallel(
            workers,
            |worker| with_kernel!(simd, &format, kernel => shared.work(kernel, worker)),
        )?;
        note_ceilings(extent, &format, workers);
        format.narrow_to(extent);
        Ok(Table::new(after, format, block_list.finish()))
    }

    fn threads_worth_waking(&self, pass: &Pass, format: &TableFormat) -> usize {
        let work = pass.work(format.lanes()) * format.blocks_per_patch() as f64;
        self.cpu.threads_for((work / WORK_PER_THREAD) as usize)
    }

    /// Readies as many workers as the pass can use and the budget can hold, and returns their
    /// number.
    fn prepare_workers(
        &mut self,
        pass: &Pass,
        format: &TableFormat,
        budget: &Budget,
    ) -> Result<usize> {
        let wanted = self.threads_worth_waking(pass, format);
        let threads = budget.threads_with_room(wanted, format.bytes_per_thread(pass));
        while self.workers.len() < threads {
            self.workers.push(ThreadMemory {
                slots: Vec::new(),
                reservation: budget.reserve_nothing(),
                seen: Vec::new(),
            });
        }
        let slots = pass.most_slots();
        for worker in &mut self.workers[..threads] {
            worker.prepare(slots, format.depth)?;
        }
        Ok(threads)
    }
}

impl ThreadMemory {
    fn prepare(&mut self, slots: usize, depth: usize) -> Result<()> {
        let vectors = slots * depth;
        if self.slots.len() < vectors {
            // The old slots go first, so that the two are never held at once.
            self.slots = Vec::new();
            self.reservation
                .resize((vectors * size_of::<Vector>()) as u64)?;
            self.slots = bytemuck::zeroed_vec(vectors);
        }
        self.slots[ZERO_SLOT as usize * depth..][..depth].fill(Vector::ZERO);
        self.seen.clear();
        self.seen.resize(depth, Ceilings::NOTHING);
        Ok(())
    }
}

/// Adds what the workers' ceilings show to `extent`.
fn note_ceilings(extent: &mut Extent, format: &TableFormat, workers: &[ThreadMemory]) {
    let lanes = format.lanes();
    let largest_lane = |vector: Vector| (0..lanes).map(|lane| vector.lane(lanes, lane)).max();
    for entry in format.count_entries() {
        for seen in workers.iter().map(|worker| worker.seen[entry]) {
            let largest = largest_lane(seen.in_top_plane).unwrap_or(0);
            extent.largest = extent.largest.max(largest);
            if format.track == Track::Every && largest_lane(seen.in_any_plane) != Some(0) {
                extent.note_live(entry);
            }
        }
    }
}

/// All that the threads of one pass share.
struct SharedPass<'a> {
    pass: &'a Pass,
    queue: &'a BatchQueue<'a>,
    /// The frontier of the table after the pass, to which the next two fields belong too.
    after: &'a Frontier,
    block_list: &'a NewBlockList,
    format: &'a TableFormat,
    float_factor: f32,
    control: &'a Control,
}

/// The blocks that one thread holds. It lists one batch ahead, so that the next batch's blocks can
/// be prefetched while the current one's are summed.
struct HeldBlocks<'a, const LANES: usize> {
    current: BatchBlocks<'a, LANES>,
    next: BatchBlocks<'a, LANES>,
    writer: BlockWriter<'a>,
}

impl<'a> SharedPass<'a> {
    /// Takes batches until none is left.
    #[inline(always)]
    fn work<S: Simd, const LANES: usize>(
        &self,
        kernel: Kernel<S, LANES>,
        worker: &mut ThreadMemory,
    ) -> Result<()> {
        let mut held = HeldBlocks {
            current: BatchBlocks::default(),
            next: BatchBlocks::default(),
            writer: self.block_list.writer(),
        };
        let mut additions_unchecked = 0;
        let mut coming = self.queue.next(&mut held.next);
        while let Some(batch) = coming {
            std::mem::swap(&mut held.current, &mut held.next);
            coming = self.queue.next(&mut held.next);
            // The planes go from the top down, because each takes its carries from the one below.
            for plane in (0..self.format.planes).rev() {
                self.replay_plane(kernel, batch, plane, &mut held, worker)?;
                additions_unchecked += self.pass.tapes[batch.group()].additions() * kernel.depth;
                if additions_unchecked > ADDITIONS_BETWEEN_CHECKS {
                    additions_unchecked = 0;
                    self.control.check()?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn replay_plane<S: Simd, const LANES: usize>(
        &self,
        kernel: Kernel<S, LANES>,
        batch: Batch,
        plane: usize,
        held: &mut HeldBlocks<'a, LANES>,
        worker: &mut ThreadMemory,
    ) -> Result<()> {
        let tape = &self.pass.tapes[batch.group()];
        let from = PlaneIn {
            frontier: self.queue.frontier(),
            format: self.queue.format(),
            batch,
            inputs: &held.current,
            plane,
            float_factor: self.float_factor,
        };
        kernel.load(&from, tape, &mut worker.slots);
        held.current.release_planes(plane, &mut held.writer);
        kernel.run(
            tape,
            &mut worker.slots,
            self.blocks_to_prefetch(held, plane),
        );
        let to = PlaneOut {
            frontier: self.after,
            format: self.format,
            batch,
            plane,
        };
        kernel.store(&to, tape, &worker.slots, &mut held.writer, &mut worker.seen)?;
        held.writer.shed_surplus(held.current.blocks_per_plane());
        Ok(())
    }

    /// Returns the first blocks that have not been touched yet, once this plane has been loaded.
    ///
    /// Loading a plane reads the one below as well, so those are two planes further down. Past the
    /// bottom of this batch, the count goes on from the top of the next.
    #[inline(always)]
    fn blocks_to_prefetch<'h, const LANES: usize>(
        &self,
        held: &'h HeldBlocks<LANES>,
        plane: usize,
    ) -> &'h [Address] {
        let planes = self.queue.format().planes;
        let planes_ahead = planes.min(2);
        match plane.checked_sub(planes_ahead) {
            Some(lower) => held.current.plane(lower),
            None => held.next.plane(planes + plane - planes_ahead),
        }
    }
}
