//! The tree of one region, which is kept on the bench from its price to its count.

use std::collections::BTreeSet;

use super::chosen::{ChosenTree, Wish};
use crate::cover::explicit::PlacedCover;
use crate::engines::workbench::Prepared;
use crate::engines::{Purpose, SnapshotReader, Workbench};
use crate::error::Result;
use crate::model::{Instance, Topology};
use crate::runtime::Limits;

/// A board of more cells than this is first judged by a part of it, so that its refusal is quick.
const MOST_CELLS_WITHOUT_PROBE: u128 = 1 << 13;
/// That part has about this many cells, which is enough to be hopeless if it is full.
const CELLS_OF_PROBE: f64 = 4096.0;
/// It is the densest of the parts at this many places along each axis, which takes milliseconds.
const PLACES_OF_PROBE: u64 = 9;

pub(super) struct KeptTree {
    instance: Instance,
    purpose: Purpose,
    pub tree: ChosenTree,
    /// Whether a scan is guessed to need far more memory than this tree.
    pub is_far_smaller: bool,
}

impl Prepared for KeptTree {
    /// A tree that is out of reach takes no memory, and would take long to look for again.
    fn is_worth_keeping_for(&self, instance: &Instance) -> bool {
        !self.tree.is_ready() || self.instance == *instance
    }
}

impl KeptTree {
    pub fn new(instance: &Instance, purpose: Purpose, tree: ChosenTree) -> Self {
        Self {
            instance: instance.clone(),
            purpose,
            tree,
            is_far_smaller: false,
        }
    }

    /// Takes up the tree with which a snapshot starts.
    pub fn read(
        instance: &Instance,
        purpose: Purpose,
        saved: &mut SnapshotReader,
        limits: &Limits,
    ) -> Result<Self> {
        let cover = PlacedCover::of(instance, limits)?.cover;
        let tree = ChosenTree::read(&cover, saved, limits)?;
        Ok(Self::new(instance, purpose, tree))
    }

    /// Takes the instance's tree off the bench, if no further search would be made for it.
    pub fn take_final(
        instance: &Instance,
        purpose: Purpose,
        bench: &mut Workbench,
    ) -> Option<Self> {
        let is_wanted = |it: &Self| (&it.instance, it.purpose) == (instance, purpose);
        bench
            .take()
            .filter(|it| is_wanted(it) && !it.tree.is_cut_short())
    }

    /// Takes the instance's tree off the bench, or finds the best however slow that is.
    pub fn take_or_find(instance: &Instance, wish: Wish, bench: &mut Workbench) -> Result<Self> {
        let is_far_smaller = bench
            .find()
            .is_some_and(|it: &mut Self| it.is_far_smaller && it.instance == *instance);
        bench.keep_only_for(instance);
        if let Some(known) = Self::take_final(instance, wish.purpose, bench) {
            return Ok(known);
        }
        let limits = &bench.limits;
        let tree = match tree_of_hopeless_part(instance, wish, limits)? {
            Some(hopeless) => hopeless,
            None => ChosenTree::find(&PlacedCover::of(instance, limits)?.cover, wish, limits)?,
        };
        Ok(Self {
            is_far_smaller,
            ..Self::new(instance, wish.purpose, tree)
        })
    }
}

/// Looks at a dense part of a large board. If that has no tree within reach, nor has the whole.
pub(super) fn tree_of_hopeless_part(
    instance: &Instance,
    wish: Wish,
    limits: &Limits,
) -> Result<Option<ChosenTree>> {
    if instance.board.free_cells() <= MOST_CELLS_WITHOUT_PROBE {
        return Ok(None);
    }
    let axes = if instance.lattice().has_layers() {
        3.0
    } else {
        2.0
    };
    let side = CELLS_OF_PROBE.powf(1.0 / axes).round() as u64;
    let mut part = densest_part(instance, side);
    part.topology = Topology::FLAT;
    ChosenTree::if_hopeless(&PlacedCover::of(&part, limits)?.cover, wish, limits)
}

fn densest_part(instance: &Instance, side: u64) -> Instance {
    let whole = instance.board.sides();
    let sides = whole.map(|it| it.min(side));
    let [rows, stacks, places] = [0, 1, 2].map(|axis| {
        let step = (whole[axis] - sides[axis]) / (PLACES_OF_PROBE - 1);
        let starts = (0..PLACES_OF_PROBE).map(|place| place * step);
        starts.collect::<BTreeSet<_>>()
    });
    let mut densest = instance.middle_part(sides);
    for &row in &rows {
        for &stack in &stacks {
            for &place in &places {
                let part = instance.part_at([row, stack, place], sides);
                if part.board.free_cells() > densest.board.free_cells() {
                    densest = part;
                }
            }
        }
    }
    densest
}
