//! The offer of `tree`. It wins on boards that have much narrower cuts than their rows.

use serde::{Deserialize, Serialize};

use super::chosen::Wish;
use super::counting::TreeRun;
use super::kept::KeptTree;
use super::ranking::Tables;
use super::{contest, rival};
use crate::arith::{Ring, Tally};
use crate::cover::explicit::PlacedCover;
use crate::engines::route::{Drive, EngineMethod, set_back_if_out_of_memory};
use crate::engines::setup::{Rewrite, Setup, orientation};
use crate::engines::{
    Attempt, Bidder, Fate, Forecast, Goal, Method, Price, Purpose, Query, Route, Sampling, Scan,
    Tender, Traits, Workbench,
};
use crate::error::{ErrorKind, Result};
use crate::model::Instance;
use crate::runtime::Engine;

pub(crate) struct TreeBidder;

/// The tree itself is part of the snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TreeMethod {
    is_for_check: bool,
}

impl Bidder for TreeBidder {
    fn traits(&self) -> Traits {
        Traits {
            name: Some(Engine::Tree),
            uses_threads: true,
            ..Traits::NONE
        }
    }

    fn price(&self, tender: &mut Tender) -> Result<Option<Price>> {
        let query = tender.query;
        if !takes(query.goal) || rival::is_made_for_rows(query.region) {
            return Ok(None);
        }
        let is_fastest = match contest::tree_wins(tender, &setup(query).instance) {
            // What a seed draws must not depend on the memory.
            Err(error) if error.kind() == ErrorKind::Memory && query.goal == Goal::Draw => {
                return Err(error);
            }
            Err(error) if error.is_for_size() => false,
            is_fastest => is_fastest?,
        };
        Ok(Some(Price::of_specialist(is_fastest)))
    }

    fn route(&self, tender: &mut Tender) -> Result<Option<Route>> {
        let query = tender.query;
        let method = Method::Tree(TreeMethod::for_purpose(query.purpose));
        Ok(takes(query.goal).then(|| setup(query).route(method)))
    }

    fn may_have_room(&self, tender: &mut Tender) -> Result<bool> {
        let query = tender.query;
        let is_untried = query.goal.is_total() && tender.failed != Some(Engine::Tree);
        if !is_untried || rival::is_made_for_rows(query.region) {
            return Ok(false);
        }
        let wish = Wish::unrivalled(query.ring, query.purpose, query.goal);
        let kept = match KeptTree::take_or_find(&setup(query).instance, wish, tender.bench) {
            Err(error) if error.is_for_size() => return Ok(false),
            kept => kept?,
        };
        let budget = &tender.bench.limits.budget.clone();
        let kept = tender.bench.keep(kept);
        match kept.tree.ensure_room(query.ring, budget) {
            Ok(()) => Ok(true),
            Err(_) if !kept.is_far_smaller => Ok(false),
            Err(_) if query.goal == Goal::Forecast => Ok(true),
            Err(refusal) => Err(refusal),
        }
    }

    fn prefers_lengths_apart(&self, tender: &mut Tender) -> Result<bool> {
        Ok(tender.named.is_some())
    }
}

fn takes(goal: Goal) -> bool {
    goal.is_total() || goal == Goal::Draw
}

/// A tree has no direction, but the scan that it must beat does, and so do twisted rows.
fn setup(query: Query) -> Setup {
    let rewrite = Rewrite::choose(query);
    let [orientation, _] = orientation::best_two(&rewrite.thinned(query.region));
    Setup::new(query.region, rewrite, orientation)
}

impl TreeMethod {
    pub fn for_purpose(purpose: Purpose) -> Self {
        Self {
            is_for_check: purpose == Purpose::Check,
        }
    }

    fn purpose(self) -> Purpose {
        if self.is_for_check {
            Purpose::Check
        } else {
            Purpose::Count
        }
    }

    fn tree(
        self,
        instance: &Instance,
        ring: Ring,
        goal: Goal,
        bench: &mut Workbench,
    ) -> Result<KeptTree> {
        KeptTree::take_or_find(
            instance,
            Wish::unrivalled(ring, self.purpose(), goal),
            bench,
        )
    }

    fn tally(self, attempt: &mut Attempt) -> Result<Tally> {
        let (instance, ring, limits) = (attempt.instance, attempt.query.ring, attempt.limits);
        let mut saved = attempt.snapshot.take();
        let mut kept = match &mut saved {
            None => self.tree(instance, ring, Goal::Count, attempt.supervisor.bench())?,
            Some(saved) => KeptTree::read(instance, self.purpose(), saved, limits)?,
        };
        let run = TreeRun {
            ring,
            saved,
            share: attempt.share,
            cpu: attempt.cpu,
            limits,
            drive: &mut |scan: &mut dyn Scan, share| attempt.supervisor.drive(scan, share),
        };
        let tally = kept.tree.count(run)?;
        attempt.supervisor.bench().keep(kept);
        Ok(tally)
    }
}

impl EngineMethod for TreeMethod {
    fn engine(&self) -> Engine {
        Engine::Tree
    }

    fn count(&self, mut attempt: Attempt) -> Result<Fate> {
        // Any other route would save over the snapshot.
        let is_resumed = attempt.snapshot.is_some();
        match self.tally(&mut attempt) {
            Ok(tally) => Ok(attempt.counted(tally)),
            Err(error) if is_resumed => Err(error),
            Err(error) => set_back_if_out_of_memory(error),
        }
    }

    fn forecast(&self, instance: &Instance, ring: Ring, bench: &mut Workbench) -> Result<Forecast> {
        let kept = self.tree(instance, ring, Goal::Forecast, bench)?;
        Ok(kept.tree.forecast(ring, &bench.cpu, &bench.limits))
    }

    fn sampling(
        &self,
        instance: &Instance,
        bench: &mut Workbench,
        drive: Drive,
    ) -> Result<Sampling> {
        let kept = self.tree(instance, Ring::Exact, Goal::Draw, bench)?;
        (bench.limits.control).check_work(kept.tree.guessed_nanos())?;
        let program = kept.tree.into_program(&bench.limits.budget)?;
        let cover = PlacedCover::of(instance, &bench.limits)?;
        let mut tables = Tables::new(cover, program, bench.cpu.clone());
        drive(&mut tables)?;
        Ok(Sampling::ByRank(Box::new(tables)))
    }
}
