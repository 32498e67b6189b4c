//! The step that takes rows out of the brackets of Python, NumPy, JSON, C and MATLAB.
//!
//! Each innermost list is a row, or else a list of strings that are rows. Empty lines are put
//! after each list of rows, so that a list of grids reads as grids one below another.

use std::collections::BTreeSet;

use super::cell::{QUOTES, fields, is_filler, mark_of, value_of};
use super::layers;
use super::table::inside_quotes;
use super::text::{self, Line, excerpt, offset_in, sample};
use super::titles::is_one_word;
use crate::error::{Error, Result};
use crate::grid::Lattice;

const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];
const COMMENT_MARKS: [char; 2] = ['#', '/'];
/// Fewer pairs than this are seldom a list of cells.
const LEAST_COORDINATES: usize = 3;
/// The brackets and indentation before a list's first cell are fewer characters than this.
const LONGEST_OPENING: usize = 256;

/// Gives the lines of a text, with any lists among them as rows.
pub(super) fn lines(text: &str) -> Result<Vec<Line<'_>>> {
    let mut lines = text::all_lines(text)?;
    blank_fences(&mut lines);
    if !has_list(text, &lines) {
        return Ok(lines);
    }
    let mut unwrapper = Unwrapper {
        text,
        lines: &lines,
        rows: Vec::new(),
        has_list: false,
    };
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        next = match start_of_list(text, line) {
            Some(start) => unwrapper.add_lists(line, start)?.number,
            None => {
                unwrapper.add_other(line);
                line.number
            }
        };
    }
    let mut rows = unwrapper.rows;
    while rows.pop_if(|last| last.text.is_empty()).is_some() {}
    Ok(rows)
}

/// Gives the lines of a file of tiles. Where there are layers, a list of grids could be one solid
/// or several flat tiles, and is refused.
pub(super) fn lines_of_tiles(text: &str, lattice: Lattice) -> Result<Vec<Line<'_>>> {
    let lines = lines(text)?;
    if !lattice.has_layers() {
        return Ok(lines);
    }
    let next_grid = text::skip_blank(&lines)
        .array_windows()
        .find(|[above, row]| above.is_blank() && !row.is_blank());
    match next_grid {
        Some([_, row]) if has_list(text, &text::all_lines(text)?) => Err(row.fault(
            "this grid of a list may be another layer or another tile; draw the tiles with no \
             brackets, with '--' between layers and an empty line between tiles",
        )),
        _ => Ok(layers::closed_up(&lines)),
    }
}

fn has_list(text: &str, lines: &[Line]) -> bool {
    let mut first_lines = sample(lines).iter();
    first_lines.any(|line| start_of_list(text, line).is_some())
}

/// Empties the lines that open and close a block of code in Markdown.
fn blank_fences(lines: &mut [Line]) {
    for line in lines {
        let language = line.text.trim_end().strip_prefix("```");
        if language.is_some_and(|name| name.chars().all(char::is_alphanumeric)) {
            *line = line.emptied();
        }
    }
}

/// Finds where in the text a list starts on this line: at its beginning, or after `name =`,
/// `"name":` or `array(`.
fn start_of_list(text: &str, line: &Line) -> Option<usize> {
    let [square, round, curly] = OPENERS.map(|opener| opener as u8);
    let mut openers = memchr::memchr3_iter(square, round, curly, line.text.as_bytes());
    let start = openers.by_ref().take(text::SAMPLE).find(|&start| {
        let (before, list) = line.text.split_at(start);
        let before = before.trim_end();
        let is_named = match list.as_bytes()[0] {
            b'[' => before.ends_with(['=', ':', '(']),
            // Java writes `grid = new int[][] {`.
            b'{' => before.ends_with('=') || before.contains('=') && before.ends_with(']'),
            _ => before.ends_with('='),
        };
        (before.is_empty() || is_named) && starts_with_a_cell(&text[line.offset + start..])
    })?;
    Some(line.offset + start)
}

