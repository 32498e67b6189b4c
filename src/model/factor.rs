//! A rewrite that divides out a factor which the sides of the board and of all tiles share.
//!
//! If every image changes its outline only at multiples of `n` rows, it meets each column in runs
//! whose lengths are multiples of `n`. These runs fill the column end to end. Call `n` such rows a
//! *course*, as in a wall of bricks. On a board that is made of courses too, every tile starts at a
//! multiple of `n`, and one row can stand for each course. The same holds for columns.

use super::axis::Axis;
use super::thinning::{KeptLines, Thinning};
use super::{Instance, Shortcut};
use crate::arith::gcd;
use crate::grid::CellSet;

impl Instance {
    /// Gives an instance with the same tilings, in which the common factor of each axis is divided
    /// out. It gives `None` if both are 1.
    pub fn divided(&self) -> Option<Self> {
        self.division().apply(self)
    }

    pub(super) fn division(&self) -> Thinning {
        let [rows, cols] = Axis::BOTH.map(|axis| match self.factor_of_tiles(axis) {
            1 => KeptLines::ALL,
            factor => KeptLines::MultiplesOf(shared_with(factor, &self.board, axis)),
        });
        Thinning { rows, cols }
    }

    /// Whether the board is a rectangle with a side that the tiles' courses do not add up to.
    pub fn sides_forbid(&self) -> bool {
        let has_cells = self.board.free_cells() > 0;
        let leaves_a_remainder = |axis: Axis| {
            let side = axis.length(&self.board);
            !side.is_multiple_of(self.factor_of_tiles(axis))
        };
        self.is_uniform() && has_cells && Axis::BOTH.into_iter().any(leaves_a_remainder)
    }

    /// The number of rows in a course. A rectangle has a tiling only if its rows are a multiple of
    /// this.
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

/// The greatest divisor of `factor` that divides every [break](Axis::breaks) of `cells`.
fn shared_with(factor: u64, cells: &CellSet, axis: Axis) -> u64 {
    let breaks = axis.breaks(cells).into_iter().map(u128::from);
    breaks.fold(factor.into(), gcd) as u64
}
