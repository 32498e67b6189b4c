//! A table on disk. Each band of it that is in memory is a table too, of an excerpt of the frontier.

use std::io;
use std::sync::Arc;

use dashu_int::UBig;

use super::need::Disk;
use super::relay::relay;
use super::stream::{Stream, StreamReader, StreamWriter};
use crate::engines::split::plan::{Band, Frontier, Pass};
use crate::engines::split::replay::blocks::{BlockStore, Need, NewShelf};
use crate::engines::split::replay::counts::Counts;
use crate::engines::split::replay::format::{Extent, Format};
use crate::engines::split::replay::replayer::Replayer;
use crate::engines::split::replay::table::Table;
use crate::engines::{SnapshotReader, SnapshotWriter};
use crate::error::Result;
use crate::runtime::{Budget, Limits, Reservation};

/// Blocks lie scattered in memory, so each is asked for this many blocks ahead of its copying.
const PREFETCH_DISTANCE: usize = 8;

/// Clones share their panels.
#[derive(Clone)]
pub(crate) struct DiskTable {
    frontier: Arc<Frontier>,
    format: Format,
    /// For each band of the active side.
    streams: Vec<(Band, Stream)>,
    home: Home,
}

/// What the tables of one scan share.
#[derive(Clone)]
struct Home {
    disk: Disk,
    /// For the bands that are in memory.
    store: Arc<BlockStore>,
    budget: Budget,
}

/// Reads a table, one band of its passive side after another.
struct TableReader {
    format: Format,
    streams: Vec<(Band, StreamReader)>,
    home: Home,
    _buffers: Reservation,
}

impl DiskTable {
    /// Moves a small table to the disk.
    pub fn new(table: Table, disk: Disk, budget: &Budget) -> Result<Self> {
        let home = Home {
            disk,
            store: table.shelf().store().clone(),
            budget: budget.clone(),
        };
        Ok(Self {
            frontier: table.frontier().clone(),
            format: table.format().clone(),
            streams: vec![(Band::WHOLE, home.write(table)?)],
            home,
        })
    }

    /// Bands of the passive side, where a batch of a group brings so many blocks into memory.
    fn passive_bands(&self, blocks: impl Fn(usize) -> usize) -> Vec<Band> {
        let lanes = self.format.lanes();
        Band::divide(
            self.frontier.passive(),
            lanes,
            self.home.blocks_per_band(),
            blocks,
        )
    }

    fn blocks_of_passive_batch(&self, group: usize) -> usize {
        let patches = (self.frontier).patches_of_passive_batch(group, self.format.lanes());
        patches * self.format.blocks_per_patch()
    }
}

impl Counts for DiskTable {
    fn frontier(&self) -> &Arc<Frontier> {
        &self.frontier
    }

    fn format(&self) -> &Format {
        &self.format
    }

    fn replay(self, pass: &Pass, replayer: &mut Replayer, limits: &Limits) -> Result<Self> {
        let mut format = self.format.after(pass).format;
        let bands = self.passive_bands(|group| {
            let patches_after = pass.after.patches_of_active_batch(group, format.lanes());
            let blocks_after = patches_after * format.blocks_per_patch();
            blocks_after.max(self.blocks_of_passive_batch(group))
        });
        let (frontier, home) = (self.frontier.clone(), self.home.clone());
        let mut reader = TableReader::new(self)?;
        let mut extent = Extent::default();
        let mut streams = Vec::new();

        let read = |band| Ok((band, reader.read(home.passive_excerpt(&frontier, band)?)?));
        let work = |(band, before)| {
            let after = home.active_excerpt(&pass.after, band)?;
            let table = replayer.replay_excerpt(pass, before, after, &mut extent, limits)?;
            Ok((band, table))
        };
        let write = |(band, table): (&Band, Table)| {
            streams.push((band.clone(), home.write(table)?));
            Ok(())
        };
        relay(bands.iter().map(read), work, write)?;

        format.narrow_to(&extent);
        Ok(Self {
            frontier: pass.after.clone(),
            format,
            streams,
            home,
        })
    }