/// Whether the brackets open a list. A drawing may have brackets too, but no value, string or comma
/// just inside them.
fn starts_with_a_cell(list: &str) -> bool {
    let is_bracket_or_blank = |mark: char| OPENERS.contains(&mark) || mark.is_whitespace();
    let mut marks = list.char_indices().take(LONGEST_OPENING);
    let Some((start, _)) = marks.find(|&(_, mark)| !is_bracket_or_blank(mark)) else {
        return false;
    };
    let inside = &list[start..];
    if let Some(string) = first_string(inside) {
        let is_key = inside[string.len()..].trim_start().starts_with(':');
        return !is_key;
    }
    let end = inside.find(|mark| is_filler(mark) || CLOSERS.contains(&mark));
    let (cell, after) = inside.split_at(end.unwrap_or(inside.len()));
    let is_mark =
        cell.chars().count() == 1 || matches!(cell, "None" | "null") || cell.parse::<f64>().is_ok();
    value_of(cell).is_some() || is_mark && after.starts_with(',')
}

/// Gives the string that the text starts with, quotes included.
fn first_string(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|mark| QUOTES.contains(mark))?;
    let length = text[1..].find([quote, '\n', '\r'])?;
    let string = &text[..length + 2];
    string.ends_with(quote).then_some(string)
}

/// Whether this may stand between lists.
fn is_punctuation(mark: char) -> bool {
    matches!(mark, ',' | ';') || mark.is_whitespace()
}

/// Whether the text has only punctuation and comments. A comment that runs on past `between` has a
/// bracket in it, and does not count.
fn is_just_punctuation(between: &str) -> bool {
    between.split_inclusive(['\n', '\r']).all(|line| {
        let rest = line.trim_start_matches(is_punctuation);
        rest.is_empty() || rest.starts_with(COMMENT_MARKS) && rest.ends_with(['\n', '\r'])
    })
}

struct Unwrapper<'a, 'b> {
    text: &'a str,
    lines: &'b [Line<'a>],
    rows: Vec<Line<'a>>,
    has_list: bool,
}

