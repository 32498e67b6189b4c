//! A board: a plain rectangle of any length, or the free cells of a bitboard.

use std::ops::Range;

use super::{Bitboard, Cell, Symmetry};
use crate::Result;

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
    /// `None` when every cell is free.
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
        self.free
            .as_ref()
            .map_or(u128::from(self.rows) * u128::from(self.cols), |free| {
                free.len().into()
            })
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

    pub(crate) fn to_bitboard(&self) -> Result<Bitboard> {
        self.free.clone().map_or_else(
            || Bitboard::from_fn(self.rows as usize, self.cols as usize, |_, _| true),
            Ok,
        )
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Self {
        let (rows, cols) = symmetry.size(self.rows, self.cols);
        Self {
            rows,
            cols,
            free: self.free.as_ref().map(|free| free.transformed(symmetry)),
        }
    }

    pub(crate) fn cropped(&self, rows: Range<usize>, cols: Range<usize>) -> Self {
        match &self.free {
            Some(free) => free.cropped(rows, cols).into(),
            None => Self::rectangle(rows.len() as u64, cols.len() as u64),
        }
    }

    pub(crate) fn trimmed(&self) -> Self {
        self.free
            .as_ref()
            .map_or_else(|| self.clone(), |free| free.trimmed().into())
    }
}

impl From<Bitboard> for Board {
    /// The board whose free cells are those of the set.
    fn from(free: Bitboard) -> Self {
        let (rows, cols) = (free.rows() as u64, free.cols() as u64);
        Self {
            rows,
            cols,
            free: (free.len() != rows * cols).then_some(free),
        }
    }
}