    fn replay_beside(&self, pass: &Pass, replayer: &mut Replayer, limits: &Limits) -> Result<Self> {
        self.clone().replay(pass, replayer, limits)
    }

    fn join_mirrored(
        [first, second]: [&Self; 2],
        loads: &Pass,
        replayer: &mut Replayer,
        limits: &Limits,
    ) -> Result<UBig> {
        let mut tables = vec![first];
        if !std::ptr::eq(first, second) {
            tables.push(second);
        }
        let bands = first.passive_bands(|group| {
            let of_each = tables.iter().map(|it| it.blocks_of_passive_batch(group));
            of_each.sum()
        });
        let readers = tables.iter().map(|&table| TableReader::new(table.clone()));
        let mut readers = readers.collect::<Result<Vec<_>>>()?;
        let mut sum = UBig::ZERO;

        let read = |band| {
            let excerpt = first.home.passive_excerpt(&first.frontier, band)?;
            let parts = readers.iter_mut().map(|it| it.read(excerpt.clone()));
            parts.collect::<Result<Vec<_>>>()
        };
        let work = |parts: Vec<Table>| {
            let factors = [&parts[0], &parts[parts.len() - 1]];
            sum += Table::join_mirrored(factors, loads, replayer, limits)?;
            parts.into_iter().for_each(Table::recycle);
            Ok(())
        };
        relay(bands.iter().map(read), work, Ok)?;
        Ok(sum)
    }

    fn in_memory<T>(&self, look: impl FnOnce(&Table) -> Result<T>) -> Result<T> {
        let table = TableReader::new(self.clone())?.read(self.frontier.clone())?;
        let seen = look(&table);
        table.recycle();
        seen
    }

    fn save(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        self.format.save(&self.frontier, out)?;
        let start = out.position();
        for (band, stream) in &self.streams {
            let load = || {
                let part = Self {
                    frontier: self.home.active_excerpt(&self.frontier, band)?,
                    format: self.format.clone(),
                    streams: vec![(Band::WHOLE, stream.clone())],
                    home: self.home.clone(),
                };
                let excerpt = part.frontier.clone();
                TableReader::new(part)?.read(excerpt)
            };
            let table = load().map_err(io::Error::other)?;
            let places = places_in_whole(&self.frontier, &self.format, band);
            let saved = places.enumerate().try_for_each(|(place, in_whole)| {
                let block = table.shelf().block(place);
                out.go_to(start + (in_whole * size_of_val(block)) as u64)?;
                out.words(bytemuck::cast_slice(block))
            });
            table.recycle();
            saved?;
        }
        Ok(())
    }

    fn restore(
        &self,
        frontier: Arc<Frontier>,
        saved: &mut SnapshotReader,
        budget: &Budget,
    ) -> Result<Self> {
        let home = self.home.clone();
        let format = self.format.restore(&frontier, saved)?;
        let start = saved.position()?;
        let lanes = format.lanes();
        let blocks =
            |group| frontier.patches_of_active_batch(group, lanes) * format.blocks_per_patch();
        let mut streams = Vec::new();
        for band in Band::divide(frontier.active(), lanes, home.blocks_per_band(), blocks) {
            let excerpt = home.active_excerpt(&frontier, &band)?;
            let mut places = places_in_whole(&frontier, &format, &band);
            let table = Table::filled(
                excerpt,
                format.clone(),
                home.store.clone(),
                budget,
                |_, block| {
                    let in_whole = places.next().expect("the band has the excerpt's places");
                    saved.go_to(start + (in_whole * size_of_val(block)) as u64)?;
                    saved.fill(bytemuck::cast_slice_mut(block))
                },
            )?;
            drop(places);
            streams.push((band, home.write(table)?));
        }
        Ok(Self {
            frontier,
            format,
            streams,
            home,
        })
    }
}

