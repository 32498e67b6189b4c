//! The offer of `backtrack`. It lists tilings in the least memory. It never wins a count: it is
//! there to check the other engines, and to be timed against.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::backtracker::Backtracker;
use super::scans::{BacktrackListing, Counting};
use crate::arith::Ring;
use crate::engines::route::EngineMethod;
use crate::engines::setup::{Rewrite, orientation};
use crate::engines::{
    Attempt, Bidder, Fate, FinderOffer, Forecast, Goal, Method, Price, Route, Tender, Terms,
    Traits, Workbench,
};
use crate::error::Result;
use crate::message::{Message, message};
use crate::model::Instance;
use crate::runtime::{Engine, Limits};
use crate::setting::Setting;

const SECONDS_PER_NODE: f64 = 1.5e-8;

pub(crate) struct BacktrackBidder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BacktrackMethod;

impl Bidder for BacktrackBidder {
    fn traits(&self) -> Traits {
        Traits {
            name: Some(Engine::Backtrack),
            keeps_columns: true,
            is_oracle: true,
            finds_under_fold: true,
            ..Traits::NONE
        }
    }

    fn objection(&self, terms: &Terms) -> Option<Message> {
        terms.has_checkpoint.then(|| {
            message!(
                "{} and {} backtrack cannot be combined; use another engine",
                Setting::Checkpoint,
                Setting::Engine
            )
        })
    }

    fn price(&self, tender: &mut Tender) -> Result<Option<Price>> {
        Ok(match tender.query.goal {
            Goal::List => Some(Price::Usual),
            Goal::Find | Goal::Count | Goal::Forecast => Some(Price::High),
            Goal::Stage(_) | Goal::EachLength(_) | Goal::Draw => None,
        })
    }

    /// The region is not rewritten, so that the count checks the rewrites too.
    fn route(&self, tender: &mut Tender) -> Result<Option<Route>> {
        let [orientation, _] = orientation::best_two(tender.query.region);
        Ok(Some(Route {
            orientation,
            rewrite: Rewrite::default(),
            method: Method::Backtrack(BacktrackMethod),
        }))
    }

    fn finder(&self) -> Option<FinderOffer> {
        Some(FinderOffer {
            is_exhaustive: true,
            start: |task, limits| Ok(Box::new(BacktrackListing::new(&task.instance, limits)?)),
        })
    }
}

impl EngineMethod for BacktrackMethod {
    fn engine(&self) -> Engine {
        Engine::Backtrack
    }

    fn count(&self, mut attempt: Attempt) -> Result<Fate> {
        let scan = Counting::new(attempt.instance, attempt.limits)?;
        attempt.drive(scan, |scan| scan.tally())
    }

    fn forecast(&self, instance: &Instance, _: Ring, bench: &mut Workbench) -> Result<Forecast> {
        forecast(instance, &bench.limits)
    }
}

/// Guesses the size of the tree from random descents, and multiplies it by the time of a node.
fn forecast(instance: &Instance, limits: &Limits) -> Result<Forecast> {
    /// The descents together place about this many cells, which takes some milliseconds.
    const CELLS_PLACED: u128 = 2_000_000;
    const MOST_DESCENTS: u128 = 20_000;

    let mut search = Backtracker::new(instance, limits)?;
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let descents = (CELLS_PLACED / instance.board.free_cells()).clamp(1, MOST_DESCENTS);
    let guesses = (0..descents).map(|_| search.guess_nodes(&mut random));
    let nodes = guesses.sum::<f64>() / descents as f64;
    Ok(Forecast {
        engine: Engine::Backtrack,
        states: 1.0,
        bytes: search.bytes() as f64,
        seconds: (nodes * SECONDS_PER_NODE).min(f64::MAX),
        ..Forecast::default()
    })
}
