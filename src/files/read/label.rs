//! The name and the count of a piece, from a label, or from the key and the fields of a list.

use std::ops::RangeInclusive;

use super::cell::{QUOTES, is_digits, is_filler};
use super::form::Block;
use super::keys::Key;
use super::text::{Line, excerpt, offset_in};
use crate::error::Result;
use crate::grid::Lattice;
use crate::model::{NamedShape, Shape, TileSet};

/// A capital X is not among these, since `X5` is a pentomino.
const TIMES: [char; 3] = ['x', '×', '*'];

#[derive(Clone)]
pub(super) struct Label<'a> {
    pub line: Line<'a>,
    /// The character of the line at which it starts.
    pub column: usize,
    pub name: Option<String>,
    pub copies: Option<RangeInclusive<u64>>,
}

pub(super) fn is_label(line: &Line) -> bool {
    line.text.trim_end_matches(is_filler).ends_with(':')
}

/// Whether the text is such as `2x3` or `1x2x2`.
pub(super) fn is_size(text: &str) -> bool {
    text.contains(TIMES) && text.split(TIMES).all(|side| is_digits(side.trim()))
}

impl<'a> Label<'a> {
    /// Reads the labels of a line, from left to right.
    pub fn all_in(line: &Line<'a>) -> Result<Vec<Self>> {
        let texts = line.text.split(':').map(|it| it.trim_matches(is_filler));
        let mut labels: Vec<Self> = Vec::new();
        let (mut counted, mut column) = (0, 0);
        for text in texts.filter(|text| !text.is_empty()) {
            let start = offset_in(line.text, text);
            column += line.text[counted..start].chars().count();
            counted = start;
            labels.push(Self {
                column,
                ..Self::parse(line, text)?
            });
        }
        Ok(labels)
    }

    /// Reads a name, with any count as in `L3 (2)`, `L3 (0..2)`, `L3 x2` or `2 x L3`.
    pub fn parse(line: &Line<'a>, text: &str) -> Result<Self> {
        if text.contains(char::is_control) {
            return Err(line.fault("a name cannot have a control character"));
        }
        let (name, copies) = split_count(text).map_or((text, None), |(it, n)| (it, Some(n)));
        let starts_with_number = name.split_once(' ').is_some_and(|(it, _)| is_digits(it));
        let in_brackets = name.split_once(['(', '[']).unwrap_or_default().1;
        let is_bracketed_size = is_size(in_brackets.trim_end_matches([')', ']']));
        let has_bracketed_number = in_brackets.contains(char::is_numeric) && !is_bracketed_size;
        if starts_with_number || has_bracketed_number {
            return Err(line.fault(format!(
                "the number in {} may be a count; write one as in 'L3 (2):', or else leave it out",
                excerpt(text)
            )));
        }
        Ok(Self {
            line: *line,
            column: 0,
            name: (!name.is_empty()).then(|| name.into()),
            copies,
        })
    }

    /// Gives the label that a list has in its key and its fields, if it has one.
    pub fn of_list(block: &Block<'a>, first_row: &Line<'a>) -> Result<Option<Self>> {
        let mut label = Self::parse(first_row, block.key.as_deref().unwrap_or_default())?;
        // A name goes before an id.
        let mut fields = Vec::from_iter(block.fields.iter().rev());
        fields.sort_by_key(|(key, _)| key.eq_ignore_ascii_case("name"));
        for (key, value) in fields {
            let bare = value.text.trim_matches(QUOTES);
            if Key::of(key) == Key::Name {
                let named = Self::parse(value, bare)?;
                (label.name, label.copies) = (named.name, label.copies.or(named.copies));
            } else if Key::of(key) == Key::Count {
                label.copies = Some(TileSet::parse_supply(bare).map_err(|it| value.fault(it))?);
            }
        }
        Ok((label.name.is_some() || label.copies.is_some()).then_some(label))
    }

    /// Whether it is the drawing of a tile that is not connected, as `tilecount pieces` labels one.
    pub fn is_of_loose_tile(&self, lattice: Lattice) -> bool {
        let drawn = self
            .name
            .as_ref()
            .map(|name| Shape::parse_on(lattice, name));
        matches!(drawn, Some(Ok(shape)) if !shape.0.is_connected())
    }

    pub fn put_on(label: Option<&Self>, shape: Shape) -> NamedShape {
        let mut piece = NamedShape::new(label.and_then(|it| it.name.as_deref()), shape);
        piece.copies = label.and_then(|it| it.copies.clone());
        piece
    }
}

/// Splits a text into a name and a count, if it has a count.
fn split_count(text: &str) -> Option<(&str, RangeInclusive<u64>)> {
    let in_brackets = || {
        let (name, count) = text.strip_suffix(')')?.rsplit_once('(')?;
        Some((name, count.trim_matches(TIMES)))
    };
    // The x of `Box2` is part of its name, and so is that of `2x3`.
    let after = text.rsplit_once(TIMES);
    let after = after.filter(|(name, _)| !name.ends_with(char::is_lowercase));
    let (first_word, _) = text.split_once(' ').unwrap_or((text, ""));
    let last_word = text.rsplit(' ').next().unwrap_or(text);
    let after = after.filter(|_| !is_size(last_word));
    let before = text.split_once(TIMES).filter(|_| !is_size(first_word));
    let before = before.map(|(count, name)| (name, count));
    let splits = [in_brackets(), after, before].into_iter().flatten();
    let mut numbers = splits.filter(|(_, count)| count.trim().starts_with(char::is_numeric));
    numbers.find_map(|(name, count)| Some((name.trim(), TileSet::parse_supply(count.trim()).ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::read::text::all_lines;

    #[test]
    fn a_count_is_told_from_a_name() {
        let parse = |text| Label::parse(&all_lines(text).unwrap()[0], text);
        for (text, name, copies) in [
            ("L3 (2)", "L3", Some(2..=2)),
            ("L3 (x2)", "L3", Some(2..=2)),
            ("L3(0..3)", "L3", Some(0..=3)),
            ("L3 x2", "L3", Some(2..=2)),
            ("L3x2", "L3", Some(2..=2)),
            ("X5 × 2", "X5", Some(2..=2)),
            ("2 x X5", "X5", Some(2..=2)),
            ("2x box", "box", Some(2..=2)),
            ("2x3 (2)", "2x3", Some(2..=2)),
            ("2x3 x2", "2x3", Some(2..=2)),
            ("1x2x2", "1x2x2", None),
            ("2x2 square", "2x2 square", None),
            ("bar 1x3", "bar 1x3", None),
            ("O (2x2)", "O (2x2)", None),
            ("X5", "X5", None),
            ("Box2", "Box2", None),
            ("Piece 2", "Piece 2", None),
            ("Piece X5", "Piece X5", None),
        ] {
            let label = parse(text).unwrap();
            assert_eq!((label.name.unwrap().as_str(), label.copies), (name, copies));
        }
        for text in ["2 corners", "L3 (2 copies)", "L3 [2]"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
