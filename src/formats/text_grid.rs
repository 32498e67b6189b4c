//! Finds the grid in a text: its rows, and how their cells are written.
//!
//! `free` is always the characters that the user named as free, if any. Naming them turns off the
//! guesses that could mistake those characters for something else.

use super::frame::{Frame, Words};
use super::matrix;
use super::spacing::{Spacing, fields, has_several_marks, is_delimiter, is_filler};
use super::text::Line;
use crate::error::Result;

/// The rows of a grid, and how to read them.
pub(super) struct Grid<'a> {
    pub frame: Frame<'a>,
    pub spacing: Spacing,
    pub notation: Notation,
}

/// What the cells of a grid are written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    /// Marks such as `#` and `.`.
    Drawing,
    /// Digits.
    Matrix,
}

impl<'a> Grid<'a> {
    /// The grid of a board or a shape.
    pub fn find(lines: &'a [Line<'a>], free: Option<&str>) -> Result<Self> {
        if let Some(matrix) = Self::matrix(lines, "", free)? {
            return Ok(matrix);
        }
        let frame = match free {
            // Blank lines and the gaps between marks may then be cells.
            Some(free) if free.contains(is_filler) => return Ok(Self::verbatim(lines)),
            Some(_) => Frame::trimmed(lines, Words::AreRows),
            None => Frame::trimmed(lines, Words::AreTitles),
        };
        if let Some(blank) = frame.rows.iter().find(|line| line.is_blank()) {
            let cause = "a blank line inside the grid; remove it, or write the row out in full";
            return Err(blank.fault(cause));
        }

        // The first row decides, so that an error points to the row that differs from it.
        if free.is_none() && frame.rows.first().is_some_and(is_digits) {
            matrix::check_rows(frame.rows)?;
            return Ok(Self::of_digits(frame));
        }
        Ok(Self {
            spacing: spacing_of_marks(frame.rows)?,
            notation: Notation::Drawing,
            frame,
        })
    }

    /// The matrix that the lines hold, if they are digits and `markers`. Fails if they are nearly
    /// one.
    pub fn matrix(
        lines: &'a [Line<'a>],
        markers: &str,
        free: Option<&str>,
    ) -> Result<Option<Self>> {
        let frame = Frame::trimmed(lines, Words::AreTitles);
        if matrix::recognise(frame.rows, markers)? {
            return Ok(Some(Self::of_digits(frame)));
        }
        if free.is_none() {
            matrix::refuse_spoilt(frame.rows, markers)?;
        }
        Ok(None)
    }

    /// A drawing in which every line is a row as it stands, but for a size line.
    pub fn verbatim(lines: &'a [Line<'a>]) -> Self {
        Self {
            frame: Frame::verbatim(lines),
            spacing: Spacing::AS_IT_STANDS,
            notation: Notation::Drawing,
        }
    }

    fn of_digits(frame: Frame<'a>) -> Self {
        Self {
            frame,
            spacing: Spacing::Separated,
            notation: Notation::Matrix,
        }
    }
}

/// Whether the line has nothing but digits and filler.
fn is_digits(line: &Line) -> bool {
    let mut marks = Spacing::Separated.marks(line.text);
    marks.all(|mark| mark.is_ascii_digit())
}

/// The spacing of a drawing, which may have been through a spreadsheet.
fn spacing_of_marks(rows: &[Line]) -> Result<Spacing> {
    let has_delimiter = |line: &Line| line.text.trim().contains(is_delimiter);
    if !rows.iter().any(has_delimiter) {
        return Ok(Spacing::of_drawing(rows));
    }
    match matrix::check_rows(rows) {
        Ok(()) => Ok(Spacing::Separated),
        Err(error) if rows.iter().all(is_list) => Err(error),
        // With free characters named, a comma may be a mark like any other.
        Err(_) => Ok(Spacing::of_drawing(rows)),
    }
}

/// Whether the line has a delimiter, and no two marks side by side.
fn is_list(line: &Line) -> bool {
    line.text.contains(is_delimiter) && !fields(line.text).any(has_several_marks)
}
