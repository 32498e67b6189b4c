//! The quickest way to a count of 0: the tiles' areas cannot add up to the board's.

use super::Supply;
use super::instance::Instance;
use crate::arith::gcd;

impl Instance {
    /// Whether areas alone rule out a tiling.
    pub fn area_forbids(&self) -> bool {
        let may_fit = self.which_tiles_may_fit();
        // Tiles cover from `least` to `most` cells, in multiples of `step` above the least.
        let mut least: u128 = 0;
        let mut most: u128 = 0;
        let mut step: u128 = 0;
        for (tile, may_fit) in self.tiles.iter().zip(may_fit) {
            let supply = tile.supply;
            if !may_fit {
                if supply.least > 0 {
                    return true;
                }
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
        !(least..=most).contains(&free) || !(free - least).is_multiple_of(step)
    }
}
