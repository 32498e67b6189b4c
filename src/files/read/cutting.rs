//! How a row is cut into its cells. Each cell is a slice of its row.

use std::cell::RefCell;
use std::collections::BTreeMap;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use super::cell::{
    characters, fields, has_several_marks, inside_quotes, is_binary, is_delimiter, is_digits,
    is_filler, is_invisible, mark_of, value_of,
};
use super::text::{Line, SAMPLE, sample};
use super::tokens::first_string;
use crate::arith::gcd;

/// The comma is last, since beside either of the others it is a decimal point.
const DELIMITERS: [u8; 3] = *b";\t,";

pub(super) type Cells<'a> = Box<dyn Iterator<Item = &'a str> + 'a>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cutting {
    /// Every character after `indent` is a cell.
    Drawn { indent: usize },
    /// Every other character after `indent` is a cell, since a blank follows each.
    Spaced { indent: usize },
    /// Any number of blanks stand between the cells.
    Words,
    /// A delimiter stands between the cells. Only the columns from `first` to before `end` count.
    Delimited {
        delimiter: u8,
        first: usize,
        end: usize,
    },
}

impl Cutting {
    /// Every character is a cell.
    pub const AS_IT_STANDS: Self = Self::Drawn { indent: 0 };

    /// Finds the delimiter of the rows, if they have one. Every column counts.
    pub(super) fn delimited(rows: &[Line]) -> Option<Self> {
        let rows = sample(rows);
        // A bar is a delimiter only between 0 and 1. Elsewhere it is a wall.
        let is_barred = |line: &Line| {
            let mut cells = line.text.trim().trim_matches('|').split('|');
            line.text.contains('|') && cells.all(|cell| is_binary(cell.trim()))
        };
        // One at the edge of a row is indentation or the row's end, unless no row has two marks.
        let is_sparse = |line: &Line| !has_several_marks(line.text.trim_matches(is_filler));
        let are_sparse = rows.iter().all(is_sparse);
        let is_in = |delimiter, line: &Line| {
            let inner = line.text.trim_matches(|it| !are_sparse && is_padding(it));
            inner.as_bytes().contains(&delimiter)
        };
        let is_used = |&delimiter: &u8| rows.iter().any(|line| is_in(delimiter, line));
        let delimiter = if !rows.is_empty() && rows.iter().all(is_barred) {
            b'|'
        } else {
            DELIMITERS.into_iter().find(is_used)?
        };
        Some(Self::Delimited {
            delimiter,
            first: 0,
            end: usize::MAX,
        })
    }

    /// Leaves out the wholly empty columns at either side.
    pub(super) fn without_margins(self, rows: &[Line]) -> Self {
        let Self::Delimited { delimiter, .. } = self else {
            return self;
        };
        let (mut first, mut end) = (usize::MAX, 0);
        for line in rows {
            for (col, cell) in self.cells(line.text).enumerate() {
                if !cell.is_empty() {
                    (first, end) = (first.min(col), end.max(col + 1));
                }
            }
        }
        Self::Delimited {
            delimiter,
            first,
            end,
        }
    }

    /// Finds the indentation that all the rows of a drawing share, and whether they are spaced.
    pub(super) fn drawn(rows: &[Line]) -> Self {
        let first_marks = rows.iter().filter_map(|line| marked_columns(line).next());
        let indent = first_marks.min().unwrap_or(0);
        let mut pitch = 0;
        for column in rows.iter().flat_map(marked_columns) {
            pitch = gcd(pitch, (column - indent) as u128);
            if pitch == 1 {
                break;
            }
        }
        match pitch {
            2 => Self::Spaced { indent },
            _ => Self::Drawn { indent },
        }
    }

    /// Whether a cell may have several characters.
    pub(super) fn is_table(self) -> bool {
        matches!(self, Self::Words | Self::Delimited { .. })
    }

    pub(super) fn cells(self, row: &str) -> Cells<'_> {
        match self {
            Self::Drawn { indent } => Box::new(characters(row).skip(indent)),
            Self::Spaced { indent } => Box::new(characters(row).skip(indent).step_by(2)),
            Self::Words => Box::new(words(row)),
            Self::Delimited {
                delimiter,
                first,
                end,
            } => Box::new(delimited(row, delimiter).take(end).skip(first)),
        }
    }

    /// Whether each byte of the line is a cell.
    pub(super) fn is_bytewise(self, line: &Line) -> bool {
        self == Self::AS_IT_STANDS && line.is_ascii
    }

    /// The number of cells in the line.
    pub fn width(self, line: &Line) -> usize {
        if self.is_bytewise(line) {
            line.text.len()
        } else {
            self.cells(line.text).count()
        }
    }
}

