//! Hands a table out to the threads, a batch at a time.
//!
//! A batch is up to `LANES` members of one passive group. Its inputs are the patches that hold
//! those members' counts, and each patch belongs to exactly one batch. So when a table is not
//! wanted after the pass, the thread that takes a batch owns its blocks, and may write over each
//! plane as soon as it has loaded it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::blocks::{Address, BlockStore, Need, Shelf, Writer};
use super::counts::Counts;
use super::format::Format;
use super::table::Table;
use crate::arith::vector::Vector;
use crate::engines::split::plan::{Frontier, Pass};

/// How many patches ahead of its use a block is asked for.
const PREFETCH_DISTANCE: usize = 8;

/// Only a [`Feed`] makes these, so each is a real batch of its table.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    group: usize,
    number: usize,
}

impl Batch {
    /// The number of its passive group, and so of its tape.
    pub fn group(self) -> usize {
        self.group
    }

    /// Its number within the group.
    pub fn number(self) -> usize {
        self.number
    }
}

/// The table that a pass reads.
pub(super) enum Source<'a> {
    /// Its blocks are used again for the table after.
    Given(Table),
    /// It stays as it is.
    Lent(&'a Table),
}

/// It never shows its table, since the blocks of a given one change as the pass goes on.
pub(super) struct Feed<'a> {
    source: Source<'a>,
    /// Each passive group once.
    groups: Vec<usize>,
    /// The number of batches up to and including each of those groups.
    batch_ends: Vec<usize>,
    batches_taken: Tickets,
}

/// Every thread writes this, so it shares no pair of cache lines with what they only read.
#[derive(Default)]
#[repr(align(128))]
struct Tickets(AtomicUsize);

impl<'a> Feed<'a> {
    pub fn new(source: Source<'a>, pass: &Pass) -> Self {
        let mut feed = Self {
            source,
            groups: Vec::new(),
            batch_ends: Vec::new(),
            batches_taken: Tickets::default(),
        };
        // Groups whose part of the table shrinks come first, so that during the pass the table is
        // never larger than both before it and after it.
        feed.groups = (0..feed.frontier().passive().len()).collect();
        feed.groups.sort_by_key(|&group| pass.tapes[group].grows());
        let mut batches = 0;
        for &group in &feed.groups {
            let members = feed.frontier().passive()[group].members;
            batches += members.div_ceil(feed.format().lanes());
            feed.batch_ends.push(batches);
        }
        feed
    }

    fn table(&self) -> &Table {
        match &self.source {
            Source::Given(table) => table,
            Source::Lent(table) => table,
        }
    }

    pub fn frontier(&self) -> &Frontier {
        self.table().frontier()
    }

    pub fn format(&self) -> &Format {
        self.table().format()
    }

    pub fn store(&self) -> Arc<BlockStore> {
        self.table().shelf().store().clone()
    }

    /// The blocks that the pass will free as it goes.
    pub fn reusable_blocks(&self) -> usize {
        match &self.source {
            Source::Given(table) => table.shelf().len(),
            Source::Lent(_) => 0,
        }
    }

    /// Takes a batch that no one has had, and lists its blocks in `inputs`. When none is left,
    /// `inputs` is emptied.
    #[inline(always)]
    pub fn next<'f, const LANES: usize>(&'f self, inputs: &mut Inputs<'f, LANES>) -> Option<Batch> {
        let Some(batch) = self.take_batch() else {
            inputs.clear();
            return None;
        };
        inputs.borrow_from(self.table(), batch);
        if let Source::Given(table) = &self.source {
            inputs.owner = Some(table.shelf());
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
pub(super) struct Inputs<'a, const LANES: usize> {
    /// By plane, then by entry, then by patch. Planes that were passed on are gone from the end.
    blocks: Vec<Address>,
    patches: usize,
    depth: usize,
    /// The shelf that the blocks are from, if they are this batch's to pass on.
    owner: Option<&'a Shelf>,
}

impl<'a, const LANES: usize> Inputs<'a, LANES> {
    /// Lists the blocks of a batch of a table that stays as it is. The patches are in the order of
    /// the tape's loads.
    #[inline(always)]
    pub fn borrow_from(&mut self, table: &'a Table, batch: Batch) {
        let shelf = table.shelf();
        assert_eq!(shelf.store().lanes(), LANES);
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
            .resize(self.patches * blocks_per_patch, shelf.address(0));
        let mut listed = 0;
        for link in links {
            for active_batch in 0..link.active_members().div_ceil(LANES) {
                let first = format.place(link.patch(LANES, active_batch, batch.number), 0, 0);
                for block in 0..blocks_per_patch {
                    self.blocks[block * self.patches + listed] = shelf.address(first + block);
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

    /// The addresses of one plane's blocks, to be prefetched.
    #[inline(always)]
    pub fn plane(&self, plane: usize) -> &[Address] {
        &self.blocks[plane * self.blocks_per_plane()..][..self.blocks_per_plane()]
    }

    /// One block. The same block of a patch further on is asked for meanwhile.
    #[inline(always)]
    pub fn block(&self, patch: usize, plane: usize, entry: usize) -> &[Vector; LANES] {
        let first = (plane * self.depth + entry) * self.patches;
        let by_patch = &self.blocks[first..][..self.patches];
        if let Some(coming) = by_patch.get(patch + PREFETCH_DISTANCE) {
            coming.prefetch(LANES, Need::Soon);
        }
        // SAFETY: `borrow_from` checked the lanes, and borrowed the table for `'a`. The block is
        // written only after `pass_on`, by its one owner: that is this list, which would have
        // dropped the block then, and cannot do so while the result borrows it.
        unsafe { by_patch[patch].read() }
    }

    /// Says that this plane and those above will not be read again. If the batch owns their
    /// blocks, the writer gets them.
    #[inline(always)]
    pub fn pass_on(&mut self, plane: usize, writer: &mut Writer) {
        let Some(shelf) = self.owner else { return };
        let kept = (plane * self.blocks_per_plane()).min(self.blocks.len());
        // SAFETY: only `Feed::next` sets an owner, for a table that the feed holds and never shows.
        // It gives out each batch once, and no two batches share a patch. The blocks leave this
        // list at once.
        unsafe { writer.adopt(&self.blocks[kept..], shelf) };
        self.blocks.truncate(kept);
    }
}
