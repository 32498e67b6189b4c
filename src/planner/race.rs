//! Finders that run side by side, since none is the quickest on every problem.
//!
//! They go in rounds of equal work, and their looks are taken in a fixed order. So what a seed
//! finds does not depend on the threads or on the machine's speed. Work is measured in rough
//! nanoseconds.

use super::router::Offers;
use crate::engines::{BIDDERS, Finder, FinderOffer, FinderTask, Look, StartFinder, Tender};
use crate::error::{Error, Result};
use crate::model::{Instance, Placed};
use crate::runtime::{Cpu, Limits};

/// A round is this part of the work so far, so that the winner does not wait long for the others.
const ROUNDS_PER_DOUBLING: u64 = 8;
/// A round is long enough to be worth waking a thread, and short enough to look at the clock after.
const LEAST_WORK_PER_ROUND: u64 = 200_000;
const MOST_WORK_PER_ROUND: u64 = 20_000_000;
/// A finder that may not be needed starts once another has worked as long as it takes to set up.
const WORK_TO_SET_UP_PLACEMENT: u128 = 300;
/// On a small board it waits this long, so that the first tilings are those of chance, which vary.
const LEAST_HANDICAP: u128 = 4_000_000;
/// The tilings of a round are all held at once, so there are no more than this many.
const MOST_LISTED_PER_ROUND: u128 = 256;
/// On a large board they have no more than this many cells, which take some mebibytes.
const MOST_CELLS_LISTED_PER_ROUND: u128 = 1 << 16;

pub(super) struct Race {
    task: FinderTask,
    entrants: Vec<Entrant>,
}

/// One place in a race.
#[derive(Default)]
struct Entrant {
    is_exhaustive: bool,
    /// The ways to start, best first. The next is tried if one is refused for its size.
    starts: Vec<StartFinder>,
    /// It is `None` until the entrant starts.
    finder: Option<Box<dyn Finder>>,
    /// The work that the others do before it starts.
    handicap: u64,
    /// What it has seen in this round.
    looks: Vec<Look>,
    refusal: Option<Error>,
}

impl Race {
    /// Collects the finders that the engines offer, best first.
    pub fn offers(mut tender: Tender) -> Result<Vec<FinderOffer>> {
        let is_folded = tender.query.region.fold.is_some();
        let able = (BIDDERS.iter()).filter(|it| !is_folded || it.traits().finds_under_fold);
        let mut offers = Offers::of(able);
        let mut finders = Vec::new();
        while let Some(bidder) = offers.take_best(&mut tender)? {
            finders.extend(bidder.finder());
        }
        Ok(finders)
    }

    /// The best offer starts at once. The exhaustive finders share one place, since each would only
    /// list the same tilings again.
    pub fn new(offers: Vec<FinderOffer>, task: FinderTask) -> Self {
        let instance = &task.instance;
        let placements = instance
            .board
            .volume()
            .saturating_mul(instance.images().count() as u128);
        let work_to_set_up = placements.saturating_mul(WORK_TO_SET_UP_PLACEMENT);
        let handicap = work_to_set_up.clamp(LEAST_HANDICAP, u128::from(u64::MAX / 2)) as u64;
        let mut entrants: Vec<Entrant> = Vec::new();
        for FinderOffer {
            is_exhaustive,
            start,
        } in offers
        {
            let handicap = if entrants.is_empty() { 0 } else { handicap };
            match entrants
                .iter_mut()
                .find(|it| is_exhaustive && it.is_exhaustive)
            {
                Some(list) => list.starts.push(start),
                None => entrants.push(Entrant {
                    is_exhaustive,
                    starts: vec![start],
                    handicap,
                    ..Entrant::default()
                }),
            }
        }
        Self { task, entrants }
    }

    /// Makes a race whose only entrant is this list of the instance's tilings.
    pub fn of_one(list: Box<dyn Finder>, instance: Instance) -> Self {
        let task = FinderTask {
            instance,
            most_weight: u64::MAX,
            seed: 0,
        };
        let mut race = Self::new(Vec::new(), task);
        race.leave_it_to(list);
        race
    }

