//! The tests that tell a matrix of values from a drawing, and that check its rows.

use super::cell::{fields, has_several_marks, is_binary, mark_of, value_of};
use super::role::Role;
use super::table::TableCutting;
use super::text::{Line, SAMPLE, sample};
use crate::error::Result;
use crate::message::Message;

/// Fewer numbers than this are no header, since `0,1` is a row like any other.
const LEAST_NUMBERING: usize = 3;

pub(super) const EMPTY_CELL: &str = "is empty; every cell needs a value";
pub(super) const NOT_ONE_CELL: &str =
    "is no valid cell; mend it, or remove the line if it is no row";

/// Rows that may be a matrix.
pub(super) struct MatrixRows<'a> {
    pub rows: &'a [Line<'a>],
    pub table: TableCutting,
    pub role: Role,
    /// The text with which the user named the free cells.
    pub free: Option<&'a str>,
}

impl MatrixRows<'_> {
    /// Whether the rows are meant as a matrix, though perhaps a faulty one.
    pub fn is_meant(&self) -> bool {
        if self.rows.is_empty() || self.has_free_blanks() {
            return false;
        }
        let mut has_marker = false;
        for cell in self.cells().filter(|cell| value_of(cell).is_none()) {
            if self.is_marker(cell) {
                has_marker = true;
            } else if !cell.is_empty() {
                return self.is_mostly_binary();
            }
        }
        if !has_marker {
            return true;
        }
        // Digits and markers alone can also be a drawing whose walls are digits and whose floor is
        // spaces. So a matrix must have a free cell, and only delimiters make a faulty one a matrix
        // all the same.
        let is_even = || self.table.check(self.rows, |_| None).is_ok();
        self.cells().any(|cell| mark_of(cell) == Some('0'))
            && (self.table.delimiter.is_some() || is_even())
    }

    /// Fails on a faulty row. Returns a note on what may be no cells at all.
    pub fn check(&self) -> Result<Option<Message>> {
        if self.free.is_none()
            && let Some(part) = numbering(self.rows, self.table)
        {
            let cause = format!("the {part}; save the matrix without these numbers");
            return Err(self.rows[0].fault(cause));
        }
        self.table.check(self.rows, |cell| self.fault_in(cell))?;
        Ok(note_on_numbering(self.rows, self.table))
    }

    fn fault_in(&self, cell: &str) -> Option<Message> {
        if is_binary(cell) || self.is_marker(cell) {
            None
        } else if cell.is_empty() {
            Some(EMPTY_CELL.into())
        } else if value_of(cell).is_some() {
            let is_refused = self.free.is_none();
            is_refused.then(|| self.role.fault_of_other_values())
        } else {
            (self.free.is_none() || has_several_marks(cell)).then(|| NOT_ONE_CELL.into())
        }
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        self.rows
            .iter()
            .flat_map(|line| self.table.cells(line.text))
    }

    fn is_marker(&self, cell: &str) -> bool {
        cell.len() == 1 && self.role.markers().contains(cell)
    }

    /// Whether the user named the blanks between the digits as free, and no value.
    fn has_free_blanks(&self) -> bool {
        let names_blanks_alone = |free: &str| {
            free.contains(' ') && !free.contains(|mark: char| mark.is_ascii_alphanumeric())
        };
        self.table.delimiter.is_none() && self.free.is_some_and(names_blanks_alone)
    }

    /// Whether most rows are of 0 and 1. A stray line or cell must not make a matrix pass for a
    /// drawing.
    fn is_mostly_binary(&self) -> bool {
        let rows = sample(self.rows);
        let has = |digit| rows.iter().any(|line| line.text.contains(digit));
        let is_spelled_out = |cell| has_several_marks(cell) && is_binary(cell);
        // A maze may be drawn with one digit as its wall.
        let may_have_zero_walls = self.role == Role::Maze
            && self.table.delimiter.is_none()
            && !self.free.is_some_and(|free| free.contains('0'));
        let is_no_drawing = has('0') && (has('1') || !may_have_zero_walls)
            || self.cells().take(SAMPLE).any(is_spelled_out);
        let binary_rows = rows.iter().filter(|line| self.is_binary_row(line));
        is_no_drawing && 2 * binary_rows.count() > rows.len()
    }

    fn is_binary_row(&self, line: &Line) -> bool {
        let is_valid = |cell: &&str| is_binary(cell) || self.is_marker(cell);
        let cells: Vec<_> = self.table.cells(line.text).take(SAMPLE).collect();
        let valid = cells.iter().copied().filter(is_valid).count();
        let is_one_run = fields(line.text).nth(1).is_none() && cells.len() > 1;
        if is_one_run {
            // With free marks named, such rows read as well as a drawing.
            self.free.is_none() && valid == cells.len()
        } else {
            2 * valid > cells.len()
        }
    }
}

/// Gives a note if a table, in which any number may be a cell, seems to number its rows or columns.
pub(super) fn note_on_numbering(rows: &[Line], table: TableCutting) -> Option<Message> {
    let part = numbering(rows, table)?;
    Some(rows[0].remark(format!(
        "it seems that the {part}, but they were taken as cells; remove them if so"
    )))
}

/// Says which part of the rows counts up as a header or an index does, if one does.
fn numbering(rows: &[Line], table: TableCutting) -> Option<&'static str> {
    let first = rows
        .first()
        .filter(|line| fields(line.text).nth(1).is_some())?;
    let first_column = rows.iter().filter_map(|line| table.cells(line.text).next());
    if counts_up(table.cells(first.text)) {
        Some("first row numbers the columns")
    } else if counts_up(first_column) {
        Some("first column numbers the rows")
    } else {
        None
    }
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
