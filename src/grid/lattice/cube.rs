//! Cubes. A row of the bitboard is a whole layer, and a stack is one row of that layer.

use super::Geometry;
use crate::grid::{Symmetry, Vector};

pub(super) struct Cubes;

impl Geometry for Cubes {
    fn name(&self) -> &'static str {
        "cube"
    }

    fn stack_depth(&self) -> Option<u64> {
        None
    }

    fn is_slanted(&self) -> bool {
        false
    }

    fn has(&self, _: Symmetry) -> bool {
        true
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
        &[
            [-1, 0, 0],
            [0, -1, 0],
            [0, 0, -1],
            [0, 0, 1],
            [0, 1, 0],
            [1, 0, 0],
        ]
    }

    fn is_dark(&self, [layer, row, col]: Vector) -> Option<bool> {
        Some((layer + row + col) % 2 == 0)
    }

    fn drawn(&self, cell: Vector) -> Vector {
        cell
    }

    fn drawn_at(&self, position: Vector) -> Option<Vector> {
        Some(position)
    }
}
