//! Memory for tiles. A tile that has been read is written over at once, so a pass works in place and in cache.

use std::sync::{Mutex, PoisonError};

use memmap2::MmapMut;

use crate::arith::vector::Vector;
use crate::{Error, ErrorKind, Result};

const FIRST_CHUNK: usize = 1 << 17;
const HUGE_PAGE: usize = 2 << 20;
const LARGEST_CHUNK: usize = 64 << 20;

/// The address of a square of vectors in a [`Pool`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile(pub *mut Vector);

// SAFETY: a `Tile` is only an address. `read` and `write` state the rules for using it.
unsafe impl Send for Tile {}

impl Tile {
    /// # Safety
    /// The tile's pool must be alive and have `LANES` lanes, and no one may write the tile meanwhile.
    #[inline(always)]
    pub unsafe fn read<'a, const LANES: usize>(self) -> &'a [Vector; LANES] {
        // SAFETY: the pool hands out only aligned, mapped squares of `LANES` vectors, and any bits are a valid vector.
        unsafe { &*self.0.cast() }
    }

    /// # Safety
    /// As for [`Self::read`], and no one may read the tile meanwhile either.
    #[inline(always)]
    pub unsafe fn write<'a, const LANES: usize>(self) -> &'a mut [Vector; LANES] {
        // SAFETY: as in `read`, and the caller has the tile to itself.
        unsafe { &mut *self.0.cast() }
    }

    /// Asks for the tile in the first-level cache if it is needed `SOON`, and otherwise in the second.
    #[inline(always)]
    pub fn prefetch<const SOON: bool>(self, lanes: usize) {
        #[cfg(target_arch = "x86_64")]
        for line in (0..lanes).map(|line| self.0.wrapping_add(line).cast()) {
            use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
            // SAFETY: a prefetch is a hint, harmless at any address, and every x86-64 CPU has it.
            unsafe {
                if SOON {
                    _mm_prefetch::<_MM_HINT_T0>(line)
                } else {
                    _mm_prefetch::<_MM_HINT_T1>(line)
                }
            }
        }
        let _ = lanes;
    }
}

#[derive(Default)]
struct Stock {
    chunks: Vec<MmapMut>,
    /// The chunk being cut up, and the bytes of it that are gone.
    current: usize,
    cut: usize,
    returned: Vec<Tile>,
}

#[derive(Default)]
pub(super) struct Pool {
    lanes: usize,
    stock: Mutex<Stock>,
}

impl Pool {
    /// Takes all tiles back, to hand out the same pages as tiles of this size.
    pub fn reset(&mut self, lanes: usize) {
        let stock = self.stock.get_mut().unwrap_or_else(PoisonError::into_inner);
        (self.lanes, stock.current, stock.cut) = (lanes, 0, 0);
        stock.returned.clear();
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }

    /// Adds tiles that no one else has to `tiles`, until there are `count`.
    pub fn take(&self, tiles: &mut Vec<Tile>, count: usize) -> Result<()> {
        let stock = &mut *self.stock.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = stock
            .returned
            .len()
            .saturating_sub(count.saturating_sub(tiles.len()));
        tiles.extend(stock.returned.drain(kept..));
        let size = self.lanes * size_of::<Vector>();
        while tiles.len() < count {
            if stock.current == stock.chunks.len() {
                let length = if stock.current == 0 {
                    FIRST_CHUNK
                } else {
                    HUGE_PAGE << stock.current.min(9)
                };
                stock.chunks.push(map(length.min(LARGEST_CHUNK))?);
            }
            let chunk = &mut stock.chunks[stock.current];
            tiles.push(Tile(chunk.as_mut_ptr().wrapping_add(stock.cut).cast()));
            stock.cut += size;
            if stock.cut == chunk.len() {
                (stock.current, stock.cut) = (stock.current + 1, 0);
            }
        }
        Ok(())
    }

    pub fn give(&self, tiles: impl Iterator<Item = Tile>) {
        self.stock
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .returned
            .extend(tiles);
    }
}

fn map(length: usize) -> Result<MmapMut> {
    let refused = |error| {
        Error::new(
            ErrorKind::Memory,
            format!("the system refused more memory: {error}"),
        )
    };
    let chunk = MmapMut::map_anon(length).map_err(refused)?;
    // Tiles are visited in no order, so small pages would cost a TLB miss each. The advice may be declined.
    #[cfg(target_os = "linux")]
    let _ = chunk.advise(memmap2::Advice::HugePage);
    Ok(chunk)
}
