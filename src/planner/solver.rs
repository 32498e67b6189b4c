//! One job: its limits, its router and its driver. Each kind of answer is in a file of its own.

use std::sync::Arc;
use std::time::Duration;

use super::driver::Driver;
use super::prepared::Prepared;
use super::regions::{Region, Regions};
use super::route::MemoSettings;
use super::router::Router;
use crate::arith::Ring;
use crate::cover::Cover;
use crate::engines::Effort;
use crate::engines::memo::Memo;
use crate::error::{ErrorKind, Result};
use crate::files::stored::Checkpoint;
use crate::model::Fingerprint;
use crate::model::Instance;
use crate::runtime::{Control, Cpu, Engine, Limits, Options};

pub(crate) struct Solver {
    pub(super) limits: Limits,
    pub(super) cpu: Arc<Cpu>,
    pub(super) router: Router,
    pub(super) driver: Driver,
    /// Of the engines that have counted regions, the last in the order of [`Engine`].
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
    /// A solver with no checkpoint, whatever the options say. Its clock starts now.
    pub fn new(options: &Options) -> Self {
        Self::on(Cpu::new(options.threads), options)
    }

    pub(super) fn on(cpu: Cpu, options: &Options) -> Self {
        let limits = Limits::new(options);
        let cpu = Arc::new(cpu);
        let prepared = Prepared::new(cpu.clone(), limits.clone());
        Self {
            router: Router::new(options.engine, limits.clone(), prepared),
            driver: Driver::new(&limits, &options.monitor),
            limits,
            cpu,
            engine: options.engine,
        }
    }

    /// Runs `work` with the checkpoint that the options name, if any, and saves what it finished.
    /// A job's fingerprint is worked out only if there is a checkpoint.
    pub fn resumable<T>(
        options: &Options,
        job: impl FnOnce() -> Fingerprint,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut solver = Self::new(options);
        if let Some(path) = &options.checkpoint {
            solver.driver.checkpoint = Some(Checkpoint::open(path, job())?);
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
        &self.limits.control
    }

    pub fn report(&self) -> Report {
        let engine = match self.engine {
            // No engine has run, so the count was as simple as can be.
            Engine::Auto => Engine::Memo,
            engine => engine,
        };
        let threads = match engine {
            Engine::Split | Engine::Determinant | Engine::Search => self.cpu.threads(),
            _ => 1,
        };
        Report {
            engine,
            threads,
            effort: self.driver.effort(),
            elapsed: self.limits.control.elapsed(),
        }
    }

    pub(super) fn record_engine(&mut self, engine: Engine) {
        self.engine = self.engine.max(engine);
    }

    pub(super) fn memo_scan<'a>(
        &self,
        cover: &'a Cover,
        ring: Ring,
        settings: MemoSettings,
    ) -> Result<Memo<'a>> {
        let mut scan = Memo::new(cover, ring, &self.limits.budget)?;
        scan.give_up_past(settings.most_states);
        if settings.avoids_dead_ends {
            scan.avoid_dead_ends(&self.limits)?;
        }
        Ok(scan)
    }

    /// The regions to count, or `None` if the area, sides or colours of the board or of one of them
    /// rule out a tiling.
    pub(super) fn regions_to_count(&self, instance: &Instance) -> Result<Option<Regions>> {
        let looks_closer = !self.router.wants_backtracking();
        let forbids = |it: &Instance| {
            it.area_forbids() || looks_closer && (it.sides_forbid() || it.colours_forbid_dimers())
        };
        let has_no_choice = instance.chooses_one && instance.board.free_cells() == 0;
        if has_no_choice || forbids(instance) {
            return Ok(None);
        }
        let regions = self.regions_if_there_is_room(instance)?;
        let is_ruled_out = |region: &Region| forbids(&region.within(instance));
        if regions.list.iter().any(is_ruled_out) {
            return Ok(None);
        }
        Ok(Some(regions))
    }

    /// If there is no room to find the regions, the whole board may still fit. But a rule needs it
    /// trimmed.
    fn regions_if_there_is_room(&self, instance: &Instance) -> Result<Regions> {
        if self.router.wants_whole(instance) {
            return Ok(Regions::whole(instance));
        }
        match Regions::of(instance, &self.limits) {
            Err(error) if error.kind() == ErrorKind::Memory && instance.rules.is_empty() => {
                let mut whole = Regions::whole(instance);
                whole.refusal = Some(error);
                Ok(whole)
            }
            regions => regions,
        }
    }
}
