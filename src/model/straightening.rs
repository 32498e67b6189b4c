//! Takes a box that leans for one of cubes, which can be scanned along any of its sides.
//!
//! Once the images of the tiles are listed, a tiling depends only on where they can be moved. So
//! the same bitboards have the same tilings on any lattice with layers. Only the symmetries differ.

use super::{Instance, Shape, Tile};
use crate::grid::CellSet;

impl Instance {
    /// Gives the same instance in cubes, if its box leans and nothing in it rests on a symmetry.
    pub fn straightened(&self) -> Option<Self> {
        if !self.lattice().has_leaning_layers() || self.fold.is_some() || !self.laid.is_empty() {
            return None;
        }
        // Cubes have other neighbours.
        if self.rules.has_leaps() {
            return None;
        }
        let straight_tile = |tile: &Tile| {
            let images = tile.images.iter().map(|image| Shape(image.0.as_cubes()));
            tile.with_images(images.collect())
        };
        let tiles = self.tiles.iter().map(straight_tile).collect();
        let required = self.required.as_ref().map(CellSet::as_cubes);
        Some(self.with(self.board.as_cubes(), tiles).requiring(required))
    }

    /// Straightens a box that is longer across its layers than through them. No turn of its own
    /// lattice would let a scan run along it.
    pub(super) fn straighten_if_wide(&mut self) {
        let [layers, rows, cols] = self.board.sides();
        if rows.max(cols) > layers
            && let Some(straight) = self.straightened()
        {
            *self = straight;
        }
    }
}
