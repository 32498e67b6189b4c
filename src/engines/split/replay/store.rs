//! The one store of memory, from which every table of a scan takes its blocks.
//!
//! The store deals in *shelves*. A shelf is some blocks that lie side by side, and that the next
//! pass will all read for one batch. Blocks that lay anywhere would each cost a miss of the TLB,
//! which takes longer than reading them. A small table has shelves of one block.

use std::ptr::NonNull;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memmap2::MmapRaw;

use super::address::Address;
use crate::arith::vector::Vector;
use crate::error::{Error, Result};
use crate::runtime::{Budget, Reservation, huge_pages, locked};

/// The first chunk is less than a huge page, so that a small table does not wait for one to be
/// cleared.
const FIRST_CHUNK_BYTES: usize = 128 << 10;
/// Later chunks are whole huge pages, and double in size from the second to the largest.
const SECOND_CHUNK_BYTES: usize = 4 << 20;
const LARGEST_CHUNK_BYTES: usize = 64 << 20;
/// Longer shelves are read no faster.
const MOST_BLOCKS_ON_SHELF: usize = 32;
/// Shorter shelves gain less than is lost by writing to memory that is not in the cache.
const LEAST_BLOCKS_ON_SHELF: usize = 4;
/// A smaller table than this stays in the last-level cache, or nearly.
const LEAST_BYTES_FOR_SHELVES: f64 = 64e6;
/// The share of a table's size that may go to the empty ends of shelves, if those are half empty.
const USUAL_WASTE: f64 = 1.0 / 16.0;
/// The share if they are all but empty.
pub(crate) const MOST_WASTE: f64 = 2.0 * USUAL_WASTE;

/// The sizes in which a store deals.
#[derive(Clone, Copy)]
pub(crate) struct ShelfSize {
    /// The vectors in a block.
    lanes: usize,
    /// The blocks on a shelf, which are a power of two.
    blocks: usize,
}

impl ShelfSize {
    pub fn single(lanes: usize) -> Self {
        Self { lanes, blocks: 1 }
    }

    /// Chooses the shelves for a table of this size. Each thread leaves one shelf of each batch
    /// half empty, on average.
    pub fn for_table(lanes: usize, bytes: f64, batches: usize, threads: usize) -> Self {
        let waste_per_block = (batches * threads * lanes * size_of::<Vector>()) as f64 / 2.0;
        let most_blocks = (USUAL_WASTE * bytes / waste_per_block) as usize;
        if bytes < LEAST_BYTES_FOR_SHELVES || most_blocks < LEAST_BLOCKS_ON_SHELF {
            return Self::single(lanes);
        }
        Self::of(lanes, most_blocks)
    }

    /// Returns the longest shelves that have no more than this many blocks.
    pub fn of(lanes: usize, most_blocks: usize) -> Self {
        let blocks = 1 << most_blocks.min(MOST_BLOCKS_ON_SHELF).ilog2();
        Self { lanes, blocks }
    }

    #[inline(always)]
    pub(super) fn blocks(self) -> usize {
        self.blocks
    }

    #[inline(always)]
    fn bytes(self) -> usize {
        self.blocks * self.lanes * size_of::<Vector>()
    }

    /// Tells whether a shelf starts here. Shelves are aligned to their size.
    #[inline(always)]
    pub(super) fn starts_at(self, address: *const Vector) -> bool {
        address.addr() & (self.bytes() - 1) == 0
    }
}

/// An allocator of shelves of one size, which all threads share.
pub(super) struct BlockStore {
    size: ShelfSize,
    arena: Mutex<Arena>,
}

/// The memory of a store: large mapped chunks, from which shelves are cut in order.
struct Arena {
    /// The chunks are raw mappings, so that no reference ever spans blocks that others own.
    chunks: Vec<MmapRaw>,
    /// The chunk that shelves are being cut from.
    current: usize,
    /// The number of bytes of that chunk that have been cut.
    offset: usize,
    shelves_cut: usize,
    /// The shelves that were cut, and that the store owns again.
    returned: Vec<Address>,
    /// The reservation covers the most shelves that have been cut or expected. Untouched pages take
    /// no memory.
    reservation: Reservation,
}

