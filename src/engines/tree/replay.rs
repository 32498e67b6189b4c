//! Runs a program once for each of some numbers, on all threads.
//!
//! Subtrees and passes are independent, so each thread climbs from a start of its own. A join that
//! is large, or is the only one ready, is shared by all the threads.

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::numbers::FixedNumbers;
use super::program::{Means, Program};
use super::tasks::{Address, Table, Task, Tasks};
use crate::engines::{
    Effort, Scan, Snapshot, SnapshotReader, SnapshotWriter, Status, unfit_checkpoint,
};
use crate::error::Result;
use crate::runtime::{Budget, Limits, Reservation, locked};

/// A step ends when a thread has done this many sums, which takes some tens of milliseconds.
const COST_PER_STEP: f64 = 2e7;
/// A join of this many sums is shared by all the threads, so that only one such is held at once.
const LEAST_SHARED_COST: f64 = 2e6;
/// Less work than this is not worth waking a thread for.
const COST_PER_THREAD: f64 = 1e6;
/// A buffer is used again for a table that is up to this many times shorter.
const MOST_SLACK: usize = 4;
/// Counts are written in pieces of this many.
const COUNTS_PER_WRITE: usize = 1 << 12;

pub(super) struct Replay<'a, N: FixedNumbers> {
    program: &'a Program,
    passes: Vec<N>,
    /// These words follow the layout in a snapshot, and say what the passes are.
    heading: [u64; 2],
    means: Means<'a>,
    tasks: Mutex<Tasks<'a, N::Value>>,
    climbers: Vec<Climber<N::Value>>,
    /// Whether there is memory to keep buffers that are larger than their tables.
    is_roomy: bool,
}

/// What a thread keeps from one join to the next.
struct Climber<V> {
    /// The buffer of its last table. A fresh one would cost more in page faults than a join does.
    spare: Option<Table<V>>,
    _light_tables: Reservation,
}

impl<'a, N: FixedNumbers> Replay<'a, N> {
    /// Gives the memory that one thread's tables take.
    pub fn bytes_per_thread(program: &Program) -> f64 {
        program.schedule.most_counts() * size_of::<N::Value>() as f64
    }

    /// Starts the passes, or goes on from the tables that [`Snapshot::write`] wrote last.
    pub fn new(
        program: &'a Program,
        passes: Vec<N>,
        heading: [u64; 2],
        saved: Option<SnapshotReader>,
        means: Means<'a>,
    ) -> Result<Self> {
        let budget = &means.limits.budget;
        let bytes = Self::bytes_per_thread(program);
        if !budget.has_room_for(bytes as u64) {
            return Err(budget.refusal(bytes + budget.reserved() as f64));
        }
        let roomy_bytes = ((MOST_SLACK + 1) as f64 * bytes) as u64;
        let cost = program.plan.cost * passes.len() as f64;
        let threads = means.cpu.threads_for((cost / COST_PER_THREAD) as usize);
        let is_roomy = budget.has_room_for(roomy_bytes);
        let of_light = 3.0 * program.schedule.most_held_in_light * size_of::<N::Value>() as f64;
        let climber = |_| {
            Ok(Climber {
                spare: None,
                _light_tables: budget.reserve(of_light as u64)?,
            })
        };
        let climbers = (0..budget.threads_with_room(threads, roomy_bytes)).map(climber);
        let climbers = climbers.collect::<Result<_>>()?;
        let known = match saved {
            Some(saved) => read_tables(saved, program, &passes, budget)?,
            None => BTreeMap::new(),
        };
        Ok(Self {
            tasks: Mutex::new(Tasks::new(program, passes.len(), known)),
            program,
            passes,
            heading,
            means: Means { threads, ..means },
            climbers,
            is_roomy,
        })
    }

