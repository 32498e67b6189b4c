//! What to count.

use std::fmt::Display;
use std::str::FromStr;

use crate::arith::{Ring, Track};
use crate::error::{Error, Result};
use crate::grid::{Board, Figure, Lattice};
use crate::model::{Family, Instance, Shape, Shortcut, Tile, TileSet, Twist};
use crate::run::{Engine, Options};
use crate::solve::not_a_strip;
use crate::store::Fingerprint;

/// Which edges of a board of squares are joined. A tile may not overlap itself, and placements at
/// different positions differ even when they cover the same cells.
///
/// ```
/// use tilecount::{Board, Problem, TileSet, Wrap};
/// let mut problem = Problem::new(Board::rectangle(2, 2), TileSet::parse("domino")?);
/// problem.wrap = Wrap::Torus;
/// assert_eq!(problem.count()?, 8_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// None.
    #[default]
    Flat,
    /// The left and the right.
    Cylinder,
    /// The left and the right, and the top and the bottom. This squares the number of states.
    Torus,
    /// The left and the right, upside down. The tiles must be the same upside down too. It has as
    /// many states as a torus.
    Mobius,
    /// As [`Self::Mobius`], and the top and the bottom as they are.
    Klein,
}

impl Wrap {
    pub(super) fn twist(self) -> Twist {
        match self {
            Self::Flat | Self::Cylinder | Self::Torus => Twist::None,
            Self::Mobius | Self::Klein => Twist::Sides,
        }
    }
}

/// What to sort the tilings by.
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
}

impl FromStr for By {
    type Err = Error;

    /// Reads `total`, or a tile or a family of squares.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse_on(Lattice::Square, text)
    }
}

impl By {
    /// Reads `total`, or a tile or a family of this lattice.
    pub fn parse_on(lattice: Lattice, text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("total") {
            Ok(Self::Total)
        } else if let Ok(shape) = Shape::parse_on(lattice, text) {
            Ok(Self::Tile(shape))
        } else {
            Family::parse_on(lattice, text).map(Self::Family)
        }
    }
}

/// A board, its tiles, and the question asked of them.
///
/// ```
/// use tilecount::{Board, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(8, 8), TileSet::parse("domino")?);
/// assert_eq!(problem.count()?.to_string(), "12988816");
/// problem.distinct = true;
/// problem.modulus = Some(1000);
/// assert_eq!(problem.count()?.to_string(), "189");
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The cells to cover.
    pub board: Board,
    /// What to cover them with.
    pub tiles: TileSet,
    /// Which edges are joined.
    pub wrap: Wrap,
    /// Count up to the turns and flips that keep the free cells, the tile set, and the tile counted
    /// by [`Self::by`]. It costs up to twice a plain count, and does not combine with
    /// [`Self::wrap`].
    pub distinct: bool,
    /// Give a count for each number of tiles. It costs about a plain count for each such number.
    pub by: Option<By>,
    /// Count only the tilings with the least such number (of all tiles, by default), at a few times
    /// a plain count.
    pub fewest: bool,
    /// Count modulo this number, from 1 to 2^63.
    pub modulus: Option<u64>,
}

impl Problem {
    /// The plain count of this board's tilings. Turned and mirrored tilings count separately.
    pub fn new(board: Board, tiles: TileSet) -> Self {
        Self {
            board,
            tiles,
            wrap: Wrap::Flat,
            distinct: false,
            by: None,
            fewest: false,
            modulus: None,
        }
    }

    /// Checks that the options combine, without counting.
    pub fn validate(&self, options: &Options) -> Result<()> {
        let instance = self.instance(options)?;
        if options.engine != Engine::Recurrence || self.board.free_cells() == 0 {
            return Ok(());
        }
        // The holes of a board may leave regions that are strips.
        let whole = instance.with_board(instance.board.strip(instance.board.rows()));
        if self.distinct || !whole.grants(Shortcut::Strip) {
            return Err(not_a_strip());
        }
        Ok(())
    }

    /// A plain reason why there is no tiling, for the user's eyes: the area, the colours of a
    /// chessboard, a cell that no tile covers, or the like. It is quick, and `None` proves nothing.
    ///
    /// ```
    /// use tilecount::{Board, Problem, TileSet};
    /// let problem = Problem::new(Board::rectangle(4, 5), TileSet::parse("tetrominoes:1")?);
    /// assert!(problem.why_no_tiling().unwrap().contains("chessboard"));
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn why_no_tiling(&self) -> Option<String> {
        self.instance(&Options::default())
            .ok()?
            .why_no_tiling(&self.board)
    }

