//! The tilings themselves: drawn at random, or listed.

use std::time::Duration;

use dashu_int::UBig;
use rand::SeedableRng;
use rand::rngs::ChaCha20Rng;

use super::pieces::{Piece, Presenter};
use super::problem::Problem;
use crate::error::{Error, Result};
use crate::model::{Instance, Placed};
use crate::run::{Engine, Options};
use crate::solve::Solver;

/// How long a DP may take to show that a search would find nothing.
const PATIENCE: Duration = Duration::from_secs(2);

/// Gives `None` when there are no more.
type NextTiling = Box<dyn FnMut() -> Result<Option<Vec<Placed>>> + Send + Sync>;

/// A search would go through all the tilings that break a rule, too.
fn by_rank(mut instance: Instance, options: &Options) -> Result<NextTiling> {
    for tile in &mut instance.tiles {
        tile.colours = tile.colours.min(1);
    }
    let Some(sampler) = Solver::new(options).into_sampler(&instance)? else {
        return Ok(Box::new(|| Ok(None)));
    };
    let mut listed = UBig::ZERO;
    Ok(Box::new(move || {
        let tiling = sampler.nth(listed.clone());
        listed += 1_u8;
        tiling
    }))
}

impl Problem {
    /// An endless run of independent tilings, or an empty one if there is no tiling. They are
    /// exactly uniform, or in proportion to their weights. A seed gives the same run on every
    /// machine.
    ///
    /// It takes a few times as long as a count, and a count's memory for each row. Dominoes or
    /// lozenges on a large flat board with no holes take polynomial time. The problem must ask for
    /// nothing but the exact count.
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
        let presenter = self.presenter()?;
        let sampler = Solver::new(options).into_sampler(&instance)?;
        let mut random = ChaCha20Rng::seed_from_u64(seed);
        Ok(std::iter::from_fn(move || {
            let tiling = sampler.as_ref()?.draw(&mut random);
            Some(tiling.map(|tiling| presenter.pieces(tiling)))
        }))
    }

    /// Each tiling once, whatever its weight, as it is asked for. That takes little memory; under a
    /// rule, as much as [`Self::samples`]. The problem must ask for nothing but the exact count.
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
        let presenter = self.presenter()?;
        let mut next = if instance.rules.is_empty() {
            self.by_search(&instance, options)?
        } else {
            by_rank(instance, options)?
        };
        let mut has_failed = false;
        let until_failure = std::iter::from_fn(move || {
            let tiling = (!has_failed).then(&mut next)?.transpose()?;
            has_failed = tiling.is_err();
            Some(tiling.map(|tiling| presenter.pieces(tiling)))
        });
        Ok(until_failure.fuse())
    }

    fn by_search(&self, instance: &Instance, options: &Options) -> Result<NextTiling> {
        let solver = Solver::new(options);
        if self.is_soon_shown_impossible(options) {
            return Ok(Box::new(|| Ok(None)));
        }
        let mut lister = solver.into_lister(instance)?;
        Ok(Box::new(move || lister.next_tiling()))
    }

    /// The tiling that backtracking finds first, with no look by a DP before it.
    pub(crate) fn search(&self, options: &Options) -> Result<Option<Vec<Piece>>> {
        let instance = self.plain_instance(options)?;
        let tiling = Solver::new(options).into_lister(&instance)?.next_tiling()?;
        let presenter = self.presenter()?;
        Ok(tiling.map(|tiling| presenter.pieces(tiling)))
    }

    /// The tiles of its [places](Self::places). Fails if one of them cannot be laid.
    pub fn placed_pieces(&self) -> Result<Vec<Piece>> {
        Ok(self.presenter()?.pieces(Vec::new()))
    }

    pub(super) fn presenter(&self) -> Result<Presenter> {
        let whole = self.whole_instance(&Options::default())?;
        Ok(Presenter::new(&self.board, &whole))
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
        let counts_copies = self.by.is_some() || self.fewest || self.most || self.sum.is_some();
        if self.distinct || counts_copies || self.modulus.is_some() {
            return Err(Error::input(
                "tilings cannot be drawn or listed with distinct, by, fewest, most, sum or a modulus",
            ));
        }
        self.instance(options)
    }
}
