//! The text forms of sizes, shapes and tile lists.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::drawing::lattice_of_drawing;
use super::tile_entry::{MAX_SIDES, Shapes, Sides};
use super::{Family, Shape, Supply, TileSet, catalogue, names, polyforms};
use crate::error::{Error, Result};
use crate::grid::{Board, Lattice, NamedBoard, Steps};
use crate::setting::Setting;

/// Any of these may stand between the sides of a size.
const TIMES: [char; 3] = ['x', 'X', '×'];

impl FromStr for Board {
    type Err = Error;

    /// Reads `8x8`, `aztec:5` or `staircase:5` on the square lattice, or a box such as `3x4x5`.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse_on(lattice_of_size(text), text)
    }
}

impl Board {
    /// Reads a board of this lattice: `RxC` on any, `AxBxC` of cubes or balls, `aztec:N` or
    /// `staircase:N` of squares, `triangle:N`, `hexagon:N` or `hexagon:A,B,C` of hexagons or
    /// triangles, and `pyramid:N` or `tetrahedron:N` of balls.
    pub fn parse_on(lattice: Lattice, text: &str) -> Result<Self> {
        match split_size(text)[..] {
            [rows, cols] => return Self::parallelogram(lattice, number(rows)?, number(cols)?),
            [layers, rows, cols] if lattice.has_layers() => {
                return Self::of_size(lattice, [number(layers)?, number(rows)?, number(cols)?]);
            }
            [_, _, _] => {
                return Err(lattice_of_size(text).in_place_of(lattice, format!("'{text}'")));
            }
            _ => {}
        }
        let (name, size) = text.split_once(':').unwrap_or_default();
        if let Some(known) = NamedBoard::find(name) {
            let board = NamedBoard::on(lattice, known.name, text)?;
            return board.with_sides(sides_of(board, size)?);
        }
        if !split_size(&text.replace('-', "")).is_empty() {
            return Err(Error::input(format!("'{text}' has a negative side")));
        }
        let examples = lattice.spec().boards.examples;
        Err(Error::input(format!(
            "'{text}' is not a size such as {examples}"
        )))
    }
}

