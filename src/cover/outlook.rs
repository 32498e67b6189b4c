//! Finds dead states, by a search for tiles that could still cover the nearest cells.
//!
//! The search sees one side of the cut. It takes the other to be as empty as the key says, and
//! ignores supplies and the marks that must be set, so it may keep a dead state but never drops a
//! live one.

use std::ops::Range;

use super::keys::{has_bit, length, overlap};
use crate::runtime::bytes_of;

/// The order in which the search covers the cells in view.
#[derive(Clone, Copy)]
pub(super) enum SearchOrder {
    /// That of the walk. A state must be able to fill the dents that are about to leave the window.
    ByRows,
    /// For a rule that keeps tiles apart, where a dead end shows some rows below its cause. A state
    /// must be able to cover all the rows in view, in the columns that it has passed.
    ByCols { rows: usize, cols: usize },
}

impl SearchOrder {
    /// The turn of the cell that has this place in a walk over the view.
    pub fn turn(self, position: usize) -> usize {
        match self {
            Self::ByRows => position,
            Self::ByCols { rows, cols } => position % cols * rows + position / cols,
        }
    }

    /// The turns that are due from a state that has come to this place.
    pub fn turns_due(self, position: usize) -> usize {
        match self {
            Self::ByRows => position,
            Self::ByCols { rows, cols } => position % cols * rows,
        }
    }
}

/// The cells of one side, in the order of the search, from the top of the window on.
#[derive(Debug, Default)]
pub(crate) struct Outlook {
    words: usize,
    spots: Vec<Spot>,
    /// For each filler, a key of the bits that it must have to itself.
    fillers: Vec<u64>,
    /// For each filler, the last site at which a state can wait and still have it placed.
    last_sites: Vec<usize>,
    /// For each site, and for the end: the spots that a state there must be able to cover.
    due: Vec<usize>,
}

/// A cell, and the placements of which it is the first on this side. The latest come first.
#[derive(Debug)]
struct Spot {
    bit: usize,
    fillers: Range<usize>,
}

impl Outlook {
    pub fn new(words: usize, due: Vec<usize>) -> Self {
        Self {
            words,
            due,
            ..Self::default()
        }
    }

    pub fn push_spot(&mut self, bit: usize) {
        let fillers = self.last_sites.len()..self.last_sites.len();
        self.spots.push(Spot { bit, fillers });
    }

    /// Adds a filler to the last spot.
    pub fn push_filler(&mut self, cells: &[u64], last_site: usize) {
        self.fillers.extend_from_slice(cells);
        self.last_sites.push(last_site);
        let spot = self.spots.last_mut().expect("a filler follows its spot");
        spot.fillers.end = self.last_sites.len();
    }

    pub fn bytes(&self) -> u64 {
        let fillers = bytes_of(&self.fillers) + bytes_of(&self.last_sites);
        fillers + bytes_of(&self.spots) + bytes_of(&self.due)
    }

    /// Whether a state that waits at `site` may lead to a tiling. `scratch` is as long as a key.
    #[inline(always)]
    pub fn is_hopeful<const N: usize>(
        &self,
        site: usize,
        key: &[u64],
        scratch: &mut [u64],
    ) -> bool {
        let words = length::<N>(self.words);
        scratch[..words].copy_from_slice(&key[..words]);
        self.can_cover::<N>(&self.spots[..self.due[site]], site, scratch)
    }

    /// Whether a state that has yet to enter the layer can cover every cell in view.
    pub fn can_cover_all<const N: usize>(&self, key: &[u64], scratch: &mut [u64]) -> bool {
        let words = length::<N>(self.words);
        scratch[..words].copy_from_slice(&key[..words]);
        self.can_cover::<N>(&self.spots, 0, scratch)
    }

    /// Leaves `covered` as it was if the answer is no.
    fn can_cover<const N: usize>(&self, spots: &[Spot], site: usize, covered: &mut [u64]) -> bool {
        let words = length::<N>(self.words);
        let covered = &mut covered[..words];
        let Some(open) = spots.iter().position(|spot| !has_bit(covered, spot.bit)) else {
            return true;
        };
        let numbers = spots[open].fillers.clone();
        for number in numbers.take_while(|&number| self.last_sites[number] >= site) {
            let filler = &self.fillers[number * words..][..words];
            if overlap(covered, filler) {
                continue;
            }
            toggle(covered, filler);
            if self.can_cover::<N>(&spots[open + 1..], site, covered) {
                return true;
            }
            toggle(covered, filler);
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
