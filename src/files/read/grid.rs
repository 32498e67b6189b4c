//! A grid of marks, which is what the rows of any form come to.

use super::cell::{is_filler, mark_of, value_of};
use super::cutting::{self, Cutting, is_blank};
use super::form::BlockKind;
use super::free::names_blanks;
use super::layers::Layers;
use super::reader::{ReadAs, Reader};
use super::text::{Line, SAMPLE, excerpt, sample};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Cell, CellSet, Lattice, Point};
use crate::message::{Message, message};
use crate::setting::Setting;

/// Fewer numbers than this are no header, since `0,1` is a row like any other.
const LEAST_NUMBERING: usize = 3;

/// Some rows, and how they are cut into cells. A [`Cell`] of it counts its rows through all layers.
pub(super) struct Grid<'a> {
    pub rows: Vec<Line<'a>>,
    /// The row with which each layer starts.
    pub tops: Vec<usize>,
    pub cutting: Cutting,
    /// Whether most cells are values, such as 0 and 1.
    pub is_matrix: bool,
    /// Whether a value is 0. Then a blank is no gap, but a value that is missing.
    pub has_zero: bool,
    /// Whether the cells are words, such as `wall` and `floor`.
    pub has_words: bool,
}

impl<'a> Grid<'a> {
    /// Finds how the rows of these layers are cut.
    pub fn cut(layers: Layers<'a>, kind: BlockKind, reader: &Reader, has_words: bool) -> Self {
        let mut grid = Self::cut_by(Cutting::AS_IT_STANDS, layers);
        grid.has_words = has_words;
        if reader.lattice.is_slanted() || kind == BlockKind::Map {
            return grid;
        }
        let free = reader.free.as_deref();
        let keeps_blanks = free.is_some_and(names_blanks);
        let names_values = free.is_some_and(|it| it.contains(char::is_alphanumeric));
        let are_values = || cutting::are_values(&grid.rows) && (!keeps_blanks || names_values);
        let are_lists = matches!(kind, BlockKind::Lists | BlockKind::Tuples);
        grid.cutting = match Cutting::delimited(&grid.rows).filter(|it| !is_free(*it, free)) {
            Some(whole) if keeps_blanks => whole,
            Some(whole) => whole.without_margins(&grid.rows),
            None if are_lists || has_words || are_values() => Cutting::Words,
            None if keeps_blanks => return grid,
            None => Cutting::drawn(&grid.rows),
        };
        let marks = grid.first_cells().filter(|cell| !is_blank(cell));
        let (values, others): (Vec<_>, Vec<_>) = marks.partition(|it| value_of(it).is_some());
        grid.is_matrix = values.len() > others.len();
        grid.has_zero = grid.is_matrix && grid.cells().any(|(_, it)| mark_of(it) == Some('0'));
        if !grid.cutting.is_table() {
            grid.trim_rows();
        }
        grid
    }

    pub fn cut_by(cutting: Cutting, layers: Layers<'a>) -> Self {
        let mut tops = Vec::new();
        let mut rows = Vec::new();
        for layer in layers {
            tops.push(rows.len());
            rows.extend(layer);
        }
        Self {
            rows,
            tops,
            cutting,
            is_matrix: false,
            has_zero: false,
            has_words: false,
        }
    }

    /// Drops the blanks that end a row. A matrix has no gaps, so its rows may be indented anyhow.
    fn trim_rows(&mut self) {
        let is_one_run = |line: &Line| !line.text.trim_matches(is_filler).contains(is_filler);
        let are_runs = self.has_zero && self.rows.iter().all(is_one_run);
        for line in &mut self.rows {
            *line = line.narrowed_to(match are_runs {
                true => line.text.trim_matches(is_filler),
                false => line.text.trim_end(),
            });
        }
        if are_runs {
            self.cutting = Cutting::AS_IT_STANDS;
        }
    }

    pub fn cols(&self) -> usize {
        let widths = self.rows.iter().map(|line| self.cutting.width(line));
        widths.max().unwrap_or(0)
    }

