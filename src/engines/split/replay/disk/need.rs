//! How much disk and memory a scan on disk takes, and the file that it is given.

use std::sync::Arc;

use positioned_io::RandomAccessFile;

use super::file::{Medium, SegmentFile};
use crate::engines::split::cost::Cost;
use crate::error::Result;
use crate::runtime::{Budget, Reservation, Scratch};

/// The memory has room for this many bands. One is being read, one replayed and one written, and
/// the sequences' buffers take the room of another.
const BANDS_HELD: f64 = 4.0;
/// The bands take this share of the memory that is free. The rest is for planning.
const SHARE_OF_MEMORY: f64 = 0.5;
/// What is read from one sequence at a time need be no longer than this, even to pay for a hard
/// disk's seek. Larger bands would only make the first read and the last write of a pass longer.
const AMPLE_STRETCH_BYTES: f64 = 4e6;
/// A segment is a multiple of the largest block, which has this size.
const LEAST_SEGMENT_BYTES: usize = 1 << 10;
/// A segment of this size stays in the second-level cache between its checksum and its copy.
const MOST_SEGMENT_BYTES: usize = 256 << 10;
/// The memory that keeps track of one segment, with its entry in a sequence and among the
/// vacancies.
const BYTES_TO_TRACK_SEGMENT: u64 = 96;

/// The sizes that a scan on disk works with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DiskNeed {
    /// The size of the scan's largest table.
    pub table_bytes: u64,
    /// The size of the scratch file.
    pub disk_bytes: u64,
    pub band_bytes: usize,
    pub segment_bytes: usize,
    /// The memory that the scan takes, apart from its plan.
    pub memory_bytes: u64,
}

/// A scratch file that is ready for scans. Clones share it.
#[derive(Clone)]
pub(crate) struct Disk {
    pub(super) file: Arc<SegmentFile>,
    pub need: DiskNeed,
    _segments: Arc<Reservation>,
}

impl DiskNeed {
    /// Chooses the sizes for a scan with this cost, which has `free_bytes` of memory to itself.
    pub fn of(cost: Cost, free_bytes: u64) -> Self {
        let for_bands = SHARE_OF_MEMORY * (free_bytes as f64 - cost.thread_bytes);
        // A table of N bands is N sequences of N stretches.
        let ample = (cost.table_bytes * AMPLE_STRETCH_BYTES).sqrt();
        let band_bytes = (for_bands / BANDS_HELD).min(ample);
        let band_bytes = band_bytes.max(cost.batch_bytes).max(1.0);
        // Two tables may be read at once, with a segment in memory for each sequence.
        let sequences = 2.0 * (cost.table_bytes / band_bytes).ceil();
        let segment_bytes =
            ((band_bytes / sequences) as usize).clamp(LEAST_SEGMENT_BYTES, MOST_SEGMENT_BYTES);
        let segment_bytes = segment_bytes - segment_bytes % LEAST_SEGMENT_BYTES;
        // The last segment of each sequence is partly empty, and bands may be only half full.
        let waste = 2.0 * sequences * segment_bytes as f64;
        let disk_bytes = (cost.disk_bytes + waste) as u64;
        let of_bands = (BANDS_HELD * band_bytes + cost.thread_bytes) as u64;
        Self {
            table_bytes: cost.table_bytes as u64,
            disk_bytes,
            band_bytes: band_bytes as usize,
            segment_bytes,
            memory_bytes: of_bands + bytes_to_track_segments(disk_bytes, segment_bytes),
        }
    }
}

fn bytes_to_track_segments(disk_bytes: u64, segment_bytes: usize) -> u64 {
    disk_bytes / segment_bytes as u64 * BYTES_TO_TRACK_SEGMENT
}

impl Disk {
    /// Makes the scratch file. It fails if the folder has too little room.
    pub fn open(need: DiskNeed, scratch: &Scratch, budget: &Budget) -> Result<Self> {
        let file = RandomAccessFile::try_new(scratch.file(need.disk_bytes)?);
        let file = file.map_err(|error| scratch.fault("cannot make", error))?;
        Self::on(Box::new(file), need, scratch, budget)
    }

    /// Makes a disk on any medium.
    pub fn on(
        medium: Box<dyn Medium>,
        need: DiskNeed,
        scratch: &Scratch,
        budget: &Budget,
    ) -> Result<Self> {
        let segments =
            budget.reserve(bytes_to_track_segments(need.disk_bytes, need.segment_bytes))?;
        Ok(Self {
            file: Arc::new(SegmentFile::new(
                medium,
                scratch.clone(),
                need.segment_bytes,
            )),
            need,
            _segments: Arc::new(segments),
        })
    }
}
