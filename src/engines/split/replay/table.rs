//! The counts of a frontier's states, in memory.
//!
//! In a block, each vector is one active half, and its lanes are passive halves.

use std::io;
use std::sync::Arc;

use dashu_int::UBig;

use super::batches::InputTable;
use super::blocks::{BlockList, NewBlockList, Place};
use super::counts::Counts;
use super::format::{COUNT_ENTRY, SCORE_ENTRY, TOP_SCORE, TableFormat, power_above};
use super::replayer::Replayer;
use super::store::BlockStore;
use crate::arith::vector::{Arithmetic, Vector, join_limbs};
use crate::arith::{Tally, Track};
use crate::cover::{Cover, Key, union};
use crate::engines::split::plan::{Frontier, HalfGroup, Link, Pass};
use crate::engines::{SnapshotReader, SnapshotWriter};
use crate::error::Result;
use crate::runtime::{Budget, Limits, Urgency};

/// The counts of a frontier's states, as blocks in memory.
pub(crate) struct Table {
    frontier: Arc<Frontier>,
    format: TableFormat,
    block_list: BlockList,
}

/// One state of a frontier: a link, and a member of each of its two groups.
#[derive(Clone, Copy)]
pub(crate) struct State<'a> {
    pub link: &'a Link,
    pub active: usize,
    pub passive: usize,
}

impl Table {
    pub(super) fn new(frontier: Arc<Frontier>, format: TableFormat, block_list: BlockList) -> Self {
        // A queue counts its batches by the format's lanes, and finds their blocks by the store's.
        assert_eq!(format.lanes(), block_list.store().lanes());
        Self {
            frontier,
            format,
            block_list,
        }
    }

    /// Makes the table of a frontier with one state, which has one way to have tiled nothing.
    pub(super) fn start(
        frontier: Arc<Frontier>,
        mut format: TableFormat,
        store: Arc<BlockStore>,
        budget: &Budget,
    ) -> Result<Self> {
        let one = match format.arithmetic {
            Arithmetic::Float => 1_f32.to_bits().into(),
            Arithmetic::Narrow(1) | Arithmetic::Wide(1) => 0,
            _ => 1,
        };
        format.largest = one;
        let has_score = format.track == Track::Least;
        Self::filled(frontier, format, store, budget, |entry, block| {
            let is_score = has_score && entry == SCORE_ENTRY;
            let value = if is_score { TOP_SCORE } else { one };
            block.fill(Vector::ZERO);
            block[0] = Vector::with_first_lane(block.len(), value);
            Ok(())
        })
    }

    /// Makes a table by calling `fill(index, block)` for each of its blocks in turn.
    pub(super) fn filled(
        frontier: Arc<Frontier>,
        format: TableFormat,
        store: Arc<BlockStore>,
        budget: &Budget,
        mut fill: impl FnMut(usize, &mut [Vector]) -> Result<()>,
    ) -> Result<Self> {
        let blocks = frontier.patches(format.lanes()) * format.blocks_per_patch();
        store.expect(blocks)?;
        let batches = frontier.passive_batches(format.lanes());
        let block_list = NewBlockList::new(store, blocks, batches, budget)?;
        let mut writer = block_list.writer();
        for (patch, batch) in frontier.batch_of_each_patch(format.lanes()).enumerate() {
            for index in format.block_indices(patch..patch + 1) {
                fill(index, writer.fill(Place { index, batch })?)?;
            }
        }
        drop(writer);
        Ok(Self::new(frontier, format, block_list.finish()))
    }

    /// Frees the table's blocks for other tables of the same scan.
    pub(super) fn recycle(self) {
        self.block_list.recycle();
    }

    pub(super) fn block_list(&self) -> &BlockList {
        &self.block_list
    }

    /// Returns the block of one plane of a patch. Tiles must weigh nothing, so that there is one
    /// entry.
    #[inline(always)]
    pub(super) fn block(&self, patch: usize, plane: usize) -> &[Vector] {
        self.block_list
            .block(self.format.block_index(patch, plane, 0))
    }

    /// Starts to fetch all the blocks of a patch.
    #[inline(always)]
    pub(super) fn prefetch(&self, patch: usize) {
        for index in self.format.block_indices(patch..patch + 1) {
            let block = self.block_list.address(index);
            block.prefetch(self.format.lanes(), Urgency::Later);
        }
    }

    /// Works as [`Self::start`] does, in the arithmetic and the store of this table.
    pub fn start_beside(&self, frontier: Arc<Frontier>, budget: &Budget) -> Result<Self> {
        let format = TableFormat::least(self.format.arithmetic, self.format.track);
        Self::start(frontier, format, self.block_list.store().clone(), budget)
    }

