//! A board: a plain rectangle of any length, or the free cells of a bitboard.

use std::ops::Range;

use super::{Bitboard, Cell, Symmetry};
use crate::error::Result;

/// The cells to be tiled.
///
/// ```
/// use tilecount::{Bitboard, Board};
/// let notched = Board::from(Bitboard::from_fn(8, 8, |row, col| (row, col) != (0, 0))?);
/// assert_eq!(notched.free_cells(), 63);
/// assert_eq!(Board::rectangle(10_u64.pow(18), 100).free_cells(), 10_u128.pow(20));
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board {
    rows: u64,
    cols: u64,
    /// `None` exactly when every cell is free, so that equal boards compare equal.
    free: Option<Bitboard>,
}

impl Board {
    /// A rectangle with every cell free. It takes no memory, whatever its size.
    pub fn rectangle(rows: u64, cols: u64) -> Self {
        Self {
            rows,
            cols,
            free: None,
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> u64 {
        self.cols
    }

    /// The number of cells to be covered.
    pub fn free_cells(&self) -> u128 {
        match &self.free {
            Some(free) => free.len().into(),
            None => u128::from(self.rows) * u128::from(self.cols),
        }
    }

    /// Whether the cell is on the board and free.
    #[inline]
    pub fn is_free(&self, (row, col): Cell) -> bool {
        match &self.free {
            Some(free) => free.contains((row, col)),
            None => (row as u64) < self.rows && (col as u64) < self.cols,
        }
    }

    /// The free cells, unless all are.
    pub(crate) fn pattern(&self) -> Option<&Bitboard> {
        self.free.as_ref()
    }

    /// The free cells. Fails for a plain rectangle that is too large to write out.
    pub(crate) fn to_bitboard(&self) -> Result<Bitboard> {
        match &self.free {
            Some(free) => Ok(free.clone()),
            None => Bitboard::from_fn(self.rows as usize, self.cols as usize, |_, _| true),
        }
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Self {
        let (rows, cols) = symmetry.size(self.rows, self.cols);
        let free = self.pattern().map(|free| free.transformed(symmetry));
        Self { rows, cols, free }
    }

    /// These rows and columns, as a board of their own.
    pub(crate) fn cropped(&self, rows: Range<usize>, cols: Range<usize>) -> Self {
        match &self.free {
            Some(free) => free.cropped(rows, cols).into(),
            None => Self::rectangle(rows.len() as u64, cols.len() as u64),
        }
    }

    /// The board without the margins that have no free cell.
    pub(crate) fn trimmed(&self) -> Self {
        match &self.free {
            Some(free) => free.trimmed().into(),
            None => self.clone(),
        }
    }
}

impl From<Bitboard> for Board {
    /// The board whose free cells are those of the set.
    fn from(free: Bitboard) -> Self {
        let rows = free.rows() as u64;
        let cols = free.cols() as u64;
        let has_holes = free.len() != rows * cols;
        let free = has_holes.then_some(free);
        Self { rows, cols, free }
    }
}
