//! Which cell of the board each bit of a key stands for.
//!
//! A key starts with *lines*, each of which stands for one row of the board. A line has one bit for
//! each column, which is set if that cell is covered. Any bits after the lines never move.
//!
//! ```text
//! | lines of the window | lines of the tail | lasting marks | counters | chosen bit |
//! ```
//!
//! The *window* holds the rows that may be partly covered, and slides down with the scan. It starts
//! at the base or, with middle anchors, some rows above that. The *tail* exists only if the last
//! rows are joined to the first, as on a torus. It holds the last rows of the board, which tiles
//! from the top may cover.
//!
//! Under a rule, a line has several *planes* of one bit for each column: first the cells, and then
//! the bars and the marks. The marks that last for the whole scan have one such plane after the
//! tail.

use std::ops::Range;

use super::anchor::MiddleAnchors;
use super::keys::{Key, flip_bit, has_bit, key_of, length, set_bits};
use super::span::{Cut, CutSide};
use crate::error::{Error, Result};
use crate::grid::{Cell, window as word_from_bit};
use crate::model::Instance;

/// The most columns that a scan takes. This is far wider than any board with a real frontier, and
/// narrow enough that a site's number fits 16 bits.
pub(crate) const MOST_COLS: u64 = 1 << 14;
/// The most rows that a scan takes. A scan of more would not end.
pub(crate) const MOST_ROWS: u64 = 1 << 32;
/// The most bits in the lines of a key. Each state and each move then has a key of 2 MiB.
const MOST_CELL_BITS: usize = 1 << 24;

/// The room that the marks of all the rules need in a key.
#[derive(Clone, Copy, Default)]
pub(super) struct MarkRoom {
    /// The number of planes of marks in each line.
    pub planes: usize,
    /// The most rows from the last row of a tile to the home row of a mark that it sets.
    pub rows_to_home: usize,
    /// The most of the last rows in which a tile from the first rows may set bars or marks, if they
    /// are joined.
    pub rows_across_seam: usize,
    /// Whether some marks last for the whole scan, and so need a plane after the tail.
    pub has_lasting_line: bool,
}

/// The layout of the lines of a key. It is fixed before the key's length is known.
#[derive(Clone, Copy)]
pub(super) struct KeyLines {
    board_rows: usize,
    cols: usize,
    /// The number of bits in one line, over all its planes.
    width: usize,
    marks: MarkRoom,
    /// The number of rows in the window, including those above the base.
    pub window_rows: usize,
    /// The number of the window's rows that are above the base.
    rows_behind: usize,
    pub tail_rows: usize,
}

impl KeyLines {
    /// Lays out the lines for a scan whose layers span at most `layer_rows` rows.
    pub fn new(
        instance: &Instance,
        layer_rows: usize,
        middles: Option<MiddleAnchors>,
        marks: MarkRoom,
    ) -> Result<Self> {
        let cols = instance.cols();
        let reach = instance.reach();
        let (rows_behind, rows_ahead) = match middles {
            None => (0, reach.saturating_add(marks.rows_to_home)),
            Some(middles) => (middles.rows_behind, middles.rows_ahead),
        };
        let mut lines = Self {
            board_rows: instance.rows(),
            cols,
            width: cols * (1 + marks.planes),
            marks,
            window_rows: rows_ahead.saturating_add(rows_behind + layer_rows - 1),
            rows_behind,
            tail_rows: 0,
        };
        if instance.joins_last_rows_to_first() {
            let last_rows = marks.rows_across_seam.max(reach - 1).min(lines.board_rows);
            lines.tail_rows = last_rows + (lines.end() - lines.board_rows);
        }
        let rows = lines.window_rows.saturating_add(lines.tail_rows);
        if rows.saturating_mul(lines.width) > MOST_CELL_BITS {
            let frontier = match instance.rules.has_leaps() {
                true => format!("a frontier of {rows} rows by {cols}, which the leaps need,"),
                false => format!("a frontier of {reach} rows by {cols}"),
            };
            return Err(Error::size(format!(
                "{frontier} is past the limit of 2^24 cells"
            )));
        }
        Ok(lines)
    }

    /// Returns the number of bits of cells and marks. Each of those belongs to one side of a cut.
    pub fn bits(self) -> usize {
        if self.marks.has_lasting_line {
            self.lasting_bit(self.cols)
        } else {
            self.lasting_bit(0)
        }
    }

    /// Returns the end of the rows that have lines. The marks of the last row have their home in
    /// one more row below it.
    fn end(self) -> usize {
        match self.marks.planes {
            0 => self.board_rows,
            _ => self.board_rows.saturating_add(1),
        }
    }

    fn tail(self) -> Range<usize> {
        self.end() - self.tail_rows..self.end()
    }

