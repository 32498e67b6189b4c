//! A board: a plain rectangle of any length, or the free cells of a bitboard.

use std::fmt::{self, Write};
use std::ops::{Range, RangeInclusive};

use super::{Bitboard, Cell, Symmetry};
use crate::error::{Error, Result};

/// The cells to be tiled.
///
/// It parses from a size (`8x8`) or a name (`aztec:5`, `staircase:5`). It displays as a drawing,
/// which [`Self::read`] reads.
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

    /// The Aztec diamond: centred rows of 2, 4, ..., 2N, 2N, ..., 4, 2 cells, where N is the order.
    /// Fails past [`Bitboard::MAX_CELLS`].
    ///
    /// ```
    /// assert_eq!(tilecount::Board::aztec(2)?.to_string(), "#..#\n....\n....\n#..#\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn aztec(order: u64) -> Result<Self> {
        let side = (order as usize).saturating_mul(2);
        Self::of_runs(side, side, |row| {
            let half = (row + 1).min(side - row);
            side / 2 - half..side / 2 + half
        })
    }

    /// Left-aligned rows of 1, 2, ..., `steps` cells. Fails past [`Bitboard::MAX_CELLS`].
    pub fn staircase(steps: u64) -> Result<Self> {
        Self::of_runs(steps as usize, steps as usize, |row| 0..row + 1)
    }

    /// A board with one run of free cells in each row.
    fn of_runs(rows: usize, cols: usize, run_in: impl Fn(usize) -> Range<usize>) -> Result<Self> {
        let mut free = Bitboard::new(rows, cols)?;
        for row in 0..rows {
            free.insert_run(row, run_in(row));
        }
        Ok(free.into())
    }

    /// Covers a block of cells, of which some may be covered already. Fails, and changes nothing,
    /// if the block goes past an edge, or if the board is past [`Bitboard::MAX_CELLS`].
    ///
    /// ```
    /// let mut board = tilecount::Board::rectangle(2, 4);
    /// board.remove(0..=0, 1..=2)?;
    /// assert_eq!(board.to_string(), ".##.\n....\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn remove(&mut self, rows: RangeInclusive<u64>, cols: RangeInclusive<u64>) -> Result<()> {
        if rows.is_empty() || cols.is_empty() {
            return Ok(());
        }
        if *rows.end() >= self.rows || *cols.end() >= self.cols {
            return Err(Error::input(format!(
                "the cell {},{} is outside the board, which is {}x{}; cells count from 0,0",
                rows.end(),
                cols.end(),
                self.rows,
                self.cols
            )));
        }
        let mut free = match self.free.take() {
            Some(free) => free,
            None => self.to_bitboard()?,
        };
        for row in rows {
            free.remove_run(
                row as usize,
                *cols.start() as usize..*cols.end() as usize + 1,
            );
        }
        self.free = Some(free);
        Ok(())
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
        if let Some(free) = &self.free {
            return Ok(free.clone());
        }
        let mut free = Bitboard::new(self.rows as usize, self.cols as usize)?;
        for row in 0..free.rows() {
            free.insert_run(row, 0..free.cols());
        }
        Ok(free)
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

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An empty file is no board, so one covered cell stands for a board with none.
        if self.rows == 0 || self.cols == 0 {
            return out.write_str("#\n");
        }
        for row in 0..self.rows as usize {
            for col in 0..self.cols as usize {
                out.write_char(if self.is_free((row, col)) { '.' } else { '#' })?;
            }
            out.write_char('\n')?;
        }
        Ok(())
    }
}