    /// A cryptographic hash that the problem shares with its turned and mirrored images. Problems
    /// with one such name have one answer, and so need be counted only once. It may differ between
    /// releases.
    ///
    /// ```
    /// use tilecount::{Problem, TileSet};
    /// let tiles = TileSet::parse("domino,L3")?;
    /// let tall = Problem::new("5x3".parse()?, tiles.clone());
    /// let wide = Problem::new("3x5".parse()?, tiles);
    /// assert_eq!(tall.canonical_name()?, wide.canonical_name()?);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn canonical_name(&self) -> Result<String> {
        let instance = self.instance(&Options::default())?.canonical();
        Ok(format!("{} {}", self.fingerprint(&instance), self.ring()))
    }

    pub(super) fn ring(&self) -> Ring {
        self.modulus.map_or(Ring::Exact, Ring::Modulo)
    }

    /// Of all but the modulus. `instance` must be this problem's.
    pub(super) fn fingerprint(&self, instance: &Instance) -> Fingerprint {
        Fingerprint::of(format!("{} {}", instance.fingerprint(), self.distinct))
    }

    pub(super) fn instance(&self, options: &Options) -> Result<Instance> {
        self.check_settings(options)?;
        let mut tiles = self.tiles.resolve(&self.room_for_tiles())?;
        for tile in &mut tiles {
            tile.weight = if self.counts_copies_of(tile) { 1 } else { 0 };
        }
        self.check_tile_counted(&tiles)?;
        let instance = Instance {
            board: self.board.figure().clone(),
            tiles,
            wrap_rows: matches!(self.wrap, Wrap::Torus | Wrap::Klein),
            wrap_cols: self.wrap != Wrap::Flat,
            twist: self.wrap.twist(),
            fold: None,
            track: self.track(),
        };
        instance.check_tiles_can_go_round()?;
        Ok(instance)
    }

    /// The box that decides which squares and rectangles fit. With a twist, a square may go round
    /// twice in rows that are apart, so the box is widened as far as such a square could be.
    fn room_for_tiles(&self) -> Figure {
        let board = self.board.figure();
        if self.wrap.twist() == Twist::None {
            return board.strip(board.rows());
        }
        let twice_round = board.cols().saturating_mul(2);
        Figure::rectangle(board.rows(), board.rows().clamp(board.cols(), twice_round))
    }

    fn track(&self) -> Track {
        if self.fewest {
            Track::Least
        } else if self.by.is_some() {
            Track::Every
        } else {
            Track::Plain
        }
    }

    fn counts_copies_of(&self, tile: &Tile) -> bool {
        match &self.by {
            Some(By::Tile(shape)) => tile.images.contains(shape),
            Some(By::Family(family)) => tile.images.iter().any(|image| family.has(image)),
            Some(By::Total) => true,
            None => self.fewest,
        }
    }

    fn check_settings(&self, options: &Options) -> Result<()> {
        let moduli = 1..=Ring::MOST_MODULUS;
        if self
            .modulus
            .is_some_and(|modulus| !moduli.contains(&modulus))
        {
            return Err(Error::input("`Problem::modulus` must be from 1 to 2^63"));
        }
        let lattice = self.board.lattice();
        if lattice != Lattice::Square && self.wrap != Wrap::Flat {
            return Err(Error::input(format!(
                "`Problem::wrap` and `lattice` {lattice} cannot be combined; only squares wrap"
            )));
        }
        if self.distinct && self.wrap != Wrap::Flat {
            return Err(Error::input(
                "`Problem::distinct` and `Problem::wrap` cannot be combined",
            ));
        }
        if options.checkpoint.is_some() && options.engine == Engine::Backtrack {
            return Err(Error::input(
                "`Options::checkpoint` and `Engine::Backtrack` cannot be combined; use another engine",
            ));
        }
        Ok(())
    }

    /// A shape that is too large for the board may be missing from the tiles, since a range of
    /// squares stops there.
    fn check_tile_counted(&self, tiles: &[Tile]) -> Result<()> {
        let board = self.board.figure();
        let (name, fits): (&dyn Display, _) = match &self.by {
            Some(By::Tile(shape)) => {
                shape.check_is_of(board.lattice())?;
                (shape, shape.is_within(board))
            }
            Some(By::Family(family)) => (family, family.has_member_within(board)?),
            Some(By::Total) | None => return Ok(()),
        };
        if fits && tiles.iter().all(|tile| tile.weight == 0) {
            return Err(Error::input(format!(
                "`Problem::by` {name} names none of the tiles; give one of them, or 'total'"
            )));
        }
        Ok(())
    }
}
