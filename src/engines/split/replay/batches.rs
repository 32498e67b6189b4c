//! Hands a table out to the threads, a batch at a time.
//!
//! A batch is up to `LANES` members of one passive group. Its inputs are the patches that hold
//! those members' counts, and each patch belongs to exactly one batch. So when a table is not
//! wanted after the pass, the thread that takes a batch owns its blocks, and may write over each
//! shelf as soon as it has loaded all of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::address::Address;
use super::blocks::{BlockList, BlockWriter};
use super::counts::Counts;
use super::format::TableFormat;
use super::store::BlockStore;
use super::table::Table;
use crate::arith::vector::Vector;
use crate::engines::split::plan::{Frontier, Pass};
use crate::runtime::Urgency;

/// A block is prefetched this many patches ahead of its use.
const PREFETCH_DISTANCE: usize = 8;

/// One batch of a passive group. Only a [`BatchQueue`] makes these, so each is a real batch of its
/// table.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    group: usize,
    number: usize,
}

impl Batch {
    /// Returns the number of the batch's passive group, and so of its tape.
    pub fn group(self) -> usize {
        self.group
    }

    /// Returns the batch's number within its group.
    pub fn number(self) -> usize {
        self.number
    }
}

/// The table that a pass reads.
pub(super) enum InputTable<'a> {
    /// The pass consumes the table, and uses its blocks again for the table after.
    Owned(Table),
    /// The pass leaves the table as it is.
    Borrowed(&'a Table),
}

/// Hands each batch of a table to exactly one thread. It never exposes the table itself, since the
/// blocks of an owned one change as the pass goes on.
pub(super) struct BatchQueue<'a> {
    input: InputTable<'a>,
    /// The passive groups, each once, in the order in which they are handed out.
    groups: Vec<usize>,
    /// The number of batches up to and including each of those groups.
    batch_ends: Vec<usize>,
    batches_taken: PaddedCounter,
}

/// A counter that every thread writes, so it shares no pair of cache lines with what they only
/// read.
#[derive(Default)]
#[repr(align(128))]
struct PaddedCounter(AtomicUsize);

impl<'a> BatchQueue<'a> {
    pub fn new(input: InputTable<'a>, pass: &Pass) -> Self {
        let mut queue = Self {
            input,
            groups: Vec::new(),
            batch_ends: Vec::new(),
            batches_taken: PaddedCounter::default(),
        };
        // Groups whose part of the table shrinks come first, so that during the pass the table is
        // never larger than both before it and after it.
        queue.groups = (0..queue.frontier().passive().len()).collect();
        queue.groups.sort_by_key(|&group| pass.tapes[group].grows());
        let mut batches = 0;
        for &group in &queue.groups {
            let members = queue.frontier().passive()[group].members;
            batches += members.div_ceil(queue.format().lanes());
            queue.batch_ends.push(batches);
        }
        queue
    }

    fn table(&self) -> &Table {
        match &self.input {
            InputTable::Owned(table) => table,
            InputTable::Borrowed(table) => table,
        }
    }

    pub fn frontier(&self) -> &Frontier {
        self.table().frontier()
    }

    pub fn format(&self) -> &TableFormat {
        self.table().format()
    }

    pub fn store(&self) -> Arc<BlockStore> {
        self.table().block_list().store().clone()
    }

    /// Returns the number of blocks that the pass will free as it goes.
    pub fn reusable_blocks(&self) -> usize {
        match &self.input {
            InputTable::Owned(table) => table.block_list().len(),
            InputTable::Borrowed(_) => 0,
        }
    }

    /// Takes a batch that no one has had, and lists its blocks in `inputs`. When none is left,
    /// `inputs` is emptied.
    #[inline(always)]
    pub fn next<'f, const LANES: usize>(
        &'f self,
        inputs: &mut BatchBlocks<'f, LANES>,
    ) -> Option<Batch> {
        let Some(batch) = self.take_batch() else {
            inputs.clear();
            return None;
        };
        inputs.borrow_from(self.table(), batch);
        if let InputTable::Owned(table) = &self.input {
            inputs.owner = Some(table.block_list());
        }
        Some(batch)
    }

    fn take_batch(&self) -> Option<Batch> {
        let ticket = self.batches_taken.0.fetch_add(1, Relaxed);
        let position = self.batch_ends.partition_point(|&end| end <= ticket);
        Some(Batch {
            group: *self.groups.get(position)?,
            number: self.batch_ends[position] - 1 - ticket,
        })
    }
}

