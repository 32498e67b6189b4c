//! The one store of blocks, in which every table keeps its counts.
//!
//! A block is a square of `lanes` vectors. At any moment it has one owner: the store, one index of
//! a table's [`BlockList`], or one thread's [`BlockWriter`]. A block that has been read is written
//! over at once, so a pass works in place and in the cache.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memmap2::MmapRaw;

use crate::arith::vector::Vector;
use crate::error::{Error, Result};
use crate::runtime::{Budget, Reservation, huge_pages, locked};

/// The first chunk is less than a huge page, so that a small table does not wait for one to be
/// cleared.
const FIRST_CHUNK_BYTES: usize = 128 << 10;
/// Later chunks are whole huge pages, and double in size from the second to the largest.
const SECOND_CHUNK_BYTES: usize = 4 << 20;
const LARGEST_CHUNK_BYTES: usize = 64 << 20;
/// A writer keeps this many more spare blocks than it is about to need, and returns the rest.
const SURPLUS_KEPT: usize = 256;

/// The address of a block. The block is aligned, and is mapped for as long as its store lives.
#[derive(Clone, Copy)]
pub(super) struct Address(NonNull<Vector>);

// SAFETY: an address alone gives no access to its block. Each use of one is unsafe in its turn.
unsafe impl Send for Address {}

/// How soon a block that is prefetched will be read.
#[derive(Clone, Copy)]
pub(super) enum Urgency {
    /// The block is fetched into the first-level cache.
    Soon,
    /// The block is fetched into the second-level cache.
    Later,
}

impl Address {
    /// Borrows the block.
    ///
    /// # Safety
    /// The block's store must have `LANES` lanes, and must outlive `'a`. No one may write the
    /// block during `'a`.
    #[inline(always)]
    pub unsafe fn read<'a, const LANES: usize>(self) -> &'a [Vector; LANES] {
        // SAFETY: the block is `LANES` aligned and mapped vectors, and any bits are a valid vector.
        unsafe { self.0.cast().as_ref() }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn prefetch(self, lanes: usize, urgency: Urgency) {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        for vector in 0..lanes {
            let line = self.0.as_ptr().wrapping_add(vector).cast();
            // SAFETY: a prefetch is a hint, harmless at any address, and every x86-64 CPU has it.
            unsafe {
                match urgency {
                    Urgency::Soon => _mm_prefetch::<_MM_HINT_T0>(line),
                    Urgency::Later => _mm_prefetch::<_MM_HINT_T1>(line),
                }
            }
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn prefetch(self, _lanes: usize, _urgency: Urgency) {}
}

/// An allocator of blocks of one size, which all threads share.
pub(super) struct BlockStore {
    lanes: usize,
    arena: Mutex<Arena>,
}

/// The memory of a store: large mapped chunks, from which blocks are cut in order.
struct Arena {
    /// The chunks are raw mappings, so that no reference ever spans blocks that others own.
    chunks: Vec<MmapRaw>,
    /// The chunk that blocks are being cut from.
    current: usize,
    /// The number of bytes of that chunk that have been cut.
    offset: usize,
    blocks_cut: usize,
    /// The blocks that were cut, and that the store owns again.
    returned: Vec<Address>,
    /// The reservation covers the most blocks that have been cut or expected. Untouched pages take
    /// no memory.
    reservation: Reservation,
}

impl BlockStore {
    /// Makes a store of blocks with this many lanes. It takes over the pages of `last` if no table
    /// uses that any more, since fresh pages are slow to get.
    pub fn recycling(last: Option<Arc<Self>>, lanes: usize, budget: &Budget) -> Arc<Self> {
        let block_bytes = lanes * size_of::<Vector>();
        assert!(FIRST_CHUNK_BYTES.is_multiple_of(block_bytes));
        let (chunks, reservation) = match last.and_then(Arc::into_inner) {
            Some(last) => {
                let arena = last
                    .arena
                    .into_inner()
                    .unwrap_or_else(PoisonError::into_inner);
                (arena.chunks, arena.reservation)
            }
            None => (Vec::new(), budget.reserve_nothing()),
        };
        let arena = Mutex::new(Arena {
            chunks,
            current: 0,
            offset: 0,
            blocks_cut: 0,
            returned: Vec::new(),
            reservation,
        });
        Arc::new(Self { lanes, arena })
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }

    /// Returns the memory for a block, and for its address on the list of those returned.
    pub fn bytes_per_block(lanes: usize) -> usize {
        lanes * size_of::<Vector>() + size_of::<Address>()
    }

    /// Reserves room for this many blocks beside those in use, so that a pass that cannot fit is
    /// refused before it starts.
    pub fn expect(&self, more: usize) -> Result<()> {
        let mut arena = self.arena();
        let in_use = arena.blocks_cut - arena.returned.len();
        arena.reserve(in_use.saturating_add(more), self.lanes)
    }

    fn arena(&self) -> MutexGuard<'_, Arena> {
        locked(&self.arena)
    }

    /// Adds this many blocks to `owned`. The store no longer owns them.
    fn take(&self, count: usize, owned: &mut Vec<Address>) -> Result<()> {
        let mut arena = self.arena();
        let reused = count.min(arena.returned.len());
        let kept = arena.returned.len() - reused;
        owned.extend(arena.returned.drain(kept..));
        let fresh = count - reused;
        let blocks_cut = arena.blocks_cut + fresh;
        arena.reserve(blocks_cut, self.lanes)?;
        for _ in 0..fresh {
            owned.push(arena.cut_block(self.lanes)?);
        }
        Ok(())
    }

    /// Takes back blocks that this store handed out.
    fn give_back(&self, owned: &mut Vec<Address>) {
        self.arena().returned.append(owned);
    }
}

impl Arena {
    fn reserve(&mut self, blocks: usize, lanes: usize) -> Result<()> {
        let bytes = blocks.saturating_mul(BlockStore::bytes_per_block(lanes)) as u64;
        self.reservation.resize(bytes.max(self.reservation.bytes()))
    }

    /// Cuts a fresh block, from a new chunk if need be. Every chunk starts on a page and is a whole
    /// number of blocks, so the block is aligned and lies within its chunk.
    fn cut_block(&mut self, lanes: usize) -> Result<Address> {
        if self.current == self.chunks.len() {
            let bytes = match &self.chunks[..] {
                [] => FIRST_CHUNK_BYTES,
                [.., last] => (2 * last.len()).clamp(SECOND_CHUNK_BYTES, LARGEST_CHUNK_BYTES),
            };
            self.chunks.push(map_chunk(bytes)?);
        }
        let chunk = &self.chunks[self.current];
        let start = chunk.as_mut_ptr().wrapping_add(self.offset);
        self.blocks_cut += 1;
        self.offset += lanes * size_of::<Vector>();
        if self.offset == chunk.len() {
            self.current += 1;
            self.offset = 0;
        }
        Ok(Address(
            NonNull::new(start.cast()).expect("a mapping is not at 0"),
        ))
    }
}

fn map_chunk(bytes: usize) -> Result<MmapRaw> {
    let chunk = huge_pages::map(bytes).map_err(|error| {
        let message = format!("the system refused more memory: {error}");
        Error::memory(message)
    })?;
    Ok(chunk.into())
}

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
        let mut blocks = (0..self.len()).map(|index| self.address(index)).collect();
        self.store.give_back(&mut blocks);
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
        unsafe { std::slice::from_raw_parts(start.as_ptr(), self.store.lanes) }
    }
}

