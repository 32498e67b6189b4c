//! The one store of blocks, in which every table keeps its counts.
//!
//! A block is a square of `lanes` vectors. At any moment it has one owner: the store, a place on a
//! shelf, or one thread's [`Writer`]. A block that has been read is written over at once, so a pass
//! works in place and in the cache.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memmap2::MmapRaw;

use crate::arith::vector::Vector;
use crate::error::{Error, Result};
use crate::runtime::{Budget, Reservation, huge_pages};

/// Less than a huge page, so that a small table does not wait for one to be cleared.
const FIRST_CHUNK_BYTES: usize = 128 << 10;
/// Later chunks are whole huge pages, and double in size from the second to the largest.
const SECOND_CHUNK_BYTES: usize = 4 << 20;
const LARGEST_CHUNK_BYTES: usize = 64 << 20;
/// A writer keeps this many more spare blocks than it is about to need, and returns the rest.
const SURPLUS_KEPT: usize = 256;

/// Where a block is. It is aligned, and is mapped for as long as its store lives.
#[derive(Clone, Copy)]
pub(super) struct Address(NonNull<Vector>);

// SAFETY: an address alone gives no access to its block. Each use of one is unsafe in its turn.
unsafe impl Send for Address {}

/// How soon a block will be read.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// Fetch it into the first-level cache.
    Soon,
    /// Fetch it into the second.
    Later,
}

