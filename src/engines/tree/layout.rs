//! All that fixes the order of the counts in every table.
//!
//! A checkpoint holds the layout itself, so the search for trees is free to change.

use std::io;

use super::join_tree::JoinTree;
use crate::cover::explicit::{ExplicitCover, Lists};
use crate::engines::{SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::Result;

#[derive(Clone)]
pub(super) struct Layout {
    pub tree: JoinTree,
    /// All the items, in the order that they have in a key.
    pub item_order: Vec<u32>,
}

impl Layout {
    /// Writes four lists: the size of each leaf, their options, the joins, and the items.
    pub fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        let leaves = self.tree.leaves.iter();
        let sizes: Vec<_> = leaves.clone().map(|leaf| leaf.len() as u32).collect();
        let options: Vec<_> = leaves.flatten().copied().collect();
        let joins = self.tree.joins.as_flattened();
        let lists = [&sizes, &options, joins, &self.item_order];
        lists.into_iter().try_for_each(|list| out.half_words(list))
    }

    pub fn read(saved: &mut SnapshotReader, cover: &ExplicitCover) -> Result<Self> {
        let mut lists: [Vec<u32>; 4] = Default::default();
        lists.iter_mut().try_for_each(|it| saved.half_words(it))?;
        let [sizes, options, joins, item_order] = lists;
        let mut leaves = Lists::new();
        let mut rest = &options[..];
        for size in sizes {
            let leaf = rest.split_off(..size as usize);
            leaves.push(leaf.ok_or_else(unfit_checkpoint)?.iter().copied());
        }
        let joins = joins.as_chunks().0.to_vec();
        let layout = Self {
            tree: JoinTree { leaves, joins },
            item_order,
        };
        layout
            .suits(cover)
            .then_some(layout)
            .ok_or_else(unfit_checkpoint)
    }

    pub fn bytes(&self) -> u64 {
        let numbers = self.tree.leaves.entries() + 2 * self.tree.tables() + self.item_order.len();
        (numbers * size_of::<u32>()) as u64
    }

    /// Whether this is a tree of the cover, with an order of its items.
    fn suits(&self, cover: &ExplicitCover) -> bool {
        let JoinTree { leaves, joins } = &self.tree;
        let comes_after =
            |(table, operands): (u32, &[u32; 2])| operands.iter().all(|&it| it < table);
        !joins.is_empty()
            && has_each_once(leaves.iter().flatten(), cover.options.len())
            && has_each_once(joins.iter().flatten(), self.tree.tables() - 1)
            && has_each_once(self.item_order.iter(), cover.items.all.len())
            && (leaves.len() as u32..).zip(joins).all(comes_after)
    }
}

/// Whether these are the numbers below `count`, in some order.
fn has_each_once<'a>(numbers: impl Iterator<Item = &'a u32>, count: usize) -> bool {
    let mut numbers: Vec<_> = numbers.copied().collect();
    numbers.sort_unstable();
    numbers.into_iter().eq(0..count as u32)
}
