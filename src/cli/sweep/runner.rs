//! Runs a sweep's cases: small ones side by side, large ones alone, and the lengths of one strip in one scan.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Instant;

use hashbrown::HashMap;
use tilecount::{ErrorKind, Monitor, Options, Outcome, Problem, Result, Side, Wrap};

use super::Sweep;
use crate::cli::count::save_on_signal;
use crate::cli::problem::CountArgs;

/// Boards no wider than this gain little from threads of their own.
const SMALL_WIDTH: u64 = 16;
/// Fewer lengths than this are counted faster one by one, with every shortcut.
const LEAST_SHARED: usize = 4;
const LEAST_MEMORY_SHARE: u64 = 32 << 20;

/// A case that is still to be counted.
#[derive(Clone, Copy)]
pub struct Case {
    pub number: usize,
    pub rows: u64,
    pub cols: u64,
    pub is_plain: bool,
}

/// Cases that are counted together. With a side, they differ only in its length, and the longest is last.
struct Unit {
    cases: Vec<Case>,
    side: Option<Side>,
}

impl Case {
    fn length(&self, side: Side) -> u64 {
        if side == Side::Rows {
            self.rows
        } else {
            self.cols
        }
    }
}

pub struct Finished {
    pub number: usize,
    pub outcome: Result<Outcome>,
    pub seconds: f64,
}

