//! The eight turns and flips of the square lattice.

use serde::{Deserialize, Serialize};

/// Flip the rows, flip the columns, then swap the two, each if asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Symmetry {
    flip_rows: bool,
    flip_cols: bool,
    pub transpose: bool,
}

impl Symmetry {
    pub const IDENTITY: Self = Self::numbered(0b000);
    pub const FLIP_ROWS: Self = Self::numbered(0b001);
    pub const HALF_TURN: Self = Self::numbered(0b011);
    pub const TRANSPOSE: Self = Self::numbered(0b100);
    pub const ANTI_TRANSPOSE: Self = Self::numbered(0b111);

    const fn numbered(number: u8) -> Self {
        Self {
            flip_rows: number & 0b001 != 0,
            flip_cols: number & 0b010 != 0,
            transpose: number & 0b100 != 0,
        }
    }

    /// All eight, the identity first. Fingerprints rely on this order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=0b111).map(Self::numbered)
    }

    /// Each of the three parts is a reflection, and an even number of those is a turn.
    pub fn is_turn(self) -> bool {
        !(self.flip_rows ^ self.flip_cols ^ self.transpose)
    }

    /// The same motion, described on the transposed board.
    fn seen_transposed(self) -> Self {
        Self {
            flip_rows: self.flip_cols,
            flip_cols: self.flip_rows,
            transpose: self.transpose,
        }
    }

    /// The same motion, described on the board's image under `other`.
    pub fn seen_after(self, other: Self) -> Self {
        // A single flip reverses a quarter turn, and exchanges the two diagonals.
        let is_flipped_once = other.flip_rows != other.flip_cols;
        let reverses = self.transpose && is_flipped_once;
        let flipped = Self {
            flip_rows: self.flip_rows != reverses,
            flip_cols: self.flip_cols != reverses,
            transpose: self.transpose,
        };
        if other.transpose {
            flipped.seen_transposed()
        } else {
            flipped
        }
    }

    /// Whether both bring the same side of a board to the top.
    pub fn has_same_top_as(self, other: Self) -> bool {
        let flips_top = |symmetry: Self| symmetry.size(symmetry.flip_rows, symmetry.flip_cols).0;
        self.transpose == other.transpose && flips_top(self) == flips_top(other)
    }

    pub fn inverse(self) -> Self {
        if self.transpose {
            self.seen_transposed()
        } else {
            self
        }
    }

    /// The size of a rectangle's image.
    pub fn size<T>(self, rows: T, cols: T) -> (T, T) {
        if self.transpose {
            (cols, rows)
        } else {
            (rows, cols)
        }
    }

    /// The image of a cell of a `rows` x `cols` rectangle.
    pub fn apply(self, (row, col): (usize, usize), rows: usize, cols: usize) -> (usize, usize) {
        let row = if self.flip_rows { rows - 1 - row } else { row };
        let col = if self.flip_cols { cols - 1 - col } else { col };
        self.size(row, col)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On no axis of a square of this side, so that each symmetry sends it somewhere else.
    const CELL: (usize, usize) = (0, 1);
    const SIDE: usize = 5;

    fn image(symmetries: [Symmetry; 2]) -> (usize, usize) {
        let apply = |cell, symmetry: Symmetry| symmetry.apply(cell, SIDE, SIDE);
        symmetries.into_iter().fold(CELL, apply)
    }

    #[test]
    fn the_inverse_undoes_each_symmetry() {
        for symmetry in Symmetry::all() {
            assert_eq!(image([symmetry, symmetry.inverse()]), CELL, "{symmetry:?}");
        }
    }

    #[test]
    fn a_motion_is_the_same_whichever_way_the_board_lies() {
        for motion in Symmetry::all() {
            for turn in Symmetry::all() {
                let seen = motion.seen_after(turn);
                assert_eq!(
                    image([turn, seen]),
                    image([motion, turn]),
                    "{motion:?} {turn:?}"
                );
            }
        }
    }
}
