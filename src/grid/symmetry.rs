//! The eight turns and flips of the square lattice.

use super::Cell;

/// Flip the rows, flip the columns, then swap the two, each if asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    flip_rows: bool,
    flip_cols: bool,
    pub transpose: bool,
}

impl Symmetry {
    pub const IDENTITY: Self = Self::numbered(0);
    pub const FLIP_ROWS: Self = Self::numbered(1);
    pub const HALF_TURN: Self = Self::numbered(3);
    pub const TRANSPOSE: Self = Self::numbered(4);
    pub const ANTI_TRANSPOSE: Self = Self::numbered(7);

    const fn numbered(bits: u8) -> Self {
        Self {
            flip_rows: bits & 1 != 0,
            flip_cols: bits & 2 != 0,
            transpose: bits & 4 != 0,
        }
    }

    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self::numbered)
    }

    pub fn is_turn(self) -> bool {
        !(self.flip_rows ^ self.flip_cols ^ self.transpose)
    }

    /// The same motion, described on the transposed board.
    pub fn seen_transposed(self) -> Self {
        Self {
            flip_rows: self.flip_cols,
            flip_cols: self.flip_rows,
            ..self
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
    pub fn apply(self, (row, col): Cell, rows: usize, cols: usize) -> Cell {
        self.size(
            if self.flip_rows { rows - 1 - row } else { row },
            if self.flip_cols { cols - 1 - col } else { col },
        )
    }
}
