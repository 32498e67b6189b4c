//! One entry of a tile list: a shape, some squares or a family, with a supply.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{OpenFamily, Shape, Supply};
use crate::error::{Error, Result};
use crate::grid::{CellSet, Lattice, Size, Steps};

/// The most sides of squares that may fit one board. Each becomes a tile, so a range on a huge
/// board could otherwise fill the memory before the count is found to be out of reach.
pub(super) const MAX_SIDES: u64 = 1 << 16;
/// The most rectangles in one range of sizes. All of them are made before the board is known.
const MOST_RECTANGLES: usize = 1 << 16;
/// Staircases are held cell by cell, so together they take about the cube of this many bits.
const MOST_STAIRCASES: u64 = 256;

#[derive(Clone, Debug)]
pub(super) struct TileEntry {
    pub shapes: Shapes,
    /// The supply of each tile that the entry stands for.
    pub supply: Supply,
    /// Whether it is a piece from the user's own box, which keeps its name beside any like it.
    pub is_boxed: bool,
}

/// The shapes that an entry stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shapes {
    /// One shape, with the name that it was asked for by, if any.
    One(Shape, Option<Arc<str>>),
    /// The lattice's squares, cubes or triangles of some sides.
    BySide(Sides),
    /// The rectangles or bricks of some ranges of sides, in sorted order.
    Sizes(Arc<[Shape]>),
    /// The members of a family that has an end, in sorted order.
    Members(Arc<[Shape]>),
    Open(OpenFamily),
    /// Every staircase that fits the board.
    Staircases,
}

impl Shapes {
    pub fn members(shapes: impl Iterator<Item = Shape>) -> Self {
        let mut shapes: Vec<_> = shapes.collect();
        shapes.sort();
        Self::Members(shapes.into())
    }

    /// Makes every rectangle, or every brick, that has a side from each of two or three ranges.
    pub fn of_sizes(lattice: Lattice, ranges: &[Steps]) -> Result<Self> {
        let mut sizes = vec![Vec::new()];
        for range in ranges {
            let with_next_side = |size: Vec<u64>| {
                range
                    .numbers()
                    .map(move |side| [&size[..], &[side]].concat())
            };
            sizes = sizes
                .into_iter()
                .flat_map(with_next_side)
                .take(MOST_RECTANGLES + 1)
                .collect();
        }
        let shape = |size: &Vec<u64>| match size[..] {
            [layers, rows, cols] => Shape::solid(lattice, [layers, rows, cols]),
            _ => Ok(Shape::rectangle(size[0], size[1])?.laid_on(lattice)),
        };
        let shapes = sizes.iter().map(shape).collect::<Result<Arc<[_]>>>()?;
        if shapes.len() > MOST_RECTANGLES {
            return Err(Error::size(format!(
                "more than {MOST_RECTANGLES} rectangles in one range is past the limit; \
                 end it at the board's side"
            )));
        }
        Shape::check_can_be_turned(&shapes)?;
        Ok(Self::Sizes(shapes))
    }

    /// Lists the shapes that matter on this board.
    pub fn on(&self, board: &CellSet) -> Result<Cow<'_, [Shape]>> {
        let lattice = board.lattice();
        Ok(match self {
            Self::One(shape, _) => std::slice::from_ref(shape).into(),
            Self::Sizes(shapes) | Self::Members(shapes) => shapes[..].into(),
            Self::Open(family) => laid_in(board, open_family_on(*family, board)?)?.into(),
            Self::Staircases => laid_in(board, staircases_on(&largest_face(board))?)?.into(),
            Self::BySide(sides) => {
                let shapes = sides.on(board)?.map(|side| Shape::regular(lattice, side));
                shapes.collect::<Result<_>>()?
            }
        })
    }

    /// Whether the shape, as it lies, is among them on a board that is large enough.
    pub fn has(&self, shape: &Shape) -> bool {
        let lattice = shape.lattice();
        let Size { rows, cols, .. } = shape.0.size();
        let is = |flat: Result<Shape>| flat.is_ok_and(|flat| flat.laid_on(lattice) == *shape);
        match self {
            Self::One(one, _) => one == shape,
            Self::Sizes(shapes) | Self::Members(shapes) => shapes.binary_search(shape).is_ok(),
            Self::Open(family) => {
                cols <= family.most_width(rows) && is(Shape::rectangle(rows, cols))
            }
            Self::Staircases => rows == cols && is(CellSet::staircase(rows).map(Shape)),
            Self::BySide(sides) => sides.has(rows) && is(Shape::regular(lattice, rows)),
        }
    }

    /// Whether a larger board would add to them.
    pub fn depends_on_board(&self) -> bool {
        matches!(
            self,
            Self::Open(_) | Self::Staircases | Self::BySide(Sides::All)
        )
    }
}

