//! One run's limits, threads, progress and checkpoint, shared by every engine.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use fearless_simd::Level;

use super::checkpoint::{Checkpoint, SavedScan, ScanWriter};
use super::{Engine, Options};
use crate::arith::Tally;
use crate::{Error, ErrorKind, Result};

/// Kept out of the budget for the program itself.
const OVERHEAD: u64 = 8 << 20;

pub(crate) struct Job {
    pub options: Options,
    pub simd: Level,
    pub started: Instant,
    /// Tables are sized but never made, so they need not fit.
    pub is_dry_run: bool,
    /// The most states held at once.
    pub peak_states: AtomicU64,
    /// Search nodes or states visited.
    pub work: AtomicU64,
    engine: Mutex<Engine>,
    helpers: OnceLock<Option<rayon::ThreadPool>>,
    /// The start and length of the share of the whole that is being worked on.
    span: Mutex<(f64, f64)>,
    checkpoint: Option<Mutex<Checkpoint>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    /// A job with no checkpoint.
    pub fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            simd: Level::new(),
            started: Instant::now(),
            is_dry_run: false,
            peak_states: 0.into(),
            work: 0.into(),
            engine: Mutex::new(options.engine),
            helpers: OnceLock::new(),
            span: Mutex::new((0.0, 1.0)),
            checkpoint: None,
        }
    }

    /// Runs `work` with the checkpoint that the options name, if any, and saves what it finished.
    pub fn resumable<T>(
        options: &Options,
        identity: impl FnOnce() -> String,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut job = Self::new(options);
        if let Some(path) = &options.checkpoint {
            job.checkpoint = Some(Mutex::new(Checkpoint::open(path, identity())?));
        }
        let result = work(&mut job);
        if let Some(Err(error)) = job
            .checkpoint
            .as_ref()
            .map(|checkpoint| locked(checkpoint).flush())
        {
            options.monitor.report_failed_save(error);
        }
        result
    }

    /// Fails if the job was cancelled or is out of time.
    pub fn check(&self) -> Result<()> {
        if self.options.monitor.is_stopped() {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        match self.options.timeout {
            Some(limit) if self.started.elapsed() > limit => Err(Error::new(
                ErrorKind::Timeout,
                format!("no answer within the time limit of {limit:?}"),
            )),
            _ => Ok(()),
        }
    }

    /// As [`Self::check`], but a step whose result can be saved is let finish.
    pub fn check_within_step(&self) -> Result<()> {
        if self.checkpoint.is_some() {
            Ok(())
        } else {
            self.check()
        }
    }

    /// Ends a step of the scan named `label`: saves its `bytes` of state if that is due, and stops if asked to.
    pub fn end_step(
        &self,
        label: &str,
        bytes: u64,
        save: impl FnOnce(&mut ScanWriter) -> io::Result<()>,
    ) -> Result<()> {
        let going = self.check();
        if let Some(checkpoint) = &self.checkpoint {
            let mut checkpoint = locked(checkpoint);
            let saved = match (
                going.is_err() || checkpoint.is_due(bytes),
                checkpoint.is_due(0),
            ) {
                (true, _) => checkpoint.save(Some(label), save),
                (_, true) => checkpoint.flush(),
                _ => Ok(()),
            };
            saved.unwrap_or_else(|error| self.options.monitor.report_failed_save(error));
        }
        going
    }

    /// The name under which a part of the work is saved. Without a checkpoint it is not worked out.
    pub fn label(&self, name: impl FnOnce() -> String) -> String {
        self.checkpoint.as_ref().map(|_| name()).unwrap_or_default()
    }

    /// The state that an earlier run saved for the scan named `label`.
    pub fn saved_scan(&self, label: &str) -> Option<SavedScan> {
        locked(self.checkpoint.as_ref()?).take_scan(label)
    }

    /// Whether the checkpoint holds work on a part whose label starts with `prefix`.
    pub fn has_begun(&self, prefix: &str) -> bool {
        self.checkpoint
            .as_ref()
            .is_some_and(|checkpoint| locked(checkpoint).has_begun(prefix))
    }

    /// The result of the part named `label`, from the checkpoint if it is there.
    pub fn remember(&self, label: &str, work: impl FnOnce() -> Result<Tally>) -> Result<Tally> {
        let Some(checkpoint) = &self.checkpoint else {
            return work();
        };
        if let Some(tally) = locked(checkpoint).finished(label) {
            return Ok(tally);
        }
        let tally = work()?;
        locked(checkpoint).finish(label, tally.clone());
        Ok(tally)
    }

    /// The bytes that tables may take.
    pub fn room(&self) -> u64 {
        let limit = self.options.memory_limit();
        limit - OVERHEAD.min(limit / 2)
    }

    /// Whether `bytes` fit the budget. Small jobs do not pay for asking the system.
    pub fn fits(&self, bytes: u64) -> bool {
        bytes <= OVERHEAD.min(self.options.memory.unwrap_or(u64::MAX) / 2) || bytes <= self.room()
    }

    pub fn afford(&self, bytes: u64) -> Result<()> {
        if self.fits(bytes) {
            Ok(())
        } else {
            Err(self.too_big(&describe_bytes(bytes as f64 + OVERHEAD as f64)))
        }
    }

    pub fn too_big(&self, need: &str) -> Error {
        let budget = describe_bytes(self.options.memory_limit() as f64);
        let advice =
            "raise --memory if the machine has more, or try a narrower board or fewer tiles";
        Error::new(
            ErrorKind::Memory,
            format!("this needs at least {need}, and the memory budget is {budget}; {advice}"),
        )
    }

    /// Of the engines that count parts of one problem, the strongest is the one reported.
    pub fn record_engine(&self, engine: Engine) {
        let mut known = locked(&self.engine);
        *known = engine.max(*known);
    }

    pub fn engine(&self) -> Engine {
        Some(*locked(&self.engine))
            .filter(|&engine| engine != Engine::Auto)
            .unwrap_or(Engine::Memo)
    }

    pub fn record_states(&self, held: u64, visited: u64) {
        self.peak_states.fetch_max(held, Relaxed);
        self.work.fetch_add(visited, Relaxed);
    }

    /// Reports how much of the current share is done.
    pub fn progress(&self, done: f64) {
        let (start, length) = *locked(&self.span);
        self.options.monitor.set_progress(start + length * done);
    }

    /// Runs `work` as part `index` of `parts` equal parts of the current share.
    pub fn part<T>(&self, index: usize, parts: usize, work: impl FnOnce() -> T) -> T {
        self.share(
            index as f64 / parts as f64,
            (index + 1) as f64 / parts as f64,
            work,
        )
    }

    pub fn share<T>(&self, from: f64, to: f64, work: impl FnOnce() -> T) -> T {
        let (start, length) = *locked(&self.span);
        *locked(&self.span) = (start + length * from, length * (to - from));
        let result = work();
        *locked(&self.span) = (start, length);
        result
    }

    /// Runs `work` on as many of `workers` at once as there are threads. Each call must take tasks until none is left.
    pub fn in_parallel<W: Send>(
        &self,
        workers: &mut [W],
        work: impl Fn(&mut W) -> Result<()> + Sync,
    ) -> Result<()> {
        let Some((first, others)) = workers.split_first_mut() else {
            return Ok(());
        };
        let start = || {
            rayon::ThreadPoolBuilder::new()
                .num_threads(self.options.thread_limit() - 1)
                .build()
                .ok()
        };
        let helpers = if others.is_empty() {
            None
        } else {
            self.helpers.get_or_init(start).as_ref()
        };
        let Some(helpers) = helpers else {
            return work(first);
        };
        let failure = Mutex::new(Ok(()));
        let run =
            |worker: &mut W| work(worker).unwrap_or_else(|error| *locked(&failure) = Err(error));
        helpers.in_place_scope(|scope| {
            others
                .iter_mut()
                .for_each(|worker| scope.spawn(|_| run(worker)));
            run(first);
        });
        locked(&failure).clone()
    }
}

pub(crate) fn describe_bytes(bytes: f64) -> String {
    if bytes < 1e18 {
        bytesize::ByteSize(bytes as u64).to_string()
    } else {
        format!("10^{:.0} bytes", bytes.log10())
    }
}
