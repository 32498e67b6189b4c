//! A set of cells in a rectangle of any size, a bit per cell.

use std::fmt::{self, Write};
use std::ops::{BitAndAssign, BitOrAssign, Range, SubAssign};

use super::{Cell, WORD_BITS, column_bit, ones};
use crate::error::{Error, Result};
use crate::runtime::allocation::try_zeroed;

/// A set of cells in a rectangle. Boards, tiles and mazes are all held as bitboards.
///
/// Each row is padded to whole 64-bit words. `&=`, `|=` and `-=` take time linear in the words, and
/// panic unless both sides have the same size. `Debug` draws the grid.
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
    /// The words come row after row. Padding bits are always clear, so equal sets have equal words.
    words: Vec<u64>,
}

impl Bitboard {
    /// The most cells that a bitboard's rectangle may have.
    pub const MAX_CELLS: u64 = 1 << 32;

    /// Makes the empty set in a rectangle. Fails past [`Self::MAX_CELLS`], or if the memory cannot
    /// be had.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        Self::check_size(rows, cols)?;
        let length = rows * cols.div_ceil(WORD_BITS);
        let Some(words) = try_zeroed(length) else {
            let message = format!("not enough memory for a grid of {rows}x{cols}");
            return Err(Error::memory(message));
        };
        Ok(Self { rows, cols, words })
    }

    /// Clones the set, and fails if the memory cannot be had.
    pub(crate) fn try_clone(&self) -> Result<Self> {
        let mut clone = Self::new(self.rows, self.cols)?;
        clone.words.copy_from_slice(&self.words);
        Ok(clone)
    }

    /// Makes the empty set without the checks of [`Self::new`]. The rectangle must have no more
    /// cells than one that exists already.
    pub(crate) fn blank(rows: usize, cols: usize) -> Self {
        let words = vec![0; rows * cols.div_ceil(WORD_BITS)];
        Self { rows, cols, words }
    }

    /// Fails past [`Self::MAX_CELLS`]. A side of 0 counts as 1, so the other is still limited.
    pub(crate) fn check_size(rows: usize, cols: usize) -> Result<()> {
        let cells = rows.max(1) as u128 * cols.max(1) as u128;
        if cells > u128::from(Self::MAX_CELLS) {
            return Err(Error::size(format!(
                "a grid of {rows}x{cols} is past the limit of 2^32 cells"
            )));
        }
        Ok(())
    }

    /// Makes the set of the cells for which `member(row, col)` holds. Fails as [`Self::new`] does.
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
        self.in_rectangle((row, col)) && self.words[self.word_of((row, col))] & column_bit(col) != 0
    }

    /// Adds a cell. Panics if it is outside the rectangle.
    #[inline]
    pub fn insert(&mut self, (row, col): Cell) {
        *self.word_mut((row, col)) |= column_bit(col);
    }

    /// Takes a cell out. Panics if it is outside the rectangle.
    #[inline]
    pub fn remove(&mut self, (row, col): Cell) {
        *self.word_mut((row, col)) &= !column_bit(col);
    }

    /// Counts the cells in the set, in time linear in the words.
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

    /// Gives the cells in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + '_ {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let (row, left) = self.start_of_word(index);
            ones(word).map(move |bit| (row, left + bit))
        })
    }

    /// Finds the first cell in row-major order. There must be none before `from`.
    pub(crate) fn first_from(&self, from: Cell) -> Option<Cell> {
        let start = self.word_of(from);
        let index = start + self.words[start..].iter().position(|&word| word != 0)?;
        let (row, left) = self.start_of_word(index);
        Some((row, left + self.words[index].trailing_zeros() as usize))
    }

    /// Whether the cell is in the rectangle, be it in the set or not.
    #[inline]
    pub(crate) fn in_rectangle(&self, (row, col): Cell) -> bool {
        row < self.rows && col < self.cols
    }

    /// The number of words in a row.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.cols.div_ceil(WORD_BITS)
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u64] {
        let stride = self.stride();
        &self.words[row * stride..][..stride]
    }

    /// Gives the words of a row to be changed. The caller must leave the padding clear.
    #[inline]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[row * stride..][..stride]
    }

    /// Adds the cells of a row that `members` marks, from the left.
    pub(crate) fn fill_row(&mut self, row: usize, members: impl Iterator<Item = bool>) {
        let cols = self.cols;
        let words = self.row_mut(row);
        for (col, is_member) in members.take(cols).enumerate() {
            // There is no branch, since the cells of a maze are too irregular to predict.
            words[col / WORD_BITS] |= u64::from(is_member) << (col % WORD_BITS);
        }
    }

    /// Adds some neighbouring cells of a row, a word at a time.
    pub(crate) fn insert_run(&mut self, row: usize, cols: Range<usize>) {
        self.change_run(row, cols, |word, run| word | run);
    }

    /// Takes some neighbouring cells of a row out, a word at a time.
    pub(crate) fn remove_run(&mut self, row: usize, cols: Range<usize>) {
        self.change_run(row, cols, |word, run| word & !run);
    }

    fn change_run(&mut self, row: usize, cols: Range<usize>, change: impl Fn(u64, u64) -> u64) {
        assert!(cols.end <= self.cols, "{cols:?} is outside the bitboard");
        let words = self.row_mut(row);
        let mut col = cols.start;
        while col < cols.end {
            let (index, bit) = (col / WORD_BITS, col % WORD_BITS);
            let length = (cols.end - col).min(WORD_BITS - bit);
            let run = u64::MAX >> (WORD_BITS - length) << bit;
            words[index] = change(words[index], run);
            col += length;
        }
    }

    /// The index of the word that holds a cell.
    #[inline]
    fn word_of(&self, (row, col): Cell) -> usize {
        row * self.stride() + col / WORD_BITS
    }

    /// The cell that a word's lowest bit stands for.
    #[inline]
    pub(super) fn start_of_word(&self, index: usize) -> Cell {
        (index / self.stride(), index % self.stride() * WORD_BITS)
    }

    #[inline]
    fn word_mut(&mut self, cell: Cell) -> &mut u64 {
        assert!(
            self.in_rectangle(cell),
            "cell {cell:?} is outside the bitboard"
        );
        let index = self.word_of(cell);
        &mut self.words[index]
    }

    /// Replaces each word by `operation` of it and the same word of `other`.
    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        assert_eq!(
            (self.rows, self.cols),
            (other.rows, other.cols),
            "bitboards of different sizes"
        );
        for (ours, &theirs) in self.words.iter_mut().zip(&other.words) {
            *ours = operation(*ours, theirs);
        }
    }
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
            if row > 0 {
                out.write_char('/')?;
            }
            for col in 0..self.cols {
                let mark = if self.contains((row, col)) { '#' } else { '.' };
                out.write_char(mark)?;
            }
        }
        Ok(())
    }
}
