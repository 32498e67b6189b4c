//! Squares. A stack is one cell, so the bitboard is the board as it is drawn.

use super::Geometry;
use crate::grid::{Symmetry, Vector};

pub(super) struct Squares;

impl Geometry for Squares {
    fn name(&self) -> &'static str {
        "square"
    }

    fn stack_depth(&self) -> Option<u64> {
        Some(1)
    }

    fn is_slanted(&self) -> bool {
        false
    }

    fn has(&self, symmetry: Symmetry) -> bool {
        let [.., flips_depth] = symmetry.flips();
        symmetry.keeps_third_axis() && !flips_depth
    }

    fn is_turn(&self, symmetry: Symmetry) -> bool {
        symmetry.is_turn_of_space()
    }

    fn centre(&self, cell: Vector) -> Vector {
        cell
    }

    fn cell_with_centre(&self, centre: Vector) -> Vector {
        centre
    }

    fn steps_from(&self, _: Vector) -> &'static [Vector] {
        &[[-1, 0, 0], [0, -1, 0], [0, 1, 0], [1, 0, 0]]
    }

    fn is_dark(&self, [row, col, _]: Vector) -> Option<bool> {
        Some((row + col) % 2 == 0)
    }

    fn drawn(&self, [row, col, _]: Vector) -> Vector {
        [0, row, col]
    }

    fn drawn_at(&self, [layer, row, col]: Vector) -> Option<Vector> {
        (layer == 0).then_some([row, col, 0])
    }
}
