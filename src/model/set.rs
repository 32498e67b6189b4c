//! A set of tiles as the user gave it, and as it applies to a board.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::RangeInclusive;

use super::{OpenFamily, Orient, Shape, Supply, Tile};
use crate::error::{Error, Result};
use crate::grid::Board;

/// The most sides of squares that may fit one board. Each becomes a tile, so a range on a huge
/// board could otherwise fill the memory before the count is found to be out of reach.
const MAX_SIDES: u64 = 1 << 16;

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
    shapes: Vec<GivenShape>,
    squares: Vec<GivenSquares>,
    families: Vec<GivenFamily>,
}

#[derive(Clone, Debug)]
struct GivenShape {
    shape: Shape,
    /// Its name in the catalogue, if it was asked for by that.
    name: Option<&'static str>,
    supply: Supply,
}

#[derive(Clone, Debug)]
struct GivenSquares {
    sides: Sides,
    /// Of each side.
    supply: Supply,
}

#[derive(Clone, Debug)]
struct GivenFamily {
    family: OpenFamily,
    /// Of each member.
    supply: Supply,
}

/// The sides of some squares.
#[derive(Clone, Debug)]
pub(super) enum Sides {
    /// Every side that fits the board.
    All,
    Range(RangeInclusive<u64>),
}

impl Sides {
    /// The sides that need a tile on this board. Of those that are too large for it, one stands for
    /// all: it cannot be dropped, since its supply may demand a copy.
    fn on(&self, board: &Board) -> Result<RangeInclusive<u64>> {
        let largest = board.rows().min(board.cols());
        let (first, last) = match self {
            Self::All => (1, largest),
            Self::Range(sides) => (*sides.start(), *sides.end()),
        };
        let first_too_large = largest.saturating_add(1).max(first);
        let last = last.min(first_too_large);
        if last.saturating_sub(first) >= MAX_SIDES {
            return Err(Error::size(format!(
                "more than {MAX_SIDES} sides of squares is past the limit; \
                 a frontier {largest} cells wide has up to 2^{largest} states or more"
            )));
        }
        Ok(first..=last)
    }
}

impl TileSet {
    /// Any number of squares of each of these sides. Fails on a side of 0.
    pub fn squares(sides: impl IntoIterator<Item = u64>) -> Result<Self> {
        let mut tiles = Self::default();
        for side in sides {
            tiles.push_squares(Sides::Range(side..=side), Supply::ANY)?;
        }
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
        self.shapes.push(GivenShape {
            shape,
            name,
            supply,
        });
    }

    pub(super) fn push_squares(&mut self, sides: Sides, supply: Supply) -> Result<()> {
        if let Sides::Range(range) = &sides
            && range.contains(&0)
        {
            return Err(Error::input("a square cannot have a side of 0"));
        }
        self.squares.push(GivenSquares { sides, supply });
        Ok(())
    }

    pub(super) fn push_family(&mut self, family: OpenFamily, supply: Supply) {
        self.families.push(GivenFamily { family, supply });
    }

    /// Whether it has `rectangles` or `bars`.
    pub(crate) fn has_open_family(&self) -> bool {
        !self.families.is_empty()
    }

    /// Whether a longer board must use tiles that a shorter one need not.
    pub(crate) fn demands_more_with_length(&self) -> bool {
        self.families.iter().any(|given| given.supply.least > 0)
    }

    /// The distinct tiles, in an order that depends on their shapes alone.
    pub(crate) fn resolve(&self, board: &Board) -> Result<Vec<Tile>> {
        let mut tiles = DistinctTiles::default();
        for given in &self.squares {
            for side in given.sides.on(board)? {
                let images = Shape::rectangle(side, side)?.images(self.orient);
                tiles.insert(Tile::new(images, None, given.supply))?;
            }
        }
        for given in &self.shapes {
            let images = given.shape.images(self.orient);
            tiles.insert(Tile::new(images, given.name, given.supply))?;
        }
        for given in &self.families {
            for member in given.family.members_on(board)? {
                tiles.insert(Tile::new(member.images(self.orient), None, given.supply))?;
            }
        }
        Ok(tiles.0.into_values().collect())
    }
}

/// Tiles by area and then by least image, which no two tiles share.
#[derive(Default)]
struct DistinctTiles(BTreeMap<(u128, Shape), Tile>);

impl DistinctTiles {
    /// A tile that comes again keeps its first name, and must have the same supply.
    fn insert(&mut self, tile: Tile) -> Result<()> {
        match self.0.entry((tile.area(), tile.images[0].clone())) {
            Entry::Vacant(place) => {
                place.insert(tile);
                Ok(())
            }
            Entry::Occupied(known) if known.get().supply == tile.supply => Ok(()),
            Entry::Occupied(_) => Err(Error::input(format!(
                "tile {} has two different supplies; give it once",
                tile.name()
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_square_stands_for_all_that_are_too_large() {
        let board = Board::rectangle(4, 9);
        assert_eq!(Sides::All.on(&board).unwrap(), 1..=4);
        assert_eq!(Sides::Range(2..=3).on(&board).unwrap(), 2..=3);
        assert_eq!(Sides::Range(2..=u64::MAX).on(&board).unwrap(), 2..=5);
        assert_eq!(Sides::Range(7..=u64::MAX).on(&board).unwrap(), 7..=7);
    }
}
