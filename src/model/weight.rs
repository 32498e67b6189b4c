//! What tilings weigh.

use super::{Instance, Placed};

impl Instance {
    pub fn weight_of(&self, tiling: &[Placed]) -> u64 {
        let weights = tiling.iter().map(|piece| self.tiles[piece.tile].weight);
        weights.map(u64::from).sum()
    }

    /// Lists the tiles that may fit, in rising order of their weight for each cell.
    pub fn lightest_tiles_first(&self) -> Vec<usize> {
        let may_fit = self.which_tiles_may_fit();
        let mut numbers: Vec<_> = (0..self.tiles.len()).filter(|&it| may_fit[it]).collect();
        let crossed = |one: usize, other: usize| {
            let weight = u128::from(self.tiles[one].weight);
            weight.saturating_mul(self.tiles[other].area())
        };
        numbers.sort_by(|&a, &b| crossed(a, b).cmp(&crossed(b, a)));
        numbers
    }

    /// Bounds a tiling's weight from below, by what the tiles would weigh if the last could be cut
    /// to fit.
    pub fn least_weight_by_area(&self) -> u64 {
        let mut weight: u128 = 0;
        let mut spare_area = self.spare_area();
        for tile in self.lightest_tiles_first() {
            let tile = &self.tiles[tile];
            let spare_copies = self.most_copies(tile).saturating_sub(tile.supply.least);
            let area = spare_area.min(tile.area().saturating_mul(spare_copies.into()));
            spare_area -= area;
            weight += u128::from(tile.weight) * u128::from(tile.supply.least);
            // Only the last is cut, so only one share is rounded.
            weight += area
                .saturating_mul(tile.weight.into())
                .div_ceil(tile.area());
        }
        u64::try_from(weight).unwrap_or(u64::MAX)
    }
}