impl Address {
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
    pub fn prefetch(self, lanes: usize, need: Need) {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        for vector in 0..lanes {
            let line = self.0.as_ptr().wrapping_add(vector).cast();
            // SAFETY: a prefetch is a hint, harmless at any address, and every x86-64 CPU has it.
            unsafe {
                match need {
                    Need::Soon => _mm_prefetch::<_MM_HINT_T0>(line),
                    Need::Later => _mm_prefetch::<_MM_HINT_T1>(line),
                }
            }
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn prefetch(self, _lanes: usize, _need: Need) {}
}

pub(super) struct BlockStore {
    lanes: usize,
    stock: Mutex<Stock>,
}

struct Stock {
    /// These are raw mappings, so that no reference ever spans blocks that others own.
    chunks: Vec<MmapRaw>,
    /// The chunk that blocks are being cut from, and the bytes of it that are gone.
    current: usize,
    offset: usize,
    blocks_cut: usize,
    /// Blocks that were cut, and that the store owns again.
    returned: Vec<Address>,
    /// For the most blocks that have been cut or expected. Untouched pages take no memory.
    reservation: Reservation,
}

impl BlockStore {
    /// A store of blocks with this many lanes. It takes over the pages of `last` if no shelf uses
    /// that any more, since fresh pages are slow to get.
    pub fn recycling(last: Option<Arc<Self>>, lanes: usize, budget: &Budget) -> Arc<Self> {
        let block_bytes = lanes * size_of::<Vector>();
        assert!(FIRST_CHUNK_BYTES.is_multiple_of(block_bytes));
        let (chunks, reservation) = match last.and_then(Arc::into_inner) {
            Some(last) => {
                let stock = last
                    .stock
                    .into_inner()
                    .unwrap_or_else(PoisonError::into_inner);
                (stock.chunks, stock.reservation)
            }
            None => (Vec::new(), budget.reserve_nothing()),
        };
        let stock = Mutex::new(Stock {
            chunks,
            current: 0,
            offset: 0,
            blocks_cut: 0,
            returned: Vec::new(),
            reservation,
        });
        Arc::new(Self { lanes, stock })
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }

    /// A block, and its place on the list of those returned.
    pub fn bytes_per_block(lanes: usize) -> usize {
        lanes * size_of::<Vector>() + size_of::<Address>()
    }

    /// Reserves room for this many blocks beside those in use, so that a pass that cannot fit is
    /// refused before it starts.
    pub fn expect(&self, more: usize) -> Result<()> {
        let mut stock = self.stock();
        let in_use = stock.blocks_cut - stock.returned.len();
        stock.reserve(in_use.saturating_add(more), self.lanes)
    }

    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.stock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds this many blocks to `owned`. The store no longer owns them.
    fn take(&self, count: usize, owned: &mut Vec<Address>) -> Result<()> {
        let mut stock = self.stock();
        let reused = count.min(stock.returned.len());
        let kept = stock.returned.len() - reused;
        owned.extend(stock.returned.drain(kept..));
        let fresh = count - reused;
        let blocks_cut = stock.blocks_cut + fresh;
        stock.reserve(blocks_cut, self.lanes)?;
        for _ in 0..fresh {
            owned.push(stock.cut_block(self.lanes)?);
        }
        Ok(())
    }

    /// Takes back blocks that this store handed out.
    fn give_back(&self, owned: &mut Vec<Address>) {
        self.stock().returned.append(owned);
    }
}

impl Stock {
    fn reserve(&mut self, blocks: usize, lanes: usize) -> Result<()> {
        let bytes = blocks.saturating_mul(BlockStore::bytes_per_block(lanes)) as u64;
        self.reservation.resize(bytes.max(self.reservation.bytes()))
    }

    /// Every chunk starts on a page, and is a whole number of blocks.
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

/// Numbered places, each of which owns a block. Dropping a shelf does not return its blocks: a pass
/// does that as it reads them, and the next scan starts the store afresh.
pub(super) struct Shelf {
    store: Arc<BlockStore>,
    places: Vec<AtomicPtr<Vector>>,
    _reservation: Reservation,
}

impl Shelf {
    pub const BYTES_PER_PLACE: usize = size_of::<AtomicPtr<Vector>>();

    pub fn store(&self) -> &Arc<BlockStore> {
        &self.store
    }

    /// Gives its blocks back to the store.
    pub fn recycle(self) {
        let mut blocks = (0..self.len()).map(|place| self.address(place)).collect();
        self.store.give_back(&mut blocks);
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    #[inline(always)]
    pub fn address(&self, place: usize) -> Address {
        let pointer = NonNull::new(self.places[place].load(Relaxed));
        Address(pointer.expect("every place of a shelf has been filled"))
    }

    pub fn block(&self, place: usize) -> &[Vector] {
        let Address(start) = self.address(place);
        // SAFETY: the shelf owns the block and keeps its store alive. The block is written again
        // only after `Writer::adopt`, whose caller vouches that the shelf is no longer read.
        unsafe { std::slice::from_raw_parts(start.as_ptr(), self.store.lanes) }
    }
}

/// A shelf that is being filled, and that no one can read yet.
pub(super) struct NewShelf(Shelf);

impl NewShelf {
    pub fn new(store: Arc<BlockStore>, places: usize, budget: &Budget) -> Result<Self> {
        let bytes = places.saturating_mul(Shelf::BYTES_PER_PLACE) as u64;
        Ok(Self(Shelf {
            _reservation: budget.reserve(bytes)?,
            store,
            places: bytemuck::zeroed_vec(places),
        }))
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer {
            shelf: &self.0,
            spare: Vec::new(),
        }
    }

    /// Every writer borrows the shelf, so all of them are done.
    pub fn finish(self) -> Shelf {
        self.0
    }
}

/// One thread's means to fill places of a new shelf.
pub(super) struct Writer<'a> {
    shelf: &'a Shelf,
    /// Blocks of the shelf's store that this writer owns. The last is the likeliest to be cached.
    spare: Vec<Address>,
}

impl Writer<'_> {
    /// Makes sure of enough spare blocks for this many calls of [`Self::fill`].
    #[inline(always)]
    pub fn prepare(&mut self, blocks: usize) -> Result<()> {
        if self.spare.len() < blocks {
            let missing = blocks - self.spare.len();
            self.shelf.store.take(missing, &mut self.spare)?;
        }
        Ok(())
    }

    /// Puts a spare block in this place, and returns it to be written. It holds old counts.
    #[inline(always)]
    pub fn fill(&mut self, place: usize) -> &mut [Vector] {
        let Address(start) = self
            .spare
            .pop()
            .expect("a block was prepared for each place");
        self.shelf.places[place].store(start.as_ptr(), Relaxed);
        // SAFETY: this writer owned the block, and the shelf that owns it now cannot be read until
        // the writer is gone. The shelf keeps the store alive.
        unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), self.shelf.store.lanes) }
    }

    /// Asks for the block that will be filled after so many others.
    pub fn prefetch(&self, distance: usize) {
        if let Some(block) = self.spare.iter().nth_back(distance) {
            block.prefetch(self.shelf.store.lanes, Need::Later);
        }
    }

    /// Takes over some blocks of `from`, as spare ones.
    ///
    /// # Safety
    /// The blocks must be distinct, must be from `from`, and must not have been adopted before. No
    /// one may read them afterwards, whether through that shelf or through their addresses.
    #[inline(always)]
    pub unsafe fn adopt(&mut self, blocks: &[Address], from: &Shelf) {
        assert!(Arc::ptr_eq(&from.store, &self.shelf.store));
        self.spare.extend_from_slice(blocks);
    }

    /// Gives the spare blocks to other threads, if there are many more than `needed`.
    #[inline(always)]
    pub fn shed_surplus(&mut self, needed: usize) {
        if self.spare.len() > needed + SURPLUS_KEPT {
            self.shelf.store.give_back(&mut self.spare);
        }
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.shelf.store.give_back(&mut self.spare);
    }
}
