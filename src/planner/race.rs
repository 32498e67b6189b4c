//! Finders that run side by side, since none is the quickest on every problem.
//!
//! They go in rounds of equal work, and their looks are taken in a fixed order. So what a seed finds
//! does not depend on the threads or on the machine's speed.

use super::router::is_for_size;
use crate::engines::backtrack::Listing;
use crate::engines::beam::Beam;
use crate::engines::dimers::Matcher;
use crate::engines::search::{Pruning, SearchListing, Tree};
use crate::engines::{Finder, Look};
use crate::error::{Error, Result};
use crate::model::{Instance, Shortcut};
use crate::runtime::{Cpu, Limits};

// Work is in rough nanoseconds.
/// A round is this part of the work so far, so that the winner does not wait long for the others ...
const ROUNDS_PER_DOUBLING: u64 = 8;
/// ... but long enough to be worth waking a thread, and short enough to look at the clock after.
const LEAST_WORK_PER_ROUND: u64 = 200_000;
const MOST_WORK_PER_ROUND: u64 = 20_000_000;
/// A finder that may not be needed starts once another has worked as long as it takes to set up.
const WORK_TO_SET_UP_PLACEMENT: u128 = 300;
/// On a small board it waits this long, so that the first tilings are those of chance, which vary.
const LEAST_HANDICAP: u128 = 4_000_000;
/// The tilings of a round are all held at once, so there are no more than this many ...
const MOST_LISTED_PER_ROUND: u128 = 256;
/// ... and on a large board fewer, which take some mebibytes together.
const MOST_CELLS_LISTED_PER_ROUND: u128 = 1 << 16;

pub(super) struct Race {
    task: Task,
    runners: Vec<Runner>,
}

/// What is to be found.
pub(super) struct Task {
    /// As it is scanned. It has a free cell.
    pub instance: Instance,
    /// A finder may pass over the tilings that weigh more.
    pub most_weight: u64,
    pub seed: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entrant {
    Matching,
    Beam,
    /// It would find every tiling in the end.
    List,
}

struct Runner {
    entrant: Entrant,
    /// `None` until it starts.
    finder: Option<Box<dyn Finder>>,
    handicap: u64,
    /// Of this round.
    looks: Vec<Look>,
    refusal: Option<Error>,
}

impl Race {
    pub fn new(task: Task) -> Self {
        let instance = &task.instance;
        let placements = instance
            .board
            .volume()
            .saturating_mul(instance.images().count() as u128);
        let work_to_set_up = placements.saturating_mul(WORK_TO_SET_UP_PLACEMENT);
        let handicap = work_to_set_up.clamp(LEAST_HANDICAP, u128::from(u64::MAX / 2)) as u64;
        let mut runners = if instance.grants(Shortcut::Determinant) && instance.has_two_colours() {
            vec![
                Runner::new(Entrant::Matching, 0),
                Runner::new(Entrant::Beam, handicap),
            ]
        } else {
            vec![Runner::new(Entrant::Beam, 0)]
        };
        runners.push(Runner::new(Entrant::List, handicap));
        Self { task, runners }
    }

    /// Of the runner that has done least.
    pub fn work(&self) -> u64 {
        self.runners.iter().map(Runner::work).min().unwrap_or(0)
    }

    /// What the runners see in one more round. One that is refused for its size drops out, and the
    /// race fails with the last.
    pub fn run_round(&mut self, cpu: &Cpu, limits: &Limits) -> Result<Vec<Look>> {
        limits.control.check()?;
        let more = self.work() / ROUNDS_PER_DOUBLING;
        let finish = self.work() + more.clamp(LEAST_WORK_PER_ROUND, MOST_WORK_PER_ROUND);
        let behind = self.runners.iter_mut().filter(|it| it.work() < finish);
        let mut behind: Vec<_> = behind.collect();
        let threads = cpu.threads_for(behind.len());
        cpu.map_items_in_parallel(threads, &mut behind, |runner| {
            match runner.run_until(finish, &self.task, limits) {
                Err(error) if is_for_size(&error) => runner.refusal = Some(error),
                ran => ran?,
            }
            Ok(())
        })?;
        let looks = self.runners.iter_mut().flat_map(|it| it.looks.drain(..));
        let looks = looks.collect();
        let dropped = self
            .runners
            .extract_if(.., |it| it.refusal.is_some())
            .last();
        match dropped.and_then(|runner| runner.refusal) {
            Some(refusal) if self.runners.is_empty() => Err(refusal),
            _ => Ok(looks),
        }
    }

    pub fn tell_of_repeat(&mut self) {
        for finder in self.runners.iter_mut().flat_map(|it| &mut it.finder) {
            finder.hear_of_repeat();
        }
    }

    /// Whether a tiling may yet be found by chance.
    pub fn has_chance(&self) -> bool {
        self.runners.iter().any(|it| it.entrant != Entrant::List)
    }

    /// Unless the list has dropped out.
    pub fn leave_it_to_the_list(&mut self) {
        if self.runners.iter().any(|it| it.entrant == Entrant::List) {
            self.runners.retain(|it| it.entrant == Entrant::List);
        }
    }

    pub fn leave_it_to(&mut self, list: Box<dyn Finder>) {
        self.runners = vec![Runner {
            finder: Some(list),
            ..Runner::new(Entrant::List, 0)
        }];
    }
}

impl Task {
    fn most_listed_per_round(&self) -> usize {
        let by_cells = MOST_CELLS_LISTED_PER_ROUND / self.instance.board.free_cells();
        by_cells.clamp(1, MOST_LISTED_PER_ROUND) as usize
    }
}

impl Runner {
    fn new(entrant: Entrant, handicap: u64) -> Self {
        Self {
            entrant,
            finder: None,
            handicap,
            looks: Vec::new(),
            refusal: None,
        }
    }

    fn work(&self) -> u64 {
        self.handicap + self.finder.as_ref().map_or(0, |finder| finder.work())
    }

    /// It stops early once it has enough to show.
    fn run_until(&mut self, finish: u64, task: &Task, limits: &Limits) -> Result<()> {
        let finder = match &mut self.finder {
            Some(finder) => finder,
            none => none.insert(self.entrant.finder(task, limits)?),
        };
        let most_listed = task.most_listed_per_round();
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

impl Entrant {
    fn finder(self, task: &Task, limits: &Limits) -> Result<Box<dyn Finder>> {
        let Task { instance, seed, .. } = task;
        Ok(match self {
            Self::Matching => Box::new(Matcher::new(instance, *seed, limits)?),
            Self::Beam => Box::new(Beam::new(
                instance,
                task.most_weight,
                *seed,
                &limits.budget,
            )?),
            Self::List => match Tree::new(instance, Pruning::Full, limits) {
                Ok(tree) => Box::new(SearchListing::new(tree, *seed)),
                Err(error) if is_for_size(&error) => Box::new(Listing::new(instance, limits)?),
                Err(error) => return Err(error),
            },
        })
    }
}
