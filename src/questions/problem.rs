//! What to count.

use super::place::Place;
use super::question::Question;
use super::selection::{By, Weight};
use crate::arith::Ring;
use crate::error::Result;
use crate::grid::Board;
use crate::model::{
    Fingerprint, Instance, Leap, NamedSymmetry, Obstacle, Patience, Rule, TileSet, Wrap,
};
use crate::runtime::Options;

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
    /// The cells to cover. Its [optional](Board::make_optional) cells may stay empty.
    pub board: Board,
    /// What to cover them with.
    pub tiles: TileSet,
    /// Tiles that every tiling must have, each in its place.
    pub places: Vec<Place>,
    /// Which edges are joined.
    pub wrap: Wrap,
    /// Let every cell stay empty, as if all were optional. An empty cell is no tile.
    pub pack: bool,
    /// Only the tilings that obey all of these count.
    pub rules: Vec<Rule>,
    /// No two cells of different tiles may be one of these leaps apart. Any leap implies
    /// [`Self::pack`].
    pub apart: Vec<Leap>,
    /// If there are any, every empty cell must be one of these leaps from a covered one. Any leap
    /// implies [`Self::pack`].
    pub dominate: Vec<Leap>,
    /// The multiplicities of tiles. Of two weights that name one tile, the later holds.
    pub weights: Vec<Weight>,
    /// Count up to the turns and flips that keep the free cells, the optional ones, the tile set,
    /// the rules, the weights, the places, and the tiles that are counted. Tiles that cannot be
    /// laid have no say, and nor have limits that the board's area puts out of reach. It costs up
    /// to twice a plain count. With [`Self::wrap`] the shifts are symmetries too.
    pub distinct: bool,
    /// Take no flip for a symmetry, in [`Self::distinct`] and [`By::Symmetry`].
    pub turns_only: bool,
    /// Only the tilings that all of these keep count, or with [`Self::distinct`] the classes that
    /// have such a member. Each must be one of the symmetries that `distinct` would take.
    pub symmetric: Vec<NamedSymmetry>,
    /// Give a count for each number of tiles. It costs about a plain count for each such number.
    /// [`By::Each`] and [`By::Several`] give one for each line of such numbers that occurs.
    pub by: Option<By>,
    /// Count only the tilings with the least such number (of all tiles, by default), at a few times
    /// a plain count.
    pub fewest: bool,
    /// Count only the tilings with the greatest such number, at the same cost.
    pub most: bool,
    /// Give the copies of these tiles, added up over all tilings, at two or three times a plain
    /// count. It does not combine with the three before.
    pub sum: Option<By>,
    /// Count modulo this number, from 1 to 2^63.
    pub modulus: Option<u64>,
}

impl Problem {
    /// The plain count of this board's tilings. Turned and mirrored tilings count separately.
    pub fn new(board: Board, tiles: TileSet) -> Self {
        Self {
            board,
            tiles,
            places: Vec::new(),
            wrap: Wrap::Flat,
            pack: false,
            rules: Vec::new(),
            apart: Vec::new(),
            dominate: Vec::new(),
            weights: Vec::new(),
            distinct: false,
            turns_only: false,
            symmetric: Vec::new(),
            by: None,
            fewest: false,
            most: false,
            sum: None,
            modulus: None,
        }
    }

    /// Checks that the settings combine and that the engine takes them, without counting.
    pub fn validate(&self, options: &Options) -> Result<()> {
        self.instance_for_engine(options).map(drop)
    }

    /// A plain reason why there is no tiling, for the user's eyes: the area, a colouring such as
    /// a chessboard's, a cell that no tile covers, or the like. It is quick, and `None` proves
    /// nothing.
    ///
    /// ```
    /// use tilecount::{Board, Problem, TileSet};
    /// let problem = Problem::new(Board::rectangle(4, 5), TileSet::parse("tetrominoes:1")?);
    /// assert!(problem.why_no_tiling().unwrap().contains("chessboard"));
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn why_no_tiling(&self) -> Option<String> {
        Some(self.obstacle()?.reason)
    }

    pub(crate) fn obstacle(&self) -> Option<Obstacle> {
        let instance = self.instance(&Options::default()).ok()?;
        let mut obstacle = instance.obstacle(&self.board, Patience::Full)?;
        if instance.laid.len() < self.places.len() {
            obstacle
                .reason
                .insert_str(0, "leaving out what is placed, ");
        }
        Some(obstacle)
    }

    /// A cryptographic hash that the problem shares with its turned and mirrored images. Problems
    /// with one such name have one answer, and so need be counted only once. It may differ between
    /// releases. A problem that names symmetries shares it with no image.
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
        let mut instance = self.instance(&Options::default())?;
        if !self.names_symmetries() {
            instance = instance.canonical();
        }
        Ok(format!("{} {}", self.fingerprint(&instance)?, self.ring()))
    }

    pub(super) fn ring(&self) -> Ring {
        self.modulus.map_or(Ring::Exact, Ring::Modulo)
    }

    /// Gives a fingerprint of all but the modulus. `instance` must be this problem's.
    pub(super) fn fingerprint(&self, instance: &Instance) -> Result<Fingerprint> {
        // A new field must reach the instance or this text, or a checkpoint could mix two
        // questions.
        let Self {
            board: _,
            tiles: _,
            places: _,
            wrap: _,
            pack: _,
            rules: _,
            apart: _,
            dominate: _,
            weights: _,
            by: _,
            fewest: _,
            most: _,
            sum: _,
            modulus: _,
            distinct,
            turns_only: _,
            symmetric: _,
        } = self;
        let mut text = format!("{} {distinct}", instance.fingerprint());
        text += &self.symmetry_in_fingerprint();
        if matches!(self.question()?, Question::Most(_)) {
            text += " most";
        }
        Ok(Fingerprint::of(text))
    }
}
