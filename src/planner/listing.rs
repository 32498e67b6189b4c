//! The one way to list tilings, each once, whether one is wanted or all.
//!
//! The engines' finders run in a `race`. The listing takes what they find back to the board, keeps
//! one tiling of each class, and drops what has been `given` before. While nothing has been found,
//! it has `doubts`, which a count may settle.

use std::collections::VecDeque;

use super::doubts::{Doubts, Finding};
use super::given::Given;
use super::race::Race;
use super::solver::Solver;
use super::way_back::WayBack;
use crate::arith::{Ring, Track};
use crate::cover::has_many_counters;
use crate::engines::setup::{Rewrite, orientation};
use crate::engines::{FinderTask, Goal, Look, Purpose, Query};
use crate::error::Result;
use crate::grid::Vector;
use crate::model::{Classes, Instance, Placed, sort_tiling};
use crate::runtime::{Engine, Options, Reservation, Share};

/// A list that has got this far is quick, and finds by chance are not worth remembering it for.
const MOST_LISTED_BESIDE_CHANCE: u64 = 4096;
/// A tiling as light as the areas allow is looked for during this many rough nanoseconds, before
/// the least weight is found by a count.
const WORK_ON_THE_BOUND: u128 = 500_000_000;
/// On a huge board it gets this many for each cell, which is enough for a few narrow passes.
const WORK_ON_THE_BOUND_PER_CELL: u128 = 10_000;
/// For a verdict, plain backtracking has this many rough nanoseconds before the other finders are
/// set up. An easy question is answered sooner than they could be.
const WORK_ON_FIRST_TRY: u128 = 20_000_000;
/// On a huge board it gets this many more for each cell, which is enough to lay every tile once.
const WORK_ON_FIRST_TRY_PER_CELL: u128 = 1000;

/// What matters most to the caller of a listing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// Each tiling should come as soon as can be. The seed varies which.
    Speed { seed: u64 },
    /// The list should take little memory however long it is, so no tiling may be remembered.
    LittleMemory,
    /// The caller wants to know whether there is a tiling, and there may well be none.
    Verdict,
}

pub(crate) struct Listing {
    solver: Solver,
    options: Options,
    instance: Instance,
    /// The classes of tilings under the symmetries, if only one tiling of each is wanted.
    classes: Option<Classes>,
    /// It is `None` when there is nothing more to find.
    hunt: Option<Hunt>,
    /// The tilings that have been found and not yet given out.
    ready: VecDeque<Vec<Placed>>,
    given: Given,
    /// The number of tilings that exhaustive finders have listed.
    listed: u64,
    /// It is `None` once a count could tell nothing new.
    doubts: Option<Doubts>,
    _tiling: Reservation,
}

/// A race, with what is needed to read its finds.
struct Hunt {
    race: Race,
    /// The tilings that weigh more than this are not wanted.
    most_weight: u64,
    /// The way back to the board and the corner of its free part, unless finds lie on it already.
    way_back: Option<(WayBack, Vector)>,
}

impl Listing {
    /// Starts to list the tilings, which under [`Track::Least`] are the lightest ones.
    pub fn new(
        instance: Instance,
        classes: Option<Classes>,
        aim: Aim,
        options: &Options,
    ) -> Result<Self> {
        let options = Options {
            engine: Engine::Auto,
            ..options.clone()
        };
        let solver = Solver::new(&options);
        let budget = &solver.bench.limits.budget;
        let mut listing = Self {
            _tiling: budget.reserve_nothing(),
            given: Given::new(budget),
            solver,
            options,
            instance,
            classes,
            hunt: None,
            ready: VecDeque::new(),
            listed: 0,
            doubts: None,
        };
        listing.start(aim)?;
        Ok(listing)
    }

    fn start(&mut self, aim: Aim) -> Result<()> {
        let instance = &self.instance;
        if instance.area_forbids() {
            return Ok(());
        }
        if instance.board.free_cells() == 0 {
            self.ready.push_back(Vec::new());
            return Ok(());
        }
        // An exhaustive finder would go through all tilings that break a rule or weigh too much.
        let wants_lightest = instance.track == Track::Least;
        if aim == Aim::LittleMemory && (wants_lightest || !instance.rules.is_empty()) {
            return self.list_by_rank();
        }
        self._tiling = self.solver.reserve_tiling(instance)?;
        if wants_lightest {
            return self.hunt_the_lightest(aim);
        }
        if aim == Aim::Verdict && self.is_settled_by_first_try()? {
            return Ok(());
        }
        let instance = &self.instance;
        self.doubts = match aim {
            // With many limited tiles, a count would only do what the finders are doing.
            Aim::Speed { .. } => (!has_many_counters(instance)).then_some(Doubts::SLIGHT),
            Aim::LittleMemory => Some(Doubts::EARLY),
            Aim::Verdict => Some(Doubts::STRONG),
        };
        self.hunt = Some(self.new_hunt(0, aim)?);
        Ok(())
    }

