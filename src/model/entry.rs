//! One entry of a tile list: a shape, some squares or a family, with a supply.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{OpenFamily, Shape, Supply};
use crate::error::{Error, Result};
use crate::grid::Board;

/// The most sides of squares that may fit one board. Each becomes a tile, so a range on a huge
/// board could otherwise fill the memory before the count is found to be out of reach.
const MAX_SIDES: u64 = 1 << 16;
/// Likewise for a range of rectangles, all of which are made before the board is known.
const MOST_RECTANGLES: usize = 1 << 16;
/// Staircases are held cell by cell, so together they take about the cube of this many bits.
const MOST_STAIRCASES: u64 = 256;

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub shapes: Shapes,
    /// Of each tile that it stands for.
    pub supply: Supply,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shapes {
    /// With the name that it was asked for by, if any.
    One(Shape, Option<Arc<str>>),
    Squares(Sides),
    /// Those of a range of sides, sorted.
    Rectangles(Arc<[Shape]>),
    /// Every fixed shape of one area, sorted.
    Polyominoes(Arc<[Shape]>),
    Open(OpenFamily),
    /// Every one that fits the board.
    Staircases,
}

impl Shapes {
    /// Every rectangle with a height and a width from these.
    pub fn rectangles(heights: RangeInclusive<u64>, widths: RangeInclusive<u64>) -> Result<Self> {
        let mut shapes = Vec::new();
        for height in heights {
            for width in widths.clone() {
                if shapes.len() == MOST_RECTANGLES {
                    return Err(Error::size(format!(
                        "more than {MOST_RECTANGLES} rectangles in one range is past the limit; \
                         end it at the board's side"
                    )));
                }
                shapes.push(Shape::rectangle(height, width)?);
            }
        }
        Ok(Self::Rectangles(shapes.into()))
    }

    pub fn on(&self, board: &Board) -> Result<Cow<'_, [Shape]>> {
        Ok(match self {
            Self::One(shape, _) => std::slice::from_ref(shape).into(),
            Self::Rectangles(shapes) | Self::Polyominoes(shapes) => shapes[..].into(),
            Self::Open(family) => family.members_on(board)?.into(),
            Self::Staircases => staircases_on(board)?.into(),
            Self::Squares(sides) => {
                let squares = sides.on(board)?.map(|side| Shape::rectangle(side, side));
                squares.collect::<Result<Vec<_>>>()?.into()
            }
        })
    }

    /// Whether the shape, as it lies, is among them on a board that is large enough.
    pub fn has(&self, shape: &Shape) -> bool {
        let (rows, cols) = (shape.rows(), shape.cols());
        match self {
            Self::One(one, _) => one == shape,
            Self::Rectangles(shapes) | Self::Polyominoes(shapes) => {
                shapes.binary_search(shape).is_ok()
            }
            Self::Open(family) => shape.is_rectangle() && cols <= family.most_width(rows),
            Self::Staircases => {
                rows == cols && Board::staircase(rows).is_ok_and(|stairs| stairs == shape.0)
            }
            Self::Squares(sides) => shape.is_rectangle() && rows == cols && sides.has(rows),
        }
    }

    /// Whether a larger board would add to them.
    pub fn depends_on_board(&self) -> bool {
        matches!(
            self,
            Self::Open(_) | Self::Staircases | Self::Squares(Sides::All)
        )
    }
}

fn staircases_on(board: &Board) -> Result<Vec<Shape>> {
    let largest = board.rows().min(board.cols());
    if largest > MOST_STAIRCASES {
        return Err(Error::size(format!(
            "{largest} staircases fit the board, which is past the limit of {MOST_STAIRCASES}"
        )));
    }
    let staircase = |steps| Board::staircase(steps).map(Shape);
    (1..=largest).map(staircase).collect()
}

/// Where two entries have a shape in common, the higher standing decides its supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    InAFamily,
    OnItsOwn,
}

impl Entry {
    pub fn name(&self) -> Option<Arc<str>> {
        match &self.shapes {
            Shapes::One(_, name) => name.clone(),
            _ => None,
        }
    }

    pub fn standing(&self) -> Standing {
        match self.shapes {
            Shapes::One(..) | Shapes::Squares(_) | Shapes::Rectangles(_) => Standing::OnItsOwn,
            Shapes::Polyominoes(_) | Shapes::Open(_) | Shapes::Staircases => Standing::InAFamily,
        }
    }

    /// A tile takes its name from the entry with the least of these, and of those the first.
    pub fn turn_to_name(&self) -> u8 {
        match self.shapes {
            Shapes::Squares(_) => 0,
            Shapes::One(..) | Shapes::Polyominoes(_) => 1,
            Shapes::Rectangles(_) | Shapes::Open(_) | Shapes::Staircases => 2,
        }
    }

    pub fn is_open_family(&self) -> bool {
        matches!(self.shapes, Shapes::Open(_))
    }
}

/// The sides of some squares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Sides {
    /// Every side that fits the board.
    All,
    Range(RangeInclusive<u64>),
}

impl Sides {
    /// Fails on a side of 0.
    pub fn range(sides: RangeInclusive<u64>) -> Result<Self> {
        if sides.contains(&0) {
            return Err(Error::input("a square cannot have a side of 0"));
        }
        Ok(Self::Range(sides))
    }

    fn has(&self, side: u64) -> bool {
        match self {
            Self::All => true,
            Self::Range(sides) => sides.contains(&side),
        }
    }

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
