//! Confines one piece to a part of the board.
//!
//! Take a piece that every tiling has once, and the symmetries that keep both it and the problem.
//! As many tilings have it in one place as in any image of that place. So only the first place of
//! each such orbit is searched, and counts for them all.

use super::tree::RowTree;
use crate::engines::search::tree::{Branch, Pruning};
use crate::model::{Automorphism, Supply};

const ONCE: Supply = Supply { least: 1, most: 1 };

impl RowTree {
    /// Gives a branch for each orbit of the places of one such piece, or `None` if no symmetry
    /// keeps one.
    pub(super) fn confined_roots(&self) -> Option<Vec<Branch>> {
        let instance = &self.instance;
        if self.pruning != Pruning::Full || !instance.is_flat() || instance.fold.is_some() {
            return None;
        }
        let automorphisms = instance.automorphisms();
        let keeping = |tile: usize| {
            let all = automorphisms.iter();
            all.filter(move |automorphism| automorphism.successors[tile] == tile)
        };
        let tiles = (0..instance.tiles.len()).filter(|&tile| instance.tiles[tile].supply == ONCE);
        let kept_tiles = tiles.filter(|&tile| keeping(tile).next().is_some());
        // The piece with the fewest places is the most awkward, and leaves the least to try.
        let places = |&tile: &usize| self.moves_of(tile).count() / (1 + keeping(tile).count());
        let tile = kept_tiles.min_by_key(places)?;
        let root = |number| self.first_of_orbit(number, keeping(tile));
        Some(self.moves_of(tile).filter_map(root).collect())
    }

    /// The branch that has this move, unless an image of it comes before it.
    fn first_of_orbit<'a>(
        &self,
        number: u32,
        automorphisms: impl Iterator<Item = &'a Automorphism>,
    ) -> Option<Branch> {
        let cells = self.cells_of(number);
        let image =
            |automorphism: &Automorphism| self.instance.image_of(&cells, &automorphism.motion);
        let mut orbit: Vec<_> = automorphisms.map(image).chain([cells.clone()]).collect();
        orbit.sort_unstable();
        orbit.dedup();
        (orbit[0] == cells).then(|| Branch {
            moves: vec![number],
            times: orbit.len() as u64,
        })
    }
}
