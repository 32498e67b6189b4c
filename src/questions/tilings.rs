//! The tilings themselves: drawn uniformly at random, or listed.

use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha20Rng;

use super::problem::Problem;
use crate::error::{Error, Result};
use crate::grid::{Board, Cell, Lattice, Point};
use crate::model::{Instance, Placed, Tile};
use crate::run::{Engine, Options};
use crate::solve::Solver;

/// How long a DP may take to show that a search would find nothing.
const PATIENCE: Duration = Duration::from_secs(2);

/// One tile of a tiling. A tiling's pieces come in the order of their first cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Piece {
    /// The cells that it covers, in the order of the board's drawing. For cubes, see
    /// [`Self::points`].
    pub cells: Vec<Cell>,
    /// Its name, as [`TileSet::names`](crate::TileSet::names) gives it.
    pub name: String,
    /// Of each cell, if they are cubes.
    layers: Vec<usize>,
}

impl Piece {
    /// Its cells, each with its layer.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let layers = self.layers.iter().copied().chain(std::iter::repeat(0));
        let cells = layers.zip(&self.cells);
        cells.map(|(layer, &(row, col))| (layer, row, col))
    }
}

/// Turns the tilings that engines find into pieces.
struct Presenter {
    board: Board,
    /// By tile.
    names: Vec<String>,
}

impl Presenter {
    fn new(board: &Board, instance: &Instance) -> Self {
        Self {
            board: board.clone(),
            names: instance.tiles.iter().map(Tile::name).collect(),
        }
    }

    fn pieces(&self, mut tiling: Vec<Placed>) -> Vec<Piece> {
        for placed in &mut tiling {
            placed.cells.sort_unstable();
        }
        tiling.sort_unstable_by_key(|placed| placed.cells[0]);
        tiling
            .into_iter()
            .map(|placed| self.piece(placed))
            .collect()
    }

    fn piece(&self, Placed { tile, mut cells }: Placed) -> Piece {
        let mut layers = Vec::new();
        for cell in &mut cells {
            let (layer, row, col) = self.board.position(*cell);
            *cell = (row, col);
            if self.board.lattice() == Lattice::Cube {
                layers.push(layer);
            }
        }
        let name = self.names[tile].clone();
        Piece {
            cells,
            name,
            layers,
        }
    }
}

impl Problem {
    /// An endless run of independent, exactly uniform tilings, or an empty one if there is no
    /// tiling. A seed gives the same run on every machine.
    ///
    /// It takes a few times as long as a count, and a count's memory for each row. Only the board,
    /// the tiles and [`Self::wrap`] may be set.
    ///
    /// ```
    /// use tilecount::{Board, Options, Problem, TileSet};
    /// let problem = Problem::new(Board::rectangle(6, 6), TileSet::parse("L3")?);
    /// let tiling = problem.samples(7, &Options::default())?.next().unwrap()?;
    /// assert_eq!(tiling.len(), 12);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn samples(
        &self,
        seed: u64,
        options: &Options,
    ) -> Result<impl Iterator<Item = Result<Vec<Piece>>> + use<>> {
        let instance = self.plain_instance(options)?;
        let presenter = Presenter::new(&self.board, &instance);
        let sampler = Solver::new(options).into_sampler(&instance)?;
        let mut random = ChaCha20Rng::seed_from_u64(seed);
        Ok(std::iter::from_fn(move || {
            let tiling = sampler.as_ref()?.draw(&mut random);
            Some(tiling.map(|tiling| presenter.pieces(tiling)))
        }))
    }

    /// Each tiling once, found by backtracking as it is asked for, in little memory. Only the
    /// board, the tiles and [`Self::wrap`] may be set.
    ///
    /// ```
    /// use tilecount::{Board, Options, Problem, TileSet};
    /// let problem = Problem::new(Board::rectangle(4, 4), TileSet::parse("domino")?);
    /// assert_eq!(problem.tilings(&Options::default())?.count(), 36);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn tilings(
        &self,
        options: &Options,
    ) -> Result<impl Iterator<Item = Result<Vec<Piece>>> + use<>> {
        let instance = self.plain_instance(options)?;
        let presenter = Presenter::new(&self.board, &instance);
        let solver = Solver::new(options);
        let mut lister = None;
        if !self.is_soon_shown_impossible(options) {
            lister = Some(solver.into_lister(&instance)?);
        }
        Ok(std::iter::from_fn(move || {
            let next = lister.as_mut()?.next_tiling();
            if !matches!(next, Ok(Some(_))) {
                lister = None;
            }
            Some(next.transpose()?.map(|tiling| presenter.pieces(tiling)))
        }))
    }

    /// The tiling that backtracking finds first, with no look by a DP before it.
    pub(crate) fn search(&self, options: &Options) -> Result<Option<Vec<Piece>>> {
        let instance = self.plain_instance(options)?;
        let tiling = Solver::new(options).into_lister(&instance)?.next_tiling()?;
        Ok(tiling.map(|tiling| Presenter::new(&self.board, &instance).pieces(tiling)))
    }

    /// A search can take for ever to find nothing, where a DP takes a moment.
    fn is_soon_shown_impossible(&self, options: &Options) -> bool {
        let half_the_time = options.timeout.map_or(Duration::MAX, |timeout| timeout / 2);
        let quick = Options {
            engine: Engine::Auto,
            timeout: Some(PATIENCE.min(half_the_time)),
            verify: false,
            checkpoint: None,
            ..options.clone()
        };
        let outcome = self.count_with(&quick);
        outcome.is_ok_and(|outcome| outcome.count.is_zero())
    }

    fn plain_instance(&self, options: &Options) -> Result<Instance> {
        if self.distinct || self.by.is_some() || self.fewest || self.modulus.is_some() {
            return Err(Error::input(
                "tilings cannot be drawn or listed with distinct, by, fewest or a modulus",
            ));
        }
        self.instance(options)
    }
}
