//! The turns and flips that keep an instance as it is.

use std::collections::BTreeMap;

use super::{Instance, Tile};
use crate::grid::{Cell, Motion, Symmetry};

/// A motion that keeps the free cells, the rules, the tile set and the tiles that are laid.
pub(crate) struct Likeness {
    pub motion: Motion,
    /// By tile, the one that it turns into.
    pub successors: Vec<usize>,
}

impl Instance {
    /// All but the identity. The board must be flat, and have no empty margin.
    pub fn likenesses(&self) -> Vec<Likeness> {
        let symmetries = self.board.symmetries();
        let others = symmetries.filter(|&symmetry| symmetry != Symmetry::IDENTITY);
        others.filter_map(|other| self.likeness(other)).collect()
    }

    fn likeness(&self, symmetry: Symmetry) -> Option<Likeness> {
        let board = &self.board;
        let motion = board.motion(symmetry);
        let keeps_board = motion.sides == board.sides() && board.transformed(symmetry) == *board;
        if !keeps_board || self.rules.transformed(symmetry) != self.rules {
            return None;
        }
        if self.laid_after(symmetry, board) != self.laid {
            return None;
        }
        let successors = successors(&self.tiles, symmetry)?;
        Some(Likeness { motion, successors })
    }

    /// Where a motion of the board onto itself takes these cells, in row-major order.
    pub fn image_of(&self, cells: &[Cell], motion: &Motion) -> Vec<Cell> {
        let mut image: Vec<_> = cells.iter().map(|&cell| self.moved(cell, motion)).collect();
        image.sort_unstable();
        image
    }
}

/// `None` if the symmetry does not keep the tile set.
fn successors(tiles: &[Tile], symmetry: Symmetry) -> Option<Vec<usize>> {
    let least_images = tiles.iter().map(|tile| (&tile.images[0], tile.is_blank));
    let by_least_image: BTreeMap<_, usize> = least_images.zip(0..).collect();
    let successor = |tile: &Tile| {
        let turned = tile.transformed(symmetry);
        let successor = *by_least_image.get(&(&turned.images[0], turned.is_blank))?;
        tiles[successor].matches(&turned).then_some(successor)
    };
    tiles.iter().map(successor).collect()
}
