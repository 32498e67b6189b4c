//! Finds dead states, by a depth-first search for placements that could still cover the nearest
//! cells.
//!
//! The search sees a few rows on one side of the cut, which are its *view*. It takes the other side
//! to be as empty as the key says, and it ignores supplies and the marks that must be set. So it
//! may keep a dead state, but it never drops a live one.

use std::ops::Range;

use super::fits::FitIndex;
use super::keys::{has_bit, length};
use crate::grid::ones;
use crate::runtime::bytes_of;

/// The order in which the search covers the cells in view.
#[derive(Clone, Copy)]
pub(super) enum SearchOrder {
    /// The search follows the walk. A state must be able to cover every cell that it has passed and
    /// left open.
    ByRows,
    /// The search goes column by column. This suits a rule that keeps tiles apart, where a dead end
    /// shows some rows below its cause. A state must be able to cover all the rows in view, in the
    /// columns that it has passed.
    ByCols { rows: usize, cols: usize },
}

impl SearchOrder {
    /// Turns a cell's position in a walk over the view into its position in the search.
    pub fn search_position(self, position: usize) -> usize {
        match self {
            Self::ByRows => position,
            Self::ByCols { rows, cols } => position % cols * rows + position / cols,
        }
    }

    /// Returns how many positions of the search a state must be able to cover, when it has come to
    /// this position in a walk over the view.
    pub fn positions_required(self, position: usize) -> usize {
        match self {
            Self::ByRows => position,
            Self::ByCols { rows, cols } => position % cols * rows,
        }
    }
}

/// The search for dead ends in one layer.
#[derive(Debug, PartialEq)]
pub(crate) struct DeadEndSearch {
    words: usize,
    /// The bits of the open cells of the view, in the order of the search.
    cells: Vec<usize>,
    /// The bits that each placement must have to itself. Each cell has a list of the placements
    /// that cover it and no cell that is earlier in the search. They are sorted by falling last
    /// site, so the search can stop at the first that a state has passed.
    placements: FitIndex,
    /// For each placement, the last site at which a state can wait and still make it.
    last_sites: Vec<usize>,
    /// For each site, and for the end of the layer, the number of leading `cells` that a state
    /// there must be able to cover.
    cells_required: Vec<usize>,
}

/// The cells and placements of a search that is being compiled.
#[derive(Default)]
pub(super) struct View {
    cells: Vec<usize>,
    placements_per_cell: Vec<usize>,
    placements: Vec<u64>,
    last_sites: Vec<usize>,
}

impl View {
    pub fn push_cell(&mut self, bit: usize) {
        self.cells.push(bit);
        self.placements_per_cell.push(0);
    }

    /// Adds a placement to the last cell.
    pub fn push_placement(&mut self, bits: &[u64], last_site: usize) {
        self.placements.extend_from_slice(bits);
        self.last_sites.push(last_site);
        let of_cell = self.placements_per_cell.last_mut();
        *of_cell.expect("a placement follows its cell") += 1;
    }
}

impl DeadEndSearch {
    pub(super) fn new(words: usize, view: View, cells_required: Vec<usize>) -> Self {
        Self {
            words,
            cells: view.cells,
            placements: FitIndex::new(words, view.placements, view.placements_per_cell.into_iter()),
            last_sites: view.last_sites,
            cells_required,
        }
    }

    pub fn bytes(&self) -> u64 {
        let placements = self.placements.bytes() + bytes_of(&self.last_sites);
        placements + bytes_of(&self.cells) + bytes_of(&self.cells_required)
    }

    /// Tells whether a state that waits at `site` may lead to a tiling. `scratch` must be as long
    /// as a key.
    #[inline(always)]
    pub fn may_be_live<const N: usize>(
        &self,
        site: usize,
        key: &[u64],
        scratch: &mut [u64],
    ) -> bool {
        let words = length::<N>(self.words);
        scratch[..words].copy_from_slice(&key[..words]);
        self.can_cover::<N>(0..self.cells_required[site], site, scratch)
    }

    /// Tells whether a state that has yet to enter the layer can cover every cell in view.
    pub fn can_cover_all<const N: usize>(&self, key: &[u64], scratch: &mut [u64]) -> bool {
        let words = length::<N>(self.words);
        scratch[..words].copy_from_slice(&key[..words]);
        self.can_cover::<N>(0..self.cells.len(), 0, scratch)
    }

    /// Tells whether the placements that are still to come at `site` can cover the open ones among
    /// `cells`. If they cannot, it leaves `covered` as it was.
    fn can_cover<const N: usize>(
        &self,
        mut cells: Range<usize>,
        site: usize,
        covered: &mut [u64],
    ) -> bool {
        let words = length::<N>(self.words);
        let covered = &mut covered[..words];
        let Some(open) = cells.find(|&cell| !has_bit(covered, self.cells[cell])) else {
            return true;
        };
        for roster in self.placements.rosters(open) {
            for bit in ones(self.placements.fitting::<N>(roster, covered)) {
                let number = roster.patterns.start + bit;
                if self.last_sites[number] < site {
                    return false;
                }
                let placement = self.placements.pattern::<N>(number);
                toggle(covered, placement);
                if self.can_cover::<N>(cells.clone(), site, covered) {
                    return true;
                }
                toggle(covered, placement);
            }
        }
        false
    }
}

#[inline(always)]
fn toggle(key: &mut [u64], bits: &[u64]) {
    for (word, bits) in key.iter_mut().zip(bits) {
        *word ^= bits;
    }
}
