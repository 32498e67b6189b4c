//! Some of a problem's tiles: those to count, and those that have a multiplicity.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::grid::{CellSet, Lattice};
use crate::message::message;
use crate::model::{Family, Shape, Tile};
use crate::setting::Setting;

/// Which tiles to count: to sort the tilings by, or to add up.
///
/// ```
/// use tilecount::{Board, By, Options, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(3, 3), TileSet::squares([1, 2])?);
/// problem.by = Some(By::Tile("2x2".parse()?));
/// assert_eq!(problem.count_with(&Options::default())?.by, Some(vec![(0, 1_u8.into()), (1, 4_u8.into())]));
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum By {
    /// The number of tiles.
    Total,
    /// The number of copies of this tile. If it fits the board, it must be one of the problem's.
    Tile(Shape),
    /// The number of tiles that are in this family, in any way that they may lie. If a member fits
    /// the board, the problem must have such a tile.
    Family(Family),
    /// A column for each tile, in the order of [`TileSet::list`](crate::TileSet::list). It is only
    /// for [`Problem::by`](crate::Problem::by).
    Each,
    /// A column for each of these, which likewise is only for that field. The columns of any
    /// [`Self::Each`] come last, and once.
    Several(Vec<By>),
    /// The number of symmetries that keep a tiling. It names no tiles, and so is only for
    /// [`Problem::by`](crate::Problem::by).
    Symmetry,
}

impl FromStr for By {
    type Err = Error;

    /// Reads `total`, `each`, `symmetry`, or a tile or a family of squares.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse_on(Lattice::Square, text)
    }
}

impl By {
    /// Reads `total`, `each`, `symmetry`, or a tile or a family of this lattice.
    pub fn parse_on(lattice: Lattice, text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("total") {
            Ok(Self::Total)
        } else if text.eq_ignore_ascii_case("each") {
            Ok(Self::Each)
        } else if text.eq_ignore_ascii_case("symmetry") {
            Ok(Self::Symmetry)
        } else if let Ok(shape) = Shape::parse_on(lattice, text) {
            Ok(Self::Tile(shape))
        } else {
            Family::parse_on(lattice, text).map(Self::Family)
        }
    }

    pub(super) fn has(&self, tile: &Tile) -> bool {
        tile.images.iter().any(|image| self.names(image))
    }

    /// Whether the selection names the shape as that lies.
    pub(super) fn names(&self, shape: &Shape) -> bool {
        match self {
            Self::Total | Self::Each => true,
            Self::Several(parts) => parts.iter().any(|part| part.names(shape)),
            Self::Tile(tile) => tile == shape,
            Self::Family(family) => family.has(shape),
            Self::Symmetry => false,
        }
    }

    /// Whether the selection names a shape that fits within the board's edges. It fails on another
    /// lattice.
    pub(super) fn names_a_shape_within(&self, board: &CellSet) -> Result<bool> {
        match self {
            Self::Total | Self::Each | Self::Several(_) => Ok(false),
            Self::Tile(shape) => {
                shape.check_is_of(board.lattice())?;
                Ok(shape.is_within(board))
            }
            Self::Family(family) => family.has_member_within(board),
            Self::Symmetry => Err(Error::input(message!(
                "'symmetry' names no tiles, so only {} takes it",
                Setting::By
            ))),
        }
    }
}

impl fmt::Display for By {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Total => out.write_str("total"),
            Self::Tile(shape) => shape.fmt(out),
            Self::Family(family) => family.fmt(out),
            Self::Each => out.write_str("each"),
            Self::Several(parts) => {
                out.write_str(&Vec::from_iter(parts.iter().map(Self::to_string)).join(" and "))
            }
            Self::Symmetry => out.write_str("symmetry"),
        }
    }
}

/// Tiles that come in several colours, so that each copy multiplies the count.
///
/// ```
/// use tilecount::{Board, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(2, 2), TileSet::parse("domino")?);
/// problem.weights.push("domino=3".parse()?);
/// assert_eq!(problem.count()?, 18_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Weight {
    /// The tiles that have the weight. They must be among the problem's.
    pub tiles: By,
    /// The number by which each copy multiplies the count. With 0, no tiling has such a tile.
    pub colours: u64,
}

impl Weight {
    /// Gives these tiles this many colours.
    pub fn new(tiles: By, colours: u64) -> Self {
        Self { tiles, colours }
    }

    /// Reads `TILE=N`, where the tile is as for [`By::parse_on`].
    pub fn parse_on(lattice: Lattice, text: &str) -> Result<Self> {
        let Some((tiles, colours)) = text.split_once('=') else {
            return Err(Error::input(format!(
                "'{text}' is no weight; give TILE=N, such as domino=3"
            )));
        };
        let colours = colours.trim().parse().map_err(|_| {
            Error::input(format!(
                "'{colours}' in '{text}' is no whole number from 0 to 2^64 - 1"
            ))
        })?;
        Ok(Self::new(By::parse_on(lattice, tiles.trim())?, colours))
    }
}

impl FromStr for Weight {
    type Err = Error;

    /// Reads a weight for tiles of squares.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse_on(Lattice::Square, text)
    }
}
