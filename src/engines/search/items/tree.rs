//! The tree of a matrix.
//!
//! A move is two numbers: an item, and the last of the tiling's options that take it. The moves
//! thus say what a branch holds, whichever items a later release would branch on.

use std::sync::Arc;

use fearless_simd::Level;

use super::descent::ItemDescent;
use super::matrix::Matrix;
use super::node::Node;
use super::orbits::Orbits;
use super::pages::Page;
use crate::engines::search::tree::{Branch, Descent, Tree};

/// In a move, this says that no further option takes the item.
pub(super) const NO_OPTION: u32 = u32::MAX;

/// A node takes this long, and a nanosecond more for each item that it reads on each page.
const LEAST_NANOS_PER_NODE: usize = 30;
/// The usual node has about one page for this many of the matrix.
const PAGES_PER_USUAL_PAGE: usize = 8;

pub(in crate::engines::search) struct ItemTree {
    pub(super) matrix: Arc<Matrix>,
    pub(super) simd: Level,
    root: Node,
    nanos_per_node: u64,
    /// If there are orbits, each root chooses an option that stands for one of them.
    orbits: Option<Orbits>,
}

impl ItemTree {
    pub fn new(matrix: Arc<Matrix>, orbits: Option<Orbits>) -> Self {
        Self {
            simd: Level::new(),
            root: Node::root(&matrix),
            nanos_per_node: nanos_per_node(&matrix),
            matrix,
            orbits,
        }
    }

    /// Makes the moves of a branch. It gives `None` if one of them cannot be made.
    pub(super) fn top_of(&self, branch: &Branch) -> Option<Node> {
        let (matrix, pages) = (&self.matrix, &self.matrix.pages);
        let (moves, _) = branch.moves.as_chunks();
        let mut node = self.root.clone();
        if let Some(orbits) = &self.orbits {
            let [_, option] = *moves.first()?;
            let earlier = orbits.options_before(option)?;
            for place in earlier.filter_map(|it| matrix.place_of(it)) {
                node.bar(place);
            }
        }
        for &[item, option] in moves {
            let place = matrix.place_of(option);
            // The later takers of an item that can be taken only once go with the choice anyway.
            if option == NO_OPTION || matrix.cover().item(item).most != Some(1) {
                let mut takers = Vec::new();
                node.for_each_taker(item, pages, |taker| takers.push(taker));
                let later = takers.into_iter().filter(|&taker| Some(taker) > place);
                later.for_each(|taker| node.bar(taker));
            }
            let is_made =
                option == NO_OPTION || node.is_live(place?) && node.choose(option, pages, matrix);
            if !is_made {
                return None;
            }
        }
        Some(node)
    }

    /// Says how many times a tiling counts for each branch that its own stands for. Its options are
    /// in the order of their choosing.
    pub(super) fn share_of(&self, options: &[u32]) -> u64 {
        self.orbits.as_ref().map_or(1, |it| it.share_of(options))
    }
}

impl Tree for ItemTree {
    fn roots(&self) -> Vec<Branch> {
        match &self.orbits {
            Some(orbits) => orbits.roots.clone(),
            None => vec![Branch::WHOLE],
        }
    }

    /// A move that clashes with another only leaves the branch empty.
    fn has(&self, branch: &Branch) -> bool {
        let (moves, odd_one) = branch.moves.as_chunks();
        let exists = |&[item, option]: &[u32; 2]| {
            let is_option = option == NO_OPTION || self.matrix.place_of(option).is_some();
            is_option && (item as usize) < self.matrix.items()
        };
        odd_one.is_empty() && moves.iter().all(exists)
    }

    fn descend(self: Arc<Self>, branch: Branch) -> Box<dyn Descent> {
        Box::new(ItemDescent::new(self, branch))
    }

    fn nanos_per_node(&self) -> u64 {
        self.nanos_per_node
    }

    /// The later numberings together have at most as many pages as the matrix. Each frame settles a
    /// cell, and has at most one child for each option.
    fn bytes_per_descent(&self) -> u64 {
        let (matrix, cover) = (&self.matrix, self.matrix.cover());
        let pages = matrix.pages.len();
        let of_frames = (cover.items.cells as u64 + 1) * Node::bytes(matrix, pages);
        pages as u64 * Page::bytes(matrix.items()) + of_frames + cover.takers.bytes()
    }

    fn overcount(&self) -> u64 {
        self.orbits.as_ref().map_or(1, Orbits::overcount)
    }
}

fn nanos_per_node(matrix: &Matrix) -> u64 {
    let wanted = (0..matrix.items() as u32).filter(|&item| matrix.wants(item));
    let per_option = matrix
        .singles
        .entries()
        .div_ceil(matrix.singles.len().max(1));
    let pages = matrix.pages.len().div_ceil(PAGES_PER_USUAL_PAGE);
    (LEAST_NANOS_PER_NODE + (wanted.count() + per_option) * pages) as u64
}
