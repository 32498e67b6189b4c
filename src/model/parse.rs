//! The text forms of shapes and tile lists.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Shape, Supply, TileSet, catalogue};
use crate::grid::{Bitboard, Board};
use crate::{Error, Result};

fn number(text: &str) -> Result<u64> {
    let text = text.trim();
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::input(format!("'{text}' is not a whole number")));
    }
    text.parse()
        .map_err(|_| Error::size(format!("{text} is past the limit of 2^64 - 1")))
}

/// `N` or `A..B`.
fn range(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match number(first)?..=number(last)? {
        range if range.is_empty() => Err(Error::input(format!(
            "the range {text} is empty; put the lower end first"
        ))),
        range => Ok(range),
    }
}

/// `ROWSxCOLS`, if the text has that form.
fn size(text: &str) -> Option<Result<(u64, u64)>> {
    let (rows, cols) = text.split_once(['x', 'X', '×'])?;
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    (is_digits(rows) && is_digits(cols)).then(|| Ok((number(rows)?, number(cols)?)))
}

pub(super) fn drawing(text: &str) -> Result<Shape> {
    let rows: Vec<&[u8]> = text.split('/').map(str::as_bytes).collect();
    let cols = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let mut cells = Bitboard::new(rows.len(), cols)?;
    rows.iter()
        .enumerate()
        .for_each(|(row, marks)| cells.fill_row(row, marks.iter().map(|mark| *mark != b'.')));
    Shape::new(&cells).map_err(|error| Error::input(format!("'{text}': {error}")))
}

/// The entries of a list, each with its supply.
fn entries(list: &str) -> impl Iterator<Item = Result<(&str, Supply)>> {
    list.split(',').map(move |entry| {
        let (name, supply) = match entry.split_once(':') {
            Some((name, supply)) => (name.trim(), range(supply)?.into()),
            None => (entry.trim(), Supply::ANY),
        };
        if name.is_empty() {
            Err(Error::input(format!("'{list}' has an empty entry")))
        } else {
            Ok((name, supply))
        }
    })
}

impl FromStr for Board {
    type Err = Error;

    /// Reads a size, such as `8x8`.
    fn from_str(text: &str) -> Result<Self> {
        let (rows, cols) = size(text)
            .ok_or_else(|| Error::input(format!("'{text}' is not a size such as 8x8")))??;
        Ok(Self::rectangle(rows, cols))
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((_, shape)) = catalogue::piece(text) {
            Ok(shape)
        } else if let Some(size) = size(text) {
            size.and_then(|(rows, cols)| Self::rectangle(rows, cols))
        } else if text.chars().all(|mark| "#*Xx./".contains(mark))
            && !text.eq_ignore_ascii_case("x")
        {
            drawing(text)
        } else {
            let forms = "a piece (domino, L3, T4, X5), a size (2x3) or a drawing ('##/#.')";
            Err(Error::input(format!("'{text}' is no tile; give {forms}")))
        }
    }
}

impl TileSet {
    /// The tiles of a list, as for [`Self::add_list`].
    pub fn parse(list: &str) -> Result<Self> {
        let mut tiles = Self::default();
        tiles.add_list(list).map(|()| tiles)
    }

    /// Adds a list such as `domino,2x3,##/#.,pentominoes:1,T4:0..2`: pieces, rectangles, drawings and families, each
    /// with an optional supply.
    pub fn add_list(&mut self, list: &str) -> Result<()> {
        for entry in entries(list) {
            let (name, supply) = entry?;
            match catalogue::family(name) {
                Some(shapes) => shapes
                    .into_iter()
                    .for_each(|shape| self.push(shape, None, supply)),
                None => self.push(
                    name.parse()?,
                    catalogue::piece(name).map(|(name, _)| name),
                    supply,
                ),
            }
        }
        Ok(())
    }

    /// Adds squares by side, from a list such as `1,2:3,5..7`. `all` is every side that fits the board.
    pub fn add_squares(&mut self, list: &str) -> Result<()> {
        for entry in entries(list) {
            let (sides, supply) = entry?;
            self.push_squares(
                if sides.eq_ignore_ascii_case("all") {
                    None
                } else {
                    Some(range(sides)?)
                },
                supply,
            )?;
        }
        Ok(())
    }
}