    /// Gives the counts of the root in each pass as words, once the replay has finished.
    pub fn into_roots(self) -> Vec<Vec<u64>> {
        let tasks = locked(&self.tasks);
        let words_of = |(numbers, root): (&N, &Table<N::Value>)| words_of(root.counts(), numbers);
        (self.passes.iter().zip(tasks.tables.values()).map(words_of)).collect()
    }

    fn is_shared(&self, join: u32) -> bool {
        self.program.plan.cost_of(join) >= LEAST_SHARED_COST
    }

    /// Runs the joins that `is_wanted` allows, until a step's work is done or `is_over` is raised.
    /// It is given the tasks, the next join, and whether that is a start.
    fn climb(
        &self,
        climber: &mut Climber<N::Value>,
        is_wanted: impl Fn(&Tasks<N::Value>, u32, bool) -> bool,
        is_over: &AtomicBool,
        means: Means,
    ) -> Result<()> {
        let mut cost = 0.0;
        let mut tasks = locked(&self.tasks);
        while let Some((join, is_start)) = tasks.next()
            && is_wanted(&tasks, join, is_start)
            && !is_over.load(Relaxed)
        {
            let task = tasks.take().expect("there is a next");
            drop(tasks);
            let address = task.join;
            let table = self.run(task, climber, means)?;
            let of_task = self.program.schedule.cost_of_task(join);
            cost += of_task;
            is_over.fetch_or(cost > COST_PER_STEP, Relaxed);
            tasks = locked(&self.tasks);
            tasks.add(address, table);
            tasks.cost_left -= of_task;
        }
        Ok(())
    }

    fn run(
        &self,
        Task { join, operands }: Task<N::Value>,
        climber: &mut Climber<N::Value>,
        means: Means,
    ) -> Result<Table<N::Value>> {
        let (program, numbers) = (self.program, &self.passes[join.pass]);
        let tables = program
            .plan
            .tree()
            .operands(join.table)
            .expect("it is no leaf");
        let mut light = [Vec::new(), Vec::new()];
        for side in [0, 1].into_iter().filter(|&side| operands[side].is_none()) {
            light[side] = program.light_table(tables[side], numbers, means)?;
        }
        let counts = [0, 1].map(|side| {
            operands[side]
                .as_ref()
                .map_or(&light[side][..], Table::counts)
        });
        let len = program.plan.len(join.table) as usize;
        let suits = |spare: &Table<_>| (len..=MOST_SLACK * len).contains(&spare.buffer.len());
        let mut table = match climber.spare.take().filter(suits) {
            Some(spare) => Table { len, ..spare },
            None => {
                // Tables along a corridor differ a little in length.
                let room = if self.is_roomy { len + len / 4 } else { len };
                Table {
                    _reservation: means.limits.budget.reserve(bytes_for::<N>(room))?,
                    buffer: vec![numbers.zero(); room],
                    len,
                }
            }
        };
        program.join(join.table, counts, &mut table.buffer[..len], numbers, means)?;
        let longer = operands
            .into_iter()
            .flatten()
            .max_by_key(|it| it.buffer.len());
        climber.spare = longer.filter(|_| self.is_roomy);
        Ok(table)
    }
}

fn bytes_for<N: FixedNumbers>(counts: usize) -> u64 {
    counts.saturating_mul(size_of::<N::Value>()) as u64
}

fn words_of<N: FixedNumbers>(counts: &[N::Value], numbers: &N) -> Vec<u64> {
    let mut words = Vec::with_capacity(counts.len() * N::WORDS);
    counts.iter().for_each(|it| numbers.write(it, &mut words));
    words
}

