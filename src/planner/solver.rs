//! One job: its workbench for the engines, and its driver. Each kind of answer is in a file of its
//! own.

use std::time::Duration;

use super::driver::Driver;
use super::regions::{Region, Regions};
use crate::engines::{Effort, Query, Tender, Workbench, traits_of};
use crate::error::{ErrorKind, Result};
use crate::files::stored::Checkpoint;
use crate::model::{Fingerprint, Instance, Patience};
use crate::runtime::{Control, Cpu, Engine, Limits, Options};

pub(crate) struct Solver {
    /// The engine in the options.
    asked: Engine,
    pub(super) bench: Workbench,
    pub(super) driver: Driver,
    /// The engine to report: of those that have counted regions, the last in the order of
    /// [`Engine`].
    engine: Engine,
}

/// What the work so far has taken.
#[derive(Clone, Copy)]
pub(crate) struct Report {
    pub engine: Engine,
    pub threads: usize,
    pub effort: Effort,
    pub elapsed: Duration,
}

impl Solver {
    /// Makes a solver with no checkpoint, whatever the options say. Its clock starts now.
    pub fn new(options: &Options) -> Self {
        Self::on(Cpu::new(options.threads), options)
    }

    pub(super) fn on(cpu: Cpu, options: &Options) -> Self {
        let limits = Limits::new(options);
        Self {
            asked: options.engine,
            driver: Driver::new(&limits, &options.monitor),
            bench: Workbench::new(cpu, limits),
            engine: options.engine,
        }
    }

    /// Runs `work` with the checkpoint that the options name, if any, and saves what it finished.
    /// A job's fingerprint is worked out only if there is a checkpoint.
    pub fn resumable<T>(
        options: &Options,
        job: impl FnOnce() -> Result<Fingerprint>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut solver = Self::new(options);
        if let Some(path) = &options.checkpoint {
            solver.driver.checkpoint =
                Some(Checkpoint::open(path, job()?, solver.control().clone())?);
        }
        let result = work(&mut solver);
        solver.driver.save_finished_parts();
        let checkpoint = solver.driver.checkpoint.as_ref();
        let has_gained = checkpoint.is_some_and(Checkpoint::has_gained);
        result.map_err(|error| match &options.checkpoint {
            Some(path) if error.is_stop() && !has_gained => error.with_nothing_saved_in(path),
            _ => error,
        })
    }

    pub fn control(&self) -> &Control {
        &self.bench.limits.control
    }

    pub fn report(&self) -> Report {
        let engine = match self.engine {
            // No engine has run, so the count was as simple as can be.
            Engine::Auto => Engine::Memo,
            engine => engine,
        };
        let uses_threads = traits_of(engine).uses_threads;
        let threads = if uses_threads {
            self.bench.cpu.threads()
        } else {
            1
        };
        Report {
            engine,
            threads,
            effort: self.driver.effort(),
            elapsed: self.bench.limits.control.elapsed(),
        }
    }

    /// Runs `work` under a control that may stop it sooner. It gives `None` if that did.
    pub(super) fn under<T>(
        &mut self,
        brief: Control,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let control = self.control().clone();
        self.set_control(brief);
        let result = work(self);
        self.set_control(control);
        self.control().unless_cut_short(result)
    }

    fn set_control(&mut self, control: Control) {
        self.driver.limits.control = control.clone();
        self.bench.limits.control = control;
    }

    pub(super) fn asked(&self) -> Engine {
        self.asked
    }

    pub(super) fn record_engine(&mut self, engine: Engine) {
        self.engine = self.engine.max(engine);
    }

    /// Opens a call for the engines' offers on a query.
    pub(super) fn tender<'a>(&'a mut self, query: Query<'a>) -> Tender<'a> {
        Tender::new(query, self.asked, &mut self.bench)
    }

    /// Whether the engine that is asked for checks the others, and so is spared no work.
    pub(super) fn is_for_oracle(&self) -> bool {
        traits_of(self.asked).is_oracle
    }

    /// Whether the engine that is asked for must have the instance in one piece.
    pub(super) fn must_keep_whole(&self, instance: &Instance) -> bool {
        traits_of(self.asked).needs_whole_rectangle && instance.is_uniform()
    }

    /// Gives the regions to count, or `None` if the area, the sides or a colouring of the board or
    /// of one of them rule out a tiling.
    pub(super) fn regions_to_count(&self, instance: &Instance) -> Result<Option<Regions>> {
        let looks_closer = !self.is_for_oracle();
        let forbids = |it: &Instance, patience| match looks_closer {
            true => it.is_ruled_out(patience),
            false => it.area_forbids(),
        };
        let has_no_choice = instance.chooses_one && instance.board.free_cells() == 0;
        if has_no_choice || forbids(instance, Patience::Glance) {
            return Ok(None);
        }
        let regions = self.regions_if_there_is_room(instance)?;
        let is_ruled_out =
            |region: &Region| forbids(&region.within(instance), Patience::BeforeCount);
        if regions.list.iter().any(is_ruled_out) {
            return Ok(None);
        }
        Ok(Some(regions))
    }

    /// If there is no room to find the regions, the whole board may still fit. But a rule needs it
    /// trimmed.
    fn regions_if_there_is_room(&self, instance: &Instance) -> Result<Regions> {
        if self.must_keep_whole(instance) {
            return Ok(Regions::whole(instance));
        }
        match Regions::of(instance, &self.bench.limits) {
            Err(error) if error.kind() == ErrorKind::Memory && instance.rules.is_empty() => {
                let mut whole = Regions::whole(instance);
                whole.refusal = Some(error);
                Ok(whole)
            }
            regions => regions,
        }
    }
}
