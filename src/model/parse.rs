//! The text forms of sizes, shapes and tile lists.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::entry::{Shapes, Sides};
use super::{Family, Shape, Supply, TileSet, catalogue, names};
use crate::error::{Error, Result};
use crate::grid::Board;

/// What a drawing on one line is made of: four ways to mark a cell, a gap, and the end of a row.
const DRAWING_MARKS: &str = "#*Xx./";
/// What may stand between the sides of a size.
const TIMES: [char; 3] = ['x', 'X', '×'];

impl FromStr for Board {
    type Err = Error;

    /// Reads a size, such as `8x8`, or a name with its size: `aztec:5` or `staircase:5`.
    fn from_str(text: &str) -> Result<Self> {
        if let Some((rows, cols)) = split_size(text) {
            return Ok(Self::rectangle(number(rows)?, number(cols)?));
        }
        let (name, size) = text.split_once(':').unwrap_or_default();
        match name.to_ascii_lowercase().as_str() {
            "aztec" => Self::aztec(number(size)?),
            "staircase" => Self::staircase(number(size)?),
            _ if split_size(&text.replace('-', "")).is_some() => {
                Err(Error::input(format!("'{text}' has a negative side")))
            }
            _ => Err(Error::input(format!(
                "'{text}' is not a size such as 8x8, nor aztec:N or staircase:N"
            ))),
        }
    }
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self {
            name: text.into(),
            shapes: shapes_named(text)?,
        })
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(piece) = names::piece(text) {
            Ok(piece.shape.clone())
        } else if let Some((rows, cols)) = split_size(text) {
            Self::rectangle(number(rows)?, number(cols)?)
        } else if is_drawing(text) {
            Self::from_drawing(text)
        } else {
            Err(no_tile(text))
        }
    }
}

fn no_tile(text: &str) -> Error {
    let forms = "give a piece (domino, L3, T4, X5), a size (2x3) or a drawing ('##/#.')";
    let is_family = names::area_of_family(text).is_some()
        || names::open_family(text).is_some()
        || names::is_staircases(text)
        || split_ranges_of_sides(text).is_some();
    if is_family {
        return Error::input(format!("'{text}' is no tile but a family; {forms}"));
    }
    let nearest = names::nearest(text).join(" or ");
    if nearest.is_empty() {
        return Error::input(format!("'{text}' is no tile; {forms}"));
    }
    Error::input(format!(
        "'{text}' is no tile; did you mean {nearest}? Or {forms}"
    ))
}

impl TileSet {
    /// The tiles of a list, as for [`Self::add_list`].
    pub fn parse(list: &str) -> Result<Self> {
        let mut tiles = Self::default();
        tiles.add_list(list)?;
        Ok(tiles)
    }

    /// Adds a list such as `domino,2x3,##/#.,pentominoes:1,T4:0..2`: pieces, rectangles, drawings
    /// and families, each with an optional supply.
    ///
    /// The families are `N-ominoes` for N up to 10 (by name from `trominoes` to `decominoes`),
    /// `rectangles` (every one that fits the board), `bars` (every 1xK and Kx1 that fits) and
    /// `staircases` (every [`Board::staircase`] that fits). A rectangle's sides may be ranges, as in
    /// `1x4..9` or `2..3x2..5`.
    pub fn add_list(&mut self, list: &str) -> Result<()> {
        for entry in list.split(',') {
            let Entry { tiles, supply } = Entry::parse(entry, list)?;
            self.push(shapes_named(tiles)?, supply);
        }
        Ok(())
    }

    /// Reads a supply as a list has it after a colon: `N` or `A..B`.
    pub fn parse_supply(text: &str) -> Result<RangeInclusive<u64>> {
        range(text)
    }

    /// Adds squares by side, from a list such as `1,2:3,5..7`. `all` is every side that fits the
    /// board.
    pub fn add_squares(&mut self, list: &str) -> Result<()> {
        for entry in list.split(',') {
            let Entry { tiles, supply } = Entry::parse(entry, list)?;
            let sides = if tiles.eq_ignore_ascii_case("all") {
                Sides::All
            } else {
                Sides::range(range(tiles)?)?
            };
            self.push(Shapes::Squares(sides), supply);
        }
        Ok(())
    }
}

/// `TILES` or `TILES:SUPPLY`.
struct Entry<'a> {
    tiles: &'a str,
    supply: Supply,
}

impl<'a> Entry<'a> {
    /// `list` is what the entry came from, for the message if it is empty.
    fn parse(entry: &'a str, list: &str) -> Result<Self> {
        let (tiles, supply) = match entry.split_once(':') {
            Some((tiles, supply)) => (tiles.trim(), range(supply)?.into()),
            None => (entry.trim(), Supply::ANY),
        };
        if tiles.is_empty() {
            return Err(Error::input(format!("'{list}' has an empty entry")));
        }
        Ok(Self { tiles, supply })
    }
}

/// What an entry of a tile list stands for.
fn shapes_named(text: &str) -> Result<Shapes> {
    if let Some(piece) = names::piece(text) {
        Ok(Shapes::One(piece.shape.clone(), Some(piece.name.into())))
    } else if let Some(area) = names::area_of_family(text) {
        let shapes = catalogue::polyominoes(number(&area)?)?;
        Ok(Shapes::Polyominoes(shapes.into_iter().collect()))
    } else if let Some(family) = names::open_family(text) {
        Ok(Shapes::Open(family))
    } else if names::is_staircases(text) {
        Ok(Shapes::Staircases)
    } else if let Some((heights, widths)) = split_ranges_of_sides(text) {
        Shapes::rectangles(range(heights)?, range(widths)?)
    } else {
        Ok(Shapes::One(text.parse()?, None))
    }
}

/// A lone `X` is no drawing: it is more likely to mean the X pentomino than one cell.
fn is_drawing(text: &str) -> bool {
    text.chars().all(|mark| DRAWING_MARKS.contains(mark)) && !text.eq_ignore_ascii_case("x")
}

/// The two numbers of `ROWSxCOLS`, if the text has that form.
fn split_size(text: &str) -> Option<(&str, &str)> {
    let (rows, cols) = text.split_once(TIMES)?;
    (is_digits(rows) && is_digits(cols)).then_some((rows, cols))
}

/// The two sides of a size, if at least one is a range.
fn split_ranges_of_sides(text: &str) -> Option<(&str, &str)> {
    let is_size = split_size(&text.replace("..", "")).is_some();
    text.split_once(TIMES)
        .filter(|_| is_size && text.contains(".."))
}

/// `N` or `A..B`.
fn range(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    if text.contains("..") && [first, last].iter().any(|end| end.trim().is_empty()) {
        return Err(Error::input(format!("the range {text} lacks an end")));
    }
    let range = number(first)?..=number(last)?;
    if range.is_empty() {
        return Err(Error::input(format!(
            "the range {text} is empty; put the lower end first"
        )));
    }
    Ok(range)
}

fn number(text: &str) -> Result<u64> {
    let text = text.trim();
    if text.strip_prefix('-').is_some_and(is_digits) {
        return Err(Error::input(format!("{text} is negative")));
    }
    if !is_digits(text) {
        return Err(Error::input(format!("'{text}' is not a whole number")));
    }
    text.parse()
        .map_err(|_| Error::size(format!("{text} is past the limit of 2^64 - 1")))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
