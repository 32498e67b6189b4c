//! The cells that count as free, as the user or a format names them.

use super::cell::{fields, has_several_marks, is_digits, mark_of, value_of};
use super::cutting::Cutting;
use super::text::Line;

pub(crate) struct Free<'a> {
    marks: String,
    /// Cells of a table that are named whole, such as `255` or `floor`.
    words: Vec<&'a str>,
}

impl<'a> Free<'a> {
    pub fn of_marks(marks: &str) -> Self {
        Self {
            marks: marks.into(),
            words: Vec::new(),
        }
    }

    /// Finds what `named` means in these rows. `10` is one value where a cell has it, and otherwise
    /// two marks.
    pub fn named(named: &'a str, cutting: Cutting, rows: &[Line]) -> Self {
        if !cutting.is_table() {
            return Self::of_marks(if named.is_empty() { " " } else { named });
        }
        let is_a_cell = |word| {
            let mut cells = rows.iter().flat_map(|line| cutting.cells(line.text));
            has_several_marks(word) && cells.any(|cell| are_alike(cell, word))
        };
        let mut free = Self::of_marks(if names_blanks(named) { " " } else { "" });
        for word in fields(named) {
            if can_only_be_a_value(word) || is_a_cell(word) {
                free.words.push(word);
            } else {
                free.marks += word;
            }
        }
        free
    }

    /// Gives the single marks, which are all that can be free in a drawing.
    pub fn marks(&self) -> &str {
        &self.marks
    }

    #[inline]
    pub fn has(&self, cell: &str) -> bool {
        mark_of(cell).is_some_and(|mark| self.marks.contains(mark))
            || self.words.iter().any(|word| are_alike(cell, word))
    }
}

/// Whether blanks and empty cells are among what the user named as free.
pub(super) fn names_blanks(named: &str) -> bool {
    named.is_empty() || named.contains(' ')
}

/// Whether the word cannot be a run of marks. That is so for `1.0`, `-1` and `True`, but not for
/// `12` or `0.`.
fn can_only_be_a_value(word: &str) -> bool {
    value_of(word).is_some() && !is_digits(word.trim_matches('.'))
}

pub(super) fn are_alike(cell: &str, word: &str) -> bool {
    cell.eq_ignore_ascii_case(word)
        || value_of(word).is_some_and(|value| value_of(cell) == Some(value))
}
