//! The tests that tell a line of words from a row of cells.

use std::collections::BTreeSet;

use super::cell::{fields, is_binary, is_filler, value_of};
use super::text::{Line, sample};

/// A line of more bytes than this is no title, which spares the rows of a large grid a closer look.
const LONGEST_TITLE: usize = 2000;
/// One stray letter may be a mark, such as a start.
const LEAST_FOREIGN_LETTERS: usize = 2;

/// Whether most of the line is words, or it is a comment or a variable's name.
pub(super) fn is_title(line: &Line) -> bool {
    if line.text.trim_matches(is_filler).len() > LONGEST_TITLE {
        return false;
    }
    if is_comment(line.text) || is_variable_name(line.text) {
        return true;
    }
    let runs_of_letters = line.text.split(|mark: char| !mark.is_alphabetic());
    let words = runs_of_letters.filter(|run| is_word(run) && !is_missing_value(run));
    let in_words: usize = words.map(|word| word.chars().count()).sum();
    let marks = line.text.chars().filter(|&mark| !is_filler(mark));
    in_words > 0 && 2 * in_words > marks.count()
}

fn is_missing_value(word: &str) -> bool {
    let spellings = ["nan", "na", "inf", "infinity", "null", "none"];
    spellings
        .iter()
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether the line is a comment such as `# Saved 2024-05-06`. A row of a maze that starts so ends
/// in a wall too.
fn is_comment(line: &str) -> bool {
    let comment = line.strip_prefix("# ").or(line.strip_prefix("// "));
    let first_run = comment.and_then(|text| text.split(|mark: char| !mark.is_alphabetic()).next());
    let is_in_lower_case = |word: &str| word.contains(char::is_lowercase) && is_word(word);
    first_run.is_some_and(is_in_lower_case) && !line.trim_end().ends_with('#')
}

/// Whether the line is such as `A =`, which MATLAB prints above a matrix.
fn is_variable_name(line: &str) -> bool {
    let name = line.trim().strip_suffix(" =");
    name.is_some_and(|name| name.chars().all(char::is_alphanumeric))
}

/// Whether the line is words, and not a row of a matrix with a word in it.
pub(super) fn is_title_among_values(line: &Line) -> bool {
    let values = || fields(line.text).filter(|cell| is_binary(cell)).count();
    is_title(line) && 2 * values() <= fields(line.text).count()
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

/// What the rows that are surely no titles look like, in a drawing where any letter may be a cell.
pub(super) struct PlainRows {
    letters: BTreeSet<char>,
    /// The widths of those rows. It is `None` if most lines are words, so that nothing tells a
    /// title from them.
    widths: Option<BTreeSet<usize>>,
}

impl PlainRows {
    /// Studies the first lines. The `known` marks are cells, whether or not the rows have them.
    pub fn of(lines: &[Line], known: &str) -> Self {
        let drawn = sample(lines).iter().filter(|line| !line.is_blank());
        let (wordy, plain): (Vec<&Line>, Vec<&Line>) = drawn.partition(|line| is_title(line));
        if wordy.is_empty() && lines.last().is_none_or(|last| !is_title(last)) {
            // This spares a large drawing the search for its letters.
            return Self {
                letters: BTreeSet::new(),
                widths: None,
            };
        }
        let widths = plain.iter().map(|line| width(line)).collect();
        Self {
            letters: plain
                .iter()
                .flat_map(|line| letters(line))
                .chain(known.chars())
                .collect(),
            widths: (plain.len() >= wordy.len()).then_some(widths),
        }
    }

    /// Whether the line is words, in letters and of a length that the rows do not have.
    pub fn is_title(&self, line: &Line) -> bool {
        let Some(widths) = &self.widths else {
            return false;
        };
        let is_mostly_foreign = || 2 * self.foreign_letters(line).count() > letters(line).count();
        self.is_foreign(line) && is_mostly_foreign() && !widths.contains(&width(line))
    }

    /// Whether the line was taken as a row, though it may be a title.
    pub fn is_doubtful(&self, line: &Line) -> bool {
        self.widths.is_some() && self.is_foreign(line) && !self.is_title(line)
    }

    fn is_foreign(&self, line: &Line) -> bool {
        let foreign: BTreeSet<_> = self.foreign_letters(line).collect();
        is_title(line) && foreign.len() >= LEAST_FOREIGN_LETTERS
    }

    fn foreign_letters(&self, line: &Line) -> impl Iterator<Item = char> {
        letters(line).filter(|letter| !self.letters.contains(letter))
    }
}

fn letters(line: &Line) -> impl Iterator<Item = char> {
    line.text.chars().filter(|mark| mark.is_alphabetic())
}

fn width(line: &Line) -> usize {
    line.text.trim_end().chars().count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::read::text::all_lines;

    #[test]
    fn a_title_is_mostly_words() {
        let lines = all_lines("Floor 2\nPlan,,,,,,\nXXxx\n#SE#\n...\nTrue False").unwrap();
        let titles: Vec<_> = lines.iter().map(is_title).collect();
        assert_eq!(titles, [true, true, false, false, false, false]);
    }
}
