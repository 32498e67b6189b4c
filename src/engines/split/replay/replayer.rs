//! Replays one pass on a table, with the batches shared among the threads.

use std::sync::Arc;

use dashu_int::UBig;
use fearless_simd::Simd;

use super::blocks::{Address, BlockStore, NewShelf, Writer};
use super::counts::Counts;
use super::feed::{Batch, Feed, Inputs, Source};
use super::format::{Extent, Format, NextFormat};
use super::kernel::{Kernel, PlaneIn, PlaneOut, Seen, with_kernel};
use super::table::Table;
use super::{halfway, mirror};
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector};
use crate::engines::split::plan::{Frontier, Matching, Pass, ZERO_SLOT};
use crate::error::Result;
use crate::runtime::{Budget, Control, Cpu, Limits, Reservation};

/// Less work than this, in operations on vectors, is not worth waking a thread for.
const WORK_PER_THREAD: f64 = 30_000.0;
/// A fraction of a millisecond of work.
const ADDITIONS_BETWEEN_CHECKS: usize = 1 << 18;

/// The memory that replay keeps from pass to pass, and from scan to scan.
pub(crate) struct Replayer {
    cpu: Arc<Cpu>,
    store: Option<Arc<BlockStore>>,
    workers: Vec<Worker>,
}

/// One thread's memory.
struct Worker {
    slots: Vec<Vector>,
    reservation: Reservation,
    /// By entry, in the current pass.
    seen: Vec<Seen>,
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

    /// The first table of a scan.
    pub fn start(
        &mut self,
        frontier: Arc<Frontier>,
        arithmetic: Arithmetic,
        track: Track,
        budget: &Budget,
    ) -> Result<Table> {
        let store = BlockStore::recycling(self.store.take(), arithmetic.lanes(), budget);
        self.store = Some(store.clone());
        Table::start(frontier, Format::least(arithmetic, track), store, budget)
    }

    pub(super) fn replay_whole(
        &mut self,
        pass: &Pass,
        before: Source,
        limits: &Limits,
    ) -> Result<Table> {
        let feed = Feed::new(before, pass);
        self.run(
            pass,
            &feed,
            pass.after.clone(),
            &mut Extent::default(),
            limits,
        )
    }

