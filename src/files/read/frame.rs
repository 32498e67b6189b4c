//! What people put around a grid: titles, a size line and empty lines.

use std::borrow::Cow;

use super::cell::{characters, fields, is_binary, is_digits, is_filler};
use super::role::Role;
use super::text::{Line, excerpt, sample};
use crate::error::{Error, Result};
use crate::message::{Message, message};

/// This many bytes hold two numbers of any size, and their padding. Longer lines are spared a
/// closer look.
const LONGEST_SIZE_LINE: usize = 64;
/// Two rows with an empty line between them may as well be two grids.
const LEAST_DOUBLE_SPACED_ROWS: usize = 3;

/// The rows of a grid, and what came before them.
pub(super) struct Frame<'a> {
    pub rows: Cow<'a, [Line<'a>]>,
    titles: Vec<Line<'a>>,
    size_line: Option<SizeLine<'a>>,
}

/// The size of a grid, in cells.
#[derive(Clone, Copy)]
pub(super) struct GridSize {
    pub rows: usize,
    pub cols: usize,
}

impl<'a> Frame<'a> {
    /// Takes every line as a row.
    pub fn bare(rows: &'a [Line<'a>]) -> Self {
        Self {
            rows: rows.into(),
            titles: Vec::new(),
            size_line: None,
        }
    }

    /// Takes every line as a row, but for a size line at the very top.
    pub fn verbatim(lines: &'a [Line<'a>]) -> Self {
        let size_line = match lines {
            [first, rest @ ..] => SizeLine::parse(first, rest),
            [] => None,
        };
        let rows = &lines[usize::from(size_line.is_some())..];
        Self {
            rows: single_spaced(rows, |line| line.text.is_empty()).unwrap_or(rows.into()),
            titles: Vec::new(),
            size_line,
        }
    }

    /// Skips the titles at the top, and takes the rest as [`Self::verbatim`] does.
    pub fn verbatim_below(lines: &'a [Line<'a>], is_title: impl Fn(&Line) -> bool) -> Self {
        let titles = lines.iter().take_while(|line| is_title(line)).count();
        Self {
            titles: lines[..titles].to_vec(),
            ..Self::verbatim(&lines[titles..])
        }
    }

    /// Takes as rows what is left without the empty lines at both ends, and without any titles and
    /// size line, which may come in any order.
    pub fn trimmed(lines: &'a [Line<'a>], is_title: impl Fn(&Line) -> bool) -> Self {
        Self::trimmed_of(is_empty, lines, is_title)
    }

    /// Trims the lines as [`Self::trimmed`] does, with `is_empty` to say which lines are empty.
    pub fn trimmed_of(
        is_empty: fn(&Line) -> bool,
        lines: &'a [Line<'a>],
        is_title: impl Fn(&Line) -> bool,
    ) -> Self {
        let mut frame = Self::bare(&[]);
        let mut body = lines;
        while let [first, rest @ ..] = body {
            if is_title(first) {
                frame.titles.push(*first);
            } else if frame.size_line.is_none()
                && let Some(size_line) = SizeLine::parse(first, rest)
            {
                frame.size_line = Some(size_line);
            } else if !is_empty(first) {
                break;
            }
            body = rest;
        }
        frame.rows = rows_of(body, is_empty);
        frame
    }

    /// Trims the lines as [`Self::trimmed`] does, but takes two numbers as two cells, and never as
    /// a size.
    pub fn with_no_size_line(lines: &'a [Line<'a>], is_title: impl Fn(&Line) -> bool) -> Self {
        let is_heading = |line: &&Line| is_empty(line) || is_title(line);
        let (heading, body) = lines.split_at(lines.iter().take_while(is_heading).count());
        let titles = heading.iter().filter(|line| !is_empty(line));
        Self {
            rows: rows_of(body, is_empty),
            titles: titles.copied().collect(),
            size_line: None,
        }
    }

    /// Takes the words out of the titles above and below the rows. Their lines stay as empty rows,
    /// so that each cell keeps its place.
    pub fn blank_titles(&mut self, is_title: impl Fn(&Line) -> bool) {
        let is_row = |line: &Line| !line.is_blank() && !is_title(line);
        let top = self.rows.iter().position(is_row).unwrap_or(0);
        let bottom = self.rows.iter().rposition(is_row).unwrap_or(0);
        for row in (0..top).chain(bottom + 1..self.rows.len()) {
            let line = self.rows[row];
            if is_title(&line) {
                self.titles.push(line);
                self.rows.to_mut()[row] = line.emptied();
            }
        }
    }

    /// Fails at a line among the rows that may be the start of another grid.
    pub fn check_is_one_grid(&self, role: Role, is_title: impl Fn(&Line) -> bool) -> Result<()> {
        self.check_no_heading_within(role, is_title)?;
        let is_blank = |line: &&Line| line.is_blank() && !line.text.contains('\t');
        match self.rows.iter().find(is_blank) {
            Some(blank) => Err(blank.fault(message!(
                "more follows the blank line or the bracket that ends the grid; write an empty row \
                 out in full; {}",
                role.how_to_give_several()
            ))),
            None => Ok(()),
        }
    }

    /// Fails at a title or a size line among the rows. A blank line may be a row.
    pub fn check_no_heading_within(
        &self,
        role: Role,
        is_title: impl Fn(&Line) -> bool,
    ) -> Result<()> {
        for (index, line) in self.rows.iter().enumerate().skip(1) {
            let rest = &self.rows[index + 1..];
            let is_size = SizeLine::parse(line, rest).is_some_and(|size| size.heads(rest));
            if is_size || is_title(line) {
                let text = excerpt(line.text);
                let advice = role.how_to_give_several();
                return Err(line.fault(message!("{text} is no row of the grid; {}", advice)));
            }
        }
        Ok(())
    }

    /// Fails if a title is more likely a row with a fault in it.
    pub fn check_titles(&self, is_faulty_row: impl Fn(&Line) -> bool) -> Result<()> {
        match self.titles.iter().find(|title| is_faulty_row(title)) {
            Some(title) => Err(title.fault(format!(
                "{} is a row with words in it; write just its cells, or remove it if it is a title",
                excerpt(title.text)
            ))),
            None => Ok(()),
        }
    }

    /// Measures the grid, where `width` counts a line's cells. Fails if the size line says
    /// otherwise, or if there is no cell.
    pub fn size(&self, width: impl Fn(&Line) -> usize) -> Result<GridSize> {
        let rows = self.rows.len();
        let cols = self.rows.iter().map(width).max().unwrap_or(0);
        if let Some(size_line) = &self.size_line {
            size_line.check(&self.rows, cols)?;
        }
        if cols == 0 {
            return Err(self.no_grid());
        }
        Ok(GridSize { rows, cols })
    }

    fn no_grid(&self) -> Error {
        match self.titles.first() {
            Some(title) => title.fault(format!(
                "{} is no row of a grid, and none follows",
                excerpt(title.text)
            )),
            None => Error::input("the file holds no grid"),
        }
    }

    /// Gives a note for each line above the rows that may have been meant as one.
    pub fn notes(&self) -> Vec<Message> {
        let doubt = self
            .size_line
            .as_ref()
            .and_then(|size| size.doubt(&self.rows));
        self.titles.iter().map(skipped_title).chain(doubt).collect()
    }
}

