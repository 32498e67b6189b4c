//! Triangles. A stack is the lozenge `v^`, and a full rectangle of the bitboard is a parallelogram.
//!
//! The corners are the centres of the hex lattice, three times as far apart. So the two have the
//! same symmetries, and a triangle's centre has whole coordinates.

use super::Geometry;
use super::hex::Hexagons;
use crate::grid::{Symmetry, Vector};

/// The place of `^` in its stack.
pub(in crate::grid) const POINT_UP: i128 = 1;

pub(super) struct Triangles;

impl Geometry for Triangles {
    fn name(&self) -> &'static str {
        "triangle"
    }

    fn stack_depth(&self) -> Option<u64> {
        Some(2)
    }

    fn is_slanted(&self) -> bool {
        true
    }

    fn has(&self, symmetry: Symmetry) -> bool {
        Hexagons.has(symmetry)
    }

    fn is_turn(&self, symmetry: Symmetry) -> bool {
        Hexagons.is_turn(symmetry)
    }

    fn centre(&self, [row, stack, place]: Vector) -> Vector {
        let thirds = place + 1;
        Hexagons.centre([3 * row + thirds, 3 * stack + thirds, 0])
    }

    fn cell_with_centre(&self, [down, across, _]: Vector) -> Vector {
        let thirds = down.rem_euclid(3);
        [down.div_euclid(3), across.div_euclid(3), thirds - 1]
    }

    fn steps_from(&self, [.., place]: Vector) -> &'static [Vector] {
        if place == POINT_UP {
            &[[0, 0, -1], [0, 1, -1], [1, 0, -1]]
        } else {
            &[[-1, 0, 1], [0, -1, 1], [0, 0, 1]]
        }
    }

    fn is_dark(&self, [.., place]: Vector) -> Option<bool> {
        Some(place == POINT_UP)
    }

    fn drawn(&self, [row, stack, place]: Vector) -> Vector {
        [0, row, 2 * stack + place + row]
    }

    fn drawn_at(&self, [layer, row, col]: Vector) -> Option<Vector> {
        let along = col - row;
        (layer == 0).then_some([row, along.div_euclid(2), along.rem_euclid(2)])
    }
}
