//! Nested lists as blocks. An innermost list is a row, or else a list of strings that are rows.

use super::cell::{has_several_marks, inside_quotes, mark_of, value_of};
use super::form::{Block, BlockKind};
use super::keys::{Key, check_field, check_has_one_shape};
use super::text::{Line, excerpt, offset_in};
use super::titles::is_one_word;
use super::tokens::{first_string, is_punctuation, skip_punctuation};
use crate::error::{Error, Result};

/// A box of solids in an object is some six lists deep. The readers recurse, and so need a limit.
pub(super) const MOST_DEPTH: usize = 32;

/// A value in a list. Its texts are slices of the file.
pub(super) enum Node<'a> {
    /// A number, a word or a string.
    Plain(&'a str),
    /// The inside of a list that has no list in it.
    Flat(&'a str),
    /// The items of any other list or of an object, each with any key.
    Nested(Vec<(Option<String>, Self)>),
}

pub(super) fn too_deep() -> Error {
    Error::input(format!("the lists are nested more than {MOST_DEPTH} deep"))
}

/// Makes blocks of the lists in a text with these lines.
#[derive(Clone, Copy)]
pub(super) struct Lister<'a, 'b> {
    pub text: &'a str,
    pub lines: &'b [Line<'a>],
}

impl<'a> Lister<'a, '_> {
    pub fn blocks(self, node: Node<'a>) -> Result<Vec<Block<'a>>> {
        let items = match node {
            Node::Plain(stray) => return Err(self.stray(stray)),
            Node::Flat(inside) => return Ok(vec![self.lone_list(inside)?]),
            Node::Nested(items) => items,
        };
        if let Some(rows) = self.rows_among(&items) {
            let is_tuple = |row: &Line| self.text[..row.offset].trim_end().ends_with('(');
            let kind = match rows.first().is_some_and(is_tuple) {
                true => BlockKind::Tuples,
                false => BlockKind::Lists,
            };
            return Ok(vec![Block::new(kind, rows)]);
        }
        let mut blocks = Vec::new();
        let mut fields = Vec::new();
        let mut are_grids = true;
        let mut keys_of_lists = Vec::new();
        for (key, item) in items {
            match (key, item) {
                (Some(key), _) if Key::of(&key) == Key::Idle => {}
                (Some(key), Node::Plain(value)) => fields.push((key, self.row(value))),
                (key, item) => {
                    let mut inner = self.blocks(item)?;
                    are_grids &= key.is_none() && matches!(&inner[..], [one] if one.is_bare());
                    let first_row = inner.first().and_then(|it| it.lines.first().copied());
                    keys_of_lists.extend(key.clone().zip(first_row));
                    name_sole_list(&mut inner, key);
                    blocks.extend(inner);
                }
            }
        }
        check_has_one_shape(&keys_of_lists)?;
        if are_grids {
            blocks.iter_mut().skip(1).for_each(|it| it.follows = true);
        }
        let grid = blocks.first().filter(|_| blocks.len() == 1);
        for (key, value) in &fields {
            check_field(key, value, grid)?;
        }
        if let Some(first) = sole_list(&mut blocks) {
            first.fields.extend(fields);
        }
        Ok(blocks)
    }

    /// Gives the items as rows, if each is a list of cells.
    fn rows_among(self, items: &[(Option<String>, Node<'a>)]) -> Option<Vec<Line<'a>>> {
        let is_cell =
            |string: &&str| !has_several_marks(string) || is_one_word(string) || is_number(string);
        let row = |item: &(Option<String>, Node<'a>)| match item {
            (None, Node::Flat(inside)) => {
                let are_cells = rows_as_strings(inside).is_none_or(|it| it.iter().all(is_cell));
                are_cells.then(|| self.row(inside.trim_matches(is_punctuation)))
            }
            _ => None,
        };
        items.iter().map(row).collect()
    }

    /// Reads a list that is no row of a larger one. MATLAB ends its rows with `;` or a line break.
    fn lone_list(self, inside: &'a str) -> Result<Block<'a>> {
        let Some(strings) = rows_as_strings(inside) else {
            let rows = inside.split([';', '\n', '\r']);
            let rows = rows.map(|row| row.trim_matches(is_punctuation));
            let rows = rows.filter(|row| !row.is_empty()).map(|row| self.row(row));
            return Ok(Block::new(BlockKind::Lists, rows.collect()));
        };
        let rows: Vec<_> = strings.into_iter().map(|row| self.row(row)).collect();
        match rows.iter().find(|row| row.text.contains('\\')) {
            Some(row) => {
                Err(row.fault("escapes in a string are not read; write the marks themselves"))
            }
            None => Ok(Block::new(BlockKind::Strings, rows)),
        }
    }

    /// Makes a line of a slice of the text.
    pub fn row(self, slice: &'a str) -> Line<'a> {
        let offset = offset_in(self.text, slice);
        Line {
            number: self.line_at(offset).number,
            offset,
            text: slice,
            is_ascii: slice.is_ascii(),
        }
    }

    pub fn line_at(self, offset: usize) -> Line<'a> {
        self.lines[self.lines.partition_point(|line| line.offset <= offset) - 1]
    }

    pub fn stray(self, stray: &'a str) -> Error {
        let first_line = stray.lines().next().unwrap_or(stray).trim();
        self.row(stray).fault(format!(
            "{} is no row of the list; keep just the rows, each written in full",
            excerpt(first_line)
        ))
    }
}

impl Block<'_> {
    fn is_bare(&self) -> bool {
        self.key.is_none() && self.fields.is_empty()
    }
}

/// Gives the first of the blocks, if they are one grid or one list of grids.
fn sole_list<'b, 'a>(blocks: &'b mut [Block<'a>]) -> Option<&'b mut Block<'a>> {
    let (first, others) = blocks.split_first_mut()?;
    others.iter().all(|block| block.follows).then_some(first)
}

/// The innermost key that is a name holds.
fn name_sole_list(blocks: &mut [Block], key: Option<String>) {
    if let Some(first) = sole_list(blocks)
        && first.key.as_ref().is_none_or(String::is_empty)
        && let Some(key) = key
    {
        first.key = Some(if Key::of(&key).is_generic() {
            String::new()
        } else {
            key
        });
    }
}

/// Whether a string is a number that cannot be a row of 0 and 1, as a calendar's `"24"` is.
fn is_number(string: &str) -> bool {
    value_of(string).is_some() && !string.bytes().all(|byte| b"01.".contains(&byte))
}

/// Gives the strings of a list that has nothing else, if any is too long to be one cell.
fn rows_as_strings(inside: &str) -> Option<Vec<&str>> {
    let mut rows = Vec::new();
    let mut rest = skip_punctuation(inside);
    while !rest.is_empty() {
        let string = first_string(rest)?;
        rows.push(inside_quotes(string)?);
        rest = skip_punctuation(&rest[string.len()..]);
    }
    let has_long_row = rows.iter().any(|row| mark_of(row).is_none());
    has_long_row.then_some(rows)
}