/// Whether the rows are values with blanks between them, though perhaps with a fault or two.
pub(super) fn are_values(rows: &[Line]) -> bool {
    let rows = sample(rows);
    let widths = || rows.iter().map(|line| fields(line.text).count());
    if widths().all(|width| width == 1) {
        // `0E0` is a maze's goal between two cells.
        let is_one_value = |cell: &str| is_binary(cell) && cell != "0E0" && cell != "1E0";
        return rows.iter().flat_map(|it| fields(it.text)).all(is_one_value);
    }
    let most_are = |test: fn(&str) -> bool| {
        let cells = rows.iter().flat_map(|it| fields(it.text).take(SAMPLE));
        let (such, others): (Vec<_>, Vec<_>) = cells.partition(|cell| test(cell));
        such.len() > others.len()
    };
    let is_even = widths().min() == widths().max();
    is_even && most_are(|cell| value_of(cell).is_some()) || most_are(is_spelled_out)
}

/// Whether the cell is a value such as `1.0` or `True`, which is no run of marks.
pub(super) fn is_spelled_out(cell: &str) -> bool {
    has_several_marks(cell) && value_of(cell).is_some() && !is_digits(cell)
}

/// Whether the rows have blanks between their marks, and no two marks side by side.
pub(super) fn are_loose(rows: &[Line]) -> bool {
    let runs = |line: &Line<'_>| line.text.split_whitespace().count();
    let is_loose = |line: &Line| runs(line) == marked_columns(line).count();
    rows.iter().all(is_loose) && rows.iter().any(|line| runs(line) > 1)
}

/// Gives the columns of a line that hold something other than whitespace.
pub(super) fn marked_columns(line: &Line) -> impl Iterator<Item = usize> {
    let columns = characters(line.text).enumerate();
    columns
        .filter(|(_, mark)| !mark.starts_with(char::is_whitespace))
        .map(|(column, _)| column)
}

/// Whether the cell is blank or empty.
pub(super) fn is_blank(cell: &str) -> bool {
    mark_of(cell) == Some(' ')
}

/// Gives the runs between blanks. One in quotes may have blanks in it.
fn words(row: &str) -> impl Iterator<Item = &str> {
    let mut rest = row;
    std::iter::from_fn(move || {
        // Most words are one digit, and are spared the rest.
        if let [b'0'..=b'9', b' ', ..] = rest.as_bytes() {
            let (digit, after) = rest.split_at(1);
            rest = &after[1..];
            return Some(digit);
        }
        rest = rest.trim_start_matches(is_padding);
        let word = first_string(rest).or_else(|| rest.split_whitespace().next())?;
        rest = &rest[word.len()..];
        Some(bare(word))
    })
}

/// Gives the fields of a row of CSV.
fn delimited(row: &str, delimiter: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(row);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let end = match text.starts_with('"') {
            true => end_of_quoted_field(text, delimiter),
            false => text.bytes().position(|byte| byte == delimiter),
        };
        rest = end.map(|end| &text[end + 1..]);
        Some(bare(&text[..end.unwrap_or(text.len())]))
    })
}

/// Finds the delimiter after the field that the text starts with.
fn end_of_quoted_field(text: &str, delimiter: u8) -> Option<usize> {
    thread_local! {
        /// To make a reader takes as long as to read a thousand fields, so they are kept.
        static READERS: RefCell<BTreeMap<u8, Reader>> = RefCell::default();
    }
    // No text has a NUL, so a row is one record even if a list has wrapped it onto many lines.
    let make = || {
        ReaderBuilder::new()
            .delimiter(delimiter)
            .terminator(Terminator::Any(0))
            .build()
    };
    READERS.with_borrow_mut(|readers| {
        let reader = readers.entry(delimiter).or_insert_with(make);
        reader.reset();
        let mut length = 0;
        while length < text.len() {
            // The field is taken from the text, so its copy is dropped.
            let (result, read, _) = reader.read_field(&text.as_bytes()[length..], &mut [0; 32]);
            length += read;
            if let ReadFieldResult::Field { .. } = result {
                return Some(length - 1);
            }
        }
        None
    })
}

/// Takes the padding and the quotes off a field.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::read::text::all_lines;

    #[test]
    fn rows_are_cut_into_their_cells() {
        for (text, cells) in [
            ("\t1 0;", "1|0"),
            (",1,,0,", "1||0"),
            ("1,0;0,0", "1,0|0,0"),
            ("\"1,0\",\"0,0\"", "1,0|0,0"),
            ("'#' ' ' '.'", "#| |."),
        ] {
            let rows = all_lines(text).unwrap();
            let cutting = Cutting::delimited(&rows).unwrap_or(Cutting::Words);
            let cut: Vec<_> = cutting.without_margins(&rows).cells(text).collect();
            assert_eq!(cut.join("|"), cells);
        }
    }
}
