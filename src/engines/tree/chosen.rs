//! The best tree that could be found for one cover, and what can be asked of it.

use super::counting::{self, TreeRun};
use super::finding::{Brief, find};
use super::layout::Layout;
use super::plan::{Cutoff, Plan, Planned};
use super::program::Program;
use crate::arith::{Ring, Tally};
use crate::cover::explicit::ExplicitCover;
use crate::engines::{Forecast, Goal, Purpose, SnapshotReader, years_if_past_one};
use crate::error::{Error, Result};
use crate::runtime::{Budget, Cpu, Engine, Limits, describe_bytes};

/// A table is held beside the one that it is made from, in residues of at least 4 bytes.
const LEAST_BYTES_PER_KEY: f64 = 8.0;
/// A draw keeps long counts in many tables, so none can have more keys than this. It is fixed, so
/// that what a seed draws does not depend on the memory.
const MOST_KEYS_TO_DRAW: f64 = 1e9;
/// A sum of two long integers takes about this long, with the allocation of a new one.
const NANOS_PER_SUM_TO_DRAW: f64 = 40.0;
/// An estimate has a second or so, and most of that may go to planning and to other engines.
const MOST_NANOS_TO_FORECAST: f64 = 3e8;
/// Further threads gain this share of what they would if they never waited for memory.
const GAIN_OF_THREAD: f64 = 0.7;

/// What a tree is wanted for.
#[derive(Clone, Copy)]
pub(crate) struct Wish {
    pub ring: Ring,
    pub purpose: Purpose,
    pub goal: Goal,
    /// The time in which another engine would give the answer. No far slower tree is planned.
    pub rival_nanos: f64,
    /// The search ends after about this long, whatever it might still gain.
    pub most_nanos: f64,
}

pub(crate) struct ChosenTree {
    found: Choice,
    /// The time of the work on one core, by the size model.
    guessed_nanos: f64,
    /// Whether a search with no rival and no limit would go on, and might find a far better tree.
    is_cut_short: bool,
    /// Whether it was looked for only as long as an estimate allows, which was not enough.
    is_rough: bool,
}

enum Choice {
    Ready {
        program: Box<Program>,
        nanos: f64,
    },
    /// No tree was worth planning. The best has about so many keys in one table.
    OutOfReach {
        keys: f64,
    },
}

impl Wish {
    pub fn unrivalled(ring: Ring, purpose: Purpose, goal: Goal) -> Self {
        Self {
            ring,
            purpose,
            goal,
            rival_nanos: f64::INFINITY,
            most_nanos: f64::INFINITY,
        }
    }

    fn brief(self, cover: &ExplicitCover, budget: &Budget) -> Brief {
        let mut brief = Brief {
            purpose: self.purpose,
            nanos_per_sum: counting::nanos_per_sum(cover.rough_bits_of_count(), self.ring),
            most_keys: budget.room() as f64 / LEAST_BYTES_PER_KEY,
            rival_nanos: self.rival_nanos,
            most_nanos: self.most_nanos,
        };
        match self.goal {
            Goal::Draw => {
                brief.nanos_per_sum = NANOS_PER_SUM_TO_DRAW;
                brief.most_keys = MOST_KEYS_TO_DRAW;
            }
            Goal::Forecast => {
                brief.most_keys = f64::INFINITY;
                brief.most_nanos = self.most_nanos.min(MOST_NANOS_TO_FORECAST);
            }
            _ => {}
        }
        brief
    }
}

impl ChosenTree {
    pub fn find(cover: &ExplicitCover, wish: Wish, limits: &Limits) -> Result<Self> {
        let brief = wish.brief(cover, &limits.budget);
        let mut tree = Self::by_brief(cover, brief, limits)?;
        // An estimate can wait no longer, and a draw has made its choice by this very tree.
        let is_at_limit = wish.goal == Goal::Forecast && wish.most_nanos >= MOST_NANOS_TO_FORECAST;
        tree.is_rough = tree.is_cut_short;
        tree.is_cut_short &= !is_at_limit && wish.goal != Goal::Draw;
        Ok(tree)
    }

    /// Looks for any tree that fits, and gives the best only if none does.
    pub fn if_hopeless(cover: &ExplicitCover, wish: Wish, limits: &Limits) -> Result<Option<Self>> {
        let goal = if wish.goal == Goal::Draw {
            Goal::Draw
        } else {
            Goal::Count
        };
        let brief = Brief {
            nanos_per_sum: 0.0,
            ..Wish { goal, ..wish }.brief(cover, &limits.budget)
        };
        let mut tree = Self::by_brief(cover, brief, limits)?;
        tree.guessed_nanos = f64::MAX;
        Ok((!tree.is_ready()).then_some(tree))
    }