pub struct Runner<'a> {
    sweep: &'a Sweep,
    /// Engines are being timed against each other, so nothing may share the machine or a scan.
    is_race: bool,
    finished: AtomicUsize,
    is_abandoned: AtomicBool,
    /// Of the unit that has the machine to itself, with its number of cases.
    current: Mutex<(Monitor, usize)>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Runner<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        let varies =
            |value: &Option<String>| value.as_ref().is_some_and(|value| value.contains('{'));
        let CountArgs {
            engine,
            limits,
            checkpoint,
            ..
        } = &sweep.template;
        let is_race = varies(engine)
            || varies(&limits.threads)
            || varies(&limits.memory)
            || checkpoint.is_some();
        Self {
            sweep,
            is_race,
            finished: 0.into(),
            is_abandoned: false.into(),
            current: Mutex::default(),
        }
    }

    /// In cases.
    pub fn progress(&self) -> f64 {
        let (monitor, cases) = &*locked(&self.current);
        self.finished.load(Relaxed) as f64 + if *cases == 1 { monitor.progress() } else { 0.0 }
    }

    /// Counts the cases, roughly in order. `receive` gets each batch of results as soon as it is known.
    pub fn run(
        &self,
        cases: &[Case],
        mut receive: impl FnMut(Vec<Finished>) -> Result<()>,
    ) -> Result<()> {
        let units = self.units(cases)?;
        let (sender, receiver) = mpsc::sync_channel(1024);
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let send = |finished: Finished| {
                    self.finished.fetch_add(1, Relaxed);
                    // After a failure that is no limit, nothing more is worth starting.
                    let is_fatal = finished
                        .outcome
                        .as_ref()
                        .is_err_and(|error| !super::is_limit(error));
                    self.is_abandoned
                        .fetch_or(sender.send(finished).is_err() || is_fatal, Relaxed);
                };
                self.run_units(&units, &send);
            });
            let receiver = receiver;
            receiver.iter().try_for_each(|first| {
                receive(
                    [first]
                        .into_iter()
                        .chain(receiver.try_iter().take(1024))
                        .collect(),
                )
            })
        })
    }

    fn units(&self, cases: &[Case]) -> Result<Vec<Unit>> {
        let mut strips: HashMap<(CountArgs, bool, u64), Vec<Case>> = HashMap::new();
        let mut units = BTreeMap::new();
        for &case in cases {
            units.insert(
                case.number,
                Unit {
                    cases: vec![case],
                    side: None,
                },
            );
            if !self.is_race && case.is_plain {
                let mut args = self
                    .sweep
                    .parameters
                    .apply(&self.sweep.template, case.number)?;
                args.problem.on.board.clear();
                strips
                    .entry((args, case.rows >= case.cols, case.rows.min(case.cols)))
                    .or_default()
                    .push(case);
            }
        }
        for ((_, is_tall, _), mut cases) in strips {
            // Far-off lengths are reached sooner by their recurrence.
            let (side, farthest) = (
                if is_tall { Side::Rows } else { Side::Cols },
                1000.max(64 * cases.len() as u64),
            );
            cases.retain(|case| case.length(side) <= farthest);
            if cases.len() >= LEAST_SHARED {
                let first = cases[0].number;
                cases
                    .iter()
                    .for_each(|case| drop(units.remove(&case.number)));
                cases.sort_by_key(|case| case.length(side));
                units.insert(
                    first,
                    Unit {
                        cases,
                        side: Some(side),
                    },
                );
            }
        }
        Ok(units.into_values().collect())
    }

    fn run_units(&self, units: &[Unit], send: &(dyn Fn(Finished) + Sync)) {
        let is_small = |unit: &Unit| {
            !self.is_race && unit.cases[0].rows.min(unit.cases[0].cols) <= SMALL_WIDTH
        };
        for run in units.chunk_by(|a, b| is_small(a) && is_small(b)) {
            let limits = self
                .sweep
                .case(run[0].cases[0].number)
                .map(|(_, options)| options)
                .unwrap_or_default();
            let workers = limits.thread_limit().min(run.len());
            let workers = if workers > 1 {
                workers.min((limits.memory_limit() / LEAST_MEMORY_SHARE) as usize)
            } else {
                1
            };
            if workers < 2 {
                run.iter().for_each(|unit| self.run_unit(unit, 1, send));
                continue;
            }
            // A case that outgrows its share of memory gets all of it afterwards.
            let (next, outgrown) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
            let work = || {
                while let Some(unit) = run.get(next.fetch_add(1, Relaxed)) {
                    self.run_unit(unit, workers, &|finished| match &finished.outcome {
                        Err(error) if error.kind() == ErrorKind::Memory => {
                            locked(&outgrown).push(finished.number)
                        }
                        _ => send(finished),
                    });
                }
            };
            std::thread::scope(|scope| {
                // Threads that the system refuses leave more for the others.
                (1..workers)
                    .for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
                work();
            });
            locked(&outgrown).sort_unstable();
            locked(&outgrown)
                .iter()
                .for_each(|&number| self.run_case(number, 1, send));
        }
    }

    /// A case as one of `workers` that share the machine.
    fn prepare(&self, number: usize, cases: usize, workers: usize) -> Result<(Problem, Options)> {
        let (problem, mut options) = self.sweep.case(number)?;
        save_on_signal(&mut options);
        if workers > 1 {
            (options.threads, options.memory) =
                (Some(1), Some(options.memory_limit() / workers as u64));
        } else {
            *locked(&self.current) = (options.monitor.clone(), cases);
        }
        Ok((problem, options))
    }

    fn run_unit(&self, unit: &Unit, workers: usize, send: &dyn Fn(Finished)) {
        let mut left = unit.cases.iter().peekable();
        if let (Some(side), Some(longest)) = (unit.side, unit.cases.last())
            && let Ok((problem, options)) = self.prepare(longest.number, unit.cases.len(), workers)
            && (problem.wrap == Wrap::Flat || side == Side::Rows)
            && !self.is_abandoned.load(Relaxed)
        {
            // Whatever stops the shared scan, the lengths that are left get a try of their own.
            let _ = problem.count_each_length(side, &options, |length, outcome| {
                while let Some(case) = left.next_if(|case| case.length(side) == length) {
                    send(Finished {
                        number: case.number,
                        seconds: 0.0,
                        outcome: Ok(outcome.clone()),
                    });
                }
                if self.is_abandoned.load(Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
        left.for_each(|case| self.run_case(case.number, workers, send));
    }

    fn run_case(&self, number: usize, workers: usize, send: &dyn Fn(Finished)) {
        if self.is_abandoned.load(Relaxed) {
            return;
        }
        let started = Instant::now();
        let outcome = self
            .prepare(number, 1, workers)
            .and_then(|(problem, options)| {
                let outcome = problem.count_with(&options);
                options
                    .monitor
                    .take_failed_save()
                    .into_iter()
                    .for_each(crate::cli::output::note);
                outcome
            });
        locked(&self.current).1 = 0;
        send(Finished {
            number,
            outcome,
            seconds: started.elapsed().as_secs_f64(),
        });
    }
}