impl BlockStore {
    /// Makes a store of such shelves. It takes over the pages of `last` if no table uses that any
    /// more, since fresh pages are slow to get.
    pub fn recycling(last: Option<Arc<Self>>, size: ShelfSize, budget: &Budget) -> Arc<Self> {
        assert!(size.bytes().is_power_of_two() && 2 * size.bytes() <= FIRST_CHUNK_BYTES);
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
            shelves_cut: 0,
            returned: Vec::new(),
            reservation,
        });
        Arc::new(Self { size, arena })
    }

    #[inline(always)]
    pub fn lanes(&self) -> usize {
        self.size.lanes
    }

    #[inline(always)]
    pub fn shelf_size(&self) -> ShelfSize {
        self.size
    }

    /// Returns the memory for a block, and for its address on the list of those returned.
    pub fn bytes_per_block(lanes: usize) -> usize {
        lanes * size_of::<Vector>() + size_of::<Address>()
    }

    /// Reserves room for this many blocks beside those in use, so that a pass that cannot fit is
    /// refused before it starts.
    pub fn expect(&self, blocks: usize) -> Result<()> {
        let mut arena = self.arena();
        let in_use = arena.shelves_cut - arena.returned.len();
        let more = blocks.div_ceil(self.size.blocks);
        arena.reserve(in_use.saturating_add(more), self.size)
    }

    fn arena(&self) -> MutexGuard<'_, Arena> {
        locked(&self.arena)
    }

    /// Adds from one to `most` shelves to `owned`. The store no longer owns them.
    pub fn take(&self, most: usize, owned: &mut Vec<Address>) -> Result<()> {
        let mut arena = self.arena();
        if !arena.returned.is_empty() {
            let kept = arena.returned.len().saturating_sub(most);
            owned.extend(arena.returned.drain(kept..));
            return Ok(());
        }
        let shelves_cut = arena.shelves_cut + most;
        arena.reserve(shelves_cut, self.size)?;
        for _ in 0..most {
            owned.push(arena.cut_shelf(self.size)?);
        }
        Ok(())
    }

    /// Takes back shelves that this store handed out.
    pub fn give_back(&self, owned: &mut Vec<Address>) {
        self.arena().returned.append(owned);
    }
}

impl Arena {
    fn reserve(&mut self, shelves: usize, size: ShelfSize) -> Result<()> {
        let bytes = shelves.saturating_mul(size.bytes() + size_of::<Address>()) as u64;
        self.reservation.resize(bytes.max(self.reservation.bytes()))
    }

    /// Cuts a fresh shelf, which is aligned to its size and lies within its chunk.
    fn cut_shelf(&mut self, size: ShelfSize) -> Result<Address> {
        loop {
            if self.current == self.chunks.len() {
                let bytes = match &self.chunks[..] {
                    [] => FIRST_CHUNK_BYTES,
                    [.., last] => (2 * last.len()).clamp(SECOND_CHUNK_BYTES, LARGEST_CHUNK_BYTES),
                };
                self.chunks.push(map_chunk(bytes)?);
            }
            let chunk = &self.chunks[self.current];
            let base = chunk.as_ptr().addr();
            let start = (base + self.offset).next_multiple_of(size.bytes()) - base;
            if start + size.bytes() <= chunk.len() {
                self.offset = start + size.bytes();
                self.shelves_cut += 1;
                let shelf = NonNull::new(chunk.as_mut_ptr().wrapping_add(start).cast());
                return Ok(Address(shelf.expect("a mapping is not at 0")));
            }
            self.current += 1;
            self.offset = 0;
        }
    }
}

fn map_chunk(bytes: usize) -> Result<MmapRaw> {
    let chunk = huge_pages::map(bytes).map_err(|error| {
        let message = format!("the system refused more memory: {error}");
        Error::memory(message)
    })?;
    Ok(chunk.into())
}