    fn by_brief(cover: &ExplicitCover, brief: Brief, limits: &Limits) -> Result<Self> {
        let found = find(cover, brief, limits)?;
        let ready = |plan: Box<Plan>| Choice::Ready {
            nanos: brief.nanos_of(&plan),
            program: Box::new(Program::new(*plan)),
        };
        Ok(Self {
            found: found
                .plan
                .map_or(Choice::OutOfReach { keys: found.keys }, ready),
            guessed_nanos: found.guessed_cost * brief.nanos_per_sum,
            is_cut_short: found.is_cut_short,
            is_rough: false,
        })
    }

    /// Takes up the tree with which a snapshot starts.
    pub fn read(
        cover: &ExplicitCover,
        saved: &mut SnapshotReader,
        limits: &Limits,
    ) -> Result<Self> {
        let layout = Layout::read(saved, cover)?;
        let Planned::Whole(plan) = Plan::of(cover, layout, Cutoff::NONE, limits)? else {
            unreachable!("nothing cuts this plan off");
        };
        let found = Choice::Ready {
            nanos: plan.cost,
            program: Box::new(Program::new(*plan)),
        };
        Ok(Self {
            found,
            guessed_nanos: 0.0,
            is_cut_short: false,
            is_rough: false,
        })
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.found, Choice::Ready { .. })
    }

    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    pub fn guessed_nanos(&self) -> f64 {
        self.guessed_nanos
    }

    /// Gives the time that the work would take on one core, or a guess if the tree is not ready.
    pub fn nanos(&self) -> f64 {
        match self.found {
            Choice::Ready { nanos, .. } => nanos,
            Choice::OutOfReach { .. } => self.guessed_nanos,
        }
    }

    /// Fails unless the tree is ready, and the memory has room for a count by it.
    pub fn ensure_room(&self, ring: Ring, budget: &Budget) -> Result<()> {
        match &self.found {
            Choice::Ready { program, .. } => {
                budget.ensure_room_for(counting::table_bytes(program, ring, budget) as u64)
            }
            Choice::OutOfReach { keys } => Err(refusal(*keys, budget)),
        }
    }

    pub fn fits(&self, ring: Ring, budget: &Budget) -> bool {
        self.ensure_room(ring, budget).is_ok()
    }

    /// Gives the program, or the refusal of a board that has no tree within reach.
    pub(super) fn into_program(self, budget: &Budget) -> Result<Program> {
        match self.found {
            Choice::Ready { program, .. } => Ok(*program),
            Choice::OutOfReach { keys } => Err(refusal(keys, budget)),
        }
    }

    pub fn count(&mut self, run: TreeRun) -> Result<Tally> {
        let years = years_if_past_one(self.nanos() / 1e9);
        let program = match &mut self.found {
            Choice::Ready { program, .. } => program,
            Choice::OutOfReach { keys } => return Err(refusal(*keys, &run.limits.budget)),
        };
        if program.plan.has_no_solution() {
            return Ok(Tally::default());
        }
        if let Some(years) = years {
            return Err(Error::size(format!(
                "this tree would take about {years} years of one core, which is past the limit of \
                 one; try a smaller board"
            )));
        }
        let tally = run.count(program);
        program.forget_terms();
        tally
    }

    pub fn forecast(&self, ring: Ring, cpu: &Cpu, limits: &Limits) -> Forecast {
        let speedup = 1.0 + GAIN_OF_THREAD * (cpu.parallelism() - 1) as f64;
        let so_far = limits.control.elapsed().as_secs_f64();
        let forecast = Forecast {
            engine: Engine::Tree,
            seconds: so_far + self.nanos() / 1e9 / speedup,
            plan_seconds: so_far,
            plan_bytes: limits.budget.reserved() as f64,
            ..Forecast::default()
        };
        let (states, of_tables, is_rough) = match &self.found {
            Choice::Ready { program, .. } => {
                let bytes = counting::table_bytes(program, ring, &limits.budget);
                (program.plan.most_keys(), bytes, self.is_rough)
            }
            Choice::OutOfReach { keys } => (*keys, keys * LEAST_BYTES_PER_KEY, true),
        };
        Forecast {
            states,
            bytes: forecast.plan_bytes + of_tables,
            is_rough,
            ..forecast
        }
    }
}

fn refusal(keys: f64, budget: &Budget) -> Error {
    let bytes = (keys * LEAST_BYTES_PER_KEY).max(budget.limit() as f64);
    let need = format!("{} by the best tree that was found", describe_bytes(bytes));
    budget.refusal_of(&need, bytes)
}
