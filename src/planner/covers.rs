//! Counts an explicit cover that lies on no board. Only `tree` and `backtrack` need no rows.

use std::sync::Arc;

use dashu_int::UBig;

use super::solver::Solver;
use crate::arith::{Ring, Tally};
use crate::cover::explicit::ExplicitCover;
use crate::engines::backtrack::CoverSearch;
use crate::engines::tree::{ChosenTree, TreeRun, Wish};
use crate::engines::{Forecast, Goal, Purpose, Scan, years_if_past_one};
use crate::error::Result;
use crate::files::stored::Part;
use crate::runtime::{Engine, Limits, Share};

/// The way that a cover is counted.
enum Choice {
    Tree(ChosenTree),
    /// A search is guessed to take this many nanoseconds.
    Search(f64),
}

impl Solver {
    pub fn limits(&self) -> &Limits {
        &self.bench.limits
    }

    /// Counts the cover in the part's ring. The part is its name in the checkpoint.
    pub fn count_cover(
        &mut self,
        cover: &Arc<ExplicitCover>,
        part: Part,
        share: Share,
    ) -> Result<Tally> {
        let mut saved = None;
        if let Some(checkpoint) = &mut self.driver.checkpoint {
            if let Some(tally) = checkpoint.finished(&part) {
                return Ok(tally.clone());
            }
            saved = checkpoint.take_snapshot(&part);
        }
        let limits = &self.bench.limits.clone();
        let choice = match &mut saved {
            Some(saved) => Choice::Tree(ChosenTree::read(cover, saved, limits)?),
            None => self.choose_for_cover(cover, part.ring, part.purpose, Goal::Count)?,
        };
        let (engine, tally) = match choice {
            Choice::Tree(mut tree) => {
                let run = TreeRun {
                    ring: part.ring,
                    saved,
                    share,
                    cpu: &self.bench.cpu,
                    limits,
                    drive: &mut |scan: &mut dyn Scan, share| {
                        self.driver.run(scan, share, Some(&part))
                    },
                };
                (Engine::Tree, tree.count(run)?)
            }
            Choice::Search(_) => {
                let mut search = CoverSearch::new(cover.clone(), part.purpose, limits)?;
                self.driver.run(&mut search, share, None)?;
                (
                    Engine::Backtrack,
                    Tally::weightless(UBig::from(search.solutions)),
                )
            }
        };
        let tally = tally.settled(part.ring, cover.track);
        if part.purpose == Purpose::Count {
            self.record_engine(engine);
        }
        if let Some(checkpoint) = &mut self.driver.checkpoint {
            checkpoint.finish(part, tally.clone());
        }
        Ok(tally)
    }

    pub fn forecast_cover(
        &self,
        cover: &Arc<ExplicitCover>,
        ring: Ring,
        purpose: Purpose,
    ) -> Result<Forecast> {
        let limits = self.limits();
        Ok(
            match self.choose_for_cover(cover, ring, purpose, Goal::Forecast)? {
                Choice::Tree(tree) => tree.forecast(ring, &self.bench.cpu, limits),
                Choice::Search(nanos) => Forecast {
                    engine: Engine::Backtrack,
                    states: 1.0,
                    bytes: limits.budget.reserved() as f64,
                    seconds: nanos / 1e9,
                    is_rough: true,
                    ..Forecast::default()
                },
            },
        )
    }

    /// A tree is looked for during a part of the time that a search is guessed to take.
    fn choose_for_cover(
        &self,
        cover: &Arc<ExplicitCover>,
        ring: Ring,
        purpose: Purpose,
        goal: Goal,
    ) -> Result<Choice> {
        let limits = self.limits();
        let named = match purpose {
            // A search saves nothing.
            _ if self.driver.checkpoint.is_some() => Engine::Tree,
            Purpose::Count => self.asked(),
            Purpose::Check => Engine::Auto,
        };
        let rival_nanos = match named {
            Engine::Tree => f64::INFINITY,
            _ => CoverSearch::new(cover.clone(), purpose, limits)?.guess_nanos(limits)?,
        };
        if named == Engine::Backtrack {
            return Ok(Choice::Search(rival_nanos));
        }
        let wish = Wish {
            rival_nanos,
            ..Wish::unrivalled(ring, purpose, goal)
        };
        let is_search_hopeless = years_if_past_one(rival_nanos / 1e9).is_some();
        match ChosenTree::find(cover, wish, limits) {
            Ok(tree)
                if is_search_hopeless
                    || tree.nanos() < rival_nanos && tree.fits(ring, &limits.budget) =>
            {
                Ok(Choice::Tree(tree))
            }
            Err(error) if is_search_hopeless || !error.is_for_size() => Err(error),
            _ => Ok(Choice::Search(rival_nanos)),
        }
    }
}
