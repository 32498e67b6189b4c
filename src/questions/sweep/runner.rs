//! Counts a sweep's cases: small ones side by side, and large ones alone.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::braces::has_braces;
use super::case::{Case, LongSide};
use super::tasks::{Schedule, SweepTask};
use super::{CaseResult, Sweep};
use super::{misfits, triangle};
use crate::runtime::locked;
use crate::{
    Error, ErrorKind, Monitor, Options, Outcome, Problem, Result, Setting, Side, Template, Wrap,
};

/// Boards no wider than this gain little from threads of their own.
const SMALL_WIDTH: u64 = 16;
/// With less memory each, workers would too often have to count a case again.
const LEAST_BYTES_PER_WORKER: u64 = 32 << 20;
/// A count's budget allows for this much already.
const BYTES_OF_PROGRAM: u64 = 8 << 20;
/// Counting waits when it is this many results ahead of a slow reader.
const MOST_QUEUED: usize = 1024;

/// How much of the machine a count may use.
#[derive(Clone, Copy)]
enum Allotment {
    Whole,
    /// It has one thread, and an equal part of the memory.
    OneOf {
        workers: usize,
    },
}

/// Where a worker hands in its results.
type Deliver<'a> = &'a (dyn Fn(CaseResult) + Sync);

/// How far a run has got. Another thread may look at it.
#[derive(Default)]
pub struct Headway {
    cases: AtomicUsize,
    delivered: AtomicUsize,
    /// The monitor of the case that has the machine to itself, if one does.
    lone_case: Mutex<Option<Monitor>>,
}

impl Headway {
    fn start(&self, cases: usize) {
        self.delivered.store(0, Relaxed);
        self.cases.store(cases, Relaxed);
    }

    pub fn fraction_done(&self) -> f64 {
        let whole_cases = self.delivered.load(Relaxed) as f64;
        let lone_case = locked(&self.lone_case);
        let part_of_a_case = lone_case.as_ref().map_or(0.0, Monitor::progress);
        let cases = self.cases.load(Relaxed).max(1);
        ((whole_cases + part_of_a_case) / cases as f64).min(1.0)
    }
}

pub struct CaseRunner<'a> {
    sweep: &'a Sweep,
    /// It is raised once nothing more is worth starting.
    is_abandoned: AtomicBool,
    /// The memory that the inputs and the list of cases take, which is not there for the counts.
    bytes_held: u64,
}