    /// Returns the row of the tail that a slide from this base brings into the window, if any.
    pub fn row_from_tail(self, base: usize) -> Option<usize> {
        let entering = base + self.window_rows;
        self.tail().contains(&entering).then_some(entering)
    }

    /// Lists the rows of the window, and then the rows of the tail that have not entered it yet.
    pub fn rows_with_lines(self, base: usize) -> impl Iterator<Item = usize> {
        let past_window = base + self.window_rows - self.rows_behind;
        let window = base.saturating_sub(self.rows_behind)..past_window.min(self.end());
        window.chain(self.tail().filter(move |&row| row >= past_window))
    }

    /// Returns the rows of the board from the top of the window up to `end`.
    pub fn rows_from(self, base: usize, end: usize) -> Range<usize> {
        base.saturating_sub(self.rows_behind)..end.min(self.board_rows)
    }

    pub fn rows_in_window(self, base: usize) -> Range<usize> {
        self.rows_from(base, base + self.window_rows - self.rows_behind)
    }

    /// Returns the bit of a cell, which must lie in the window or in the tail.
    pub fn bit(self, base: usize, (row, col): Cell) -> usize {
        let rows_below_top = row + self.rows_behind - base;
        let line = if rows_below_top < self.window_rows {
            rows_below_top
        } else {
            self.window_rows + (row - self.tail().start)
        };
        line * self.width + col
    }

    /// Returns the number of planes in all the lines of the window.
    pub fn planes_in_window(self) -> usize {
        self.window_rows * (1 + self.marks.planes)
    }

    pub fn bit_in_plane(self, base: usize, cell: Cell, plane: usize) -> usize {
        self.bit(base, cell) + plane * self.cols
    }

    /// Returns the bit of a column's lasting mark. That of column 0 is the first after the lines.
    pub fn lasting_bit(self, col: usize) -> usize {
        (self.window_rows + self.tail_rows) * self.width + col
    }

    /// Lists the bits of the wanted planes, in every line.
    pub fn bits_of_planes(self, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
        (0..self.lasting_bit(0)).filter(move |bit| is_wanted(bit % self.width / self.cols))
    }

    /// Lists the cells whose bits are set in `key`.
    pub fn cells(self, key: &[u64], base: usize) -> Vec<Cell> {
        let row_of = |line: usize| match line.checked_sub(self.window_rows) {
            None => base + line - self.rows_behind,
            Some(line_of_tail) => self.tail().start + line_of_tail,
        };
        let is_cell = |&bit: &usize| bit < self.lasting_bit(0) && bit % self.width < self.cols;
        let bits = set_bits(key).filter(is_cell);
        bits.map(|bit| (row_of(bit / self.width), bit % self.width))
            .collect()
    }
}

/// The layout of a key, with the masks that slide its window.
pub(super) struct Window {
    pub lines: KeyLines,
    pub words: usize,
    /// The bits that a slide fills from the line below.
    sliding: Key,
    /// The bits that a slide leaves as they are.
    fixed: Key,
}

impl Window {
    pub fn new(lines: KeyLines, words: usize) -> Self {
        let window_bits = lines.window_rows * lines.width;
        Self {
            lines,
            words,
            sliding: key_of(0..window_bits - lines.width, words),
            fixed: key_of(window_bits..words * 64, words),
        }
    }

    /// Returns the bits of the cells and marks on one side of a cut.
    pub fn side_bits(&self, cut: Cut, side: CutSide) -> Key {
        let is_on_side = |bit: &usize| cut.side_of(bit % self.lines.cols) == side;
        key_of((0..self.lines.bits()).filter(is_on_side), self.words)
    }

    /// Slides the window down by one row, so that the base goes from `base` to the next row.
    #[inline(always)]
    pub fn slide<const N: usize>(&self, key: &mut [u64], base: usize) {
        let words = length::<N>(self.words);
        let key = &mut key[..words];
        let sliding = &self.sliding[..words];
        let fixed = &self.fixed[..words];
        for index in 0..words {
            let line_below = word_from_bit(key, index * 64 + self.lines.width);
            key[index] = line_below & sliding[index] | key[index] & fixed[index];
        }
        if self.lines.tail_rows > 0 {
            self.take_in_tail(key, base);
        }
    }

    /// Moves the bits of a row of the tail into the window, if this slide brings that row in.
    fn take_in_tail(&self, key: &mut [u64], base: usize) {
        let Some(entering) = self.lines.row_from_tail(base) else {
            return;
        };
        let in_tail = self.lines.bit(base, (entering, 0));
        let in_window = self.lines.bit(base + 1, (entering, 0));
        for offset in 0..self.lines.width {
            if has_bit(key, in_tail + offset) {
                flip_bit(key, in_tail + offset);
                flip_bit(key, in_window + offset);
            }
        }
    }
}
