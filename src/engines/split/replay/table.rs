//! The counts of a frontier's states, in memory.
//!
//! In a block, each vector is one active half, and its lanes are passive halves.

use std::io;
use std::sync::Arc;

use dashu_int::UBig;

use super::blocks::{BlockStore, NewShelf, Shelf};
use super::counts::Counts;
use super::feed::Source;
use super::format::{COUNT_ENTRY, Format, SCORE_ENTRY, TOP_SCORE, power_above};
use super::replayer::Replayer;
use crate::arith::vector::{Arithmetic, Vector, join_limbs};
use crate::arith::{Tally, Track};
use crate::cover::{Cover, Key, union};
use crate::engines::split::plan::{Frontier, Group, Link, Pass};
use crate::engines::{SnapshotReader, SnapshotWriter};
use crate::error::Result;
use crate::runtime::{Budget, Limits};

pub(crate) struct Table {
    frontier: Arc<Frontier>,
    format: Format,
    shelf: Shelf,
}

/// One state of a frontier: a link, and a member of each of its two groups.
#[derive(Clone, Copy)]
pub(crate) struct State<'a> {
    pub link: &'a Link,
    pub active: usize,
    pub passive: usize,
}

impl Table {
    pub(super) fn new(frontier: Arc<Frontier>, format: Format, shelf: Shelf) -> Self {
        // A feed counts its batches by the one, and finds their blocks by the other.
        assert_eq!(format.lanes(), shelf.store().lanes());
        Self {
            frontier,
            format,
            shelf,
        }
    }

    /// The table of the frontier with one state, which has one way to have tiled nothing.
    pub(super) fn start(
        frontier: Arc<Frontier>,
        mut format: Format,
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

    /// Calls `fill(place, block)` for each place of the shelf in turn.
    pub(super) fn filled(
        frontier: Arc<Frontier>,
        format: Format,
        store: Arc<BlockStore>,
        budget: &Budget,
        mut fill: impl FnMut(usize, &mut [Vector]) -> Result<()>,
    ) -> Result<Self> {
        let places = frontier.patches(format.lanes()) * format.blocks_per_patch();
        store.expect(places)?;
        let shelf = NewShelf::new(store, places, budget)?;
        let mut writer = shelf.writer();
        for place in 0..places {
            writer.prepare(1)?;
            fill(place, writer.fill(place))?;
        }
        drop(writer);
        Ok(Self::new(frontier, format, shelf.finish()))
    }

    /// Frees its blocks for other tables of the same scan.
    pub(super) fn recycle(self) {
        self.shelf.recycle();
    }

    pub(super) fn shelf(&self) -> &Shelf {
        &self.shelf
    }

    /// One plane of a patch, if tiles weigh nothing.
    #[inline(always)]
    pub(super) fn block(&self, patch: usize, plane: usize) -> &[Vector] {
        self.shelf.block(self.format.place(patch, plane, 0))
    }

    /// As [`Self::start`], in the arithmetic and store of this table.
    pub fn start_beside(&self, frontier: Arc<Frontier>, budget: &Budget) -> Result<Self> {
        let format = Format::least(self.format.arithmetic, self.format.track);
        Self::start(frontier, format, self.shelf.store().clone(), budget)
    }

    /// What one block holds for a state.
    fn lane(&self, state: State, plane: usize, entry: usize) -> u64 {
        let lanes = self.format.lanes();
        let patch = state
            .link
            .patch(lanes, state.active / lanes, state.passive / lanes);
        let block = self.shelf.block(self.format.place(patch, plane, entry));
        block[state.active % lanes].lane(lanes, state.passive % lanes)
    }

    /// A state's count in one entry. With floats, it is an upper bound.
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

    /// The states that are finished tilings, when both sides are level.
    pub fn finished_states<'a>(&'a self, cover: &Cover) -> Vec<State<'a>> {
        let frontier = &*self.frontier;
        let bare_members = |group: &'a Group| -> Vec<(usize, &[u64])> {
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

    /// The tilings of the rows scanned so far, when both sides are level.
    pub fn tally(&self, cover: &Cover) -> Tally {
        let mut tally = Tally::default();
        for state in self.finished_states(cover) {
            if self.format.track == Track::Least {
                let weight = TOP_SCORE - self.lane(state, 0, SCORE_ENTRY);
                tally.add(weight, &self.count(state, COUNT_ENTRY));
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
    fn format(&self) -> &Format {
        &self.format
    }

    fn replay(self, pass: &Pass, replayer: &mut Replayer, limits: &Limits) -> Result<Self> {
        replayer.replay_whole(pass, Source::Given(self), limits)
    }

    fn replay_beside(&self, pass: &Pass, replayer: &mut Replayer, limits: &Limits) -> Result<Self> {
        replayer.replay_whole(pass, Source::Lent(self), limits)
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
        for place in 0..self.shelf.len() {
            out.words(bytemuck::cast_slice(self.shelf.block(place)))?;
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
        let store = self.shelf.store().clone();
        Self::filled(frontier, format, store, budget, |_, block| {
            saved.fill(bytemuck::cast_slice_mut(block))
        })
    }
}