    /// Gives the text of each cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, &'a str)> {
        self.rows.iter().enumerate().flat_map(|(row, line)| {
            let cells = self.cutting.cells(line.text).enumerate();
            cells.map(move |(col, text)| ((row, col), text))
        })
    }

    /// Gives the cells near the top left corner.
    pub fn first_cells(&self) -> impl Iterator<Item = &'a str> {
        let rows = sample(&self.rows).iter();
        rows.flat_map(|line| self.cutting.cells(line.text).take(SAMPLE))
    }

    pub fn point_of(&self, (row, col): Cell) -> Point {
        let layer = self.tops.partition_point(|&top| top <= row) - 1;
        (layer, row - self.tops[layer], col)
    }

    pub fn line_of(&self, (layer, row, _): Point) -> &Line<'a> {
        &self.rows[self.tops[layer] + row]
    }

    /// Makes the error for a cell. `cause` ends a sentence that starts with it.
    pub fn fault(&self, (row, col): Cell, text: &str, cause: Message) -> Error {
        let cell = match text.is_empty() {
            true => format!("cell {}", col + 1),
            false => excerpt(text),
        };
        self.rows[row].fault(message!("{cell} {}", cause))
    }

    /// Gives some of its cells as those of a lattice that is not slanted, in the box of the grid.
    pub fn cell_set(&self, lattice: Lattice, cells: Bitboard) -> Result<CellSet> {
        if lattice.is_drawn_as_stored() {
            return Ok(cells.into());
        }
        let bottoms = self.tops.iter().copied().skip(1).chain([self.rows.len()]);
        let heights = bottoms.zip(&self.tops).map(|(bottom, top)| bottom - top);
        let sides = [self.tops.len(), heights.max().unwrap_or(0), cells.cols()];
        let points = cells.cells().map(|cell| self.point_of(cell));
        let coordinates = points.map(|point| <[_; 3]>::from(point).map(|at| at as i128));
        CellSet::full(lattice, sides.map(|side| side as u64)).with_cells(coordinates)
    }

    /// Fails unless the rows of a table or a matrix are equally long.
    pub fn check_is_rectangle(&self) -> Result<()> {
        let [first, ..] = &self.rows[..] else {
            return Ok(());
        };
        let expected = self.cutting.width(first);
        let is_odd = |line: &&Line| self.cutting.width(line) != expected;
        match self.rows.iter().find(is_odd) {
            Some(odd) if self.is_matrix || self.cutting.is_table() => Err(odd.fault(format!(
                "its length is {}, but that of line {} is {expected}; rows must be equally long",
                self.cutting.width(odd),
                first.number
            ))),
            _ => Ok(()),
        }
    }

    /// Fails if the first row or column of a table counts up, as a header or an index does.
    pub fn check_has_no_numbering(&self, reader: &Reader) -> Result<()> {
        if !self.cutting.is_table() || reader.read_as == Some(ReadAs::Matrix) {
            return Ok(());
        }
        let first_cell = |line: &Line<'a>| self.cutting.cells(line.text).next();
        let part = match self.rows.first() {
            Some(first) if counts_up(self.cutting.cells(first.text)) => "row numbers the columns",
            _ if counts_up(self.rows.iter().filter_map(first_cell)) => "column numbers the rows",
            _ => return Ok(()),
        };
        Err(self.rows[0].fault(message!(
            "the first {part}; save the table without these numbers, or if they are cells, give {} \
             matrix",
            Setting::ReadAs
        )))
    }

    /// Whether a column of blanks parts a drawing from top to bottom.
    pub fn has_blank_column(&self) -> bool {
        let mut is_marked = vec![false; self.cols()];
        for ((_, col), text) in self.cells() {
            is_marked[col] |= !is_blank(text);
        }
        is_marked
            .split(|&it| !it)
            .filter(|run| !run.is_empty())
            .nth(1)
            .is_some()
    }
}

/// Whether the user named the delimiter as a free mark. In `.,o` it is no more than a separator.
fn is_free(cutting: Cutting, free: Option<&str>) -> bool {
    let (Cutting::Delimited { delimiter, .. }, Some(free)) = (cutting, free) else {
        return false;
    };
    let delimiter = char::from(delimiter);
    free.contains(delimiter) && !free.trim_matches(is_filler).contains(delimiter)
}

/// Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..., after any empty corner.
fn counts_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut values = cells.skip_while(|cell| cell.is_empty()).map(value_of);
    let Some(Some(first @ (0.0 | 1.0))) = values.next() else {
        return false;
    };
    let mut length = 1;
    for value in values {
        if value != Some(first + length as f64) {
            return false;
        }
        length += 1;
    }
    length >= LEAST_NUMBERING
}
