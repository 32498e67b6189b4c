//! A table on disk. Each band of it that is in memory is an ordinary table, whose frontier is
//! restricted to that band.

use std::io;
use std::sync::Arc;

use dashu_int::UBig;

use super::need::Disk;
use super::pipeline::pipeline;
use super::sequence::{BlockSequence, SequenceReader, SequenceWriter};
use crate::engines::split::plan::{Frontier, Pass, TableBand};
use crate::engines::split::replay::blocks::{NewBlockList, Place};
use crate::engines::split::replay::counts::Counts;
use crate::engines::split::replay::format::{Extent, TableFormat};
use crate::engines::split::replay::replayer::Replayer;
use crate::engines::split::replay::store::BlockStore;
use crate::engines::split::replay::table::Table;
use crate::engines::{SnapshotReader, SnapshotWriter};
use crate::error::Result;
use crate::runtime::{Budget, Limits, Reservation, Urgency};

/// Blocks lie scattered in memory, so each is prefetched this many blocks before it is copied.
const PREFETCH_DISTANCE: usize = 8;

/// The counts of a frontier's states, in the scratch file. Clones share their segments.
#[derive(Clone)]
pub(crate) struct DiskTable {
    frontier: Arc<Frontier>,
    format: TableFormat,
    /// Each band of the active side, with the sequence of its blocks.
    sequences: Vec<(TableBand, BlockSequence)>,
    context: DiskContext,
}

/// The file and the memory that the tables of one scan share.
#[derive(Clone)]
struct DiskContext {
    disk: Disk,
    /// The store of the blocks of the bands that are in memory.
    store: Arc<BlockStore>,
    budget: Budget,
}

/// Reads a table, one band of its passive side after another.
struct TableReader {
    format: TableFormat,
    sequences: Vec<(TableBand, SequenceReader)>,
    context: DiskContext,
    _buffers: Reservation,
}

impl DiskTable {
    /// Moves a small table to the disk.
    pub fn new(table: Table, disk: Disk, budget: &Budget) -> Result<Self> {
        let context = DiskContext {
            disk,
            store: table.block_list().store().clone(),
            budget: budget.clone(),
        };
        Ok(Self {
            frontier: table.frontier().clone(),
            format: table.format().clone(),
            sequences: vec![(TableBand::WHOLE, context.write(table)?)],
            context,
        })
    }

