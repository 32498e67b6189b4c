//! A cell of the square lattice.

/// `(row, column)`, from 0 at the top left.
pub type Cell = (usize, usize);

/// The cells above, left, below and right. One past the top or the left edge wraps round to
/// `usize::MAX`, where no grid has a cell.
#[inline]
pub(crate) fn neighbours((row, col): Cell) -> [Cell; 4] {
    [
        (row.wrapping_sub(1), col),
        (row, col.wrapping_sub(1)),
        (row + 1, col),
        (row, col + 1),
    ]
}