/// Reads the `N` or the `A,B,C` that follows the name of a board.
fn sides_of(board: &NamedBoard, text: &str) -> Result<[u64; 3]> {
    if !board.takes_three_sides {
        return Ok([number(text)?; 3]);
    }
    let sides: Vec<_> = text.split(',').map(number).collect::<Result<_>>()?;
    match sides[..] {
        [side] => Ok([side; 3]),
        [top, right, left] => Ok([top, right, left]),
        _ => Err(Error::input(format!(
            "a {} has one side or three, not '{text}'",
            board.name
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
    /// Reads a name, a size or a drawing on this lattice. Among cubes or balls, a shape of squares
    /// is one layer.
    pub fn parse_on(lattice: Lattice, text: &str) -> Result<Self> {
        let shape = if let Some(piece) = names::piece(text) {
            piece.shape.clone()
        } else if let Some(own) = lattice_of_drawing(text, lattice) {
            Self::from_drawing(own, text)?
        } else {
            match split_size(text)[..] {
                [rows, cols] => Self::rectangle(number(rows)?, number(cols)?)?,
                [layers, rows, cols] => {
                    let sides = [number(layers)?, number(rows)?, number(cols)?];
                    Self::solid(lattice.of_solid_sizes(), sides)?
                }
                _ => return Err(no_tile(lattice, text)),
            }
        };
        check_can_lie_on(lattice, shape.lattice(), text)?;
        shape.laid_on(lattice).if_it_can_be_turned()
    }
}

/// Fails unless the tiles that the text names, which are of the lattice `own`, can lie on
/// `lattice`.
fn check_can_lie_on(lattice: Lattice, own: Lattice, text: &str) -> Result<()> {
    if lattice.takes_tiles_of(own) {
        return Ok(());
    }
    Err(own.in_place_of(lattice, format!("'{text}'")))
}

fn no_tile(lattice: Lattice, text: &str) -> Error {
    let forms = lattice.spec().tiles.advice;
    if lattice_of_family(text, lattice).is_some() {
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
    /// Reads a list of tiles of squares, as [`Self::add_list`] does.
    pub fn parse(list: &str) -> Result<Self> {
        Self::parse_on(Lattice::Square, list)
    }

    /// Reads a list of tiles [on a lattice](Self::on).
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
    /// `staircases` (every [`Board::staircase`] that fits). A rectangle's sides may be ranges, as
    /// in `1x4..9` or `2..3x2..5`, and so may N, as in `1..4-ominoes`. Such a range may have a
    /// step, as in `2..6..2`. `kanoodle` is the twelve pieces of that puzzle.
    ///
    /// The other lattices have `N-hexes`, `N-iamonds`, `N-cubes`, `N-spheres` and `soma`, and
    /// bricks such as `1x1x2..4`. Among cubes or balls, the tiles of squares are one layer thick.
    pub fn add_list(&mut self, list: &str) -> Result<()> {
        for entry in list.split(',') {
            let EntryText { tiles, supply } = EntryText::parse(entry, list)?;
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
        self.add_by_side(Setting::Squares, list)
    }

    /// Adds cubes by side, as [`Self::add_squares`] adds squares.
    pub fn add_cubes(&mut self, list: &str) -> Result<()> {
        self.add_by_side(Setting::Cubes, list)
    }

    /// Adds triangles by side, as [`Self::add_squares`] adds squares. They are given with their
    /// points up.
    pub fn add_triangles(&mut self, list: &str) -> Result<()> {
        self.add_by_side(Setting::Triangles, list)
    }

    /// Adds the tiles of a setting that lists them by their sides.
    pub(crate) fn add_by_side(&mut self, setting: Setting, list: &str) -> Result<()> {
        let own = Lattice::implied_by_setting(setting).expect("the setting lists sides");
        if own != self.lattice() {
            return Err(own.in_place_of(self.lattice(), format!("a {own}")));
        }
        for entry in list.split(',') {
            let EntryText { tiles, supply } = EntryText::parse(entry, list)?;
            for sides in sides_named(tiles)? {
                self.push(Shapes::BySide(sides), supply);
            }
        }
        Ok(())
    }
}

/// Reads `all`, or a range of sides. With a step, each side is a range of its own.
fn sides_named(text: &str) -> Result<Vec<Sides>> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(vec![Sides::All]);
    }
    let sides = steps(text)?;
    if sides.step == 1 {
        return Ok(vec![Sides::range(sides.first..=sides.last)?]);
    }
    if sides.numbers().nth(MAX_SIDES as usize).is_some() {
        return Err(Error::size(format!(
            "{text} has more sides than the limit of {MAX_SIDES}; end it at the board's side"
        )));
    }
    (sides.numbers().map(|side| Sides::range(side..=side))).collect()
}

/// The two parts of `TILES` or `TILES:SUPPLY`.
struct EntryText<'a> {
    tiles: &'a str,
    supply: Supply,
}

impl<'a> EntryText<'a> {
    /// Reads one entry. The `list` that it came from is quoted if the entry is empty.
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

/// Finds what an entry of a tile list stands for.
fn shapes_named(lattice: Lattice, text: &str) -> Result<Shapes> {
    if let Some(piece) = names::piece(text) {
        let shape = Shape::parse_on(lattice, text)?;
        return Ok(Shapes::One(shape, Some(piece.name.into())));
    }
    let Some(own) = lattice_of_family(text, lattice) else {
        return Ok(Shapes::One(Shape::parse_on(lattice, text)?, None));
    };
    check_can_lie_on(lattice, own, text)?;
    if let Some((_, areas)) = names::polyforms(text) {
        let shapes = polyforms::of_areas(own, steps(&areas)?)?.into_iter();
        Ok(Shapes::members(shapes.map(|shape| shape.laid_on(lattice))))
    } else if let Some(family) = names::open_family(text) {
        Ok(Shapes::Open(family))
    } else if names::is_staircases(text) {
        Ok(Shapes::Staircases)
    } else if let Some((_, drawings)) = names::set(text) {
        let shape = |drawing: &&str| catalogue::drawn(own, drawing).laid_on(lattice);
        Ok(Shapes::members(drawings.iter().map(shape)))
    } else {
        let sides = text.split(TIMES).map(steps).collect::<Result<Vec<_>>>()?;
        Shapes::of_sizes(lattice, &sides)
    }
}

/// Gives the lattice of the tiles, if the text names a family or is a size with a range in it.
fn lattice_of_family(text: &str, in_force: Lattice) -> Option<Lattice> {
    let without_ranges = text.replace("..", "");
    if let Some((lattice, _)) = names::polyforms(text) {
        Some(lattice)
    } else if names::open_family(text).is_some() || names::is_staircases(text) {
        Some(names::LATTICE_OF_OPEN_FAMILIES)
    } else if let Some((lattice, _)) = names::set(text) {
        Some(lattice)
    } else {
        match split_size(&without_ranges).len() {
            _ if !text.contains("..") => None,
            0 => None,
            3 => Some(in_force.of_solid_sizes()),
            sides => Some(Lattice::implied_by_sides(sides)),
        }
    }
}

/// Splits `RxC` or `AxBxC` into its numbers. There are none if the text has another form.
fn split_size(text: &str) -> Vec<&str> {
    let mut sides: Vec<_> = text.split(TIMES).collect();
    if !(2..=3).contains(&sides.len()) || !sides.iter().all(|side| is_digits(side)) {
        sides.clear();
    }
    sides
}

fn lattice_of_size(text: &str) -> Lattice {
    Lattice::implied_by_sides(split_size(text).len())
}

/// Reads `N`, `A..B` or `A..B..STEP`.
fn steps(text: &str) -> Result<Steps> {
    let Some((ends, step)) = text.rsplit_once("..").filter(|it| it.0.contains("..")) else {
        return Ok(range(text)?.into());
    };
    match number(step)? {
        0 => Err(Error::input(format!(
            "the step of {text} must be 1 or more"
        ))),
        step => Ok(Steps::new(range(ends)?, step)),
    }
}

/// Reads `N` or `A..B`.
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