impl<N: FixedNumbers> Scan for Replay<'_, N> {
    fn step(&mut self, limits: &Limits) -> Result<Status> {
        let mut climbers = std::mem::take(&mut self.climbers);
        let is_alone = |tasks: &Tasks<N::Value>, join| tasks.len() == 1 || self.is_shared(join);
        let starts_alone = {
            let tasks = locked(&self.tasks);
            tasks.next().is_some_and(|(join, _)| is_alone(&tasks, join))
        };
        let (is_over, means) = (
            AtomicBool::new(false),
            Means {
                limits,
                ..self.means
            },
        );
        if let [only] = &mut climbers[..] {
            self.climb(only, |_, _, _| true, &is_over, means)?;
        } else if starts_alone {
            let is_wanted = |tasks: &Tasks<_>, join, _| is_alone(tasks, join);
            self.climb(&mut climbers[0], is_wanted, &is_over, means)?;
        } else {
            // The tables of finished subtrees may have long to wait, so they must leave room.
            let bytes = (climbers.len() * MOST_SLACK) as f64 * Self::bytes_per_thread(self.program);
            let has_begun = AtomicBool::new(false);
            let is_wanted = |_: &Tasks<_>, join, is_start: bool| {
                is_over.fetch_or(self.is_shared(join), Relaxed);
                let is_first = !has_begun.swap(true, Relaxed);
                is_first || !is_start || limits.budget.has_room_for(bytes as u64)
            };
            let means = Means {
                threads: 1,
                ..means
            };
            let climb = |climber: &mut _| self.climb(climber, is_wanted, &is_over, means);
            means.cpu.in_parallel(&mut climbers, climb)?;
        }
        self.climbers = climbers;
        Ok(Status::finished_if(locked(&self.tasks).len() == 0))
    }

    fn progress(&self) -> f64 {
        let whole = self.program.plan.cost * self.passes.len() as f64;
        (1.0 - locked(&self.tasks).cost_left / whole).clamp(0.0, 1.0)
    }

    fn effort(&self) -> Effort {
        let plan = &self.program.plan;
        Effort {
            peak_states: plan.most_keys() as u64,
            work: (plan.terms * self.passes.len() as f64 * self.progress()).round() as u64,
        }
    }

    fn snapshot(&self) -> Option<&dyn Snapshot> {
        Some(self)
    }
}

impl<N: FixedNumbers> Snapshot for Replay<'_, N> {
    fn bytes(&self) -> u64 {
        let counts: usize = locked(&self.tasks).tables.values().map(|it| it.len).sum();
        self.program.plan.layout.bytes() + (counts * N::WORDS * size_of::<u64>()) as u64
    }

    /// Writes the layout and the heading, and then for each table its pass, its number and its
    /// counts.
    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        self.program.plan.layout.write(out)?;
        out.words(&self.heading)?;
        for (&Address { pass, table }, counts) in &locked(&self.tasks).tables {
            out.sizes([pass, table as usize])?;
            for piece in counts.counts().chunks(COUNTS_PER_WRITE) {
                out.words(&words_of(piece, &self.passes[pass]))?;
            }
        }
        Ok(())
    }
}

fn read_tables<N: FixedNumbers>(
    mut saved: SnapshotReader,
    program: &Program,
    passes: &[N],
    budget: &Budget,
) -> Result<BTreeMap<Address, Table<N::Value>>> {
    let mut tables = BTreeMap::new();
    let mut words = vec![0; N::WORDS];
    while !saved.is_at_end() {
        let [pass, table] = saved.sizes()?;
        let numbers = passes.get(pass).ok_or_else(unfit_checkpoint)?;
        let table = u32::try_from(table).ok();
        let table = table.filter(|it| program.plan.joins().contains(it));
        let table = table.ok_or_else(unfit_checkpoint)?;
        let len = program.plan.len(table) as usize;
        saved.expect(&[len, N::WORDS])?;
        let _reservation = budget.reserve(bytes_for::<N>(len))?;
        let mut buffer = Vec::with_capacity(len);
        for _ in 0..len {
            saved.fill(&mut words)?;
            buffer.push(numbers.read(&words).ok_or_else(unfit_checkpoint)?);
        }
        // A table that is light by today's schedule is soon computed again.
        if program.schedule.is_heavy(table) {
            let counts = Table {
                buffer,
                len,
                _reservation,
            };
            tables.insert(Address { pass, table }, counts);
        }
    }
    Ok(tables)
}
