//! How a table's blocks are to be read as counts.
//!
//! A patch has a block for each entry of each plane. The planes are the limbs of an exact count,
//! lowest first; other arithmetics have one. The entries are one count, or a count for each weight,
//! or a score and a count. Their number is the depth.

use std::io;
use std::ops::Range;

use dashu_int::UBig;

use super::blocks::BlockList;
use super::store::BlockStore;
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector};
use crate::engines::split::plan::{Frontier, Pass};
use crate::engines::{SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::Result;

/// The entry that holds the score, under [`Track::Least`].
pub(super) const SCORE_ENTRY: usize = 0;
/// The entry that holds the count, under [`Track::Least`].
pub(super) const COUNT_ENTRY: usize = 1;
/// The score of a tiling that weighs nothing. A score falls as the weight rises, so that 0 means
/// that there is no tiling.
pub(super) const TOP_SCORE: u64 = 1 << 62;
/// Floats are scaled so that no sum passes 2 to this power, a little short of their largest.
const FLOAT_CEILING_BITS: f64 = 124.0;
/// One multiplication can scale a float up or down by at most 2 to this power.
const MOST_SCALING_BITS: f64 = 126.0;
/// An addition of floats may lose one part in 2^24. In bits that is 2^-24 / ln 2, or a little more,
/// and 1 / ln 2 is about 1.44.
const BITS_LOST_PER_ADDITION: f64 = 1.5 / (1 << 24) as f64;

/// All that it takes to read a table's blocks as counts, beside its frontier.
#[derive(Clone, Debug)]
pub(crate) struct TableFormat {
    pub arithmetic: Arithmetic,
    pub track: Track,
    pub planes: usize,
    pub depth: usize,
    /// The entries outside this range are zero for every state.
    pub(super) live: Range<usize>,
    /// The weight of entry 0, under [`Track::Every`].
    pub(super) lightest: u64,
    /// A ceiling on the top plane, as a lane holds it. For limbs it has as many bits as the longest
    /// of them. For floats it is the bit pattern of the largest.
    pub(super) largest: u64,
    /// Floats times 2 to this power are upper bounds on their counts.
    pub(super) exponent: f64,
}

/// The format that a pass leads to.
pub(super) struct NextFormat {
    pub format: TableFormat,
    /// The factor by which floats are multiplied as they are loaded.
    pub float_factor: f32,
}

/// The part of a format that only the counts themselves can tell, gathered as a pass stores them.
#[derive(Default)]
pub(super) struct Extent {
    /// The value for [`TableFormat::largest`].
    pub largest: u64,
    /// The first and the last entry that is not all zeros.
    live: Option<(usize, usize)>,
}

impl Extent {
    pub fn note_live(&mut self, entry: usize) {
        let (first, last) = self.live.unwrap_or((entry, entry));
        self.live = Some((first.min(entry), last.max(entry)));
    }
}

impl TableFormat {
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

    /// Returns the smallest format in this arithmetic.
    pub fn least(arithmetic: Arithmetic, track: Track) -> Self {
        Self::new(arithmetic, track, 1, track.depth(1))
    }

    #[inline(always)]
    pub fn lanes(&self) -> usize {
        self.arithmetic.lanes()
    }

    #[inline(always)]
    pub fn blocks_per_patch(&self) -> usize {
        self.planes * self.depth
    }

    /// Returns a block's index in the table's list. No two blocks have the same index, which the
    /// queue of batches relies on to hand each block to one thread.
    #[inline(always)]
    pub(super) fn block_index(&self, patch: usize, plane: usize, entry: usize) -> usize {
        (patch * self.planes + plane) * self.depth + entry
    }

    /// Returns the indices of all the blocks of these patches.
    pub(super) fn block_indices(&self, patches: Range<usize>) -> Range<usize> {
        self.block_index(patches.start, 0, 0)..self.block_index(patches.end, 0, 0)
    }

    /// Returns the entries that are counts, and not scores.
    pub(super) fn count_entries(&self) -> Range<usize> {
        match self.track {
            Track::Plain | Track::Every => 0..self.depth,
            Track::Least => COUNT_ENTRY..self.depth,
        }
    }

    /// Returns the memory that one patch takes. During a pass, a block has an address both in the
    /// list of the table before and in that of the table after.
    pub fn bytes_per_patch(&self) -> u64 {
        let per_block =
            BlockStore::bytes_per_block(self.lanes()) + 2 * BlockList::BYTES_PER_ADDRESS;
        (self.blocks_per_patch() * per_block) as u64
    }

    /// Returns the memory for one thread's slots and spare blocks, in a pass that leads to this
    /// format.
    pub fn bytes_per_thread(&self, pass: &Pass) -> u64 {
        /// A thread may hold the blocks that it has read, those that it will write, and a surplus.
        const BATCHES_HELD: usize = 3;
        let vectors = pass.most_slots() + BATCHES_HELD * pass.most_vectors_in_batch();
        (vectors * self.depth * size_of::<Vector>()) as u64
    }

    /// Returns a format with room for all that the pass can make of these counts. Its `live` and
    /// `largest` are right only once the pass is over and [`Self::narrow_to`] has set them.
    pub(super) fn after(&self, pass: &Pass) -> NextFormat {
        let mut format = self.clone();
        let mut float_factor = 1.0;
        match self.arithmetic {
            Arithmetic::Limbs { bits } => {
                let top_limb_carries = self.largest >> bits != 0;
                if top_limb_carries {
                    format.planes += 1;
                }
            }
            Arithmetic::Float => {
                let scaling_bits = self.float_scaling_bits(pass);
                let lost_bits = pass.most_additions() as f64 * BITS_LOST_PER_ADDITION;
                format.exponent += lost_bits - scaling_bits;
                float_factor = 2_f32.powi(scaling_bits as i32);
            }
            Arithmetic::Narrow(_) | Arithmetic::Wide(_) => {}
        }
        if self.track == Track::Every {
            // Entries that are all zero are dropped as the table is loaded.
            format.lightest += self.live.start as u64;
            format.depth = self.live.len() + pass.most_weight();
        }
        NextFormat {
            format,
            float_factor,
        }
    }

    /// Records what a pass found out about the counts that it stored.
    pub(super) fn narrow_to(&mut self, extent: &Extent) {
        self.largest = extent.largest;
        if self.track == Track::Every {
            // Even a table of zeros keeps one entry.
            let (first, last) = extent.live.unwrap_or_default();
            self.live = first..last + 1;
        }
    }

    /// Writes the part of a snapshot that comes before the blocks of a table.
    pub(super) fn save(&self, frontier: &Frontier, out: &mut SnapshotWriter) -> io::Result<()> {
        out.sizes([self.planes, self.depth, self.live.start, self.live.end])?;
        out.words(&[self.lightest, self.largest, self.exponent.to_bits()])?;
        out.words(&[frontier.checksum()])
    }

    /// Reads the format that [`Self::save`] wrote, in this arithmetic. It fails unless the format
    /// is that of this frontier, and all the blocks follow.
    pub(super) fn restore(&self, frontier: &Frontier, saved: &mut SnapshotReader) -> Result<Self> {
        let [planes, depth, live_start, live_end] = saved.sizes()?;
        let [lightest, largest, exponent] = saved.words()?;
        let [checksum] = saved.words()?;
        let has_sound_shape = planes > 0 && live_start < live_end && live_end <= depth;
        if checksum != frontier.checksum() || !has_sound_shape {
            return Err(unfit_checkpoint());
        }
        saved.expect(&[frontier.patches(self.lanes()), planes, depth])?;
        Ok(Self {
            planes,
            depth,
            live: live_start..live_end,
            lightest,
            largest,
            exponent: f64::from_bits(exponent),
            ..*self
        })
    }

    /// Returns the exponent of the power of two that lifts the floats as high as the pass's gain
    /// allows, which leaves the most room below for the small ones.
    fn float_scaling_bits(&self, pass: &Pass) -> f64 {
        let largest = f64::from(f32::from_bits(self.largest as u32));
        let headroom = FLOAT_CEILING_BITS - largest.log2() - pass.gain().log2();
        headroom
            .floor()
            .clamp(-MOST_SCALING_BITS, MOST_SCALING_BITS)
    }
}

/// Returns a power of two above `value` times 2^`exponent`. One bit is added for the rounding of
/// this very sum, and up to one more by the ceiling, so it is from two to four times too large.
pub(super) fn power_above(value: f64, exponent: f64) -> UBig {
    let bits = (value.log2() + exponent + 1.0).ceil().max(0.0);
    UBig::ONE << bits as usize
}