    /// Divides the passive side into bands that fit the memory. `blocks` gives the number of blocks
    /// that one batch of a group brings into memory.
    fn passive_bands(&self, blocks: impl Fn(usize) -> usize) -> Vec<TableBand> {
        let lanes = self.format.lanes();
        TableBand::divide(
            self.frontier.passive(),
            lanes,
            self.context.blocks_per_band(),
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

    fn format(&self) -> &TableFormat {
        &self.format
    }

    fn replay(self, pass: &Pass, replayer: &mut Replayer, limits: &Limits) -> Result<Self> {
        let mut format = self.format.after(pass).format;
        let bands = self.passive_bands(|group| {
            let patches_after = pass.after.patches_of_active_batch(group, format.lanes());
            let blocks_after = patches_after * format.blocks_per_patch();
            blocks_after.max(self.blocks_of_passive_batch(group))
        });
        let (frontier, context) = (self.frontier.clone(), self.context.clone());
        let mut reader = TableReader::new(self)?;
        let mut extent = Extent::default();
        let mut sequences = Vec::new();

        let read = |band| {
            Ok((
                band,
                reader.read(context.restrict_passive(&frontier, band)?)?,
            ))
        };
        let work = |(band, before)| {
            let after = context.restrict_active(&pass.after, band)?;
            let table = replayer.replay_band(pass, before, after, &mut extent, limits)?;
            Ok((band, table))
        };
        let write = |(band, table): (&TableBand, Table)| {
            sequences.push((band.clone(), context.write(table)?));
            Ok(())
        };
        pipeline(bands.iter().map(read), work, write)?;

        format.narrow_to(&extent);
        Ok(Self {
            frontier: pass.after.clone(),
            format,
            sequences,
            context,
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
            let band_frontier = first.context.restrict_passive(&first.frontier, band)?;
            let parts = readers.iter_mut().map(|it| it.read(band_frontier.clone()));
            parts.collect::<Result<Vec<_>>>()
        };
        let work = |parts: Vec<Table>| {
            let factors = [&parts[0], &parts[parts.len() - 1]];
            sum += Table::join_mirrored(factors, loads, replayer, limits)?;
            parts.into_iter().for_each(Table::recycle);
            Ok(())
        };
        pipeline(bands.iter().map(read), work, Ok)?;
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
        for (band, sequence) in &self.sequences {
            let load = || {
                let part = Self {
                    frontier: self.context.restrict_active(&self.frontier, band)?,
                    format: self.format.clone(),
                    sequences: vec![(TableBand::WHOLE, sequence.clone())],
                    context: self.context.clone(),
                };
                let band_frontier = part.frontier.clone();
                TableReader::new(part)?.read(band_frontier)
            };
            let table = load().map_err(io::Error::other)?;
            let indices = indices_in_whole(&self.frontier, &self.format, band);
            let saved = indices.enumerate().try_for_each(|(index, in_whole)| {
                let block = table.block_list().block(index);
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
        let context = self.context.clone();
        let format = self.format.restore(&frontier, saved)?;
        let start = saved.position()?;
        let lanes = format.lanes();
        let blocks =
            |group| frontier.patches_of_active_batch(group, lanes) * format.blocks_per_patch();
        let mut sequences = Vec::new();
        for band in TableBand::divide(frontier.active(), lanes, context.blocks_per_band(), blocks) {
            let band_frontier = context.restrict_active(&frontier, &band)?;
            let mut indices = indices_in_whole(&frontier, &format, &band);
            let table = Table::filled(
                band_frontier,
                format.clone(),
                context.store.clone(),
                budget,
                |_, block| {
                    let in_whole = indices
                        .next()
                        .expect("the band has an index for each block");
                    saved.go_to(start + (in_whole * size_of_val(block)) as u64)?;
                    saved.fill(bytemuck::cast_slice_mut(block))
                },
            )?;
            drop(indices);
            sequences.push((band, context.write(table)?));
        }
        Ok(Self {
            frontier,
            format,
            sequences,
            context,
        })
    }
}

impl DiskContext {
    fn blocks_per_band(&self) -> usize {
        self.disk.need.band_bytes / BlockStore::bytes_per_block(self.store.lanes())
    }

    /// Restricts a frontier to one band of its active side.
    fn restrict_active(&self, frontier: &Frontier, band: &TableBand) -> Result<Arc<Frontier>> {
        Ok(frontier
            .restricted_to(band, &TableBand::WHOLE, &self.budget)?
            .into())
    }

    /// Restricts a frontier to one band of its passive side.
    fn restrict_passive(&self, frontier: &Frontier, band: &TableBand) -> Result<Arc<Frontier>> {
        Ok(frontier
            .restricted_to(&TableBand::WHOLE, band, &self.budget)?
            .into())
    }

    /// Writes the table to a new sequence, and frees its blocks.
    fn write(&self, table: Table) -> Result<BlockSequence> {
        let _buffer = self.budget.reserve(self.disk.need.segment_bytes as u64)?;
        let mut writer = SequenceWriter::new(&self.disk.file);
        let block_list = table.block_list();
        let places = places_in_sequence(table.frontier(), table.format(), &TableBand::WHOLE);
        for (position, place) in places.iter().enumerate() {
            if let Some(coming) = places.get(position + PREFETCH_DISTANCE) {
                let coming = block_list.address(coming.index);
                coming.prefetch(self.store.lanes(), Urgency::Later);
            }
            writer.push(block_list.block(place.index))?;
        }
        table.recycle();
        writer.finish()
    }
}

impl TableReader {
    fn new(table: DiskTable) -> Result<Self> {
        let DiskTable {
            format,
            sequences,
            context,
            ..
        } = table;
        let buffer_bytes = sequences.len() * context.disk.need.segment_bytes;
        let reading = |(band, sequence)| (band, SequenceReader::new(sequence));
        Ok(Self {
            _buffers: context.budget.reserve(buffer_bytes as u64)?,
            sequences: sequences.into_iter().map(reading).collect(),
            format,
            context,
        })
    }

    /// Reads the table of the next band, given the frontier that is restricted to that band.
    fn read(&mut self, band_frontier: Arc<Frontier>) -> Result<Table> {
        let format = self.format.clone();
        let blocks = band_frontier.patches(format.lanes()) * format.blocks_per_patch();
        let DiskContext { store, budget, .. } = &self.context;
        store.expect(blocks)?;
        let batches = band_frontier.passive_batches(format.lanes());
        let block_list = NewBlockList::new(store.clone(), blocks, batches, budget)?;
        let mut writer = block_list.writer();
        for (band, sequence) in &mut self.sequences {
            for place in places_in_sequence(&band_frontier, &format, band) {
                writer.prefetch(PREFETCH_DISTANCE);
                sequence.read(writer.fill(place)?)?;
            }
        }
        drop(writer);
        Ok(Table::new(band_frontier, format, block_list.finish()))
    }
}

/// Lists the places of the blocks of a band of the active side, in the order of its sequence.
fn places_in_sequence(frontier: &Frontier, format: &TableFormat, band: &TableBand) -> Vec<Place> {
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
            let batch = frontier.first_batch(number, lanes) + passive_batch;
            for (link, active_batches) in &links_in_band {
                for active_batch in active_batches.clone() {
                    let patch = link.patch(lanes, active_batch, passive_batch);
                    let indices = format.block_indices(patch..patch + 1);
                    places.extend(indices.map(|index| Place { index, batch }));
                }
            }
        }
    }
    places
}

/// Lists, for each block of the table of a band of the active side, its index in the whole table.
fn indices_in_whole<'a>(
    frontier: &'a Frontier,
    format: &'a TableFormat,
    band: &'a TableBand,
) -> impl Iterator<Item = usize> {
    let lanes = format.lanes();
    let links = (0..frontier.active().len()).flat_map(|group| frontier.links_of_active(group));
    links.flat_map(move |link| {
        let batches = band.batches(frontier.active_of(link), link.active_members(), lanes);
        format.block_indices(link.patch(lanes, batches.start, 0)..link.patch(lanes, batches.end, 0))
    })
}
