//! The blocks of a table, and the writers that fill them.
//!
//! A block is a square of `lanes` vectors. At any moment its shelf has one owner: the store, one
//! batch of a table's [`BlockList`], or one thread's [`BlockWriter`]. A shelf that has been read is
//! soon written over, so a pass works in place.

use std::ptr::{NonNull, null_mut};
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use super::address::{Address, finish_streaming, stream};
use super::store::{BlockStore, ShelfSize};
use crate::arith::vector::Vector;
use crate::error::Result;
use crate::runtime::{Budget, Reservation, Urgency};

/// A writer takes twice as many blocks from the store each time, up to this many. It also keeps
/// this many more than it is about to need, and returns the rest.
const MOST_BLOCKS_TAKEN: usize = 256;

/// The blocks that one table owns, by index. Dropping a list does not return its blocks: a pass
/// does that as it reads them, and the next scan starts the store afresh.
pub(super) struct BlockList {
    store: Arc<BlockStore>,
    addresses: Vec<AtomicPtr<Vector>>,
    _reservation: Reservation,
}

impl BlockList {
    pub const BYTES_PER_ADDRESS: usize = size_of::<AtomicPtr<Vector>>();

    pub fn store(&self) -> &Arc<BlockStore> {
        &self.store
    }

    /// Gives the list's blocks back to the store.
    pub fn recycle(self) {
        let blocks = (0..self.len()).map(|index| self.address(index));
        let mut shelves = shelves_of(blocks, self.store.shelf_size()).collect();
        self.store.give_back(&mut shelves);
    }

    pub fn len(&self) -> usize {
        self.addresses.len()
    }

    #[inline(always)]
    pub fn address(&self, index: usize) -> Address {
        let pointer = NonNull::new(self.addresses[index].load(Relaxed));
        Address(pointer.expect("every index of a list has been filled"))
    }

    pub fn block(&self, index: usize) -> &[Vector] {
        let Address(start) = self.address(index);
        // SAFETY: the block is `lanes` aligned and mapped vectors. The list owns it, and keeps its
        // store alive. The block is written again only after `recycle`, which consumes the list, or
        // after `BlockWriter::adopt`, whose caller vouches that the list no longer reads it.
        unsafe { std::slice::from_raw_parts(start.as_ptr(), self.store.lanes()) }
    }
}

/// Lists the shelves of some blocks, which must be all the blocks on those shelves.
#[inline(always)]
fn shelves_of(
    blocks: impl Iterator<Item = Address>,
    size: ShelfSize,
) -> impl Iterator<Item = Address> {
    blocks.filter(move |block| size.starts_at(block.0.as_ptr()))
}

/// A list of blocks that is being filled, and that no one can read yet.
pub(super) struct NewBlockList {
    list: BlockList,
    /// The number of batches whose shelves the writers keep apart.
    batches: usize,
}

impl NewBlockList {
    /// Makes the list of a table that has this many blocks and passive batches.
    pub fn new(
        store: Arc<BlockStore>,
        len: usize,
        batches: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let bytes = len.saturating_mul(BlockList::BYTES_PER_ADDRESS) as u64;
        let has_shelves = store.shelf_size().blocks() > 1;
        let list = BlockList {
            _reservation: budget.reserve(bytes)?,
            store,
            addresses: bytemuck::zeroed_vec(len),
        };
        let batches = if has_shelves { batches } else { 0 };
        Ok(Self { list, batches })
    }

    pub fn writer(&self) -> BlockWriter<'_> {
        BlockWriter {
            block_list: &self.list,
            size: self.list.store.shelf_size(),
            spare: Vec::new(),
            next_blocks: vec![null_mut(); self.batches],
            blocks_to_take: 1,
        }
    }

    /// Makes the list readable. Every writer borrows it, so all of them are done.
    pub fn finish(self) -> BlockList {
        self.list
    }
}

/// Where a block belongs in a table.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub index: usize,
    /// The number of the passive batch that will read it, among all the batches of the table.
    pub batch: usize,
}

