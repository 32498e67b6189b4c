//! The turns, flips and shifts that keep an instance as it is.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Instance, Supply, Tile};
use crate::error::Result;
use crate::grid::{Cell, Motion, Symmetry};
use crate::runtime::{Control, Options};

/// A motion that keeps the free cells, the optional ones, the rules, the tile set and the tiles
/// that are laid.
#[derive(Clone)]
pub(crate) struct Automorphism {
    pub motion: Motion,
    /// The number of the tile that each tile turns into.
    pub successors: Arc<[usize]>,
}

/// The kinds of motion that count as symmetries, beside turns.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub flips: bool,
    /// Whether a wrapped board may move across its seams.
    pub shifts: bool,
}

impl Instance {
    /// Finds the motions, other than the identity, that keep every tile just as it is listed. The
    /// board must be flat, and have no empty margin.
    pub fn automorphisms(&self) -> Vec<Automorphism> {
        let automorphism = |motion: Motion| {
            let successors = successors(&self.tiles, motion.symmetry);
            let successors = successors.into_iter().collect::<Option<_>>()?;
            Some(Automorphism { motion, successors })
        };
        self.motions_of_board().filter_map(automorphism).collect()
    }

    /// Finds the motions that take tilings to tilings. There may be more than
    /// [`Self::automorphisms`], since a tile that cannot be laid has no say, and nor has a limit
    /// that cannot be reached.
    pub(super) fn automorphisms_of_tilings(
        &self,
        scope: Scope,
        control: &Control,
    ) -> Result<Vec<Automorphism>> {
        let mut motions = if self.is_flat() {
            self.motions_of_board().collect()
        } else {
            self.motions_of_wrapped_board(scope.shifts, control)?
        };
        let geometry = self.lattice().geometry();
        motions.retain(|it| it.symmetry != Symmetry::IDENTITY || it.shifts());
        motions.retain(|it| scope.flips || geometry.is_turn(it.symmetry));
        let tiles = self.tiles_with_limits_in_reach();
        let mut automorphisms = Vec::new();
        for alike in motions.chunk_by(|a, b| a.symmetry == b.symmetry) {
            let successors = successors(&tiles, alike[0].symmetry);
            if let Some(successors) = self.with_idle_tiles_fixed(&successors, control)? {
                let successors: Arc<[usize]> = successors.into();
                automorphisms.extend(alike.iter().map(|&motion| Automorphism {
                    motion,
                    successors: successors.clone(),
                }));
            }
        }
        Ok(automorphisms)
    }

    /// Whether some symmetry of a flat board keeps the tilings, but not the tiles as they are listed.
    pub fn has_symmetries_beyond_its_list(&self) -> bool {
        if !self.is_flat() {
            return false;
        }
        let (trimmed, _) = self.trimmed();
        let scope = Scope {
            flips: true,
            shifts: false,
        };
        let of_tilings =
            trimmed.automorphisms_of_tilings(scope, &Control::new(&Options::default()));
        of_tilings.is_ok_and(|all| all.len() > trimmed.automorphisms().len())
    }

    /// Gives the motions, other than the identity, that keep the free cells, the optional ones, the
    /// rules and what is laid. The board must be flat.
    fn motions_of_board(&self) -> impl Iterator<Item = Motion> {
        let board = &self.board;
        let keeps_all = move |motion: &Motion| {
            let symmetry = motion.symmetry;
            symmetry != Symmetry::IDENTITY
                && motion.sides == board.sides()
                && self.cells_are_kept_by(symmetry)
                && self.rules.transformed(symmetry) == self.rules
                && self.laid_after(symmetry, board) == self.laid
        };
        let motions = board.symmetries().map(|symmetry| board.motion(symmetry));
        motions.filter(keeps_all)
    }

    /// Gives the tiles with each supply cut to the copies that the board has the area for, beside
    /// what is laid.
    fn tiles_with_limits_in_reach(&self) -> Vec<Tile> {
        let cells_laid: usize = self.laid.iter().map(|laid| laid.cells.len()).sum();
        let cells_left = self.board.free_cells() - cells_laid as u128;
        let mut tiles = self.tiles.clone();
        for (number, tile) in tiles.iter_mut().enumerate() {
            let room = cells_left / tile.area() + u128::from(self.copies_laid(number));
            let room = u64::try_from(room).unwrap_or(Supply::ANY.most);
            tile.supply.most = tile.supply.most.min(room);
        }
        tiles
    }

    /// Makes the successors a permutation, by leaving in place each tile that does not come round
    /// to itself. It gives `None` if such a tile can be laid.
    fn with_idle_tiles_fixed(
        &self,
        successors: &[Option<usize>],
        control: &Control,
    ) -> Result<Option<Vec<usize>>> {
        let mut permutation = Vec::with_capacity(successors.len());
        for (tile, &successor) in successors.iter().enumerate() {
            // A symmetry has a finite order, so these either end or come round.
            let mut onwards = std::iter::successors(successor, |&other| successors[other]);
            let comes_round = onwards.any(|other| other == tile);
            match successor {
                Some(successor) if comes_round => permutation.push(successor),
                _ if self.can_lay(tile, control)? => return Ok(None),
                _ => permutation.push(tile),
            }
        }
        Ok(Some(permutation))
    }

    /// Gives the images of these cells, in row-major order, under a motion of the board onto
    /// itself.
    pub fn image_of(&self, cells: &[Cell], motion: &Motion) -> Vec<Cell> {
        let mut image: Vec<_> = cells.iter().map(|&cell| self.moved(cell, motion)).collect();
        image.sort_unstable();
        image
    }
}

/// Finds for each tile the one that the symmetry turns it into, if there is one that counts the
/// same.
fn successors(tiles: &[Tile], symmetry: Symmetry) -> Vec<Option<usize>> {
    let least_images = tiles.iter().map(|tile| (&tile.images[0], tile.is_blank));
    let by_least_image: BTreeMap<_, usize> = least_images.zip(0..).collect();
    let successor = |tile: &Tile| {
        let turned = tile.transformed(symmetry);
        let successor = *by_least_image.get(&(&turned.images[0], turned.is_blank))?;
        tiles[successor].matches(&turned).then_some(successor)
    };
    tiles.iter().map(successor).collect()
}