    /// Returns the lane that a state has in one entry of one plane.
    fn lane(&self, state: State, plane: usize, entry: usize) -> u64 {
        let lanes = self.format.lanes();
        let patch = state
            .link
            .patch(lanes, state.active / lanes, state.passive / lanes);
        let block = self
            .block_list
            .block(self.format.block_index(patch, plane, entry));
        block[state.active % lanes].lane(lanes, state.passive % lanes)
    }

    /// Returns a state's count in one entry. With floats, it is an upper bound.
    pub fn count(&self, state: State, entry: usize) -> UBig {
        let lane = |plane| self.lane(state, plane, entry);
        match self.format.arithmetic {
            Arithmetic::Limbs { bits } => join_limbs((0..self.format.planes).map(lane), bits),
            Arithmetic::Narrow(_) | Arithmetic::Wide(_) => lane(0).into(),
            Arithmetic::Float => {
                let float = f32::from_bits(lane(0) as u32);
                power_above(float.into(), self.format.exponent)
            }
        }
    }

    /// Lists the states that are finished tilings. Both sides must be level.
    pub fn finished_states<'a>(&'a self, cover: &Cover) -> Vec<State<'a>> {
        Self::finished_states_of(&self.frontier, cover)
    }

    /// Works as [`Self::finished_states`] does, on a frontier that has no table.
    pub fn finished_states_of<'a>(frontier: &'a Frontier, cover: &Cover) -> Vec<State<'a>> {
        let bare_members = |group: &'a HalfGroup| -> Vec<(usize, &[u64])> {
            let members = group.keys.chunks_exact(cover.words()).enumerate();
            let bare = members.filter(|(_, half)| !cover.has_covered_cell(half));
            bare.collect()
        };
        let mut finished = Vec::new();
        for (number, group) in frontier.passive().iter().enumerate() {
            let passives = bare_members(group);
            if passives.is_empty() {
                continue;
            }
            for link in frontier.links_of_passive(number) {
                let claim = frontier.claim_of(link);
                let mut actives = bare_members(&frontier.active()[frontier.active_of(link)]);
                actives.retain(|(_, half)| !cover.collide(half, claim));
                for (active, half) in actives {
                    let claimed: Key = union(half, claim).collect();
                    for &(passive, other_half) in &passives {
                        if cover.accepts(&union(&claimed, other_half).collect::<Key>()) {
                            finished.push(State {
                                link,
                                active,
                                passive,
                            });
                        }
                    }
                }
            }
        }
        finished
    }

    /// Counts the tilings of the rows scanned so far. Both sides must be level.
    pub fn tally(&self, cover: &Cover) -> Tally {
        let mut tally = Tally::default();
        for state in self.finished_states(cover) {
            if self.format.track == Track::Least {
                // A gap in a link starts with a score of 0, which can only fall.
                let score = self.lane(state, 0, SCORE_ENTRY);
                if score.cast_signed() > 0 {
                    tally.add(TOP_SCORE - score, &self.count(state, COUNT_ENTRY));
                }
                continue;
            }
            for entry in self.format.live.clone() {
                let weight = self.format.lightest + entry as u64;
                tally.add(weight, &self.count(state, entry));
            }
        }
        tally
    }
}

impl Counts for Table {
    #[inline(always)]
    fn frontier(&self) -> &Arc<Frontier> {
        &self.frontier
    }

    #[inline(always)]
    fn format(&self) -> &TableFormat {
        &self.format
    }

    fn replay(self, pass: &Pass, replayer: &mut Replayer, limits: &Limits) -> Result<Self> {
        replayer.replay_whole(pass, InputTable::Owned(self), limits)
    }

    fn replay_beside(&self, pass: &Pass, replayer: &mut Replayer, limits: &Limits) -> Result<Self> {
        replayer.replay_whole(pass, InputTable::Borrowed(self), limits)
    }

    fn join_mirrored(
        tables: [&Self; 2],
        loads: &Pass,
        replayer: &mut Replayer,
        limits: &Limits,
    ) -> Result<UBig> {
        replayer.join_mirrored(loads, tables, limits)
    }

    fn in_memory<T>(&self, look: impl FnOnce(&Table) -> Result<T>) -> Result<T> {
        look(self)
    }

    fn save(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        self.format.save(&self.frontier, out)?;
        for block_index in 0..self.block_list.len() {
            out.words(bytemuck::cast_slice(self.block_list.block(block_index)))?;
        }
        Ok(())
    }

    fn restore(
        &self,
        frontier: Arc<Frontier>,
        saved: &mut SnapshotReader,
        budget: &Budget,
    ) -> Result<Self> {
        let format = self.format.restore(&frontier, saved)?;
        let store = self.block_list.store().clone();
        Self::filled(frontier, format, store, budget, |_, block| {
            saved.fill(bytemuck::cast_slice_mut(block))
        })
    }
}
