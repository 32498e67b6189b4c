//! The text forms of sizes, shapes and tile lists.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::drawing::lattice_of_drawing;
use super::entry::{Shapes, Sides};
use super::{Family, Shape, Supply, TileSet, catalogue, names, polyforms};
use crate::error::{Error, Result};
use crate::grid::{Board, Lattice};

/// What may stand between the sides of a size.
const TIMES: [char; 3] = ['x', 'X', '×'];

impl FromStr for Board {
    type Err = Error;

    /// Reads `8x8`, `aztec:5` or `staircase:5` on the square lattice, or a box such as `3x4x5`.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse_on(lattice_of_size(text), text)
    }
}

impl Board {
    /// Reads a board of this lattice: `RxC` on any, `AxBxC` of cubes, `aztec:N` or `staircase:N`
    /// of squares, and `triangle:N`, `hexagon:N` or `hexagon:A,B,C` of hexagons or triangles.
    pub fn parse_on(lattice: Lattice, text: &str) -> Result<Self> {
        let only_on = |own: Lattice| {
            if own == lattice {
                return Ok(());
            }
            Err(own.in_place_of(lattice, format!("'{text}'")))
        };
        match split_size(text)[..] {
            [rows, cols] => return Self::parallelogram(lattice, number(rows)?, number(cols)?),
            [layers, rows, cols] => {
                only_on(Lattice::Cube)?;
                return Self::cuboid(number(layers)?, number(rows)?, number(cols)?);
            }
            _ => {}
        }
        let (name, size) = text.split_once(':').unwrap_or_default();
        match name.to_ascii_lowercase().as_str() {
            "aztec" => only_on(Lattice::Square).and_then(|()| Self::aztec(number(size)?)),
            "staircase" => only_on(Lattice::Square).and_then(|()| Self::staircase(number(size)?)),
            "triangle" => Self::triangle(lattice, number(size)?),
            "hexagon" => Self::hexagon(lattice, sides_of_hexagon(size)?),
            _ if !split_size(&text.replace('-', "")).is_empty() => {
                Err(Error::input(format!("'{text}' has a negative side")))
            }
            _ => Err(Error::input(format!(
                "'{text}' is not a size such as {}",
                match lattice {
                    Lattice::Square => "8x8 or 3x4x5, nor aztec:N or staircase:N",
                    Lattice::Cube => "3x4x5",
                    Lattice::Hex | Lattice::Triangle => "4x6, nor triangle:N or hexagon:A,B,C",
                }
            ))),
        }
    }
}

fn sides_of_hexagon(text: &str) -> Result<[u64; 3]> {
    let sides: Vec<_> = text.split(',').map(number).collect::<Result<_>>()?;
    match sides[..] {
        [side] => Ok([side; 3]),
        [top, right, left] => Ok([top, right, left]),
        _ => Err(Error::input(format!(
            "a hexagon has one side or three, not '{text}'"
        ))),
    }
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_on(Lattice::Square, text)
    }
}

impl Family {
    /// Reads an entry of a tile list on this lattice.
    pub fn parse_on(lattice: Lattice, text: &str) -> Result<Self> {
        Ok(Self {
            name: text.into(),
            shapes: shapes_named(lattice, text)?,
        })
    }
}

impl FromStr for Shape {
    type Err = Error;

    /// Reads a shape of squares.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse_on(Lattice::Square, text)
    }
}

impl Shape {
    /// Reads a name, a size or a drawing on this lattice. Among cubes, a shape of squares is one
    /// layer.
    pub fn parse_on(lattice: Lattice, text: &str) -> Result<Self> {
        let shape = if let Some(piece) = names::piece(text) {
            piece.shape.clone()
        } else if let Some(own) = lattice_of_drawing(text, lattice) {
            Self::from_drawing(own, text)?
        } else {
            match split_size(text)[..] {
                [rows, cols] => Self::rectangle(number(rows)?, number(cols)?)?,
                [layers, rows, cols] => Self::brick(number(layers)?, number(rows)?, number(cols)?)?,
                _ => return Err(no_tile(lattice, text)),
            }
        };
        check_can_lie_on(lattice, shape.lattice(), text)?;
        Ok(shape.laid_on(lattice))
    }
}

/// `own` is the lattice of the tiles that the text names.
fn check_can_lie_on(lattice: Lattice, own: Lattice, text: &str) -> Result<()> {
    if own == lattice || (own, lattice) == (Lattice::Square, Lattice::Cube) {
        return Ok(());
    }
    Err(own.in_place_of(lattice, format!("'{text}'")))
}

