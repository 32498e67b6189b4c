//! The tilings themselves: drawn at random, listed, or found.

use std::time::Duration;

use dashu_int::UBig;
use rand::SeedableRng;
use rand::rngs::ChaCha20Rng;

use super::pieces::Presenter;
use super::problem::Problem;
use crate::arith::Track;
use crate::error::{Error, ErrorKind, Result};
use crate::message::message;
use crate::model::Piece;
use crate::model::{Classes, Instance, Placed, sort_tiling};
use crate::planner::{Solutions, Solver};
use crate::runtime::{Control, Engine, Options};
use crate::setting::Setting;

/// How long a DP may take to show that a search would find nothing.
const PATIENCE: Duration = Duration::from_secs(2);

/// Gives `None` when there are no more.
type NextTiling = Box<dyn FnMut() -> Result<Option<Vec<Placed>>> + Send + Sync>;

/// Lists the tilings by their ranks in a count. Backtracking would also go through all those that
/// break a rule or weigh too much.
fn by_rank(mut instance: Instance, options: &Options) -> Result<NextTiling> {
    for tile in &mut instance.tiles {
        tile.multiplicity = tile.multiplicity.min(1);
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

/// What `next` gives, until that is nothing or an error.
fn until_failure<T>(
    mut next: impl FnMut() -> Result<Option<T>>,
) -> impl Iterator<Item = Result<T>> {
    let mut has_failed = false;
    let results = std::iter::from_fn(move || {
        let result = (!has_failed).then(&mut next)?.transpose()?;
        has_failed = result.is_err();
        Some(result)
    });
    results.fuse()
}

impl Problem {
    /// An endless run of independent tilings, or an empty one if there is no tiling. They are
    /// exactly uniform, or in proportion to their weights. A seed gives the same run on every
    /// machine.
    ///
    /// It takes a few times as long as a count, and a count's memory for each row. Dominoes or
    /// lozenges on a large flat board with no holes take polynomial time. With
    /// [`Self::fewest`] or [`Self::most`] they are drawn from those tilings. The problem must ask no
    /// other question.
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
        if self.distinct {
            return Err(Error::input(message!(
                "a random draw and {} cannot be combined; list the classes instead",
                Setting::Distinct
            )));
        }
        let instance = self.instance_to_tile(options)?;
        let presenter = self.presenter()?;
        let sampler = Solver::new(options).into_sampler(&instance)?;
        let mut random = ChaCha20Rng::seed_from_u64(seed);
        Ok(std::iter::from_fn(move || {
            let tiling = sampler.as_ref()?.draw(&mut random);
            Some(tiling.map(|tiling| presenter.pieces(tiling)))
        }))
    }

    /// Each tiling once, whatever its weight, as it is asked for. That takes little memory; under a
    /// rule, or with [`Self::fewest`] or [`Self::most`], as much as [`Self::samples`]. With
    /// [`Self::distinct`] it gives one of each class. The problem must ask no other question.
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
        let instance = self.instance_to_tile(options)?;
        let presenter = self.presenter()?;
        let classes = self.classes(&instance, options)?;
        let mut next = if instance.rules.is_empty() && instance.track == Track::Plain {
            self.by_backtracking(&instance, options)?
        } else {
            by_rank(instance, options)?
        };
        Ok(until_failure(move || {
            while let Some(mut tiling) = next()? {
                sort_tiling(&mut tiling);
                if classes.as_ref().is_none_or(|it| it.is_least(&tiling)) {
                    return Ok(Some(presenter.pieces(tiling)));
                }
            }
            Ok(None)
        }))
    }

    /// Each tiling once, as fast as one can be found: with no count, and no promise of which comes
    /// first. The run ends only when it is proved that there are no more. Each is checked against
    /// the problem before it is given. The questions that may be asked are those of
    /// [`Self::tilings`].
    ///
    /// A seed gives the same run on any number of threads, unless memory is short. Another release
    /// may give another.
    ///
    /// ```
    /// use tilecount::{Board, Options, Problem, TileSet};
    /// let problem = Problem::new(Board::rectangle(6, 10), TileSet::parse("pentominoes:1")?);
    /// let solution = problem.solutions(7, &Options::default())?.next().unwrap()?;
    /// assert_eq!(solution.len(), 12);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn solutions(
        &self,
        seed: u64,
        options: &Options,
    ) -> Result<impl Iterator<Item = Result<Vec<Piece>>> + use<>> {
        let instance = self.instance_to_tile(options)?;
        let whole = self.whole_instance(options)?;
        let presenter = Presenter::new(self, &whole)?;
        let mut solutions = None;
        if instance.why_no_tiling(&self.board).is_none() {
            let classes = self.classes(&instance, options)?;
            solutions = Some(Solutions::new(instance, classes, seed, options)?);
        }
        Ok(until_failure(move || {
            let next = solutions.as_mut().map(Solutions::next_tiling).transpose()?;
            let Some(tiling) = next.flatten().map(|it| presenter.completed(it)) else {
                return Ok(None);
            };
            if !whole.is_tiled_by(&tiling)? {
                let message = "a solution failed its check, which is a fault in tilecount";
                return Err(Error::new(ErrorKind::Mismatch, message));
            }
            Ok(Some(presenter.pieces(tiling)))
        }))
    }

    /// They are `None` unless only one tiling of each is wanted.
    fn classes(&self, instance: &Instance, options: &Options) -> Result<Option<Classes>> {
        let classes = || Classes::of(instance, &Control::new(options));
        self.distinct.then(classes).transpose()
    }

    fn by_backtracking(&self, instance: &Instance, options: &Options) -> Result<NextTiling> {
        let solver = Solver::new(options);
        if self.is_soon_shown_impossible(options) {
            return Ok(Box::new(|| Ok(None)));
        }
        let mut lister = solver.into_lister(instance)?;
        Ok(Box::new(move || lister.next_tiling()))
    }

    /// The tiling that backtracking finds first, with no look by a DP before it.
    pub(crate) fn first_by_backtracking(&self, options: &Options) -> Result<Option<Vec<Piece>>> {
        let instance = self.instance_to_tile(options)?;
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
        Presenter::new(self, &whole)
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

    fn instance_to_tile(&self, options: &Options) -> Result<Instance> {
        let has_one_k = self.fewest || self.most;
        let questions = [
            (Setting::Sum.into(), self.sum.is_some()),
            (Setting::Modulus.into(), self.modulus.is_some()),
            (
                message!(
                    "{}, without {} or {},",
                    Setting::By,
                    Setting::Fewest,
                    Setting::Most
                ),
                self.by.is_some() && !has_one_k,
            ),
        ];
        if let Some((question, _)) = questions.into_iter().find(|&(_, is_asked)| is_asked) {
            return Err(Error::input(message!(
                "{} is for counts; it cannot be combined with drawing or listing tilings",
                question
            )));
        }
        self.instance_to_work_on(options)
    }
}
