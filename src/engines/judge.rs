//! Checks the rules on a finished tiling, from their definitions.

use crate::error::Result;
use crate::grid::Cell;
use crate::model::{Instance, Placement};
use crate::runtime::{Budget, Reservation, bytes_of};

pub(super) struct Judge {
    instance: Instance,
    /// For each placement, the cells of each of its tiles on the whole board. A blank has none.
    pieces: Vec<Vec<Vec<Cell>>>,
    reservation: Reservation,
}

impl Judge {
    /// Makes a judge, unless the instance has no rule.
    pub fn of(instance: &Instance, budget: &Budget) -> Option<Self> {
        (!instance.rules.is_empty()).then(|| Self {
            instance: instance.clone(),
            pieces: Vec::new(),
            reservation: budget.reserve_nothing(),
        })
    }

    /// Placements are numbered from 0, in the order in which they are added.
    pub fn add(&mut self, placement: &Placement) -> Result<()> {
        let mut pieces = Vec::new();
        if !self.instance.tiles[placement.tile].is_blank {
            pieces.extend(placement.pieces().map(<[Cell]>::to_vec));
        }
        let cell_bytes: u64 = pieces.iter().map(bytes_of).sum();
        let bytes = size_of_val(&pieces) as u64 + bytes_of(&pieces) + cell_bytes;
        self.pieces.push(pieces);
        self.reservation.grow(bytes)
    }

    /// Whether the tiling that has these placements obeys every rule.
    pub fn allows(&self, placements: impl Iterator<Item = u32>) -> bool {
        let pieces = placements.flat_map(|number| &self.pieces[number as usize]);
        let pieces: Vec<_> = pieces.map(Vec::as_slice).collect();
        let mut conditions = self.instance.rules.conditions();
        conditions.all(|condition| condition.holds(&self.instance, &pieces))
    }
}