pub(super) fn skipped_title(title: &Line) -> Message {
    title.remark(format!("skipped the title {}", excerpt(title.text)))
}

/// Whether the line is all filler: blank, or a spreadsheet's empty row.
pub(super) fn is_empty(line: &Line) -> bool {
    line.text.chars().all(is_filler)
}

/// Gives the lines without the empty ones at the end, or without one after every row.
fn rows_of<'a>(body: &'a [Line<'a>], is_empty: fn(&Line) -> bool) -> Cow<'a, [Line<'a>]> {
    let last_filled = body.iter().rposition(|line| !is_empty(line));
    let rows = &body[..last_filled.map_or(0, |last| last + 1)];
    single_spaced(body, is_empty).unwrap_or(rows.into())
}

/// Gives the rows alone, if a line that `is_gap` comes after each of them.
fn single_spaced<'a>(
    lines: &[Line<'a>],
    is_gap: impl Fn(&Line) -> bool,
) -> Option<Cow<'a, [Line<'a>]>> {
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
    pub rows: u64,
    pub cols: u64,
}

impl<'a> SizeLine<'a> {
    /// Takes a line of two numbers as the size, unless it can be the first row of a matrix that is
    /// two cells wide. `rest` are the lines after it.
    pub fn parse(line: &Line<'a>, rest: &[Line]) -> Option<Self> {
        let (rows, cols) = two_numbers(line)?;
        if rows <= 1 && cols <= 1 {
            let next_row = rest.iter().find(|line| !is_empty(line));
            if next_row.is_none_or(is_two_cells) {
                return None;
            }
        }
        let line = *line;
        Some(Self { line, rows, cols })
    }

    /// Gives a note if its numbers are cells of the rows too, and it is no longer than they are.
    pub fn doubt(&self, rows: &[Line]) -> Option<Message> {
        let is_a_cell = |number| {
            let mut cells = sample(rows).iter().flat_map(|row| fields(row.text));
            cells.any(|cell| cell == number)
        };
        (self.cols <= 2 && fields(self.line.text).all(is_a_cell)).then(|| {
            let text = excerpt(self.line.text);
            self.line.remark(format!(
                "took {text} as the size; if it is a row, put the size above it"
            ))
        })
    }

    /// Whether the first of these rows is as wide as it says, and is no pair of numbers itself.
    fn heads(&self, rows: &[Line]) -> bool {
        rows.first().is_some_and(|row| {
            let marks = fields(row.text).flat_map(characters);
            let widths = [fields(row.text).count(), marks.count()];
            two_numbers(row).is_none() && widths.contains(&(self.cols as usize))
        })
    }

    /// Fails unless the rows have this size. Blank lines at the end may count as rows or not.
    fn check(&self, rows: &[Line], cols: usize) -> Result<()> {
        let last_drawn = rows.iter().rposition(|line| !line.is_blank());
        let drawn_rows = last_drawn.map_or(0, |last| last + 1);
        let heights = drawn_rows as u64..=rows.len() as u64;
        if heights.contains(&self.rows) && self.cols == cols as u64 {
            return Ok(());
        }
        Err(self.line.fault(format!(
            "the size line says {}x{}, but the grid is {drawn_rows}x{cols}",
            self.rows, self.cols
        )))
    }
}

fn two_numbers(line: &Line) -> Option<(u64, u64)> {
    let text = line.text.trim_matches(is_filler);
    if text.len() > LONGEST_SIZE_LINE {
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
            .any(|cell| is_digits(cell) || is_binary(cell)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::read::text::all_lines;

    fn has_size_line(text: &str) -> bool {
        let lines = all_lines(text).unwrap();
        Frame::verbatim(&lines).size_line.is_some()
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