impl<'a> CaseRunner<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        Self {
            sweep,
            is_abandoned: AtomicBool::new(false),
            bytes_held: sweep.caller.bytes_held().saturating_sub(BYTES_OF_PROGRAM),
        }
    }

    /// Does the work of [`Sweep::count`].
    pub fn run(
        &self,
        cases: &[Case],
        receive: impl FnMut(Vec<CaseResult>) -> Result<()>,
    ) -> Result<()> {
        self.sweep.headway.start(cases.len());
        let schedule = if needs_isolation(&self.sweep.template) {
            Schedule::one_by_one(cases)
        } else {
            Schedule::sharing(cases, self.sweep)?
        };
        let (sender, receiver) = mpsc::sync_channel(MOST_QUEUED);
        thread::scope(|scope| {
            let count = move || {
                let deliver = |counted| self.send_with_twins(counted, &schedule, &sender);
                self.run_tasks(&schedule.tasks, &deliver);
            };
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, count) {
                let message = format!("cannot start a thread: {error}");
                return Err(Error::memory(message));
            }
            receive_batches(receiver, receive)
        })
    }

    fn send_with_twins(
        &self,
        counted: CaseResult,
        schedule: &Schedule,
        sender: &SyncSender<CaseResult>,
    ) {
        for &case in schedule.twins_of(counted.case) {
            self.send(
                CaseResult {
                    case,
                    ..counted.clone()
                },
                sender,
            );
        }
        self.send(counted, sender);
    }

    fn send(&self, counted: CaseResult, sender: &SyncSender<CaseResult>) {
        self.sweep.headway.delivered.fetch_add(1, Relaxed);
        let is_fatal = matches!(&counted.result, Err(error) if !error.is_limit());
        let sent = sender.send(counted);
        if is_fatal || sent.is_err() {
            self.is_abandoned.store(true, Relaxed);
        }
    }

    fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Relaxed)
    }

    fn run_tasks(&self, tasks: &[SweepTask], deliver: Deliver) {
        let may_share = !needs_isolation(&self.sweep.template);
        let is_small = |task: &SweepTask| may_share && task.first_case().width() <= SMALL_WIDTH;
        // A group is a run of small tasks, or else one task.
        for group in tasks.chunk_by(|a, b| is_small(a) && is_small(b)) {
            let workers = self.workers_for(group);
            if workers > 1 {
                self.run_side_by_side(group, workers, deliver);
            } else {
                for task in group {
                    self.run_task(task, Allotment::Whole, deliver);
                }
            }
        }
    }

    fn workers_for(&self, group: &[SweepTask]) -> usize {
        // The cases of a group have the same threads and memory, or they would be isolated.
        let options = match self.sweep.load(group[0].first_case().number) {
            Ok((_, options)) => options,
            Err(_) => Options::default(),
        };
        let wanted = options.thread_limit().min(group.len());
        // A lone worker need not ask the system about its memory.
        if wanted <= 1 {
            return 1;
        }
        let affordable = options.memory_limit() / LEAST_BYTES_PER_WORKER;
        wanted.min(affordable as usize)
    }

    /// A case that outgrows its share of the memory gets all of it afterwards.
    fn run_side_by_side(&self, tasks: &[SweepTask], workers: usize, deliver: Deliver) {
        let outgrown = Mutex::new(Vec::new());
        let deliver_or_defer = |counted: CaseResult| match &counted.result {
            Err(error) if error.kind() == ErrorKind::Memory => locked(&outgrown).push(counted.case),
            _ => deliver(counted),
        };
        let next_task = AtomicUsize::new(0);
        on_threads(workers, || {
            while let Some(task) = tasks.get(next_task.fetch_add(1, Relaxed)) {
                self.run_task(task, Allotment::OneOf { workers }, &deliver_or_defer);
            }
        });

        let mut outgrown = locked(&outgrown);
        outgrown.sort_unstable();
        for &case in outgrown.iter() {
            self.run_case(case, Allotment::Whole, deliver);
        }
    }

    fn run_task(&self, task: &SweepTask, allotment: Allotment, deliver: Deliver) {
        match task {
            SweepTask::Single(case) => self.run_case(case.number, allotment, deliver),
            SweepTask::Strip(cases) => {
                // Whatever stops the shared scan, the lengths that are left get a try of their own.
                let reached = self.scan_strip(cases, allotment, deliver);
                for case in &cases[reached..] {
                    self.run_case(case.number, allotment, deliver);
                }
            }
        }
    }

    /// Counts the longest case, and delivers the others as the scan passes them. Returns how many
    /// cases it reached.
    fn scan_strip(&self, cases: &[Case], allotment: Allotment, deliver: Deliver) -> usize {
        let longest = cases[cases.len() - 1];
        let side = longest.long_side();
        let Ok((problem, options)) = self.prepare(longest.number, allotment) else {
            return 0;
        };
        // Where the left and right edges are joined, fewer columns are no prefix of more.
        let joins_the_ends = problem.wrap != Wrap::Flat && side == LongSide::Flat(Side::Cols);
        if joins_the_ends || self.is_abandoned() {
            return 0;
        }
        let mut reached = 0;
        let visit = |length, outcome: Outcome| {
            while reached < cases.len() && cases[reached].length() == length {
                let counted = CaseResult {
                    case: cases[reached].number,
                    seconds: outcome.elapsed.as_secs_f64(),
                    result: Ok(outcome.clone()),
                    greatest_k: None,
                };
                deliver(self.with_end_of_row(counted, allotment, Duration::ZERO));
                reached += 1;
                // The time limit is for each case.
                options.monitor.restart_clock();
            }
            if self.is_abandoned() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let _ = match side {
            LongSide::Layers => problem.count_each_layer(&options, visit),
            LongSide::Flat(side) => problem.count_each_length(side, &options, visit),
        };
        reached
    }

    fn run_case(&self, case: usize, allotment: Allotment, deliver: Deliver) {
        if self.is_abandoned() {
            return;
        }
        let started = Instant::now();
        let result = self.count(case, allotment);
        let counted = CaseResult {
            case,
            result,
            greatest_k: None,
            seconds: started.elapsed().as_secs_f64(),
        };
        deliver(self.with_end_of_row(counted, allotment, started.elapsed()));
    }

    /// Adds what a triangle needs to know of a case, which has had this much of its time.
    fn with_end_of_row(
        &self,
        mut counted: CaseResult,
        allotment: Allotment,
        elapsed: Duration,
    ) -> CaseResult {
        let Ok(Outcome { by: Some(by), .. }) = &counted.result else {
            return counted;
        };
        let last_k = by.last().map(|&(k, _)| k);
        let find = || {
            let mut greatest_k = None;
            if self.sweep.triangle_needs.greatest_k {
                let (problem, options) = self.prepare(counted.case, allotment)?;
                greatest_k = triangle::greatest_k(&problem, &options.after(elapsed))?;
            }
            if self.sweep.triangle_needs.short_rows {
                triangle::check_k(greatest_k.or(last_k).unwrap_or(0))?;
            }
            Ok(greatest_k)
        };
        match find() {
            Ok(greatest_k) => counted.greatest_k = greatest_k,
            Err(error) => counted.result = Err(error),
        }
        counted
    }

    fn count(&self, case: usize, allotment: Allotment) -> Result<Outcome> {
        let (problem, options) = self.prepare(case, allotment)?;
        if let Allotment::Whole = allotment {
            *locked(&self.sweep.headway.lone_case) = Some(options.monitor.clone());
        }
        let result = options.in_turn(|options| misfits::count(&problem, options));
        *locked(&self.sweep.headway.lone_case) = None;
        if let Some(failed_save) = options.monitor.take_failed_save() {
            self.sweep.note(failed_save);
        }
        result
    }

    fn prepare(&self, case: usize, allotment: Allotment) -> Result<(Problem, Options)> {
        let (problem, mut options) = self.sweep.load(case)?;
        options.monitor = options.monitor.of_part();
        self.sweep.caller.before_case(&mut options);
        options.memory = options
            .memory
            .map(|bytes| bytes.saturating_sub(self.bytes_held));
        if let Allotment::OneOf { workers } = allotment {
            options.threads = Some(1);
            // All of the memory is to be tried before the disk.
            options.scratch = None;
            options.memory = Some(options.memory_limit() / workers as u64);
        }
        Ok((problem, options))
    }
}

/// Says whether no two cases may share the machine or a scan. That is so if methods are being timed
/// against each other, or if each case has its own checkpoint.
fn needs_isolation(template: &Template) -> bool {
    let varies = |setting| template.texts(setting).any(has_braces);
    let methods = [Setting::Engine, Setting::Threads, Setting::Memory];
    methods.into_iter().any(varies) || template.has(Setting::Checkpoint)
}

/// Passes on all that is queued at once, so that quick cases do not cost a write each.
///
/// This owns the receiver so that a failure drops it, which is how the workers learn to stop.
fn receive_batches(
    receiver: Receiver<CaseResult>,
    mut receive: impl FnMut(Vec<CaseResult>) -> Result<()>,
) -> Result<()> {
    for first in &receiver {
        let mut batch = vec![first];
        batch.extend(receiver.try_iter().take(MOST_QUEUED));
        receive(batch)?;
    }
    Ok(())
}

/// Runs `work` on up to this many threads, of which the caller's is one.
fn on_threads(threads: usize, work: impl Fn() + Sync) {
    thread::scope(|scope| {
        for _ in 1..threads {
            // A thread that the system refuses leaves more for the others.
            let _ = thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}