/// Puts blocks into a new list. Each thread has one writer.
pub(super) struct BlockWriter<'a> {
    block_list: &'a BlockList,
    size: ShelfSize,
    /// The empty shelves that this writer owns. The last is the likeliest to be cached.
    spare: Vec<Address>,
    /// For each batch, the next block on the shelf that this writer is filling for it. There is no
    /// such block if it is null or the start of a shelf.
    next_blocks: Vec<*mut Vector>,
    blocks_to_take: usize,
}

impl BlockWriter<'_> {
    /// Tells whether shelves have several blocks. A block that is written is then not in the cache.
    #[inline(always)]
    pub fn has_shelves(&self) -> bool {
        self.size.blocks() > 1
    }

    /// Puts a spare block at this place, and returns it to be written. It still holds old counts.
    #[inline(always)]
    pub fn fill(&mut self, place: Place) -> Result<&mut [Vector]> {
        let lanes = self.block_list.store.lanes();
        let start = if self.has_shelves() {
            let mut start = self.next_blocks[place.batch];
            if self.size.starts_at(start) {
                start = self.empty_shelf()?;
            }
            self.next_blocks[place.batch] = start.wrapping_add(lanes);
            start
        } else {
            self.empty_shelf()?
        };
        self.block_list.addresses[place.index].store(start, Relaxed);
        // SAFETY: the block is `lanes` aligned and mapped vectors, and the list keeps its store
        // alive. This writer owned the block alone, and the list that owns it now cannot be read
        // until the writer is gone.
        Ok(unsafe { std::slice::from_raw_parts_mut(start, lanes) })
    }

    /// Works as [`Self::fill`] does, and writes the block past the cache.
    #[inline(always)]
    pub fn stream(&mut self, place: Place, counts: &[Vector]) -> Result<()> {
        let block = self.fill(place)?;
        // SAFETY: no one can reach the block until this writer is dropped. That finishes the
        // streaming, and on this thread, since a writer cannot be sent.
        unsafe { stream(counts, block) };
        Ok(())
    }

    #[inline(always)]
    fn empty_shelf(&mut self) -> Result<*mut Vector> {
        if self.spare.is_empty() {
            self.take_more()?;
        }
        let Address(start) = self.spare.pop().expect("the store gives at least one");
        Ok(start.as_ptr())
    }

    #[cold]
    fn take_more(&mut self) -> Result<()> {
        let shelves = self.blocks_to_take.div_ceil(self.size.blocks());
        self.blocks_to_take = MOST_BLOCKS_TAKEN.min(2 * self.blocks_to_take);
        self.block_list.store.take(shelves, &mut self.spare)
    }

    /// Prefetches the shelf that will be filled after `distance` others.
    pub fn prefetch(&self, distance: usize) {
        if let Some(block) = self.spare.iter().nth_back(distance) {
            block.prefetch(self.block_list.store.lanes(), Urgency::Later);
        }
    }

    /// Takes over the shelves of some blocks of `from`, as spare ones.
    ///
    /// # Safety
    /// The blocks must be distinct, must be from `from`, and must not have been adopted before. No
    /// one may read any block on their shelves afterwards, whether through that list or through its
    /// address.
    #[inline(always)]
    pub unsafe fn adopt(&mut self, blocks: &[Address], from: &BlockList) {
        assert!(Arc::ptr_eq(&from.store, &self.block_list.store));
        self.spare
            .extend(shelves_of(blocks.iter().copied(), self.size));
    }

    /// Gives the spare shelves to other threads, if they have many more blocks than `needed`.
    #[inline(always)]
    pub fn shed_surplus(&mut self, needed: usize) {
        if self.spare.len() * self.size.blocks() > needed + MOST_BLOCKS_TAKEN {
            self.block_list.store.give_back(&mut self.spare);
        }
    }
}

impl Drop for BlockWriter<'_> {
    fn drop(&mut self) {
        finish_streaming();
        self.block_list.store.give_back(&mut self.spare);
    }
}