    /// Takes the table of one band through the pass, to the excerpt `after`. What its counts show
    /// is added to `extent`.
    pub(super) fn replay_excerpt(
        &mut self,
        pass: &Pass,
        before: Table,
        after: Arc<Frontier>,
        extent: &mut Extent,
        limits: &Limits,
    ) -> Result<Table> {
        let feed = Feed::new(Source::Given(before), pass);
        self.run(pass, &feed, after, extent, limits)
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

    /// The count of the whole board, from the lesser and the greater half of a scan.
    pub fn join_halfway(
        &mut self,
        matching: &Matching,
        tables: [&Table; 2],
        limits: &Limits,
    ) -> Result<UBig> {
        self.workers.clear();
        halfway::join(matching, tables, &self.cpu, limits)
    }

    fn run(
        &mut self,
        pass: &Pass,
        feed: &Feed,
        after: Arc<Frontier>,
        extent: &mut Extent,
        limits: &Limits,
    ) -> Result<Table> {
        let NextFormat {
            mut format,
            float_factor,
        } = feed.format().after(pass);
        let blocks = after.patches(format.lanes()) * format.blocks_per_patch();
        let store = feed.store();
        store.expect(blocks.saturating_sub(feed.reusable_blocks()))?;
        let shelf = NewShelf::new(store, blocks, &limits.budget)?;
        let threads = self.prepare_workers(pass, &format, &limits.budget)?;
        let workers = &mut self.workers[..threads];

        let task = Task {
            pass,
            feed,
            after: &after,
            shelf: &shelf,
            format: &format,
            float_factor,
            control: &limits.control,
        };
        let simd = self.cpu.simd();
        self.cpu.in_parallel(
            workers,
            |worker| with_kernel!(simd, &format, kernel => task.work(kernel, worker)),
        )?;
        note_what_was_seen(extent, &format, workers);
        format.narrow_to(extent);
        Ok(Table::new(after, format, shelf.finish()))
    }

    fn threads_worth_waking(&self, pass: &Pass, format: &Format) -> usize {
        let work = pass.work(format.lanes()) * format.blocks_per_patch() as f64;
        self.cpu.threads_for((work / WORK_PER_THREAD) as usize)
    }

    /// Readies as many workers as the pass can use and the budget can hold, and gives their number.
    fn prepare_workers(&mut self, pass: &Pass, format: &Format, budget: &Budget) -> Result<usize> {
        let wanted = self.threads_worth_waking(pass, format);
        let threads = budget.threads_with_room(wanted, format.bytes_per_thread(pass));
        while self.workers.len() < threads {
            self.workers.push(Worker {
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

impl Worker {
    fn prepare(&mut self, slots: usize, depth: usize) -> Result<()> {
        let vectors = slots * depth;
        if self.slots.len() < vectors {
            // The old slots go first, so that the two are never held at once.
            self.slots = Vec::new();
            self.reservation
                .resize((vectors * size_of::<Vector>()) as u64)?;
            self.slots = bytemuck::zeroed_vec(vectors);
        }
        self.slots[ZERO_SLOT as usize * depth] = Vector::ZERO;
        self.seen.clear();
        self.seen.resize(depth, Seen::NOTHING);
        Ok(())
    }
}

fn note_what_was_seen(extent: &mut Extent, format: &Format, workers: &[Worker]) {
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

/// What the threads of one pass share.
struct Task<'a> {
    pass: &'a Pass,
    feed: &'a Feed<'a>,
    /// The frontier, the shelf and the format of the table after.
    after: &'a Frontier,
    shelf: &'a NewShelf,
    format: &'a Format,
    float_factor: f32,
    control: &'a Control,
}

/// A thread lists one batch ahead, so that its blocks can be fetched while this one's are summed.
struct InHand<'a, const LANES: usize> {
    current: Inputs<'a, LANES>,
    next: Inputs<'a, LANES>,
    writer: Writer<'a>,
}

impl<'a> Task<'a> {
    /// Takes batches until none is left.
    #[inline(always)]
    fn work<S: Simd, const LANES: usize>(
        &self,
        kernel: Kernel<S, LANES>,
        worker: &mut Worker,
    ) -> Result<()> {
        let mut hand = InHand {
            current: Inputs::default(),
            next: Inputs::default(),
            writer: self.shelf.writer(),
        };
        let mut additions_unchecked = 0;
        let mut coming = self.feed.next(&mut hand.next);
        while let Some(batch) = coming {
            std::mem::swap(&mut hand.current, &mut hand.next);
            coming = self.feed.next(&mut hand.next);
            // From the top, because each plane takes its carries from the one below.
            for plane in (0..self.format.planes).rev() {
                self.replay_plane(kernel, batch, plane, &mut hand, worker)?;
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
        hand: &mut InHand<'a, LANES>,
        worker: &mut Worker,
    ) -> Result<()> {
        let tape = &self.pass.tapes[batch.group()];
        let from = PlaneIn {
            frontier: self.feed.frontier(),
            format: self.feed.format(),
            batch,
            inputs: &hand.current,
            plane,
            float_factor: self.float_factor,
        };
        kernel.load(&from, tape, &mut worker.slots);
        hand.current.pass_on(plane, &mut hand.writer);
        kernel.run(
            tape,
            &mut worker.slots,
            self.blocks_to_prefetch(hand, plane),
        );
        let to = PlaneOut {
            frontier: self.after,
            format: self.format,
            batch,
            plane,
        };
        kernel.store(&to, tape, &worker.slots, &mut hand.writer, &mut worker.seen)?;
        hand.writer.shed_surplus(hand.current.blocks_per_plane());
        Ok(())
    }

    /// The first blocks that have not been touched yet, once this plane has been loaded.
    ///
    /// Loading a plane reads the one below as well, so those are two planes further down. Past the
    /// bottom of this batch, the count goes on from the top of the next.
    #[inline(always)]
    fn blocks_to_prefetch<'h, const LANES: usize>(
        &self,
        hand: &'h InHand<LANES>,
        plane: usize,
    ) -> &'h [Address] {
        let planes = self.feed.format().planes;
        let planes_ahead = planes.min(2);
        match plane.checked_sub(planes_ahead) {
            Some(lower) => hand.current.plane(lower),
            None => hand.next.plane(planes + plane - planes_ahead),
        }
    }
}
