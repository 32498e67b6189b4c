//! Tilings as fast as they can be found, each once.

use std::collections::VecDeque;
use std::time::Duration;

use super::given::Given;
use super::orientation;
use super::race::{Race, Task};
use super::rewrite::Rewrite;
use super::solver::Solver;
use super::tilings::WayBack;
use crate::arith::{Ring, Track};
use crate::cover::has_many_counters;
use crate::engines::Look;
use crate::error::Result;
use crate::files::stored::Purpose;
use crate::grid::Vector;
use crate::model::{Classes, Instance, Placed, sort_tiling};
use crate::runtime::{Engine, Options, Reservation, Share};

/// A list that has got this far is quick, and finds by chance are not worth remembering it for.
const MOST_LISTED_BESIDE_CHANCE: u64 = 4096;
/// In rough nanoseconds: how long a tiling as light as the areas allow is looked for, before the
/// least weight is found by a count ...
const WORK_ON_THE_BOUND: u128 = 500_000_000;
/// ... and on a huge board, long enough for a few narrow passes.
const WORK_ON_THE_BOUND_PER_CELL: u128 = 10_000;
/// With no tiling by this time, a count is tried, since it is quicker to show that there is none ...
const FIRST_DOUBT: Duration = Duration::from_millis(250);
/// ... and again whenever the time has grown by this factor, for that part of it.
const GROWTH_BETWEEN_DOUBTS: u32 = 4;

pub(crate) struct Solutions {
    solver: Solver,
    options: Options,
    instance: Instance,
    /// If only one tiling of each is wanted.
    classes: Option<Classes>,
    /// `None` when there is nothing more to find.
    hunt: Option<Hunt>,
    ready: VecDeque<Vec<Placed>>,
    given: Given,
    listed: u64,
    /// When to try a count next, if it could tell anything.
    next_doubt: Option<Duration>,
    _tiling: Reservation,
}

struct Hunt {
    race: Race,
    most_weight: u64,
    way_back: WayBack,
    corner: Vector,
}

impl Solutions {
    /// Under [`Track::Least`] they are the lightest tilings. With `classes`, one of each.
    pub fn new(
        instance: Instance,
        classes: Option<Classes>,
        seed: u64,
        options: &Options,
    ) -> Result<Self> {
        let options = Options {
            engine: Engine::Auto,
            ..options.clone()
        };
        let solver = Solver::new(&options);
        let mut solutions = Self {
            _tiling: solver.reserve_tiling(&instance)?,
            given: Given::new(&solver.limits.budget),
            solver,
            options,
            instance,
            classes,
            hunt: None,
            ready: VecDeque::new(),
            listed: 0,
            next_doubt: None,
        };
        solutions.start(seed)?;
        Ok(solutions)
    }

    fn start(&mut self, seed: u64) -> Result<()> {
        let instance = &self.instance;
        if instance.area_forbids() {
            return Ok(());
        }
        if instance.board.free_cells() == 0 {
            self.ready.push_back(Vec::new());
        } else if instance.track == Track::Least {
            self.hunt_the_lightest(seed)?;
        } else {
            self.hunt = Some(Hunt::new(instance, 0, seed));
            // With many limited tiles, a count does what the race does.
            self.next_doubt = (!has_many_counters(instance)).then_some(FIRST_DOUBT);
        }
        Ok(())
    }

    fn hunt_the_lightest(&mut self, seed: u64) -> Result<()> {
        let bound = self.instance.least_weight_by_area();
        self.hunt = Some(Hunt::new(&self.instance, bound, seed));
        let cells = self.instance.board.free_cells();
        let patience = WORK_ON_THE_BOUND.max(WORK_ON_THE_BOUND_PER_CELL.saturating_mul(cells));
        let is_hopeful = |hunt: &Hunt| u128::from(hunt.race.work()) < patience;
        while self.ready.is_empty() && self.hunt.as_ref().is_some_and(is_hopeful) {
            self.run_round()?;
        }
        if !self.ready.is_empty() {
            return Ok(());
        }
        self.hunt = None;
        self.listed = 0;
        // The weight is all that is wanted, so the count is in the cheapest ring.
        let ring = Ring::Modulo(1);
        let tally = (self.solver).count(&self.instance, ring, Purpose::Count, Share::WHOLE)?;
        let least = tally.0.into_keys().next();
        self.hunt = least.map(|weight| Hunt::new(&self.instance, weight, seed));
        Ok(())
    }