/// Lays shapes of squares on the board's lattice, and keeps those that fit. They must each fit its
/// largest face.
fn laid_in(board: &CellSet, flat: Vec<Shape>) -> Result<Vec<Shape>> {
    let lattice = board.lattice();
    let mut shapes: Vec<_> = flat.into_iter().map(|it| it.laid_on(lattice)).collect();
    // The sides of a box that leans are no square planes, and have less room than they seem to.
    if lattice.has_leaning_layers() {
        Shape::check_can_be_turned(&shapes)?;
        shapes.retain(|shape| shape.can_turn_within(board));
    }
    Ok(shapes)
}

/// Gives the rectangle of a flat board, or the largest face of a box.
fn largest_face(board: &CellSet) -> CellSet {
    let mut sides = board.sides();
    if board.lattice().has_layers() {
        sides.sort_unstable_by_key(|&side| std::cmp::Reverse(side));
    }
    CellSet::rectangle(sides[0], sides[1])
}

/// Lists the members that fit the board. In a box, those are the ones that fit some face either way
/// round.
fn open_family_on(family: OpenFamily, board: &CellSet) -> Result<Vec<Shape>> {
    let face = largest_face(board);
    let mut members = family.members_on(&face)?;
    if board.lattice().has_layers() {
        members.extend(family.members_on(&CellSet::rectangle(face.cols(), face.rows()))?);
    }
    Ok(members)
}

fn staircases_on(board: &CellSet) -> Result<Vec<Shape>> {
    let largest = board.rows().min(board.cols());
    if largest > MOST_STAIRCASES {
        return Err(Error::size(format!(
            "{largest} staircases fit the board, which is past the limit of {MOST_STAIRCASES}"
        )));
    }
    let staircase = |steps| CellSet::staircase(steps).map(Shape);
    (1..=largest).map(staircase).collect()
}

/// Where two entries have a shape in common, the higher standing decides its supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    InAFamily,
    OnItsOwn,
}

impl TileEntry {
    pub fn name(&self) -> Option<Arc<str>> {
        match &self.shapes {
            Shapes::One(_, name) => name.clone(),
            _ => None,
        }
    }

    pub fn standing(&self) -> Standing {
        match self.shapes {
            Shapes::One(..) | Shapes::BySide(_) | Shapes::Sizes(_) => Standing::OnItsOwn,
            Shapes::Members(_) | Shapes::Open(_) | Shapes::Staircases => Standing::InAFamily,
        }
    }

    /// Ranks the entries for naming a tile. The first of those with the least rank gives the name.
    pub fn turn_to_name(&self) -> u8 {
        match self.shapes {
            Shapes::BySide(_) => 0,
            Shapes::One(..) | Shapes::Members(_) => 1,
            Shapes::Sizes(_) | Shapes::Open(_) | Shapes::Staircases => 2,
        }
    }

    /// Whether a tiling must have a copy of each member that fits the board.
    pub fn demands_all_that_fit(&self) -> bool {
        self.shapes.depends_on_board() && self.supply.least > 0
    }

    pub fn is_open_family(&self) -> bool {
        matches!(self.shapes, Shapes::Open(_))
    }
}

/// The sides of some squares, cubes or triangles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Sides {
    /// Every side that fits the board.
    All,
    Range(RangeInclusive<u64>),
}

impl Sides {
    /// Makes a range of sides. Fails on a side of 0.
    pub fn range(sides: RangeInclusive<u64>) -> Result<Self> {
        if sides.contains(&0) {
            return Err(Error::input("a tile cannot have a side of 0"));
        }
        Ok(Self::Range(sides))
    }

    fn has(&self, side: u64) -> bool {
        match self {
            Self::All => true,
            Self::Range(sides) => sides.contains(&side),
        }
    }

    /// Gives the sides that need a tile on this board. Of those that are too large for it, one
    /// stands for all: it cannot be dropped, since its supply may demand a copy.
    fn on(&self, board: &CellSet) -> Result<RangeInclusive<u64>> {
        let lattice = board.lattice();
        let Size { layers, rows, cols } = board.size();
        let largest = rows.min(cols).min(layers.unwrap_or(u64::MAX));
        let (first, last) = match self {
            Self::All => (1, largest),
            Self::Range(sides) => (*sides.start(), *sides.end()),
        };
        let first_too_large = largest.saturating_add(1).max(first);
        let last = last.min(first_too_large);
        let most_side = lattice.spec().tiles.regular.most_side;
        if last > most_side {
            return Err(Error::size(format!(
                "a {lattice} of side {last} is past the limit of {most_side}"
            )));
        }
        if last.saturating_sub(first) >= MAX_SIDES {
            return Err(Error::size(format!(
                "more than {MAX_SIDES} sides of {lattice}s is past the limit; \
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
        let board = CellSet::rectangle(4, 9);
        assert_eq!(Sides::All.on(&board).unwrap(), 1..=4);
        assert_eq!(Sides::Range(2..=3).on(&board).unwrap(), 2..=3);
        assert_eq!(Sides::Range(2..=u64::MAX).on(&board).unwrap(), 2..=5);
        assert_eq!(Sides::Range(7..=u64::MAX).on(&board).unwrap(), 7..=7);
    }
}
