//! A set of cells in a rectangle of any size, a bit per cell.

use std::fmt;
use std::ops::{BitAndAssign, BitOrAssign, Range, SubAssign};

use super::Symmetry;
use crate::{Error, ErrorKind, Result};

/// `(row, column)`, from 0 at the top left.
pub type Cell = (usize, usize);

/// A set of cells in a rectangle. Boards, tiles and mazes are all bitboards.
///
/// Each row is padded to whole 64-bit words. `&=`, `|=` and `-=` take time linear in the words, and panic unless both
/// sides have the same size. `Debug` draws the grid.
///
/// ```
/// use tilecount::Bitboard;
/// let mut cells = Bitboard::from_fn(2, 3, |row, col| row == col)?;
/// cells.insert((0, 2));
/// assert_eq!(format!("{cells:?}"), "#.#/.#.");
/// assert_eq!(cells.cells().collect::<Vec<_>>(), [(0, 0), (0, 2), (1, 1)]);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bitboard {
    rows: usize,
    cols: usize,
    /// Padding bits are always clear.
    words: Vec<u64>,
}

impl Bitboard {
    /// The most cells that a bitboard's rectangle may have.
    pub const MAX_CELLS: u64 = 1 << 32;

    /// The empty set in a rectangle. Fails past [`Self::MAX_CELLS`], or if the memory cannot be had.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        Self::check_size(rows, cols)?;
        let words =
            bytemuck::allocation::try_zeroed_vec(rows * cols.div_ceil(64)).map_err(|()| {
                Error::new(
                    ErrorKind::Memory,
                    format!("not enough memory for a grid of {rows}x{cols}"),
                )
            })?;
        Ok(Self { rows, cols, words })
    }

    pub(crate) fn check_size(rows: usize, cols: usize) -> Result<()> {
        if rows.max(1) as u128 * cols.max(1) as u128 > u128::from(Self::MAX_CELLS) {
            return Err(Error::size(format!(
                "a grid of {rows}x{cols} is past the limit of 2^32 cells"
            )));
        }
        Ok(())
    }

    /// The cells for which `member(row, col)` holds. Fails as [`Self::new`] does.
    pub fn from_fn(
        rows: usize,
        cols: usize,
        mut member: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self> {
        let mut board = Self::new(rows, cols)?;
        for row in 0..rows {
            board.fill_row(row, (0..cols).map(|col| member(row, col)));
        }
        Ok(board)
    }

    /// The height of the rectangle.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width of the rectangle.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether the cell is in the set. No cell outside the rectangle is.
    #[inline]
    pub fn contains(&self, (row, col): Cell) -> bool {
        row < self.rows
            && col < self.cols
            && self.words[self.word_of((row, col))] >> (col % 64) & 1 == 1
    }

    /// Adds a cell. Panics if it is outside the rectangle.
    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        *self.word_mut(cell) |= 1 << (cell.1 % 64);
    }

    /// Takes a cell out. Panics if it is outside the rectangle.
    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        *self.word_mut(cell) &= !(1 << (cell.1 % 64));
    }

    /// The number of cells in the set, in time linear in the words.
    pub fn len(&self) -> u64 {
        self.words
            .iter()
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    /// Whether the set has no cell.
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The cells in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.words
            .iter()
            .enumerate()
            .flat_map(|(index, &word)| self.cells_of_word(index, word))
    }

    fn cells_of_word(&self, index: usize, word: u64) -> impl Iterator<Item = Cell> + use<> {
        let (row, first_col) = (index / self.stride(), index % self.stride() * 64);
        ones(word).map(move |bit| (row, first_col + bit))
    }

    /// Words in a row.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.cols.div_ceil(64)
    }

    #[inline]
    fn word_of(&self, (row, col): Cell) -> usize {
        row * self.stride() + col / 64
    }

    #[inline]
    fn word_mut(&mut self, cell: Cell) -> &mut u64 {
        assert!(
            cell.0 < self.rows && cell.1 < self.cols,
            "cell {cell:?} is outside the bitboard"
        );
        let index = self.word_of(cell);
        &mut self.words[index]
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(crate) fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride()..][..self.stride()]
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[row * stride..][..stride]
    }

    /// Adds the cells of a row that `members` marks, from the left.
    pub(crate) fn fill_row(&mut self, row: usize, members: impl Iterator<Item = bool>) {
        let cols = self.cols;
        let words = self.row_mut(row);
        for (col, member) in members.take(cols).enumerate() {
            words[col / 64] |= u64::from(member) << (col % 64);
        }
    }

    /// The empty set in a rectangle with no more cells than this one.
    fn blank(rows: usize, cols: usize) -> Self {
        Self {
            rows,
            cols,
            words: vec![0; rows * cols.div_ceil(64)],
        }
    }

    /// The rows and columns of the least rectangle around the cells.
    pub(crate) fn bounds(&self) -> (Range<usize>, Range<usize>) {
        let mut found: Option<(Range<usize>, Range<usize>)> = None;
        for (index, &word) in self
            .words
            .iter()
            .enumerate()
            .filter(|(_, word)| **word != 0)
        {
            let (row, base) = (index / self.stride(), index % self.stride() * 64);
            let (left, right) = (
                base + word.trailing_zeros() as usize,
                base + word.ilog2() as usize + 1,
            );
            let (rows, cols) = found.get_or_insert((row..row, left..right));
            (rows.end, cols.start, cols.end) = (row + 1, cols.start.min(left), cols.end.max(right));
        }
        found.unwrap_or((0..0, 0..0))
    }

    pub(crate) fn cropped(&self, rows: Range<usize>, cols: Range<usize>) -> Self {
        let mut part = Self::blank(rows.len(), cols.len());
        for (to, from) in rows.enumerate() {
            let source = self.row(from);
            for (index, word) in part.row_mut(to).iter_mut().enumerate() {
                let width = (cols.len() - index * 64).min(64);
                *word = window(source, cols.start + index * 64) & (u64::MAX >> (64 - width));
            }
        }
        part
    }

    pub(crate) fn trimmed(&self) -> Self {
        let (rows, cols) = self.bounds();
        self.cropped(rows, cols)
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Self {
        let (rows, cols) = symmetry.size(self.rows, self.cols);
        let mut image = Self::blank(rows, cols);
        self.cells()
            .for_each(|cell| image.insert(symmetry.apply(cell, self.rows, self.cols)));
        image
    }

    /// Whether `shape`, with its top left corner at `corner`, lies within this set.
    pub(crate) fn covers(&self, shape: &Self, (top, left): Cell) -> bool {
        top + shape.rows <= self.rows
            && left + shape.cols <= self.cols
            && (0..shape.rows).all(|row| {
                let ours = self.row(top + row);
                shape
                    .row(row)
                    .iter()
                    .enumerate()
                    .all(|(index, word)| word & !window(ours, left + index * 64) == 0)
            })
    }

    /// Flips the cells under `shape`, which must lie inside the rectangle: takes a piece off, or puts it back.
    pub(crate) fn toggle(&mut self, shape: &Self, (top, left): Cell) {
        for row in 0..shape.rows {
            let ours = &mut self.row_mut(top + row)[left / 64..];
            for (index, &word) in shape.row(row).iter().enumerate() {
                let shifted = u128::from(word) << (left % 64);
                ours[index] ^= shifted as u64;
                if shifted >> 64 != 0 {
                    ours[index + 1] ^= (shifted >> 64) as u64;
                }
            }
        }
    }

    /// The first cell in row-major order, given that there is none before `from`.
    pub(crate) fn first_from(&self, from: Cell) -> Option<Cell> {
        let start = self.word_of(from);
        let index = start + self.words[start..].iter().position(|&word| word != 0)?;
        self.cells_of_word(index, self.words[index]).next()
    }

    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        assert_eq!(
            (self.rows, self.cols),
            (other.rows, other.cols),
            "bitboards of different sizes"
        );
        self.words
            .iter_mut()
            .zip(&other.words)
            .for_each(|(ours, &theirs)| *ours = operation(*ours, theirs));
    }
}

/// The positions of a word's set bits, rising.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The 64 bits of `words` from bit `start` on, with zeros past the end.
#[inline(always)]
pub(crate) fn window(words: &[u64], start: usize) -> u64 {
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    ((word(start / 64) | word(start / 64 + 1) << 64) >> (start % 64)) as u64
}

impl BitAndAssign<&Self> for Bitboard {
    fn bitand_assign(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours & theirs);
    }
}

impl BitOrAssign<&Self> for Bitboard {
    fn bitor_assign(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours | theirs);
    }
}

impl SubAssign<&Self> for Bitboard {
    fn sub_assign(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours & !theirs);
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.rows {
            out.write_str(if row > 0 { "/" } else { "" })?;
            (0..self.cols).try_for_each(|col| {
                out.write_str(if self.contains((row, col)) { "#" } else { "." })
            })?;
        }
        Ok(())
    }
}
