//! What tells a title from a row. A line that could be a row is never a title.

use std::collections::BTreeSet;

use super::cell::{
    USUAL_MARKS, characters, fields, is_delimiter, is_digits, is_filler, mark_of, value_of,
};
use super::coordinates::is_header;
use super::cutting::Cutting;
use super::frame::SizeLine;
use super::label::is_size;
use super::legend::is_plain;
use super::text::{Line, SAMPLE, sample};
use crate::grid::{Lattice, POINTERS};

/// A line of more bytes than this is no title, which spares the rows of a large grid a closer look.
const LONGEST_TITLE: usize = 2000;
/// One letter with no meaning is more likely a mark, such as a start.
const LEAST_FOREIGN_LETTERS: usize = 2;

/// A shorter run of capitals, such as `ABC`, may as well be pieces.
const SHORTEST_CAPITAL_TITLE: usize = 6;

/// The test for the titles of one grid.
pub(super) struct Titles {
    /// The letters that are cells in this file.
    known: BTreeSet<char>,
    /// Whether any character at all is a cell, as it is once the free ones have been named.
    is_any_mark_a_cell: bool,
}

impl Titles {
    /// `letters` have a meaning as cells, and so have any that are named as `free`.
    pub fn new(lines: &[Line], letters: &str, free: Option<&str>) -> Self {
        let named = free.unwrap_or_default().chars();
        let mut known: BTreeSet<_> = "Xx".chars().chain(letters.chars()).chain(named).collect();
        if free.is_some() {
            // The lines in the middle are rows, whatever their letters.
            let middle = lines.get(lines.len().div_ceil(2)..lines.len().saturating_sub(1));
            for line in middle.unwrap_or_default().iter().take(SAMPLE) {
                known.extend(line.text.chars().take(LONGEST_TITLE));
            }
        }
        Self {
            known,
            is_any_mark_a_cell: free.is_some(),
        }
    }

    /// Whether the line is a comment, or is words in letters that are no cells.
    pub fn has(&self, line: &Line, below: Option<&Line>) -> bool {
        let is_foreign = |mark: &char| mark.is_alphabetic() && !self.known.contains(mark);
        let foreign = || BTreeSet::from_iter(line.text.chars().filter(is_foreign));
        is_comment(line) || is_prose(line, below) && foreign().len() >= LEAST_FOREIGN_LETTERS
    }

    /// Whether a title could as well be a row like `row`, or one with a fault in it.
    pub fn could_be_row(&self, title: &Line, row: &Line, cutting: Cutting) -> bool {
        let is_usual = |cell: &str| mark_of(cell).is_some_and(|mark| USUAL_MARKS.contains(mark));
        let end = row.text.floor_char_boundary(LONGEST_TITLE);
        let width = cutting.cells(row.text[..end].trim_end()).count();
        if !matches!(cutting, Cutting::Drawn { .. }) {
            let cells: Vec<_> = match cutting {
                Cutting::Delimited { .. } => cutting.cells(title.text).collect(),
                _ => fields(title.text).collect(),
            };
            let usual = cells.iter().filter(|cell| is_usual(cell)).count();
            return cells.len() >= width && 2 * usual > cells.len();
        }
        let text = title.text.trim();
        let is_whole_row = |run| characters(run).count() == width && characters(run).all(is_usual);
        let is_just_above = title.number + 1 >= row.number && !is_comment(title);
        let is_as_wide = cutting.cells(title.text.trim_end()).count() == width;
        // `Hall` and `Big hall` are words, while `SooE` and `HALL` may be marks.
        let has_inner_capital = text.chars().skip(1).any(char::is_uppercase);
        let has_marks = text.contains(['.', '#']);
        let may_be_marks = match text.contains(' ') {
            true => is_as_wide && self.is_any_mark_a_cell,
            false if is_as_wide => self.is_any_mark_a_cell || has_inner_capital || has_marks,
            false => has_inner_capital && has_marks,
        };
        width > 1 && fields(text).any(is_whole_row) || is_just_above && may_be_marks
    }
}

