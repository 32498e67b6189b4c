//! The counts of a frontier's states.
//!
//! Each tile of a link is stored once per layer. The layers are planes (the limbs of an exact count), each of some
//! depth (a count per weight, or a score and a count). A vector of a tile is one member of the writer, and its lanes
//! are members of the reader.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use dashu_int::UBig;

use super::frontier::{Frontier, Link};
use super::pool::{Pool, Tile};
use crate::Result;
use crate::arith::vector::{Arithmetic, Vector, join_limbs};
use crate::arith::{Tally, Track};
use crate::count::layout::Layout;
use crate::run::{Job, SavedScan, ScanWriter};

/// The score of a tiling that weighs nothing.
const TOP_SCORE: u64 = 1 << 62;

/// How to read a table's layers.
#[derive(Clone, Debug)]
pub(super) struct Format {
    pub arithmetic: Arithmetic,
    pub track: Track,
    pub planes: usize,
    pub depth: usize,
    /// The depths that are not all zero.
    pub live: Range<usize>,
    /// The weight at depth 0.
    pub lightest: u64,
    /// What [`Arithmetic::watch`] made of the top plane.
    pub largest: u64,
    /// Floats times 2 to this power are upper bounds.
    pub exponent: f64,
}

impl Format {
    pub fn new(arithmetic: Arithmetic, track: Track, planes: usize, depth: usize) -> Self {
        Self {
            arithmetic,
            track,
            planes,
            depth,
            live: 0..depth,
            lightest: 0,
            largest: 0,
            exponent: 0.0,
        }
    }

    pub fn layers(&self) -> usize {
        self.planes * self.depth
    }

    /// A tile, its place in two tables, and its place in a list of free ones.
    pub fn bytes_per_tile(&self) -> u64 {
        (self.layers() * (self.arithmetic.lanes() * size_of::<Vector>() + 20)) as u64
    }
}

/// Every pointer in `tiles` that has been set is a tile of `pool` that appears nowhere else.
pub(super) struct Table {
    pub frontier: Arc<Frontier>,
    pub format: Format,
    pub pool: Arc<Pool>,
    tiles: Vec<AtomicPtr<Vector>>,
}

impl Table {
    /// A table whose tiles are still to be set.
    pub fn unset(frontier: Arc<Frontier>, format: Format, pool: Arc<Pool>) -> Self {
        assert_eq!(pool.lanes(), format.arithmetic.lanes());
        let tiles = bytemuck::zeroed_vec(frontier.tiles(pool.lanes()) * format.layers());
        Self {
            frontier,
            format,
            pool,
            tiles,
        }
    }

    /// One way to have tiled nothing.
    pub fn start(
        frontier: Arc<Frontier>,
        arithmetic: Arithmetic,
        track: Track,
        pool: Arc<Pool>,
    ) -> Result<Self> {
        let one = match arithmetic {
            Arithmetic::Float => 1_f32.to_bits().into(),
            Arithmetic::Narrow(1) | Arithmetic::Wide(1) => 0,
            _ => 1,
        };
        let values = if track == Track::Least {
            vec![TOP_SCORE, one]
        } else {
            vec![one]
        };
        let format = Format {
            largest: one,
            ..Format::new(arithmetic, track, 1, values.len())
        };
        let mut values = values.into_iter();
        Self::filled(frontier, format, pool, |square| {
            square.fill(Vector::ZERO);
            square[0] = Vector::with_first_lane(square.len(), values.next().unwrap_or(0));
            Ok(())
        })
    }