/// A list of blocks that is being filled, and that no one can read yet.
pub(super) struct NewBlockList(BlockList);

impl NewBlockList {
    pub fn new(store: Arc<BlockStore>, len: usize, budget: &Budget) -> Result<Self> {
        let bytes = len.saturating_mul(BlockList::BYTES_PER_ADDRESS) as u64;
        Ok(Self(BlockList {
            _reservation: budget.reserve(bytes)?,
            store,
            addresses: bytemuck::zeroed_vec(len),
        }))
    }

    pub fn writer(&self) -> BlockWriter<'_> {
        BlockWriter {
            block_list: &self.0,
            spare: Vec::new(),
        }
    }

    /// Makes the list readable. Every writer borrows it, so all of them are done.
    pub fn finish(self) -> BlockList {
        self.0
    }
}

/// Puts blocks into a new list. Each thread has one writer.
pub(super) struct BlockWriter<'a> {
    block_list: &'a BlockList,
    /// The blocks of the list's store that this writer owns. The last is the likeliest to be
    /// cached.
    spare: Vec<Address>,
}

impl BlockWriter<'_> {
    /// Makes sure of enough spare blocks for this many calls of [`Self::fill`].
    #[inline(always)]
    pub fn prepare(&mut self, blocks: usize) -> Result<()> {
        if self.spare.len() < blocks {
            let missing = blocks - self.spare.len();
            self.block_list.store.take(missing, &mut self.spare)?;
        }
        Ok(())
    }

    /// Puts a spare block at this index, and returns it to be written. It still holds old counts.
    #[inline(always)]
    pub fn fill(&mut self, index: usize) -> &mut [Vector] {
        let Address(start) = self
            .spare
            .pop()
            .expect("a block was prepared for each index");
        self.block_list.addresses[index].store(start.as_ptr(), Relaxed);
        // SAFETY: the block is `lanes` aligned and mapped vectors, and the list keeps its store
        // alive. This writer owned the block alone, and the list that owns it now cannot be read
        // until the writer is gone.
        unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), self.block_list.store.lanes) }
    }

    /// Prefetches the block that will be filled after `distance` others.
    pub fn prefetch(&self, distance: usize) {
        if let Some(block) = self.spare.iter().nth_back(distance) {
            block.prefetch(self.block_list.store.lanes, Urgency::Later);
        }
    }

    /// Takes over some blocks of `from`, as spare ones.
    ///
    /// # Safety
    /// The blocks must be distinct, must be from `from`, and must not have been adopted before. No
    /// one may read them afterwards, whether through that list or through their addresses.
    #[inline(always)]
    pub unsafe fn adopt(&mut self, blocks: &[Address], from: &BlockList) {
        assert!(Arc::ptr_eq(&from.store, &self.block_list.store));
        self.spare.extend_from_slice(blocks);
    }

    /// Gives the spare blocks to other threads, if there are many more than `needed`.
    #[inline(always)]
    pub fn shed_surplus(&mut self, needed: usize) {
        if self.spare.len() > needed + SURPLUS_KEPT {
            self.block_list.store.give_back(&mut self.spare);
        }
    }
}

impl Drop for BlockWriter<'_> {
    fn drop(&mut self) {
        self.block_list.store.give_back(&mut self.spare);
    }
}
