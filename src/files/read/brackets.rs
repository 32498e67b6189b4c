//! Lists as programs write and print them: in Python, NumPy, C, Java and MATLAB.

use super::cell::{QUOTES, fields, is_digits, is_filler, value_of};
use super::form::{Block, BlockKind, Form};
use super::lists::{Lister, MOST_DEPTH, Node, too_deep};
use super::text::{Line, SAMPLE, offset_in, sample};
use super::tokens::{first_string, skip_punctuation};
use crate::error::Result;

const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];
/// The brackets and indentation before a list's first cell are fewer characters than this.
const LONGEST_OPENING: usize = 256;

pub(super) struct Brackets;

impl Form for Brackets {
    fn blocks<'a>(&self, text: &'a str, lines: &[Line<'a>]) -> Result<Option<Vec<Block<'a>>>> {
        let has_list = |line: &Line| start_of_list(text, line).is_some();
        if !sample(lines).iter().any(has_list) {
            return Ok(None);
        }
        let lister = Lister { text, lines };
        let mut blocks = Vec::new();
        let mut rest = lines;
        while let [line, below @ ..] = rest {
            rest = below;
            if has_list(line) {
                let (statement, last) = statement(lister, line)?;
                blocks.extend(lister.blocks(statement)?);
                rest = &lines[last.number..];
            } else {
                blocks.push(Block::new(BlockKind::Text, vec![*line]));
            }
        }
        Ok(Some(blocks))
    }
}

/// Finds where in the text a list starts on this line: at its beginning, or after `name =`,
/// `name:` or `array(`.
fn start_of_list(text: &str, line: &Line) -> Option<usize> {
    let [square, round, curly] = OPENERS.map(|opener| opener as u8);
    let openers = memchr::memchr3_iter(square, round, curly, line.text.as_bytes());
    let start = openers.take(SAMPLE).find(|&start| {
        let (before, list) = line.text.split_at(start);
        let before = before.trim_end();
        let is_named = before.ends_with(['=', ':'])
            || list.starts_with('[') && before.ends_with('(')
            // Java writes `grid = new int[][] {`.
            || list.starts_with('{') && before.contains('=') && before.ends_with(']');
        (before.is_empty() || is_named) && starts_with_a_cell(&text[line.offset + start..])
    })?;
    Some(line.offset + start)
}

/// Whether the brackets open a list. A drawing may have brackets too, but no value, string, key or
/// comma just inside them.
fn starts_with_a_cell(list: &str) -> bool {
    let mut inside = list;
    while let Some(rest) = inside.strip_prefix(OPENERS) {
        inside = skip_punctuation(rest);
        if list.len() - inside.len() > LONGEST_OPENING {
            return false;
        }
    }
    let end = inside.find(|mark| is_filler(mark) || CLOSERS.contains(&mark));
    let (cell, after) = inside.split_at(end.unwrap_or(inside.len()));
    let is_mark = cell.chars().count() == 1 || matches!(cell, "None" | "null" | "NaN");
    let is_key = cell.starts_with(char::is_alphanumeric) && cell.contains([':', '(']);
    first_string(inside).is_some()
        || value_of(cell).is_some()
        || is_key
        || is_mark && after.starts_with(',')
}

/// Reads the lists that start on this line, and those that go on from them. Also gives the last
/// line that they take.
///
/// Lists that follow each other are rows of one grid, unless a name or an empty line comes between.
/// A line of several lists that ends without a comma is a whole list of coordinates.
fn statement<'a>(lister: Lister<'a, '_>, first: &Line<'a>) -> Result<(Node<'a>, Line<'a>)> {
    let text = lister.text;
    let mut start = start_of_list(text, first).unwrap_or(first.offset);
    let key = name_before(&text[first.offset..start]);
    let mut lists = Vec::new();
    let mut has_line_of_several = false;
    loop {
        let (list, after) = list(lister, &text[start..], 0)?;
        let is_row = matches!(list, Node::Flat(_));
        // In `[0][1]`, the brackets stand round the cells of a row.
        let is_cell = matches!(list, Node::Flat(inside) if fields(inside).nth(1).is_none());
        lists.push((None, list));
        let line = lister.line_at(offset_in(text, after) - 1);
        let rest_of_line = &text[offset_in(text, after)..line.span().end];
        let rest = skip_punctuation(rest_of_line.trim_start_matches(CLOSERS));
        if rest.starts_with(OPENERS) && (!is_cell || rest_of_line.starts_with(',')) {
            has_line_of_several = true;
            start = offset_in(text, rest);
            continue;
        }
        // A word may follow the list, as NumPy's `dtype` does, but no number that could be a count.
        let mut words = rest.split(|mark: char| !mark.is_alphanumeric());
        let has_number = words.any(|word| is_digits(word.trim_start_matches('x')));
        if has_number || rest.contains('[') || rest.starts_with(|it: char| !it.is_alphabetic()) {
            return Err(lister.stray(rest));
        }
        let may_go_on = rest_of_line.contains(',') || is_row && !has_line_of_several;
        let next = lister.lines.get(line.number).filter(|_| may_go_on);
        let unnamed = |next: &&Line| next.text.trim_start().starts_with(OPENERS);
        match next.filter(unnamed).and_then(|it| start_of_list(text, it)) {
            Some(next) => start = next,
            None => {
                let whole = match lists.len() {
                    1 => lists.remove(0).1,
                    _ => Node::Nested(lists),
                };
                return Ok(match key {
                    Some(_) => (Node::Nested(vec![(key, whole)]), line),
                    None => (whole, line),
                });
            }
        }
    }
}

