//! Hexagons. A stack is one cell, and a full rectangle of the bitboard is a parallelogram.
//!
//! The centres lie on the plane of space where the coordinates add up to 0. The symmetries are
//! those that keep that plane.

use super::Geometry;
use crate::grid::{Symmetry, Vector};

pub(super) struct Hexagons;

impl Geometry for Hexagons {
    fn name(&self) -> &'static str {
        "hex"
    }

    fn stack_depth(&self) -> Option<u64> {
        Some(1)
    }

    fn is_slanted(&self) -> bool {
        true
    }

    fn has(&self, symmetry: Symmetry) -> bool {
        matches!(symmetry.flips(), [false, false, false] | [true, true, true])
    }

    fn is_turn(&self, symmetry: Symmetry) -> bool {
        // Within the plane, reversing all three axes is a half turn.
        !symmetry.transpose
    }

    fn centre(&self, [row, stack, _]: Vector) -> Vector {
        [row, stack, -row - stack]
    }

    fn cell_with_centre(&self, [row, stack, _]: Vector) -> Vector {
        [row, stack, 0]
    }

    fn steps_from(&self, _: Vector) -> &'static [Vector] {
        &[
            [-1, 0, 0],
            [-1, 1, 0],
            [0, -1, 0],
            [0, 1, 0],
            [1, -1, 0],
            [1, 0, 0],
        ]
    }

    fn is_dark(&self, _: Vector) -> Option<bool> {
        None
    }

    fn drawn(&self, [row, stack, _]: Vector) -> Vector {
        [0, row, 2 * stack + row]
    }

    fn drawn_at(&self, [layer, row, col]: Vector) -> Option<Vector> {
        let is_in_step = (col - row) % 2 == 0;
        (layer == 0 && is_in_step).then_some([row, (col - row) / 2, 0])
    }
}