/// Whether a line above these rows of tiles or pieces is a title. Any letter may be a cell there,
/// so its letters must be of another kind than theirs.
pub(super) fn is_title_of_shapes(line: &Line, below: &[Line], lattice: Lattice) -> bool {
    let text = line.text.trim_matches(is_filler);
    let letters = || text.chars().filter(|mark| mark.is_alphabetic());
    // `count: 2` and `x y` say something, and must not be skipped.
    let has_field = text
        .split_once(':')
        .is_some_and(|(_, it)| is_digits(it.trim()));
    if is_comment(line) || text.len() > LONGEST_TITLE || has_field || is_header(line) {
        return is_comment(line);
    }
    if lattice.has_pointed_cells() {
        return letters().any(|letter| !POINTERS.contains(letter));
    }
    let has_small_letter = letters().any(char::is_lowercase);
    let Some(next) = below.iter().find(|row| SizeLine::parse(row, &[]).is_none()) else {
        let is_word = has_small_letter || letters().count() >= SHORTEST_CAPITAL_TITLE;
        return is_word && is_prose(line, None);
    };
    let has_cells = |line: &Line| line.text.trim_matches(is_filler).contains(is_delimiter);
    if has_cells(line) && has_cells(next) {
        return false;
    }
    // `L3` is a name above rows of `#`. `oo` may be a piece, and so may `AB` above `XX`.
    let is_drawn_below = |mark: char| sample(below).iter().any(|row| row.text.contains(mark));
    let is_as_wide = text.len() > 1 && text.len() == next.text.trim_matches(is_filler).len();
    let may_be_row = text.contains(['#', '.'])
        || letters().any(is_drawn_below)
        || letters().nth(1).is_some() && letters().min() == letters().max()
        || is_as_wide && next.text.contains(char::is_alphabetic);
    let is_name = letters().next().is_some() && !may_be_row && !is_size(text);
    // `My puzzle` is words above any rows, and so is `box` above capitals.
    let has_other_case =
        letters().any(char::is_uppercase) || !next.text.contains(char::is_lowercase);
    let is_words = has_small_letter && has_other_case && is_prose(line, Some(next));
    is_name && sample(below).iter().all(is_plain) || is_words && !letters().all(is_drawn_below)
}

/// Whether most of the line is words, whose letters do not run on as those of pieces do.
pub(super) fn is_prose(line: &Line, below: Option<&Line>) -> bool {
    if line.text.trim_matches(is_filler).len() > LONGEST_TITLE {
        return false;
    }
    let runs_of_letters = line.text.split(|mark: char| !mark.is_alphabetic());
    let words = runs_of_letters.filter(|run| is_word(run) && !is_missing_value(run));
    let in_words: usize = words.map(|word| word.chars().count()).sum();
    let marks = || line.text.chars().filter(|&mark| !is_filler(mark)).count();
    in_words > 0 && 2 * in_words > marks() && has_lonely_letters(line, below)
}

/// Whether at least half of the line's letters and digits differ from all their neighbours.
fn has_lonely_letters(line: &Line, below: Option<&Line>) -> bool {
    let marks: Vec<char> = line.text.trim_end_matches(is_filler).chars().collect();
    let below = below.iter().flat_map(|row| row.text.chars());
    let marks_below: Vec<char> = below.take(marks.len()).collect();
    let letters = (0..marks.len()).filter(|&col| marks[col].is_alphanumeric());
    let is_lonely = |&col: &usize| {
        let left = marks.get(col.wrapping_sub(1));
        ![left, marks.get(col + 1), marks_below.get(col)].contains(&marks.get(col))
    };
    // Two lines of a title may start alike, as `Level 1` and `Level 2` do.
    let is_capitalised = |word: &str| {
        let mut letters = word.chars();
        let starts_so = letters.next().is_some_and(char::is_uppercase);
        starts_so && is_word(letters.as_str()) && letters.all(char::is_lowercase)
    };
    fields(line.text).any(is_capitalised)
        || 2 * letters.clone().filter(is_lonely).count() >= letters.count()
}

pub(super) fn is_missing_value(word: &str) -> bool {
    let spellings = ["nan", "na", "inf", "infinity", "null", "none"];
    spellings.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether the line is such as `# Saved 2024-05-06`, or the `A =` that MATLAB prints above a
/// matrix. A row of a maze that starts with `# ` ends in a wall too.
pub(super) fn is_comment(line: &Line) -> bool {
    let text = line.text.trim();
    if let Some(name) = text.strip_suffix(" =") {
        return name.chars().all(char::is_alphanumeric);
    }
    let comment = text.strip_prefix("# ").or(text.strip_prefix("// "));
    let first_run = comment.and_then(|text| text.split(|mark: char| !mark.is_alphabetic()).next());
    let is_in_lower_case = |word: &str| word.contains(char::is_lowercase) && is_word(word);
    first_run.is_some_and(is_in_lower_case) && !text.ends_with('#')
}

/// Whether the whole text is a word, with nothing but letters.
pub(super) fn is_one_word(text: &str) -> bool {
    text.chars().all(char::is_alphabetic) && is_word(text)
}

/// Whether a run of letters has two different ones. A run of just one, such as `XXxx`, could be
/// cells.
fn is_word(run: &str) -> bool {
    let mut letters = run.chars().flat_map(char::to_lowercase);
    let Some(first) = letters.next() else {
        return false;
    };
    letters.any(|letter| letter != first) && value_of(run).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::read::text::all_lines;

    #[test]
    fn a_title_is_words_whose_letters_are_no_cells() {
        for (text, is_title) in [
            ("Floor 2", true),
            ("Plan,,,,,,", true),
            ("hall", true),
            ("Level 1\nLevel 2", true),
            ("XXxx", false),
            ("#SE#", false),
            ("True False", false),
            ("JJKK..", false),
            ("OXOX", false),
            ("FILPN\nFILPN", false),
        ] {
            let lines = all_lines(text).unwrap();
            let titles = Titles::new(&lines, "", None);
            assert_eq!(titles.has(&lines[0], lines.get(1)), is_title, "{text}");
        }
    }
}
