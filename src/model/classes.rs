//! Tilings that are images of each other, under the turns and flips that keep their instance.

use super::{Automorphism, Instance, Placed};
use crate::error::Result;
use crate::grid::{Cell, Stacks, Vector};
use crate::runtime::Control;

/// The classes of tilings that are images of each other. The least tiling of each class stands for
/// it.
pub(crate) struct Classes {
    /// The automorphisms of the board without its margins.
    automorphisms: Vec<Automorphism>,
    /// The corner of what is left without the margins.
    corner: Vector,
    stacks: Stacks,
}

impl Classes {
    /// Finds the classes of an instance, whose board must be flat.
    pub fn of(instance: &Instance, control: &Control) -> Result<Self> {
        let (trimmed, corner) = instance.trimmed();
        Ok(Self {
            automorphisms: trimmed.automorphisms_of_tilings(control)?,
            corner,
            stacks: instance.board.stacks(),
        })
    }

    /// Gives the tiling that stands for this one's class. Both are [sorted](sort_tiling).
    pub fn least_image(&self, tiling: Vec<Placed>) -> Vec<Placed> {
        let least_other = self.other_images(&tiling).min();
        least_other.into_iter().fold(tiling, Ord::min)
    }

    /// Whether the tiling, which must be [sorted](sort_tiling), stands for its class.
    pub fn is_least(&self, tiling: &[Placed]) -> bool {
        self.other_images(tiling).all(|image| *tiling <= *image)
    }

    fn other_images(&self, tiling: &[Placed]) -> impl Iterator<Item = Vec<Placed>> {
        self.automorphisms.iter().map(move |automorphism| {
            let image_of = |piece: &Placed| Placed {
                tile: automorphism.successors[piece.tile],
                cells: piece
                    .cells
                    .iter()
                    .map(|&it| self.moved(it, automorphism))
                    .collect(),
            };
            let mut image: Vec<_> = tiling.iter().map(image_of).collect();
            sort_tiling(&mut image);
            image
        })
    }

    fn moved(&self, cell: Cell, automorphism: &Automorphism) -> Cell {
        let on_board = self.stacks.coordinates(cell);
        let trimmed = std::array::from_fn(|axis| on_board[axis] - self.corner[axis]);
        let image = automorphism.motion.apply(trimmed);
        self.stacks
            .cell(std::array::from_fn(|axis| image[axis] + self.corner[axis]))
    }
}

/// Puts the cells of each piece in row-major order, and the pieces in that of their first cells.
pub(crate) fn sort_tiling(tiling: &mut [Placed]) {
    for placed in &mut *tiling {
        placed.cells.sort_unstable();
    }
    tiling.sort_unstable_by_key(|placed| placed.cells[0]);
}
