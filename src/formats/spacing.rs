//! How the cells of a row are told from what stands between them.

use super::text::Line;
use crate::arith::gcd;

/// Which characters of a row are cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spacing {
    /// Every `pitch`th character after `indent`.
    Drawn { indent: usize, pitch: usize },
    /// All but [filler](is_filler).
    Separated,
}

impl Spacing {
    /// Every character is a cell.
    pub const AS_IT_STANDS: Self = Self::Drawn {
        indent: 0,
        pitch: 1,
    };

    /// The indentation that all rows share, and the widest pitch that all marks keep.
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
        // Marks that are all in one column leave the pitch at 0.
        let pitch = pitch.max(1) as usize;
        Self::Drawn { indent, pitch }
    }

    /// Each cell's offset in the line, and its mark. A no-break space is a space.
    pub fn cells(self, line: &str) -> impl Iterator<Item = (usize, char)> {
        let (indent, pitch) = match self {
            Self::Drawn { indent, pitch } => (indent, pitch),
            Self::Separated => (0, 1),
        };
        line.char_indices()
            .map(|(offset, mark)| (offset, plain_space(mark)))
            .skip(indent)
            .step_by(pitch)
            .filter(move |&(_, mark)| self != Self::Separated || !is_filler(mark))
    }

    /// Each cell's mark.
    pub fn marks(self, line: &str) -> impl Iterator<Item = char> {
        self.cells(line).map(|(_, mark)| mark)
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
}

/// The columns of a line that hold something other than whitespace.
fn marked_columns(line: &Line) -> impl Iterator<Item = usize> {
    let columns = line.text.chars().enumerate();
    columns
        .filter(|(_, mark)| !mark.is_whitespace())
        .map(|(column, _)| column)
}

/// A space for any of the three no-break spaces, and otherwise the mark itself.
fn plain_space(mark: char) -> char {
    match mark {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ' ',
        _ => mark,
    }
}

/// Whether a spreadsheet might put this between cells.
pub(super) fn is_delimiter(mark: char) -> bool {
    matches!(mark, ',' | ';' | '\t')
}

/// Whether this can stand between or around the cells of a matrix.
pub(super) fn is_filler(mark: char) -> bool {
    is_delimiter(mark) || mark == '"' || mark.is_whitespace()
}

/// Whether the line is all filler: blank, or a spreadsheet's empty row.
pub(super) fn is_empty(line: &Line) -> bool {
    line.text.chars().all(is_filler)
}

/// The runs of characters between the filler of a line.
pub(super) fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_filler).filter(|field| !field.is_empty())
}

/// Whether a field is too long to be one cell.
pub(super) fn has_several_marks(field: &str) -> bool {
    field.chars().nth(1).is_some()
}
