//! Common factors: tiles that are made of courses of several rows, or of several columns.
//!
//! If every image changes its outline only at multiples of `n` rows, it meets each column in runs
//! whose lengths are multiples of `n`. These runs fill the column end to end. So on a board that is
//! made of such courses too, every tile starts at a multiple of `n`, and a row can stand for each.

use super::axis::Axis;
use super::thinning::{Kept, Thinning};
use super::{Instance, Shortcut};
use crate::arith::gcd;
use crate::grid::CellSet;

impl Instance {
    /// The same tilings, with the common factor of each axis divided out. `None` if both are 1.
    pub fn divided(&self) -> Option<Self> {
        let [rows, cols] = Axis::BOTH.map(|axis| match self.factor_of_tiles(axis) {
            1 => Kept::ALL,
            factor => Kept::MultiplesOf(shared_with(factor, &self.board, axis)),
        });
        Thinning { rows, cols }.apply(self)
    }

    /// Whether the board is a rectangle with a side that the tiles' courses do not add up to.
    pub fn sides_forbid(&self) -> bool {
        let has_cells = self.board.free_cells() > 0;
        let leaves_a_remainder = |axis: Axis| {
            let side = axis.length(&self.board);
            !side.is_multiple_of(self.factor_of_tiles(axis))
        };
        self.is_rectangle() && has_cells && Axis::BOTH.into_iter().any(leaves_a_remainder)
    }

    /// The rows of a course. A rectangle has a tiling only if its rows are a multiple of this.
    pub fn course_height(&self) -> u64 {
        self.factor_of_tiles(Axis::Rows)
    }

    pub(super) fn factor_of_tiles(&self, axis: Axis) -> u64 {
        // Around a ring, the runs may start anywhere.
        if axis.wraps(self) || !self.grants(Shortcut::Thinning) {
            return 1;
        }
        let mut factor = 0;
        for (_, image) in self.images() {
            factor = shared_with(factor, &image.0, axis);
            if factor == 1 {
                break;
            }
        }
        factor.max(1)
    }
}

/// The greatest divisor of `factor` that divides every break of `cells`.
fn shared_with(factor: u64, cells: &CellSet, axis: Axis) -> u64 {
    let breaks = axis.breaks(cells).into_iter().map(u128::from);
    breaks.fold(factor.into(), gcd) as u64
}
