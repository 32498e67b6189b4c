//! What areas alone say: that there is no tiling, or that a tile has room for only so many copies.

use super::{Instance, Supply, Tile};
use crate::arith::gcd;
use crate::grid::CellSet;

impl Instance {
    /// Whether areas alone rule out a tiling.
    pub fn area_forbids(&self) -> bool {
        let may_fit = self.which_tiles_may_fit();
        // Tiles cover from `least` to `most` cells, in multiples of `step` above the least.
        let mut least: u128 = 0;
        let mut most: u128 = 0;
        let mut step: u128 = 0;
        // The blank is left out of those, since the cells that stay empty may be few.
        let (mut least_empty, mut most_empty) = (0, 0);
        for (tile, may_fit) in self.tiles.iter().zip(may_fit) {
            let supply = tile.supply;
            if !may_fit {
                if supply.least > 0 {
                    return true;
                }
                continue;
            }
            if tile.is_blank {
                least_empty = supply.least.into();
                most_empty = match self.most_copies(tile) {
                    u64::MAX => u128::MAX,
                    copies => copies.into(),
                };
                continue;
            }
            let area_of = |copies: u64| tile.area().saturating_mul(copies.into());
            least = least.saturating_add(area_of(supply.least));
            most = match supply {
                Supply::ANY => u128::MAX,
                _ => most.saturating_add(area_of(supply.most)),
            };
            if supply.least < supply.most {
                step = gcd(step, tile.area());
            }
        }
        let free = self.board.free_cells();
        // The tiles cover all that they can, and the rest must be allowed to stay empty.
        let room = free.checked_sub(least_empty);
        let Some(above_least) = room.and_then(|room| room.min(most).checked_sub(least)) else {
            return true;
        };
        let in_whole_steps = above_least.checked_div(step).unwrap_or(0) * step;
        free - least - in_whole_steps > most_empty
    }

    /// Bounds the copies of a tile by the cells that it may lie on, whatever its supply.
    pub fn room_for(&self, tile: &Tile) -> u128 {
        let barred = self.cells_barred_to(tile).map_or(0, CellSet::free_cells);
        (self.board.free_cells() - barred) / tile.area()
    }

    /// Gives a tile's limit, which for the blank is also set by the optional cells.
    pub(super) fn most_copies(&self, tile: &Tile) -> u64 {
        let room = self.cells_barred_to(tile).map(|_| self.room_for(tile));
        let room = room.and_then(|room| room.try_into().ok());
        tile.supply.most.min(room.unwrap_or(u64::MAX))
    }

    /// Counts the cells that are left when each tile has its least number of copies.
    pub fn spare_area(&self) -> u128 {
        let least_area = |tile: &Tile| tile.area().saturating_mul(tile.supply.least.into());
        let owed = self.tiles.iter().map(least_area);
        owed.fold(self.board.free_cells(), u128::saturating_sub)
    }

    /// Bounds the tiles of a tiling, by as many as the smallest tiles allow.
    pub fn most_tiles(&self) -> u128 {
        self.most_tiles_from_area(1)
    }

    /// Bounds the tiles of a tiling that have more than one cell.
    pub fn most_tiles_but_single_cells(&self) -> u128 {
        self.most_tiles_from_area(2)
    }

    fn most_tiles_from_area(&self, least_area: u128) -> u128 {
        let area_and_copies = |tile: &Tile| (tile.area(), self.most_copies(tile));
        let mut tiles: Vec<_> = self.tiles.iter().map(area_and_copies).collect();
        tiles.retain(|&(area, _)| area >= least_area);
        tiles.sort_unstable();
        let (mut most_tiles, mut uncovered) = (0, self.board.free_cells());
        for (area, supply) in tiles {
            let copies = (uncovered / area).min(supply.into());
            most_tiles += copies;
            uncovered -= copies * area;
        }
        most_tiles
    }

    /// Gives an instance with the same tilings, in which no supply has more copies than the other
    /// tiles leave room for.
    pub fn with_tight_supplies(&self) -> Self {
        let spare_area = self.spare_area();
        let mut tight = self.clone();
        for tile in &mut tight.tiles {
            let spare_copies = u64::try_from(spare_area / tile.area()).unwrap_or(u64::MAX);
            let room = tile.supply.least.saturating_add(spare_copies);
            tile.supply.most = tile.supply.most.min(room);
        }
        tight
    }
}
