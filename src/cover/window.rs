//! Which cell of the board each bit of a key stands for.
//!
//! A key starts with lines of one bit per column, set where the cell is covered. First come those
//! of the window, which slides down with the scan: the rows that may be partly covered. It starts
//! at the base, the first row that is not done, or with middle anchors some rows behind that. On a
//! torus the lines of the tail follow: the last rows of the board, which tiles from the top may
//! cover. Any bits after the lines stay where they are.
//!
//! Under a rule, each line goes on with planes of marks, again of one bit per column. The marks
//! that last for the whole scan have one such plane after the tail.

use std::ops::Range;

use super::anchor::Middles;
use super::keys::{Key, flip_bit, has_bit, key_of, length, set_bits};
use super::span::CutSide;
use crate::error::{Error, Result};
use crate::grid::{Cell, window as word_from_bit};
use crate::model::Instance;

/// Far wider than any board with a real frontier, and few enough that a site's number fits 16 bits.
pub(crate) const MOST_COLS: u64 = 1 << 14;
/// A scan of more rows would not end.
pub(crate) const MOST_ROWS: u64 = 1 << 32;
/// A key of 2 MiB, for each state and each move.
const MOST_CELL_BITS: usize = 1 << 24;

/// What the marks of all rules need.
#[derive(Clone, Copy, Default)]
pub(super) struct MarkRoom {
    /// In each line.
    pub planes: usize,
    /// The most rows from the last of a tile to the home of a mark that it sets.
    pub rows_to_home: usize,
    pub has_lasting_line: bool,
}

/// The lines of a key, before its length is known.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    board_rows: usize,
    cols: usize,
    /// The bits of one line.
    width: usize,
    marks: MarkRoom,
    /// With those that are behind the base.
    pub window_rows: usize,
    rows_behind: usize,
    pub tail_rows: usize,
}

impl Lines {
    /// For a scan whose layers span at most `layer_rows` rows.
    pub fn new(
        instance: &Instance,
        layer_rows: usize,
        middles: Option<Middles>,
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
            lines.tail_rows = reach - 1 + (lines.end() - lines.board_rows);
        }
        let rows = lines.window_rows.saturating_add(lines.tail_rows);
        if rows.saturating_mul(lines.width) > MOST_CELL_BITS {
            let frontier = format!("a frontier of {reach} rows by {cols}");
            return Err(Error::size(format!(
                "{frontier} is past the limit of 2^24 cells"
            )));
        }
        Ok(lines)
    }

    /// All that belong to a side of the cut.
    pub fn bits(self) -> usize {
        if self.marks.has_lasting_line {
            self.lasting_bit(self.cols)
        } else {
            self.lasting_bit(0)
        }
    }

    /// The end of the rows that have lines. The marks of the last row have their home below it.
    fn end(self) -> usize {
        match self.marks.planes {
            0 => self.board_rows,
            _ => self.board_rows.saturating_add(1),
        }
    }

    fn tail(self) -> Range<usize> {
        self.end() - self.tail_rows..self.end()
    }

    /// Those of the window, and of what is left of the tail.
    pub fn rows_with_lines(self, base: usize) -> impl Iterator<Item = usize> {
        let past_window = base + self.window_rows - self.rows_behind;
        let window = base.saturating_sub(self.rows_behind)..past_window.min(self.end());
        window.chain(self.tail().filter(move |&row| row >= past_window))
    }

    /// The rows of the board from the top of the window up to `end`.
    pub fn rows_from(self, base: usize, end: usize) -> Range<usize> {
        base.saturating_sub(self.rows_behind)..end.min(self.board_rows)
    }

    pub fn rows_in_window(self, base: usize) -> Range<usize> {
        self.rows_from(base, base + self.window_rows - self.rows_behind)
    }

    pub fn bit(self, base: usize, (row, col): Cell) -> usize {
        let rows_below_top = row + self.rows_behind - base;
        let line = if rows_below_top < self.window_rows {
            rows_below_top
        } else {
            self.window_rows + (row - self.tail().start)
        };
        line * self.width + col
    }

    pub fn bit_in_plane(self, base: usize, cell: Cell, plane: usize) -> usize {
        self.bit(base, cell) + plane * self.cols
    }

    pub fn lasting_bit(self, col: usize) -> usize {
        (self.window_rows + self.tail_rows) * self.width + col
    }

    /// The bits of some planes, in every line.
    pub fn bits_of_planes(self, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
        (0..self.lasting_bit(0)).filter(move |bit| is_wanted(bit % self.width / self.cols))
    }

    /// The cells whose bits are set in `key`.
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

pub(super) struct Window {
    pub lines: Lines,
    pub words: usize,
    /// The bits that a slide fills from the line below.
    sliding: Key,
    /// The bits that a slide leaves as they are.
    fixed: Key,
}

impl Window {
    pub fn new(lines: Lines, words: usize) -> Self {
        let window_bits = lines.window_rows * lines.width;
        Self {
            lines,
            words,
            sliding: key_of(0..window_bits - lines.width, words),
            fixed: key_of(window_bits..words * 64, words),
        }
    }

    /// The bits of the cells and marks on one side of a cut.
    pub fn side_bits(&self, cut: usize, side: CutSide) -> Key {
        let is_on_side = |bit: &usize| CutSide::of(bit % self.lines.cols, cut) == side;
        key_of((0..self.lines.bits()).filter(is_on_side), self.words)
    }

    /// Slides the window down by one row from row `base`.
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

    /// When a row of the tail enters the window, its bits go there.
    fn take_in_tail(&self, key: &mut [u64], base: usize) {
        let entering = base + self.lines.window_rows;
        if !self.lines.tail().contains(&entering) {
            return;
        }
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
