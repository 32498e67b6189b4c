//! What people put around a grid: titles, a size line and empty lines.

use super::spacing::{Spacing, fields, is_empty, is_filler};
use super::text::{Line, excerpt};
use crate::error::{Error, Result};

/// The rows of a grid, and what came before them.
pub(super) struct Frame<'a> {
    pub rows: &'a [Line<'a>],
    titles: Vec<&'a Line<'a>>,
    size_line: Option<SizeLine<'a>>,
}

/// What to make of a line of words before the grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Words {
    AreTitles,
    AreRows,
}

/// The size of a grid, in cells.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub rows: usize,
    pub cols: usize,
}

impl<'a> Frame<'a> {
    fn bare(rows: &'a [Line<'a>]) -> Self {
        Self {
            rows,
            titles: Vec::new(),
            size_line: None,
        }
    }

    /// Every line is a row, but for a size line at the very top.
    pub fn verbatim(lines: &'a [Line<'a>]) -> Self {
        let mut frame = Self::bare(lines);
        if let [first, rest @ ..] = lines
            && let Some(size_line) = SizeLine::parse(first, rest)
        {
            frame.size_line = Some(size_line);
            frame.rows = rest;
        }
        frame
    }

    /// The rows are what is left without the empty lines at both ends, and without any titles and
    /// size line, which may come in any order.
    pub fn trimmed(lines: &'a [Line<'a>], words: Words) -> Self {
        let last_filled = lines.iter().rposition(|line| !is_empty(line));
        let end = last_filled.map_or(0, |last| last + 1);
        let mut frame = Self::bare(&lines[..end]);
        while let [first, rest @ ..] = frame.rows {
            if words == Words::AreTitles && is_title(first) {
                frame.titles.push(first);
            } else if frame.size_line.is_none()
                && let Some(size_line) = SizeLine::parse(first, rest)
            {
                frame.size_line = Some(size_line);
            } else if !is_empty(first) {
                break;
            }
            frame.rows = rest;
        }
        frame
    }

    /// The size of the grid, where `width` gives a line's cells. Fails if the size line says
    /// otherwise, or if there is no cell.
    pub fn size(&self, width: impl Fn(&Line) -> usize) -> Result<Size> {
        let rows = self.rows.len();
        let cols = self.rows.iter().map(width).max().unwrap_or(0);
        if let Some(size_line) = &self.size_line {
            size_line.check(self.rows, cols)?;
        }
        if cols == 0 {
            return Err(self.no_grid());
        }
        Ok(Size { rows, cols })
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

    /// A note for each title, in case it was meant as a row.
    pub fn notes(&self) -> Vec<String> {
        let note = |title: &&Line| {
            let text = excerpt(title.text);
            format!("line {}: skipped the title {text}", title.number)
        };
        self.titles.iter().map(note).collect()
    }
}

/// A line of two numbers that gives the size of the grid below it.
struct SizeLine<'a> {
    line: &'a Line<'a>,
    rows: u64,
    cols: u64,
}

impl<'a> SizeLine<'a> {
    /// Takes a line of two numbers as the size, unless it can be the first row of a matrix that is
    /// two cells wide. `rest` are the lines after it.
    fn parse(line: &'a Line<'a>, rest: &[Line]) -> Option<Self> {
        let mut fields = fields(line.text);
        let rows = unsigned(fields.next()?)?;
        let cols = unsigned(fields.next()?)?;
        if fields.next().is_some() {
            return None;
        }
        let is_binary_pair = rows <= 1 && cols <= 1 && is_two_digits(line);
        if is_binary_pair {
            let next_row = rest.iter().find(|line| !is_empty(line));
            if next_row.is_none_or(is_two_digits) {
                return None;
            }
        }
        Some(Self { line, rows, cols })
    }

    /// Blank lines at the end may count as rows or not.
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

/// A number in digits alone. `parse` would let a `+` through, which is a corner in many drawings.
fn unsigned(field: &str) -> Option<u64> {
    if field.starts_with('+') {
        return None;
    }
    field.parse().ok()
}

fn is_two_digits(line: &Line) -> bool {
    let mut marks = Spacing::Separated.marks(line.text);
    matches!(
        [marks.next(), marks.next(), marks.next()],
        [Some('0'..='9'), Some('0'..='9'), None]
    )
}

/// Whether most of the line is words.
pub(super) fn is_title(line: &Line) -> bool {
    let runs_of_letters = line.text.split(|mark: char| !mark.is_alphabetic());
    let words = runs_of_letters.filter(|run| is_word(run));
    let in_words: usize = words.map(|word| word.chars().count()).sum();
    let marks = line.text.chars().filter(|&mark| !is_filler(mark));
    in_words > 0 && 2 * in_words > marks.count()
}

/// A word has two different letters. A run of just one, such as `XXxx`, could be cells.
fn is_word(run: &str) -> bool {
    let mut letters = run.chars().flat_map(char::to_lowercase);
    let Some(first) = letters.next() else {
        return false;
    };
    letters.any(|letter| letter != first)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::text::all_lines;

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

    #[test]
    fn a_title_is_mostly_words() {
        let lines = all_lines("Floor 2\nPlan,,,,,,\nXXxx\n#SE#\n...").unwrap();
        let titles: Vec<_> = lines.iter().map(is_title).collect();
        assert_eq!(titles, [true, true, false, false, false]);
    }
}
