//! A set of tiles as the user gave it, and as it applies to a board.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;
use std::ops::RangeInclusive;

use super::{Orient, Shape, catalogue};
use crate::grid::{Board, Symmetry};
use crate::{Error, Result};

/// The most sides of squares that may fit one board.
const MAX_SIDES: u64 = 1 << 16;

/// How many copies of a tile a tiling has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Supply {
    pub least: u64,
    pub most: u64,
}

impl Supply {
    pub const ANY: Self = Self {
        least: 0,
        most: u64::MAX,
    };
}

impl From<RangeInclusive<u64>> for Supply {
    fn from(range: RangeInclusive<u64>) -> Self {
        Self {
            least: *range.start(),
            most: *range.end(),
        }
    }
}

/// One tile, with all its images.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tile {
    /// Sorted.
    pub images: Vec<Shape>,
    pub supply: Supply,
    /// What a copy adds to a tiling's weight.
    pub weight: u32,
    name: Option<&'static str>,
}

impl Tile {
    pub fn area(&self) -> u128 {
        self.images[0].area()
    }

    pub fn name(&self) -> String {
        let in_catalogue =
            || catalogue::name_of(&self.images).filter(|_| !self.images[0].is_rectangle());
        self.name
            .or_else(in_catalogue)
            .map_or_else(|| self.images[0].to_string(), String::from)
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let mut images: Vec<_> = self
            .images
            .iter()
            .map(|shape| shape.transformed(symmetry))
            .collect();
        images.sort();
        Self { images, ..*self }
    }

    /// Whether the two differ in name at most.
    pub fn matches(&self, other: &Self) -> bool {
        (&self.images, self.supply, self.weight) == (&other.images, other.supply, other.weight)
    }
}

/// The tiles that may be used. Shapes that [`Self::orient`] turns into each other are one tile.
///
/// ```
/// use tilecount::{Board, Orient, TileSet};
/// let mut tiles = TileSet::parse("tetrominoes")?;
/// let board = Board::rectangle(8, 8);
/// assert_eq!(tiles.names(&board)?.len(), 5);
/// tiles.orient = Orient::Rotate;
/// tiles.add_squares("1:4")?;
/// assert_eq!(tiles.names(&board)?.len(), 8);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TileSet {
    /// How the tiles may be turned.
    pub orient: Orient,
    shapes: Vec<(Shape, Option<&'static str>, Supply)>,
    /// Sides, where `None` is every side that fits.
    squares: Vec<(Option<RangeInclusive<u64>>, Supply)>,
}

impl TileSet {
    /// Any number of squares of each of these sides. Fails on a side of 0.
    pub fn squares(sides: impl IntoIterator<Item = u64>) -> Result<Self> {
        let mut tiles = Self::default();
        sides
            .into_iter()
            .try_for_each(|side| tiles.push_squares(Some(side..=side), Supply::ANY))?;
        Ok(tiles)
    }

    /// Adds a shape in unlimited supply.
    pub fn add(&mut self, shape: Shape) {
        self.push(shape, None, Supply::ANY);
    }

    /// Adds a shape of which each tiling has a number of copies in this range.
    pub fn add_limited(&mut self, shape: Shape, copies: RangeInclusive<u64>) {
        self.push(shape, None, copies.into());
    }

    /// The name of each distinct tile on this board. Fails if one tile was given two supplies.
    pub fn names(&self, board: &Board) -> Result<Vec<String>> {
        Ok(self.resolve(board)?.iter().map(Tile::name).collect())
    }

    pub(super) fn push(&mut self, shape: Shape, name: Option<&'static str>, supply: Supply) {
        self.shapes.push((shape, name, supply));
    }

    pub(super) fn push_squares(
        &mut self,
        sides: Option<RangeInclusive<u64>>,
        supply: Supply,
    ) -> Result<()> {
        if sides.as_ref().is_some_and(|sides| sides.contains(&0)) {
            return Err(Error::input("a square cannot have a side of 0"));
        }
        self.squares.push((sides, supply));
        Ok(())
    }

    /// The distinct tiles, in an order that depends on their shapes alone. Of the squares in a range that are too large
    /// for the board, one stands for all.
    pub(crate) fn resolve(&self, board: &Board) -> Result<Vec<Tile>> {
        let largest = board.rows().min(board.cols());
        let mut tiles = BTreeMap::new();
        let mut add = |shape: &Shape, name, supply| {
            let tile = Tile {
                images: shape.images(self.orient),
                supply,
                weight: 0,
                name,
            };
            match tiles.entry((tile.area(), tile.images[0].clone())) {
                Slot::Vacant(slot) => drop(slot.insert(tile)),
                Slot::Occupied(known) if known.get().supply == supply => {}
                Slot::Occupied(_) => {
                    return Err(Error::input(format!(
                        "tile {} has two different supplies; give it once",
                        tile.name()
                    )));
                }
            }
            Ok(())
        };
        for (sides, supply) in &self.squares {
            let (first, last) = sides.clone().unwrap_or(1..=largest).into_inner();
            let last = last.min(largest.saturating_add(1).max(first));
            if last.saturating_sub(first) >= MAX_SIDES {
                let need =
                    format!("a frontier {largest} cells wide has up to 2^{largest} states or more");
                return Err(Error::size(format!(
                    "more than {MAX_SIDES} sides of squares is past the limit; {need}"
                )));
            }
            (first..=last)
                .try_for_each(|side| add(&Shape::rectangle(side, side)?, None, *supply))?;
        }
        self.shapes
            .iter()
            .try_for_each(|(shape, name, supply)| add(shape, *name, *supply))?;
        Ok(tiles.into_values().collect())
    }
}
