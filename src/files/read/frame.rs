//! What people put around a grid: titles, a size line and empty lines.

use super::cell::{characters, fields, is_binary, is_delimiter, is_digits, is_filler};
use super::text::{Line, excerpt, sample};
use crate::error::Result;
use crate::message::Message;

/// This many bytes hold two numbers of any size, and their padding. Longer lines are spared a
/// closer look.
const LONGEST_SIZE_LINE: usize = 64;
/// Two rows with an empty line between them may as well be two grids.
const LEAST_DOUBLE_SPACED_ROWS: usize = 3;

/// The rows of a grid, and what came before them.
pub(super) struct Frame<'a> {
    pub rows: Vec<Line<'a>>,
    pub titles: Vec<Line<'a>>,
    pub size_line: Option<SizeLine<'a>>,
}

/// Says what the lines around the rows are.
#[derive(Clone, Copy)]
pub(super) struct Framing<'t> {
    pub is_empty: fn(&Line) -> bool,
    /// It is given a line and the one below.
    pub is_title: &'t dyn Fn(&Line, Option<&Line>) -> bool,
    pub may_have_size_line: bool,
    /// Whether an empty line after every row means nothing.
    pub may_be_double_spaced: bool,
}

impl Framing<'_> {
    /// Takes as rows what is left without the empty lines at both ends, and without any titles and
    /// size line, which may come in any order.
    pub fn frame<'a>(self, lines: &[Line<'a>]) -> Frame<'a> {
        let mut titles = Vec::new();
        let mut size_line = None;
        let mut body = lines;
        while let [first, rest @ ..] = body {
            if (self.is_title)(first, rest.first()) {
                titles.push(*first);
            } else if self.may_have_size_line
                && size_line.is_none()
                && let Some(size) = SizeLine::parse(first, rest)
            {
                size_line = Some(size);
            } else if !(self.is_empty)(first) {
                break;
            }
            body = rest;
        }
        let last_row = body.iter().rposition(|line| !(self.is_empty)(line));
        let rows = single_spaced(body, self.is_empty).filter(|_| self.may_be_double_spaced);
        Frame {
            rows: rows.unwrap_or_else(|| body[..last_row.map_or(0, |last| last + 1)].to_vec()),
            titles,
            size_line,
        }
    }
}

pub(super) fn skipped_title(title: &Line) -> Message {
    title.remark(format!("skipped the title {}", excerpt(title.text)))
}

/// Gives the rows alone, if a line that `is_gap` comes after each of them.
pub(super) fn single_spaced<'a>(
    lines: &[Line<'a>],
    is_gap: fn(&Line) -> bool,
) -> Option<Vec<Line<'a>>> {
    let first = lines.iter().position(|line| !is_gap(line))?;
    let last = lines.iter().rposition(|line| !is_gap(line))?;
    let body = &lines[first..=last];
    let alternates = |(index, line)| is_gap(line) == (index % 2 == 1);
    let has_last_gap = last + 1 < lines.len();
    let is_sure = has_last_gap || body.len().div_ceil(2) >= LEAST_DOUBLE_SPACED_ROWS;
    let is_double_spaced = body.len() > 1 && is_sure && body.iter().enumerate().all(alternates);
    is_double_spaced.then(|| body.iter().step_by(2).copied().collect())
}

/// A line of two numbers that gives the size of the grid below it.
pub(super) struct SizeLine<'a> {
    line: Line<'a>,
    rows: u64,
    cols: u64,
}

impl<'a> SizeLine<'a> {
    /// Takes a line of two numbers as the size, unless it can be the first row of a matrix that is
    /// two cells wide. `rest` are the lines after it.
    pub fn parse(line: &Line<'a>, rest: &[Line]) -> Option<Self> {
        let (rows, cols) = two_numbers(line)?;
        if rows <= 1 && cols <= 1 {
            let next_row = rest.iter().find(|line| !line.is_empty());
            if next_row.is_none_or(is_two_cells) {
                return None;
            }
        }
        let line = *line;
        Some(Self { line, rows, cols })
    }

