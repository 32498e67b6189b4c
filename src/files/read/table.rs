//! Rows whose cells are separated, as a spreadsheet or a program writes them.

use super::cell::{
    QUOTES, characters, has_several_marks, is_binary, is_delimiter, is_filler, is_invisible,
};
use super::text::{Line, excerpt, sample};
use crate::error::Result;
use crate::message::{Message, message};

/// The comma is last, since beside either of the others it is a decimal point.
const DELIMITERS: [char; 3] = [';', '\t', ','];

/// The text of each cell of a line, as a slice of it.
pub(super) type CellTexts<'a> = Box<dyn Iterator<Item = &'a str> + 'a>;

/// Says how to cut one table into cells. In a row with no delimiter they are separated by
/// blanks, or else written together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableCutting {
    pub delimiter: Option<char>,
    /// The columns before this one are empty in every row.
    first_col: usize,
    /// The columns from this one on are empty in every row.
    end_col: usize,
}

impl TableCutting {
    /// Finds the format in which every column counts, even if it is empty.
    pub fn with_margins(rows: &[Line]) -> Self {
        Self {
            delimiter: delimiter_of(sample(rows)),
            first_col: 0,
            end_col: usize::MAX,
        }
    }

    /// Finds the format that leaves out the wholly empty columns at either side.
    pub fn of(rows: &[Line]) -> Self {
        let whole = Self::with_margins(rows);
        if whole.delimiter.is_none() {
            return whole;
        }
        let mut first_col = usize::MAX;
        let mut end_col = 0;
        for line in rows {
            let cells = whole.cells(line.text).enumerate();
            let mut filled = cells.filter(|(_, cell)| !cell.is_empty());
            if let Some(first) = filled.next() {
                first_col = first_col.min(first.0);
                end_col = end_col.max(filled.last().unwrap_or(first).0 + 1);
            }
        }
        Self {
            first_col: first_col.min(end_col),
            end_col,
            ..whole
        }
    }

    pub fn cells(self, line: &str) -> CellTexts<'_> {
        let row = inside_quotes(line.trim()).unwrap_or(line);
        if let Some(delimiter) = self.delimiter
            && row.contains(delimiter)
        {
            let cells = split(row, move |mark| mark == delimiter);
            return Box::new(cells.take(self.end_col).skip(self.first_col));
        }
        let row = row.trim_matches(is_padding);
        if is_written_together(row) {
            Box::new(characters(row))
        } else {
            Box::new(split(row, char::is_whitespace).filter(|cell| !cell.is_empty()))
        }
    }

    /// Fails unless the rows are equally long, and `fault_in` finds nothing wrong with any cell.
    pub fn check(self, rows: &[Line], fault_in: impl Fn(&str) -> Option<Message>) -> Result<()> {
        let mut expected = None;
        for line in rows {
            let mut width = 0;
            for cell in self.cells(line.text) {
                width += 1;
                match fault_in(cell) {
                    Some(cause) if cell.is_empty() => {
                        return Err(line.fault(message!("cell {width} {}", cause)));
                    }
                    Some(cause) => {
                        let cell = excerpt(cell);
                        return Err(line.fault(message!("{cell} {}", cause)));
                    }
                    None => {}
                }
            }
            let expected = *expected.get_or_insert(width);
            if width != expected {
                return Err(line.fault(format!(
                    "{width} cells, but line {} has {expected}; rows must be equally long",
                    rows[0].number
                )));
            }
        }
        Ok(())
    }
}

fn delimiter_of(rows: &[Line]) -> Option<char> {
    let first_in = |part_of: fn(&str) -> &str| {
        let is_used = |&delimiter: &char| {
            rows.iter()
                .any(|line| part_of(line.text).contains(delimiter))
        };
        DELIMITERS.into_iter().find(is_used)
    };
    // A delimiter at the edge of a row may be indentation or the row's end, unless there is no
    // other.
    let is_sparse = |line: &Line| !has_several_marks(line.text.trim_matches(is_filler));
    // A bar is a delimiter only between 0 and 1. Elsewhere it is a wall.
    let is_barred = |line: &Line| {
        let mut cells = line.text.trim().trim_matches('|').split('|');
        line.text.contains('|') && cells.all(|cell| is_binary(cell.trim()))
    };
    if rows.iter().all(is_barred) && !rows.is_empty() {
        Some('|')
    } else if rows.iter().all(is_sparse) {
        first_in(|row| row)
    } else {
        first_in(|row| row.trim_matches(is_padding))
    }
}

/// Whether the row is one run of cells. `1.0` and `True` are one cell, but `0E0` is a maze's goal
/// between two others.
fn is_written_together(row: &str) -> bool {
    let is_one_value = is_binary(row) && !row.chars().all(|mark| "01E".contains(mark));
    !is_one_value && !row.contains(char::is_whitespace)
}

/// Gives the cells between separators, without their padding and quotes.
fn split(row: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut open_quote = None;
    let mut is_at_start = true;
    let ends_cell = move |mark: char| {
        if let Some(quote) = open_quote {
            open_quote = (mark != quote).then_some(quote);
            return false;
        }
        if is_at_start && QUOTES.contains(&mark) {
            open_quote = Some(mark);
        }
        let ends_cell = is_separator(mark);
        is_at_start = ends_cell || is_at_start && mark == ' ';
        ends_cell
    };
    row.split(ends_cell).map(bare)
}

#[inline]
fn bare(field: &str) -> &str {
    if let [b'0'..=b'9'] = field.as_bytes() {
        return field;
    }
    let field = field.trim_matches(is_padding);
    match inside_quotes(field) {
        Some(" ") => &field[1..2],
        Some(inside) => inside.trim(),
        None => field,
    }
}

fn is_padding(mark: char) -> bool {
    mark.is_whitespace() || is_delimiter(mark) || is_invisible(mark)
}

/// Gives what is inside the quotes, if the text is one quoted string.
pub(super) fn inside_quotes(text: &str) -> Option<&str> {
    QUOTES.into_iter().find_map(|quote| {
        let inside = text.strip_prefix(quote)?.strip_suffix(quote)?;
        (!inside.contains(quote)).then_some(inside)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::read::text::all_lines;

    #[test]
    fn rows_are_cut_into_their_cells() {
        for (text, cells) in [
            ("101", "1|0|1"),
            ("1.0", "1.0"),
            ("0E0", "0|E|0"),
            ("\t1 0;", "1|0"),
            (",1,,0,", "1||0"),
            ("1,0;0,0", "1,0|0,0"),
            ("\"1,0\",\"0,0\"", "1,0|0,0"),
            ("\"1,0\"", "1|0"),
            ("'#' ' ' '.'", "#| |."),
        ] {
            let table = TableCutting::of(&all_lines(text).unwrap());
            assert_eq!(table.cells(text).collect::<Vec<_>>().join("|"), cells);
        }
    }
}