/// The blocks of one batch, in a store with `LANES` lanes that outlives `'a`.
#[derive(Default)]
pub(super) struct BatchBlocks<'a, const LANES: usize> {
    /// The addresses, sorted by plane, then by entry, then by patch. The planes that were released
    /// are gone from the end.
    blocks: Vec<Address>,
    patches: usize,
    depth: usize,
    /// The list that the blocks are from, if this batch owns them and so may release them to a
    /// writer.
    owner: Option<&'a BlockList>,
}

impl<'a, const LANES: usize> BatchBlocks<'a, LANES> {
    /// Lists the blocks of a batch of a table that stays as it is. The patches are in the order of
    /// the tape's loads.
    #[inline(always)]
    pub fn borrow_from(&mut self, table: &'a Table, batch: Batch) {
        let block_list = table.block_list();
        assert_eq!(block_list.store().lanes(), LANES);
        let format = table.format();
        let links = table.frontier().links_of_passive(batch.group);
        self.clear();
        self.depth = format.depth;
        self.patches = table
            .frontier()
            .patches_of_passive_batch(batch.group, LANES);
        if self.patches == 0 {
            return;
        }
        // Any address will do to make the room, since each is replaced below.
        let blocks_per_patch = format.blocks_per_patch();
        self.blocks
            .resize(self.patches * blocks_per_patch, block_list.address(0));
        let mut listed = 0;
        for link in links {
            for active_batch in 0..link.active_members().div_ceil(LANES) {
                let first = format.block_index(link.patch(LANES, active_batch, batch.number), 0, 0);
                for block in 0..blocks_per_patch {
                    self.blocks[block * self.patches + listed] = block_list.address(first + block);
                }
                listed += 1;
            }
        }
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.blocks.clear();
        self.patches = 0;
        self.owner = None;
    }

    #[inline(always)]
    pub fn blocks_per_plane(&self) -> usize {
        self.patches * self.depth
    }

    /// Returns the addresses of one plane's blocks, so that they can be prefetched.
    #[inline(always)]
    pub fn plane(&self, plane: usize) -> &[Address] {
        &self.blocks[plane * self.blocks_per_plane()..][..self.blocks_per_plane()]
    }

    /// Returns one block, and prefetches the same block of a patch further on.
    #[inline(always)]
    pub fn block(&self, patch: usize, plane: usize, entry: usize) -> &[Vector; LANES] {
        let first = (plane * self.depth + entry) * self.patches;
        let by_patch = &self.blocks[first..][..self.patches];
        if let Some(coming) = by_patch.get(patch + PREFETCH_DISTANCE) {
            coming.prefetch(LANES, Urgency::Soon);
        }
        // SAFETY: `borrow_from` checked the lanes, and borrowed the table for `'a`, which keeps its
        // store alive. The block is written only after its one owner has called `release_planes`.
        // That owner is `self`, which would have dropped the address then, and cannot do so while
        // the result borrows it.
        unsafe { by_patch[patch].read() }
    }

    /// Says that this plane and those above will not be read again. If the batch owns their
    /// blocks, the writer gets them.
    #[inline(always)]
    pub fn release_planes(&mut self, plane: usize, writer: &mut BlockWriter) {
        let Some(block_list) = self.owner else { return };
        // A shelf of several blocks has those of lower planes too.
        if plane > 0 && writer.has_shelves() {
            return;
        }
        let kept = (plane * self.blocks_per_plane()).min(self.blocks.len());
        // SAFETY: only `BatchQueue::next` sets an owner, for a table that the queue holds and never
        // exposes. It gives out each batch once, and no two batches share a patch or a shelf. The
        // addresses leave `self` at once, so their blocks are neither read nor adopted again.
        unsafe { writer.adopt(&self.blocks[kept..], block_list) };
        self.blocks.truncate(kept);
    }
}
