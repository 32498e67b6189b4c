//! How much disk and memory a scan on disk takes, and the file that it is given.

use std::sync::Arc;

use positioned_io::RandomAccessFile;

use super::file::{Medium, PanelFile};
use crate::engines::split::cost::Cost;
use crate::error::Result;
use crate::runtime::{Budget, Reservation, Scratch};

/// One is being read, one replayed and one written. The streams' buffers take the room of another.
const BANDS_HELD: f64 = 4.0;
/// The bands take this share of the memory that is free. The rest is for planning.
const SHARE_OF_MEMORY: f64 = 0.5;
/// What is read from one stream at a time need be no longer, even to pay for a hard disk's seek.
/// Larger bands would only make the first read and the last write of a pass longer.
const AMPLE_STRETCH_BYTES: f64 = 4e6;
/// The largest block.
const LEAST_PANEL_BYTES: usize = 1 << 10;
/// A panel stays in the second-level cache between its checksum and its copy.
const MOST_PANEL_BYTES: usize = 256 << 10;
/// What is known of a panel in memory, with its place in a stream and among the vacancies.
const BYTES_TO_KNOW_PANEL: u64 = 96;

#[derive(Clone, Copy, Debug)]
pub(crate) struct DiskNeed {
    pub table_bytes: u64,
    pub disk_bytes: u64,
    pub band_bytes: usize,
    pub panel_bytes: usize,
    /// Apart from the plan.
    pub memory_bytes: u64,
}

/// A scratch file that is ready for scans. Clones share it.
#[derive(Clone)]
pub(crate) struct Disk {
    pub(super) file: Arc<PanelFile>,
    pub need: DiskNeed,
    _panels: Arc<Reservation>,
}

impl DiskNeed {
    /// Of a scan with this cost, which has so many bytes of memory to itself.
    pub fn of(cost: Cost, free_bytes: u64) -> Self {
        let for_bands = SHARE_OF_MEMORY * (free_bytes as f64 - cost.thread_bytes);
        // A table of N bands is N streams of N stretches.
        let ample = (cost.table_bytes * AMPLE_STRETCH_BYTES).sqrt();
        let band_bytes = (for_bands / BANDS_HELD).min(ample);
        let band_bytes = band_bytes.max(cost.batch_bytes).max(1.0);
        // Two tables may be read at once, with a panel in memory for each stream.
        let streams = 2.0 * (cost.table_bytes / band_bytes).ceil();
        let panel_bytes =
            ((band_bytes / streams) as usize).clamp(LEAST_PANEL_BYTES, MOST_PANEL_BYTES);
        let panel_bytes = panel_bytes - panel_bytes % LEAST_PANEL_BYTES;
        // The last panel of each stream is partly empty, and bands may be only half full.
        let waste = 2.0 * streams * panel_bytes as f64;
        let disk_bytes = (cost.disk_bytes + waste) as u64;
        let of_bands = (BANDS_HELD * band_bytes + cost.thread_bytes) as u64;
        Self {
            table_bytes: cost.table_bytes as u64,
            disk_bytes,
            band_bytes: band_bytes as usize,
            panel_bytes,
            memory_bytes: of_bands + bytes_to_know_panels(disk_bytes, panel_bytes),
        }
    }
}

fn bytes_to_know_panels(disk_bytes: u64, panel_bytes: usize) -> u64 {
    disk_bytes / panel_bytes as u64 * BYTES_TO_KNOW_PANEL
}

impl Disk {
    /// Fails if the folder has too little room.
    pub fn open(need: DiskNeed, scratch: &Scratch, budget: &Budget) -> Result<Self> {
        let file = RandomAccessFile::try_new(scratch.file(need.disk_bytes)?);
        let file = file.map_err(|error| scratch.fault("cannot make", error))?;
        Self::on(Box::new(file), need, scratch, budget)
    }

    pub fn on(
        medium: Box<dyn Medium>,
        need: DiskNeed,
        scratch: &Scratch,
        budget: &Budget,
    ) -> Result<Self> {
        let panels = budget.reserve(bytes_to_know_panels(need.disk_bytes, need.panel_bytes))?;
        Ok(Self {
            file: Arc::new(PanelFile::new(medium, scratch.clone(), need.panel_bytes)),
            need,
            _panels: Arc::new(panels),
        })
    }
}