fn no_tile(lattice: Lattice, text: &str) -> Error {
    let forms = match lattice {
        Lattice::Square => "give a piece (domino, L3, T4, X5), a size (2x3) or a drawing ('##/#.')",
        Lattice::Hex => "give a piece (monohex, dihex) or a drawing ('.#./#.#')",
        Lattice::Triangle => "give a piece (moniamond, lozenge) or a drawing ('.^./^v^')",
        Lattice::Cube => "give a piece (L3, T4), a size (1x2x3) or a drawing ('##/#.//#./..')",
    };
    if lattice_of_family(text).is_some() {
        return Error::input(format!("'{text}' is no tile but a family; {forms}"));
    }
    let nearest = names::nearest(text, lattice).join(" or ");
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
        Self::parse_on(Lattice::Square, list)
    }

    /// The same [on a lattice](Self::on).
    pub fn parse_on(lattice: Lattice, list: &str) -> Result<Self> {
        let mut tiles = Self::on(lattice);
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
    ///
    /// The other lattices have `N-hexes`, `N-iamonds`, `N-cubes` and `soma`, and bricks such as
    /// `1x1x2..4`. Among cubes, the tiles of squares are one layer thick.
    pub fn add_list(&mut self, list: &str) -> Result<()> {
        for entry in list.split(',') {
            let Entry { tiles, supply } = Entry::parse(entry, list)?;
            self.push(shapes_named(self.lattice(), tiles)?, supply);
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
        self.add_by_side(Lattice::Square, list)
    }

    /// As [`Self::add_squares`], on the cube lattice.
    pub fn add_cubes(&mut self, list: &str) -> Result<()> {
        self.add_by_side(Lattice::Cube, list)
    }

    /// As [`Self::add_squares`], on the triangle lattice. They are given with their points up.
    pub fn add_triangles(&mut self, list: &str) -> Result<()> {
        self.add_by_side(Lattice::Triangle, list)
    }

    fn add_by_side(&mut self, own: Lattice, list: &str) -> Result<()> {
        if own != self.lattice() {
            return Err(own.in_place_of(self.lattice(), format!("a {own}")));
        }
        for entry in list.split(',') {
            let Entry { tiles, supply } = Entry::parse(entry, list)?;
            let sides = if tiles.eq_ignore_ascii_case("all") {
                Sides::All
            } else {
                Sides::range(range(tiles)?)?
            };
            self.push(Shapes::BySide(sides), supply);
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
fn shapes_named(lattice: Lattice, text: &str) -> Result<Shapes> {
    if let Some(piece) = names::piece(text) {
        let shape = Shape::parse_on(lattice, text)?;
        return Ok(Shapes::One(shape, Some(piece.name.into())));
    }
    let Some(own) = lattice_of_family(text) else {
        return Ok(Shapes::One(Shape::parse_on(lattice, text)?, None));
    };
    check_can_lie_on(lattice, own, text)?;
    if let Some((_, area)) = names::polyforms(text) {
        let shapes = polyforms::of_area(own, number(&area)?)?.into_iter();
        Ok(Shapes::members(shapes.map(|shape| shape.laid_on(lattice))))
    } else if let Some(family) = names::open_family(text) {
        Ok(Shapes::Open(family))
    } else if names::is_staircases(text) {
        Ok(Shapes::Staircases)
    } else if names::is_soma(text) {
        Ok(Shapes::members(catalogue::soma()))
    } else {
        let sides = text.split(TIMES).map(range).collect::<Result<Vec<_>>>()?;
        Shapes::of_sizes(lattice, &sides)
    }
}

/// `None` unless the text names a family, or is a size with a range in it.
fn lattice_of_family(text: &str) -> Option<Lattice> {
    let without_ranges = text.replace("..", "");
    if let Some((lattice, _)) = names::polyforms(text) {
        Some(lattice)
    } else if names::open_family(text).is_some() || names::is_staircases(text) {
        Some(Lattice::Square)
    } else if names::is_soma(text) {
        Some(Lattice::Cube)
    } else {
        let has_range = text.contains("..") && !split_size(&without_ranges).is_empty();
        has_range.then(|| lattice_of_size(&without_ranges))
    }
}

/// The numbers of `RxC` or `AxBxC`. There are none if the text has another form.
fn split_size(text: &str) -> Vec<&str> {
    let mut sides: Vec<_> = text.split(TIMES).collect();
    if !(2..=3).contains(&sides.len()) || !sides.iter().all(|side| is_digits(side)) {
        sides.clear();
    }
    sides
}

fn lattice_of_size(text: &str) -> Lattice {
    match split_size(text)[..] {
        [_, _, _] => Lattice::Cube,
        _ => Lattice::Square,
    }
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