impl Home {
    fn blocks_per_band(&self) -> usize {
        self.disk.need.band_bytes / BlockStore::bytes_per_block(self.store.lanes())
    }

    fn active_excerpt(&self, frontier: &Frontier, band: &Band) -> Result<Arc<Frontier>> {
        Ok(frontier.excerpt(band, &Band::WHOLE, &self.budget)?.into())
    }

    fn passive_excerpt(&self, frontier: &Frontier, band: &Band) -> Result<Arc<Frontier>> {
        Ok(frontier.excerpt(&Band::WHOLE, band, &self.budget)?.into())
    }

    /// Moves the table to a new stream.
    fn write(&self, table: Table) -> Result<Stream> {
        let _buffer = self.budget.reserve(self.disk.need.panel_bytes as u64)?;
        let mut writer = StreamWriter::new(&self.disk.file);
        let shelf = table.shelf();
        let places = places_in_stream(table.frontier(), table.format(), &Band::WHOLE);
        for (index, &place) in places.iter().enumerate() {
            if let Some(&coming) = places.get(index + PREFETCH_DISTANCE) {
                shelf
                    .address(coming)
                    .prefetch(self.store.lanes(), Need::Later);
            }
            writer.push(shelf.block(place))?;
        }
        table.recycle();
        writer.finish()
    }
}

impl TableReader {
    fn new(table: DiskTable) -> Result<Self> {
        let DiskTable {
            format,
            streams,
            home,
            ..
        } = table;
        let buffer_bytes = streams.len() * home.disk.need.panel_bytes;
        let reading = |(band, stream)| (band, StreamReader::new(stream));
        Ok(Self {
            _buffers: home.budget.reserve(buffer_bytes as u64)?,
            streams: streams.into_iter().map(reading).collect(),
            format,
            home,
        })
    }

    /// The table of the next band, of which this is the excerpt.
    fn read(&mut self, excerpt: Arc<Frontier>) -> Result<Table> {
        let format = self.format.clone();
        let places = excerpt.patches(format.lanes()) * format.blocks_per_patch();
        let shelf = NewShelf::new(self.home.store.clone(), places, &self.home.budget)?;
        let mut writer = shelf.writer();
        writer.prepare(places)?;
        for (band, stream) in &mut self.streams {
            for place in places_in_stream(&excerpt, &format, band) {
                writer.prefetch(PREFETCH_DISTANCE);
                stream.read(writer.fill(place))?;
            }
        }
        drop(writer);
        Ok(Table::new(excerpt, format, shelf.finish()))
    }
}

/// The places of a band of the active side, in the order of its stream.
fn places_in_stream(frontier: &Frontier, format: &Format, band: &Band) -> Vec<usize> {
    let mut places = Vec::new();
    let lanes = format.lanes();
    let mut links_in_band = Vec::new();
    for (number, group) in frontier.passive().iter().enumerate() {
        links_in_band.clear();
        for link in frontier.links_of_passive(number) {
            let batches = band.batches(frontier.active_of(link), link.active_members(), lanes);
            if !batches.is_empty() {
                links_in_band.push((link, batches));
            }
        }
        for passive_batch in 0..group.members.div_ceil(lanes) {
            for (link, active_batches) in &links_in_band {
                for active_batch in active_batches.clone() {
                    let patch = link.patch(lanes, active_batch, passive_batch);
                    places.extend(format.places(patch..patch + 1));
                }
            }
        }
    }
    places
}

/// For each place of the excerpt of a band of the active side, its place in the whole table.
fn places_in_whole<'a>(
    frontier: &'a Frontier,
    format: &'a Format,
    band: &'a Band,
) -> impl Iterator<Item = usize> {
    let lanes = format.lanes();
    let links = (0..frontier.active().len()).flat_map(|group| frontier.links_of_active(group));
    links.flat_map(move |link| {
        let batches = band.batches(frontier.active_of(link), link.active_members(), lanes);
        format.places(link.patch(lanes, batches.start, 0)..link.patch(lanes, batches.end, 0))
    })
}
