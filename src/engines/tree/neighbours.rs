//! The graph in which two local items are neighbours if an option takes both.

use crate::cover::explicit::{ExplicitCover, Lists, MOST_ENTRIES};
use crate::error::{Error, Result};
use crate::runtime::{Limits, Reservation};

/// This many items have their neighbours found in about a millisecond, if tiles are small.
const ITEMS_BETWEEN_CHECKS: u32 = 64;

#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub item: u32,
    /// The number of options that take both.
    pub options: u32,
}

pub(super) struct Neighbours {
    lists: Lists<Neighbour>,
    cells: usize,
    _reservation: Reservation,
}

impl Neighbours {
    pub fn of(cover: &ExplicitCover, limits: &Limits) -> Result<Self> {
        let local = cover.items.local as u32;
        let mut reservation = limits.budget.reserve_nothing();
        let mut lists = Lists::new();
        let mut shared = vec![0_u32; local as usize];
        let mut met = Vec::new();
        for item in 0..local {
            if item.is_multiple_of(ITEMS_BETWEEN_CHECKS) {
                limits.control.check()?;
                reservation.resize(lists.bytes())?;
            }
            let of_takers = cover.takers[item].iter().flat_map(|&it| &cover.options[it]);
            for &other in of_takers.filter(|&&other| other < local && other != item) {
                if shared[other as usize] == 0 {
                    met.push(other);
                }
                shared[other as usize] += 1;
            }
            if lists.entries() + met.len() > MOST_ENTRIES {
                let cause = "the pairs of cells that one tile covers are past the limit of 2^28";
                return Err(Error::size(cause));
            }
            met.sort_unstable();
            lists.push(met.drain(..).map(|item| Neighbour {
                item,
                options: std::mem::take(&mut shared[item as usize]),
            }));
        }
        reservation.resize(lists.bytes())?;
        Ok(Self {
            lists,
            cells: cover.items.cells,
            _reservation: reservation,
        })
    }

    /// Guesses the time of [`Self::of`], which takes a nanosecond for each pair in each option.
    pub fn nanos_to_list(cover: &ExplicitCover) -> f64 {
        let pairs_in = |items: &[u32]| (items.len() as f64).powi(2);
        cover.options.iter().map(pairs_in).sum()
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    /// Counts the pairs of neighbours, each from both ends.
    pub fn pairs(&self) -> usize {
        self.lists.entries()
    }

    pub fn of_item(&self, item: u32) -> &[Neighbour] {
        &self.lists[item]
    }

    /// Lists the neighbours that are cells, in rising order.
    pub fn cells_beside(&self, item: u32) -> impl Iterator<Item = u32> {
        let items = self.lists[item].iter().map(|neighbour| neighbour.item);
        items.take_while(|&item| (item as usize) < self.cells)
    }
}