/// Finds the name in such a text as `int name[3][3] =`, `"name":` or `name = np.array(`.
fn name_before(text: &str) -> Option<String> {
    let name = match text.split_once('=') {
        Some((declaration, _)) => {
            let words = declaration.split(|mark: char| !mark.is_alphanumeric() && mark != '_');
            let mut names = words.filter(|word| word.starts_with(char::is_alphabetic));
            names.next_back()?
        }
        None => text.rsplit_once(':')?.0.trim().trim_matches(QUOTES),
    };
    Some(name.into())
}

/// Reads the list that `text` starts with, and also gives what follows it.
fn list<'a>(lister: Lister<'a, '_>, text: &'a str, depth: usize) -> Result<(Node<'a>, &'a str)> {
    if depth > MOST_DEPTH {
        return Err(too_deep());
    }
    let mut items = Vec::new();
    let mut rest = &text[1..];
    loop {
        let Some(bracket) = next_bracket(rest) else {
            return Err(lister.row(text).fault("this list is never closed"));
        };
        let (between, from_bracket) = rest.split_at(bracket);
        if let Some(after) = from_bracket.strip_prefix(CLOSERS) {
            if items.is_empty() {
                return Ok((Node::Flat(between), after));
            }
            add_plain_items(lister, between, &mut items)?;
            return Ok((Node::Nested(items), after));
        }
        let before_call = between.trim_end_matches(|it: char| it.is_alphabetic() || it == '.');
        let is_call = before_call.len() < between.len() && from_bracket.starts_with('(');
        let between = if is_call { before_call } else { between };
        let key = add_plain_items(lister, between, &mut items)?;
        let (inner, after) = list(lister, from_bracket, depth + 1)?;
        items.push(match inner {
            // The list is the first argument of a call such as `array([0, 1])`.
            Node::Nested(mut arguments) if is_call => (key, arguments.remove(0).1),
            inner => (key, inner),
        });
        rest = after;
    }
}

/// Adds the items that stand between two brackets, such as `name: "L"`. Gives the key at their end,
/// which belongs to the next list.
fn add_plain_items<'a>(
    lister: Lister<'a, '_>,
    between: &'a str,
    items: &mut Vec<(Option<String>, Node<'a>)>,
) -> Result<Option<String>> {
    let token = |text: &'a str| {
        let bare = || text.split(|it| is_filler(it) || ":=".contains(it)).next();
        let token = first_string(text).or_else(bare).unwrap_or_default();
        (token, text[token.len()..].trim_start())
    };
    let mut rest = skip_punctuation(between);
    while !rest.is_empty() {
        let (key, after) = token(rest);
        let Some(after) = after.strip_prefix([':', '=']) else {
            return Err(lister.stray(rest));
        };
        let key = Some(key.trim_matches(QUOTES).into());
        if skip_punctuation(after).is_empty() {
            return Ok(key);
        }
        let (value, after) = token(after.trim_start());
        items.push((key, Node::Plain(value)));
        rest = skip_punctuation(after);
    }
    Ok(None)
}

/// Finds the first bracket that is in no string and no comment.
fn next_bracket(text: &str) -> Option<usize> {
    let mut rest = text;
    loop {
        rest = &rest[rest.find(|mark| "[](){}\"'#/".contains(mark))?..];
        if rest.starts_with(OPENERS) || rest.starts_with(CLOSERS) {
            return Some(offset_in(text, rest));
        }
        let comment = rest.len() - skip_punctuation(rest).len();
        rest = &rest[first_string(rest).map_or(comment.max(1), str::len)..];
    }
}
