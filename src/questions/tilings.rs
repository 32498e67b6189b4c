//! The tilings themselves: drawn uniformly at random, or listed.

use std::time::Duration;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use rand::rngs::ChaCha20Rng;
use rand::{Rng, SeedableRng};

use super::Problem;
use crate::count::{Ranking, Search, regions, views};
use crate::grid::{Cell, Symmetry};
use crate::model::{Instance, Tile};
use crate::run::{Engine, Job, Options};
use crate::{Error, Result};

/// How long a DP may take to show that a search would find nothing.
const PATIENCE: Duration = Duration::from_secs(2);

/// One tile of a tiling. A tiling's pieces come in the order of their first cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Piece {
    /// The cells that it covers, in row-major order.
    pub cells: Vec<Cell>,
    /// Its name, as [`TileSet::names`](crate::TileSet::names) gives it.
    pub name: String,
}

struct Region {
    ranking: Ranking,
    count: UBig,
    view: View,
    corners: Vec<Cell>,
}

/// How a scan sees a board. Each view is its own inverse.
#[derive(Clone, Copy)]
struct View {
    symmetry: Symmetry,
    rows: usize,
    cols: usize,
}

impl View {
    /// The best view of an instance, and the instance in it.
    fn of(instance: &Instance) -> (Self, Instance) {
        let [symmetry, _] = views(instance);
        let seen = instance.transformed(symmetry);
        (
            Self {
                symmetry,
                rows: seen.rows(),
                cols: seen.cols(),
            },
            seen,
        )
    }

    fn piece(self, name: &str, seen: &[Cell], (top, left): Cell) -> Piece {
        let cells = seen
            .iter()
            .map(|&cell| self.symmetry.apply(cell, self.rows, self.cols));
        let mut cells: Vec<_> = cells.map(|(row, col)| (top + row, left + col)).collect();
        cells.sort_unstable();
        Piece {
            cells,
            name: name.into(),
        }
    }
}

fn random_below(bound: &UBig, random: &mut impl Rng) -> UBig {
    let mut bytes = vec![0; bound.bit_len().div_ceil(8)];
    loop {
        random.fill_bytes(&mut bytes);
        let draw = UBig::from_le_bytes(&bytes) >> (bytes.len() * 8 - bound.bit_len());
        if draw < *bound {
            return draw;
        }
    }
}

impl Problem {
    /// An endless run of independent, exactly uniform tilings, or an empty one if there is no tiling. A seed gives the
    /// same run on every machine.
    ///
    /// It takes a few times as long as a count, and a count's memory for each row. Only the board, the tiles and
    /// [`Self::wrap`] may be set.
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
        let (instance, job) = (self.plain_instance(options)?, Job::new(options));
        let names: Vec<_> = instance.tiles.iter().map(Tile::name).collect();
        let (mut is_possible, mut parts, mut held) = (!instance.area_forbids(), Vec::new(), 0);
        let boards = if is_possible && instance.board.free_cells() > 0 {
            regions(&instance, &job)?
        } else {
            Vec::new()
        };
        for (board, corners) in boards {
            let (view, region) = View::of(&instance.with_board(board));
            let ranking = Ranking::new(&region, held, &job)?;
            let count = ranking.count();
            (is_possible, held) = (!count.is_zero(), held + ranking.bytes());
            if !is_possible {
                break;
            }
            parts.push(Region {
                ranking,
                count,
                view,
                corners,
            });
        }
        let mut random = ChaCha20Rng::seed_from_u64(seed);
        let draw = move || {
            let mut pieces = Vec::new();
            for (region, &corner) in parts
                .iter()
                .flat_map(|region| region.corners.iter().map(move |at| (region, at)))
            {
                job.check()?;
                let placed = region
                    .ranking
                    .tiling(random_below(&region.count, &mut random))?;
                pieces.extend(
                    placed
                        .iter()
                        .map(|(tile, cells)| region.view.piece(&names[*tile], cells, corner)),
                );
            }
            pieces.sort_unstable();
            Ok(pieces)
        };
        Ok(is_possible
            .then(|| std::iter::repeat_with(draw))
            .into_iter()
            .flatten())
    }

    /// Each tiling once, found by backtracking as it is asked for, in little memory. Only the board, the tiles and
    /// [`Self::wrap`] may be set.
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
        let (instance, job) = (self.plain_instance(options)?, Job::new(options));
        let (names, (view, seen)): (Vec<_>, _) = (
            instance.tiles.iter().map(Tile::name).collect(),
            View::of(&instance),
        );
        let timeout = Some(
            options
                .timeout
                .map_or(PATIENCE, |timeout| PATIENCE.min(timeout / 2)),
        );
        let quick = Options {
            engine: Engine::Auto,
            timeout,
            verify: false,
            checkpoint: None,
            ..options.clone()
        };
        let is_impossible = self
            .count_with(&quick)
            .is_ok_and(|outcome| outcome.count.is_zero());
        let mut search = if is_impossible {
            None
        } else {
            Some(Search::new(&seen, &job)?)
        };
        Ok(std::iter::from_fn(move || {
            match search.as_mut()?.next_tiling(&job) {
                Ok(true) => {
                    let placed = search
                        .as_ref()?
                        .placed()
                        .map(|(tile, cells)| view.piece(&names[tile], &cells, (0, 0)));
                    let mut pieces: Vec<_> = placed.collect();
                    pieces.sort_unstable();
                    Some(Ok(pieces))
                }
                ended => {
                    search = None;
                    ended.err().map(Err)
                }
            }
        }))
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