    fn filled(
        frontier: Arc<Frontier>,
        format: Format,
        pool: Arc<Pool>,
        mut fill: impl FnMut(&mut [Vector]) -> Result<()>,
    ) -> Result<Self> {
        let (table, mut fresh) = (Self::unset(frontier, format, pool), Vec::new());
        for index in 0..table.tiles.len() {
            table.pool.take(&mut fresh, 1)?;
            let tile = fresh.swap_remove(0);
            // SAFETY: the pool has just handed out this tile of `lanes` vectors, and to no one else.
            fill(unsafe { std::slice::from_raw_parts_mut(tile.0, table.pool.lanes()) })?;
            table.set(index, tile);
        }
        Ok(table)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Tile {
        Tile(self.tiles[index].load(Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, index: usize, tile: Tile) {
        self.tiles[index].store(tile.0, Relaxed);
    }

    fn square(&self, index: usize) -> &[Vector] {
        let tile = self.get(index);
        assert!(!tile.0.is_null());
        // SAFETY: the tile is this table's, and is written again only by a pass that takes the table by value.
        unsafe { std::slice::from_raw_parts(tile.0, self.pool.lanes()) }
    }

    pub fn bytes(&self) -> u64 {
        self.frontier.tiles(self.pool.lanes()) as u64 * self.format.bytes_per_tile()
    }

    /// The count at one depth for a member of a link's writer and a member of its reader.
    pub fn count(&self, link: &Link, [writer, reader]: [usize; 2], depth: usize) -> UBig {
        let (lanes, format) = (self.pool.lanes(), &self.format);
        let first = link.tile(lanes, writer / lanes, reader / lanes) * format.layers() + depth;
        let lane = |plane| {
            self.square(first + plane * format.depth)[writer % lanes].lane(lanes, reader % lanes)
        };
        match format.arithmetic {
            _ if format.track == Track::Least && depth == 0 => lane(0).into(),
            Arithmetic::Limbs { bits } => join_limbs((0..format.planes).map(lane), bits),
            Arithmetic::Float => {
                power_above(f32::from_bits(lane(0) as u32).into(), format.exponent)
            }
            Arithmetic::Narrow(_) | Arithmetic::Wide(_) => lane(0).into(),
        }
    }

    /// The links whose first members together are a finished tiling, when both sides are level.
    pub fn finished_links<'a>(&'a self, layout: &'a Layout) -> impl Iterator<Item = &'a Link> {
        let (frontier, words) = (&self.frontier, layout.words);
        let is_empty = move |keys: &[u64]| keys[..words].iter().all(|&word| word == 0);
        let readers = (0..frontier.readers.len())
            .filter(move |&reader| is_empty(&frontier.readers[reader].keys));
        let links = readers.flat_map(|reader| frontier.links_to(reader));
        links.filter(move |link| {
            is_empty(&frontier.writer_of(link).keys) && layout.accepts(frontier.claim(link.block))
        })
    }

    /// The tilings of the rows scanned so far.
    pub fn finished(&self, layout: &Layout) -> Tally {
        let mut tally = Tally::default();
        for link in self.finished_links(layout) {
            let count = |depth| self.count(link, [0, 0], depth);
            match self.format.track {
                Track::Least => tally.add(TOP_SCORE - &count(0) % u64::MAX, &count(1)),
                _ => self.format.live.clone().for_each(|depth| {
                    tally.add(self.format.lightest + depth as u64, &count(depth))
                }),
            }
        }
        tally
    }

    pub fn save(&self, out: &mut ScanWriter) -> io::Result<()> {
        let Format {
            planes,
            depth,
            ref live,
            lightest,
            largest,
            exponent,
            ..
        } = self.format;
        out.write(&[planes, depth, live.start, live.end].map(|size| size as u64))?;
        out.write(&[
            lightest,
            largest,
            exponent.to_bits(),
            self.frontier.checksum(),
        ])?;
        (0..self.tiles.len())
            .try_for_each(|index| out.write(bytemuck::cast_slice(self.square(index))))
    }

    /// The saved table of `frontier`, in the arithmetic and pool of this one.
    pub fn restore(
        &self,
        frontier: Arc<Frontier>,
        saved: &mut SavedScan,
        job: &Job,
    ) -> Result<Self> {
        let [planes, depth, start, end] = saved.numbers()?.map(|size| size as usize);
        let [lightest, largest, exponent, checksum] = saved.numbers()?;
        if checksum != frontier.checksum() {
            return Err(SavedScan::unfit());
        }
        let exponent = f64::from_bits(exponent);
        let format = Format {
            planes,
            depth,
            live: start..end,
            lightest,
            largest,
            exponent,
            ..self.format
        };
        job.afford(frontier.tiles(self.pool.lanes()) as u64 * format.bytes_per_tile())?;
        Self::filled(frontier, format, self.pool.clone(), |square| {
            saved.read(bytemuck::cast_slice_mut(square))
        })
    }
}

/// A power of two above `value` times 2^`exponent`, with a bit to spare for the rounding of this very sum.
pub(super) fn power_above(value: f64, exponent: f64) -> UBig {
    UBig::ONE << (value.log2() + exponent + 1.0).ceil().max(0.0) as usize
}
