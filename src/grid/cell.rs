//! The ways to name a cell.

/// A cell as `(row, column)`, counted from 0 at the top left.
pub type Cell = (usize, usize);

/// A position as `(layer, row, column)` in a board's drawing. The layer is 0 unless the lattice
/// [has layers](crate::Lattice::has_layers).
pub type Point = (usize, usize, usize);

/// A cell's coordinates on its lattice: its row, its stack, and its place in the stack. They are
/// wide enough for the corners of any board, turned any way.
pub(crate) type Vector = [i128; 3];

/// Gives the cells above, left, below and right of this one. A step past the top or the left edge
/// wraps round to `usize::MAX`, where no grid has a cell.
#[inline]
pub(crate) fn neighbours((row, col): Cell) -> [Cell; 4] {
    [
        (row.wrapping_sub(1), col),
        (row, col.wrapping_sub(1)),
        (row + 1, col),
        (row, col + 1),
    ]
}
