//! Takes rows out of the brackets of Python, NumPy, JSON, C and MATLAB.
//!
//! Each innermost list is a row, or else a list of strings that are rows. An empty line is put
//! after each list of rows, so that a list of grids reads as grids one below another.

use super::cell::{is_filler, mark_of, value_of};
use super::table::inside_quotes;
use super::text::{self, Line, excerpt, offset_in, sample};
use crate::error::{Error, Result};

const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];
const QUOTES: [char; 2] = ['"', '\''];
/// The brackets and indentation before a list's first cell are fewer characters than this.
const LONGEST_OPENING: usize = 256;

/// The lines of a text, with any lists among them as rows.
pub(super) fn lines(text: &str) -> Result<Vec<Line<'_>>> {
    let lines = text::all_lines(text)?;
    let has_list = |line: &Line| start_of_list(text, line).is_some();
    if !sample(&lines).iter().any(has_list) {
        return Ok(lines);
    }
    let mut unwrapper = Unwrapper {
        text,
        lines: &lines,
        rows: Vec::new(),
    };
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        next = match start_of_list(text, line) {
            Some(start) => unwrapper.add_lists(start)?.number,
            None => {
                unwrapper.add_other(line);
                line.number
            }
        };
    }
    let mut rows = unwrapper.rows;
    rows.pop_if(|last| last.text.is_empty());
    Ok(rows)
}

/// Where in the text a list starts on this line: at its beginning, or after `name =`, `"name":` or
/// `array(`.
fn start_of_list(text: &str, line: &Line) -> Option<usize> {
    let [square, round, curly] = OPENERS.map(|opener| opener as u8);
    let mut openers = memchr::memchr3_iter(square, round, curly, line.text.as_bytes());
    let start = openers.by_ref().take(text::SAMPLE).find(|&start| {
        let (before, list) = line.text.split_at(start);
        let before = before.trim_end();
        let is_named =
            before.ends_with('=') || before.ends_with([':', '(']) && list.starts_with('[');
        (before.is_empty() || is_named) && starts_with_a_cell(&text[line.offset + start..])
    })?;
    Some(line.offset + start)
}

/// A drawing may have brackets too, but no value, string or comma just inside them.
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
    value_of(cell).is_some() || cell.chars().count() == 1 && after.starts_with(',')
}

/// With its quotes.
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

struct Unwrapper<'a, 'b> {
    text: &'a str,
    lines: &'b [Line<'a>],
    rows: Vec<Line<'a>>,
}

impl<'a> Unwrapper<'a, '_> {
    /// A line with no list is kept, unless it is just the braces of a JSON object.
    fn add_other(&mut self, line: &Line<'a>) {
        if !matches!(line.text.trim(), "{" | "}") {
            self.rows.push(*line);
        }
    }

    /// Adds the list at `start`, and any that follow it after a comma. Returns its last line.
    fn add_lists(&mut self, mut start: usize) -> Result<Line<'a>> {
        loop {
            let end = self.add_list(start)?;
            let line = self.line_at(end - 1);
            let after = &self.text[end..line.span().end];
            let rest =
                after.trim_start_matches(|mark| is_punctuation(mark) || CLOSERS.contains(&mark));
            if rest.starts_with(OPENERS) && after.starts_with(',') {
                start = offset_in(self.text, rest);
                continue;
            }
            // Such as a comment, or NumPy's `dtype`.
            let is_remark =
                rest.starts_with(|mark: char| mark.is_alphabetic() || "#/\"".contains(mark));
            if rest.is_empty() || is_remark && !rest.contains('[') {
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
            } else if !between.chars().all(is_punctuation) {
                return Err(self.stray(between.trim_matches(is_punctuation)));
            } else if !opens {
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

    /// The first at or after `from` that is in no string.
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
        if let Some(rows) = rows_as_strings(contents) {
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

    /// Adds an empty line, unless the last is one.
    fn end_grid(&mut self, offset: usize) {
        if self.rows.last().is_some_and(|last| !last.text.is_empty()) {
            self.add_row(&self.text[offset..offset]);
        }
    }

    /// `row` must be a slice of the text.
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

/// The strings of a list that has nothing else, if any is too long to be one cell.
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