    /// Whether the first of these rows is as wide as it says, and is no pair of numbers itself.
    pub fn heads(&self, rows: &[Line]) -> bool {
        let is_of_cells = self.rows <= 1 && self.cols <= 1 && self.line.text.contains(is_delimiter);
        let is_headed = |row: &Line| two_numbers(row).is_none() && self.is_width_of(row);
        !is_of_cells && rows.first().is_some_and(is_headed)
    }

    /// Whether it is the size of just these rows.
    pub fn fits(&self, rows: &[Line]) -> bool {
        self.rows == rows.len() as u64 && rows.iter().any(|row| self.is_width_of(row))
    }

    fn is_width_of(&self, row: &Line) -> bool {
        let marks = fields(row.text).flat_map(characters);
        [fields(row.text).count(), marks.count()].contains(&(self.cols as usize))
    }

    /// Fails if its numbers are cells of the rows too, and it is no longer than they are.
    pub fn check_is_no_row(&self, rows: &[Line]) -> Result<()> {
        let is_a_cell = |number| {
            let mut cells = sample(rows).iter().flat_map(|row| fields(row.text));
            cells.any(|cell| cell == number)
        };
        if self.cols > 2 || !fields(self.line.text).all(is_a_cell) {
            return Ok(());
        }
        Err(self.line.fault(format!(
            "{} may be the size or a row; remove it if it is the size, or else add a column of gaps",
            excerpt(self.line.text)
        )))
    }

    /// Fails unless the rows have this size. Blank lines at the end may count as rows or not.
    pub fn check(&self, rows: &[Line], cols: usize) -> Result<()> {
        let last_drawn = rows.iter().rposition(|line| !line.is_blank());
        let drawn_rows = last_drawn.map_or(0, |last| last + 1);
        let heights = drawn_rows as u64..=rows.len() as u64;
        if heights.contains(&self.rows) && self.cols == cols as u64 {
            return self.check_is_no_row(rows);
        }
        Err(self.line.fault(format!(
            "the size line says {}x{}, but the grid is {drawn_rows}x{cols}",
            self.rows, self.cols
        )))
    }
}

fn two_numbers(line: &Line) -> Option<(u64, u64)> {
    let text = line.text.trim_matches(is_filler);
    // `2,,3` is a row with an empty cell.
    if text.len() > LONGEST_SIZE_LINE || text.matches([',', ';']).count() > 1 {
        return None;
    }
    // `parse` would let a `+` through, which is a corner in many drawings.
    let number = |field: &str| field.parse().ok().filter(|_| is_digits(field));
    match fields(text).collect::<Vec<_>>()[..] {
        [rows, cols] => Some((number(rows)?, number(cols)?)),
        _ => None,
    }
}

/// Whether the line can be a row of a matrix that is two cells wide.
fn is_two_cells(line: &Line) -> bool {
    match fields(line.text).take(3).collect::<Vec<_>>()[..] {
        [run] => run.len() == 2 && is_digits(run),
        [left, right] => [left, right]
            .iter()
            .any(|it| is_digits(it) || is_binary(it)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::read::text::all_lines;

    fn has_size_line(text: &str) -> bool {
        let lines = all_lines(text).unwrap();
        SizeLine::parse(&lines[0], &lines[1..]).is_some()
    }

    #[test]
    fn two_numbers_are_a_size_unless_they_can_be_a_row() {
        for text in ["2 2\n0 1\n0 0", "1 1\n.", "1,1\n\n0"] {
            assert!(has_size_line(text), "{text:?}");
        }
        for text in ["1 1", "1 1\n0 1", "1,0\n\n0,1", "2 2 2", "+2 2"] {
            assert!(!has_size_line(text), "{text:?}");
        }
    }
}