    /// `None` when it is proved that there are no more.
    pub fn next_tiling(&mut self) -> Result<Option<Vec<Placed>>> {
        while self.ready.is_empty() && self.hunt.is_some() {
            self.doubt_if_due();
            self.run_round()?;
        }
        self.next_doubt = None;
        Ok(self.ready.pop_front())
    }

    fn doubt_if_due(&mut self) {
        let elapsed = self.solver.limits.control.elapsed();
        if self.next_doubt.is_none_or(|time| elapsed < time) {
            return;
        }
        let mut options = self.solver.limits.what_is_left_of(&self.options);
        let patience = elapsed / GROWTH_BETWEEN_DOUBTS;
        options.timeout = Some(options.timeout.map_or(patience, |left| left.min(patience)));
        let mut solver = Solver::new(&options);
        let tally = solver.count(&self.instance, Ring::Exact, Purpose::Count, Share::WHOLE);
        // Any limit of the whole job is met again in the next round.
        self.next_doubt = tally.is_err().then_some(elapsed * GROWTH_BETWEEN_DOUBTS);
        if tally.is_ok_and(|tally| tally.is_empty()) {
            self.hunt = None;
        }
    }

    fn run_round(&mut self) -> Result<()> {
        let Some(mut hunt) = self.hunt.take() else {
            return Ok(());
        };
        let had_chance = hunt.race.has_chance();
        for look in hunt.race.run_round(&self.solver.cpu, &self.solver.limits)? {
            match look {
                Look::Nothing => {}
                Look::Chanced(tiling) => {
                    self.take_chanced(hunt.on_board(tiling), &mut hunt.race)?
                }
                Look::Listed(tiling) if self.instance.weight_of(&tiling) > hunt.most_weight => {}
                Look::Listed(tiling) => self.take_listed(hunt.on_board(tiling), had_chance)?,
                Look::NoMore => return Ok(()),
                Look::ListedBy(list) => {
                    hunt.race.leave_it_to(list);
                    self.given.start_another_list();
                    break;
                }
            }
        }
        if self.listed > MOST_LISTED_BESIDE_CHANCE {
            hunt.race.leave_it_to_the_list();
        }
        self.hunt = Some(hunt);
        Ok(())
    }

    fn take_chanced(&mut self, mut tiling: Vec<Placed>, race: &mut Race) -> Result<()> {
        if let Some(classes) = &self.classes {
            tiling = classes.least_image(tiling);
        }
        if self.given.admits_chanced(&tiling)? {
            self.ready.push_back(tiling);
        } else {
            race.tell_of_repeat();
        }
        Ok(())
    }

    fn take_listed(&mut self, tiling: Vec<Placed>, is_beside_chance: bool) -> Result<()> {
        if self
            .classes
            .as_ref()
            .is_some_and(|it| !it.is_least(&tiling))
        {
            return Ok(());
        }
        self.listed += 1;
        let is_new = if is_beside_chance {
            self.given.admits_listed(&tiling)?
        } else {
            self.given.admits_listed_at_last(&tiling)
        };
        if is_new {
            self.ready.push_back(tiling);
        }
        Ok(())
    }
}

impl Hunt {
    fn new(instance: &Instance, most_weight: u64, seed: u64) -> Self {
        let (trimmed, corner) = instance.trimmed();
        let [orientation, _] = orientation::best_two(&trimmed);
        let scanned = Rewrite::default().apply(&trimmed, orientation);
        Self {
            way_back: WayBack::new(orientation, &trimmed, &scanned, instance),
            race: Race::new(Task {
                instance: scanned,
                most_weight,
                seed,
            }),
            most_weight,
            corner,
        }
    }

    /// From the cells as they were scanned to those of the board, sorted.
    fn on_board(&self, mut tiling: Vec<Placed>) -> Vec<Placed> {
        self.way_back.apply(&mut tiling, self.corner);
        sort_tiling(&mut tiling);
        tiling
    }
}