    /// Lists tilings for a moment. It says whether that found one, or showed that there is none.
    fn is_settled_by_first_try(&mut self) -> Result<bool> {
        self.hunt = Some(self.new_hunt(0, Aim::LittleMemory)?);
        let cells = self.instance.board.free_cells();
        let patience =
            WORK_ON_FIRST_TRY.saturating_add(WORK_ON_FIRST_TRY_PER_CELL.saturating_mul(cells));
        match self.hunt_for(patience) {
            // Another finder may have room.
            Err(error) if error.is_for_size() => return Ok(false),
            hunted => hunted?,
        }
        let is_settled = !self.ready.is_empty() || self.hunt.is_none();
        if !is_settled {
            self.hunt = None;
        }
        Ok(is_settled)
    }

    /// Runs the hunt until it has a tiling, has ended, or has done this much work.
    fn hunt_for(&mut self, patience: u128) -> Result<()> {
        let is_hopeful = |hunt: &Hunt| u128::from(hunt.race.work()) < patience;
        while self.ready.is_empty() && self.hunt.as_ref().is_some_and(is_hopeful) {
            self.run_round()?;
        }
        Ok(())
    }

    fn list_by_rank(&mut self) -> Result<()> {
        // A tiling is listed once, whatever it multiplies the count by.
        let mut instance = self.instance.clone();
        for tile in &mut instance.tiles {
            tile.multiplicity = tile.multiplicity.min(1);
        }
        self.hunt = self.solver.sampler(&instance)?.map(|sampler| Hunt {
            race: Race::of_one(sampler.into_finder(), instance),
            most_weight: u64::MAX,
            way_back: None,
        });
        Ok(())
    }

    /// Hopes first for a tiling as light as the areas allow, and else takes the weight from a
    /// count.
    fn hunt_the_lightest(&mut self, aim: Aim) -> Result<()> {
        self.hunt = Some(self.new_hunt(self.instance.least_weight_by_area(), aim)?);
        let cells = self.instance.board.free_cells();
        let patience = WORK_ON_THE_BOUND.max(WORK_ON_THE_BOUND_PER_CELL.saturating_mul(cells));
        self.hunt_for(patience)?;
        if !self.ready.is_empty() {
            return Ok(());
        }
        self.hunt = None;
        self.listed = 0;
        // The weight is all that is wanted, so the count is in the cheapest ring.
        let ring = Ring::Modulo(1);
        let tally = (self.solver).count(&self.instance, ring, Purpose::Count, Share::WHOLE)?;
        if let Some(least) = tally.0.into_keys().next() {
            self.hunt = Some(self.new_hunt(least, aim)?);
        }
        Ok(())
    }

    fn new_hunt(&mut self, most_weight: u64, aim: Aim) -> Result<Hunt> {
        let (goal, seed) = match aim {
            Aim::Speed { seed } => (Goal::Find, seed),
            Aim::Verdict => (Goal::Find, 0),
            Aim::LittleMemory => (Goal::List, 0),
        };
        let (trimmed, corner) = self.instance.trimmed();
        let [orientation, _] = orientation::best_two(&trimmed);
        let scanned = Rewrite::default().apply(&trimmed, orientation);
        let way_back = WayBack::new(orientation, &trimmed, &scanned, &self.instance);
        let offers = Race::offers(self.solver.tender(Query::exact(&scanned, goal)))?;
        let task = FinderTask {
            instance: scanned,
            most_weight,
            seed,
        };
        Ok(Hunt {
            race: Race::new(offers, task),
            most_weight,
            way_back: Some((way_back, corner)),
        })
    }

    /// Gives the next tiling, sorted. It gives `None` only when it is proved that there are no
    /// more.
    pub fn next_tiling(&mut self) -> Result<Option<Vec<Placed>>> {
        while self.ready.is_empty() && self.hunt.is_some() {
            self.doubt();
            self.run_round()?;
        }
        self.doubts = None;
        Ok(self.ready.pop_front())
    }

    fn doubt(&mut self) {
        let Some(doubts) = &mut self.doubts else {
            return;
        };
        match doubts.count_if_due(&self.instance, &self.solver.bench.limits, &self.options) {
            Finding::NoTiling => self.hunt = None,
            Finding::NoMoreDoubt => self.doubts = None,
            Finding::NotYetKnown => {}
        }
    }

    fn run_round(&mut self) -> Result<()> {
        let Some(mut hunt) = self.hunt.take() else {
            return Ok(());
        };
        let had_chance = hunt.race.has_chance();
        let bench = &self.solver.bench;
        for look in hunt.race.run_round(&bench.cpu, &bench.limits)? {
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
    /// Takes a find from the cells as they were scanned to those of the board, and sorts it.
    fn on_board(&self, mut tiling: Vec<Placed>) -> Vec<Placed> {
        if let Some((way_back, corner)) = &self.way_back {
            way_back.apply(&mut tiling, *corner);
        }
        sort_tiling(&mut tiling);
        tiling
    }
}