    /// Gives the work of the entrant that has done least.
    pub fn work(&self) -> u64 {
        self.entrants.iter().map(Entrant::work).min().unwrap_or(0)
    }

    /// Gives what the entrants see in one more round. One that is refused for its size drops out,
    /// and the race fails with the last.
    pub fn run_round(&mut self, cpu: &Cpu, limits: &Limits) -> Result<Vec<Look>> {
        limits.control.check()?;
        let more = self.work() / ROUNDS_PER_DOUBLING;
        let finish = self.work() + more.clamp(LEAST_WORK_PER_ROUND, MOST_WORK_PER_ROUND);
        let behind = self.entrants.iter_mut().filter(|it| it.work() < finish);
        let mut behind: Vec<_> = behind.collect();
        let threads = cpu.threads_for(behind.len());
        cpu.map_items_in_parallel(threads, &mut behind, |entrant| {
            match entrant.run_until(finish, &self.task, limits) {
                Err(error) if error.is_for_size() => entrant.refusal = Some(error),
                ran => ran?,
            }
            Ok(())
        })?;
        let looks = self.entrants.iter_mut().flat_map(|it| it.looks.drain(..));
        let looks = looks.collect();
        let dropped = self
            .entrants
            .extract_if(.., |it| it.refusal.is_some())
            .last();
        match dropped.and_then(|entrant| entrant.refusal) {
            Some(refusal) if self.entrants.is_empty() => Err(refusal),
            _ => Ok(looks),
        }
    }

    /// Whether a tiling that an entrant has found is light enough to be wanted.
    pub fn wants(&self, tiling: &[Placed]) -> bool {
        self.task.instance.weight_of(tiling) <= self.task.most_weight
    }

    pub fn tell_of_repeat(&mut self) {
        for finder in self.entrants.iter_mut().flat_map(|it| &mut it.finder) {
            finder.hear_of_repeat();
        }
    }

    /// Whether a tiling may yet be found by chance.
    pub fn has_chance(&self) -> bool {
        self.entrants.iter().any(|it| !it.is_exhaustive)
    }

    /// Stops the finders that work by chance, unless the exhaustive one has dropped out.
    pub fn leave_it_to_the_list(&mut self) {
        if self.entrants.iter().any(|it| it.is_exhaustive) {
            self.entrants.retain(|it| it.is_exhaustive);
        }
    }

    /// Stops every finder, and goes on with this list alone.
    pub fn leave_it_to(&mut self, list: Box<dyn Finder>) {
        self.entrants = vec![Entrant {
            is_exhaustive: true,
            finder: Some(list),
            ..Entrant::default()
        }];
    }
}

impl Entrant {
    fn work(&self) -> u64 {
        self.handicap + self.finder.as_ref().map_or(0, |finder| finder.work())
    }

    /// Works until the work reaches `finish`, or until there is enough to show.
    fn run_until(&mut self, finish: u64, task: &FinderTask, limits: &Limits) -> Result<()> {
        let finder = match &mut self.finder {
            Some(finder) => finder,
            none => none.insert(start_first_that_fits(&self.starts, task, limits)?),
        };
        let by_cells = MOST_CELLS_LISTED_PER_ROUND / task.instance.board.free_cells();
        let most_listed = by_cells.clamp(1, MOST_LISTED_PER_ROUND) as usize;
        while self.handicap + finder.work() < finish && self.looks.len() < most_listed {
            match finder.look(limits)? {
                Look::Nothing => {}
                look @ Look::Listed(_) => self.looks.push(look),
                look => {
                    self.looks.push(look);
                    break;
                }
            }
        }
        Ok(())
    }
}

fn start_first_that_fits(
    starts: &[StartFinder],
    task: &FinderTask,
    limits: &Limits,
) -> Result<Box<dyn Finder>> {
    match starts[0](task, limits) {
        Err(error) if error.is_for_size() && starts.len() > 1 => {
            start_first_that_fits(&starts[1..], task, limits)
        }
        started => started,
    }
}
