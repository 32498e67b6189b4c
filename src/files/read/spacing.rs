//! How the cells of a row are told from what stands between them.

use super::cell::{characters, mark_of};
use super::table::{CellTexts, TableCutting};
use super::text::Line;
use crate::arith::gcd;
use crate::message::Message;

/// Which characters of a row are cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spacing {
    /// Every character after `indent` is a cell.
    Drawn {
        indent: usize,
    },
    /// Every other character after `indent` is a cell, since a blank follows each.
    Spaced {
        indent: usize,
    },
    Separated(TableCutting),
}

impl Spacing {
    /// Every character is a cell.
    pub const AS_IT_STANDS: Self = Self::Drawn { indent: 0 };

    /// Finds the spacing of a drawing, and the indentation that all its rows share. Only single
    /// blanks can separate cells.
    pub fn of_drawing(rows: &[Line]) -> Self {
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

    pub fn cells(self, line: &str) -> CellTexts<'_> {
        match self {
            Self::Drawn { indent } => Box::new(characters(line).skip(indent)),
            Self::Spaced { indent } => Box::new(characters(line).skip(indent).step_by(2)),
            Self::Separated(table) => table.cells(line),
        }
    }

    /// Whether each byte of the line is a cell.
    pub fn is_bytewise(self, line: &Line) -> bool {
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

    /// Gives a note if the blanks of these rows could be meant the other way. `gap` is the mark
    /// that leaves no doubt.
    pub fn doubt(self, rows: &[Line], gap: char) -> Option<Message> {
        let has_inner_blank = |line: &&Line| line.text.trim().contains(char::is_whitespace);
        let line = rows.iter().find(has_inner_blank)?;
        match self {
            Self::Spaced { .. } if self.has_one_kind_of_mark(rows) => Some(line.remark(format!(
                "took single blanks as separators, which closed the gaps; draw a gap with '{gap}'"
            ))),
            Self::Drawn { .. } if !rows.iter().any(has_marks_side_by_side) => Some(line.remark(
                "took each blank as a gap; to separate cells, put just one blank between all",
            )),
            _ => None,
        }
    }

    fn has_one_kind_of_mark(self, rows: &[Line]) -> bool {
        let cells = rows.iter().flat_map(|line| self.cells(line.text));
        let mut marks = cells.map(mark_of).filter(|&mark| mark != Some(' '));
        let first = marks.next();
        marks.all(|mark| Some(mark) == first)
    }
}

/// Gives the columns of a line that hold something other than whitespace.
fn marked_columns(line: &Line) -> impl Iterator<Item = usize> {
    let columns = characters(line.text).enumerate();
    columns
        .filter(|(_, mark)| !mark.starts_with(char::is_whitespace))
        .map(|(column, _)| column)
}

fn has_marks_side_by_side(line: &Line) -> bool {
    let mut runs = line.text.split_whitespace();
    runs.any(|run| characters(run).nth(1).is_some())
}