impl<'a> Unwrapper<'a, '_> {
    /// Keeps a line that has no list, unless it is just the braces of a JSON object.
    fn add_other(&mut self, line: &Line<'a>) {
        if !matches!(line.text.trim(), "{" | "}") {
            self.rows.push(*line);
        }
    }

    /// Adds the list at `start` of this line, and any that follow it after a comma. Returns the
    /// last line.
    fn add_lists(&mut self, line: &Line<'a>, mut start: usize) -> Result<Line<'a>> {
        let mut before = &self.text[line.offset..start];
        loop {
            let has_name = before.contains(['=', ':']);
            if has_name && self.has_list {
                self.end_grid(start);
            }
            self.has_list = true;
            let end = self.add_list(start)?;
            let line = self.line_at(end - 1);
            let after = &self.text[end..line.span().end];
            if after.starts_with(',')
                && let Some(next) = start_of_list(self.text, &line.narrowed_to(&after[1..]))
                && !after[..next - end].contains(COMMENT_MARKS)
            {
                (before, start) = (&self.text[end..next], next);
                continue;
            }
            let rest =
                after.trim_start_matches(|mark| is_punctuation(mark) || CLOSERS.contains(&mark));
            // A word may follow the list, as NumPy's `dtype` and the other fields of an object do.
            let is_remark = rest.starts_with(|mark: char| mark.is_alphabetic() || mark == '"');
            if rest.is_empty()
                || rest.starts_with(COMMENT_MARKS)
                || is_remark && !rest.contains('[')
            {
                return Ok(line);
            }
            return Err(self.stray(rest));
        }
    }

    /// Adds the rows of the list that opens at `start`, and returns where it ends.
    fn add_list(&mut self, start: usize) -> Result<usize> {
        let mut depth = 0_usize;
        let mut has_nested_lists = false;
        let mut last_bracket = start;
        loop {
            let search_from = if depth == 0 { start } else { last_bracket + 1 };
            let Some(bracket) = self.next_bracket(search_from) else {
                return Err(self.line_at(start).fault("this list is never closed"));
            };
            let between = &self.text[search_from..bracket];
            let opens = self.text[bracket..].starts_with(OPENERS);
            let follows_opener = self.text[last_bracket..].starts_with(OPENERS);
            if !opens && follows_opener {
                self.add_innermost(between, has_nested_lists)?;
            } else if !is_just_punctuation(between) {
                return Err(self.stray(between.trim_matches(is_punctuation)));
            } else if !opens {
                self.refuse_coordinates(&self.text[start..bracket])?;
                self.end_grid(bracket);
            }
            has_nested_lists |= opens && depth > 0;
            depth = if opens { depth + 1 } else { depth - 1 };
            if depth == 0 {
                return Ok(bracket + 1);
            }
            last_bracket = bracket;
        }
    }

    /// Finds the first bracket at or after `from` that is in no string.
    fn next_bracket(&self, mut from: usize) -> Option<usize> {
        let is_bracket = |mark| OPENERS.contains(&mark) || CLOSERS.contains(&mark);
        loop {
            from += self.text[from..].find(|mark| is_bracket(mark) || QUOTES.contains(&mark))?;
            let rest = &self.text[from..];
            if rest.starts_with(is_bracket) {
                return Some(from);
            }
            from += first_string(rest).map_or(1, str::len);
        }
    }

    fn add_innermost(&mut self, contents: &'a str, is_nested: bool) -> Result<()> {
        let contents = contents.trim_matches(is_punctuation);
        let end = offset_in(self.text, contents) + contents.len();
        let are_cells = |strings: &Vec<&str>| is_nested && strings.iter().copied().all(is_one_word);
        if let Some(rows) = rows_as_strings(contents).filter(|strings| !are_cells(strings)) {
            for row in rows {
                if row.contains('\\') {
                    let cause = "escapes in a string are not read; write the marks themselves";
                    return Err(self.row_of(row).fault(cause));
                }
                self.add_row(row);
            }
            self.end_grid(end);
        } else if is_nested || !contents.contains([';', '\n', '\r']) {
            // A long row may be wrapped onto several lines.
            self.add_row(contents);
        } else {
            for row in contents.split([';', '\n', '\r']) {
                let row = row.trim_matches(is_punctuation);
                if !row.is_empty() {
                    self.add_row(row);
                }
            }
            self.end_grid(end);
        }
        Ok(())
    }

    fn add_row(&mut self, row: &'a str) {
        self.rows.push(self.row_of(row));
    }

    /// Fails if the rows of the grid that ends with `list` are more likely the places of cells.
    fn refuse_coordinates(&self, list: &'a str) -> Result<()> {
        let rows = self.rows.iter().rev();
        let rows =
            rows.take_while(|row| !row.text.is_empty() && row.offset > offset_in(self.text, list));
        let mut places = BTreeSet::new();
        for row in rows {
            let numbers: Vec<_> = fields(row.text).take(3).map(str::parse::<i64>).collect();
            match numbers[..] {
                [Ok(row), Ok(col)] if places.insert([row, col]) => {}
                _ => return Ok(()),
            }
        }
        let are_tuples = list.trim_end_matches(is_punctuation).ends_with(')');
        let are_binary = places
            .iter()
            .flatten()
            .all(|number| (0..=1).contains(number));
        if places.len() < LEAST_COORDINATES || are_binary && !are_tuples {
            return Ok(());
        }
        Err(self.row_of(list).fault(
            "this looks like a list of coordinates, which is not read; draw the cells, or if it \
             is a matrix, write it without brackets",
        ))
    }

    /// Adds two empty lines, unless the last is empty. One would pass for double spacing.
    fn end_grid(&mut self, offset: usize) {
        if self.rows.last().is_some_and(|last| !last.text.is_empty()) {
            self.rows
                .extend([self.row_of(&self.text[offset..offset]); 2]);
        }
    }

    /// Makes a line of `row`, which must be a slice of the text.
    fn row_of(&self, row: &'a str) -> Line<'a> {
        let offset = offset_in(self.text, row);
        Line {
            number: self.line_at(offset).number,
            offset,
            text: row,
            is_ascii: row.is_ascii(),
        }
    }

    fn line_at(&self, offset: usize) -> Line<'a> {
        self.lines[self.lines.partition_point(|line| line.offset <= offset) - 1]
    }

    fn stray(&self, stray: &'a str) -> Error {
        let first_line = stray.lines().next().unwrap_or(stray);
        self.row_of(stray).fault(format!(
            "{} is no row of the list; keep just the rows, each written in full",
            excerpt(first_line)
        ))
    }
}

/// Gives the strings of a list that has nothing else, if any is too long to be one cell.
fn rows_as_strings(contents: &str) -> Option<Vec<&str>> {
    let mut rows = Vec::new();
    let mut rest = contents;
    while !rest.is_empty() {
        let string = first_string(rest)?;
        rows.push(inside_quotes(string)?);
        rest = rest[string.len()..].trim_start_matches(is_punctuation);
    }
    let has_long_row = rows.iter().any(|row| mark_of(row).is_none());
    has_long_row.then_some(rows)
}
