//! The scan forwards, which keeps the table before each measured pass, and the scan back.

use std::sync::Mutex;

use fearless_simd::{Simd, dispatch};

use super::course::{Course, Leg};
use super::kernel::{PathRun, run_tape, undo_tape};
use super::table::{Batch, LANES, Layout, Table};
use crate::arith::vector::{Extent, Semiring, Vector};
use crate::cover::{Cover, Key, union};
use crate::engines::heat::HeatTask;
use crate::engines::split::plan::{Frontier, PathList};
use crate::error::Result;
use crate::runtime::{Reservation, Share, locked};

/// Less work than this, in operations on vectors, is not worth waking a thread for.
const WORK_PER_THREAD: f64 = 30_000.0;
/// A measured pass takes about as long as this many others.
const PASSES_PER_MEASURE: usize = 5;

/// What a measured pass finds. Floats have one scale within it.
pub(super) struct Measure<T> {
    pub tilings: T,
    /// The tilings that make each move of its layer.
    pub by_move: Vec<T>,
}

/// Gives what each measured pass finds, in their order. It gives `None` if the numbers lack the
/// range for that.
pub(super) fn measure<R: Semiring>(
    course: &Course,
    numbers: R,
    task: &HeatTask,
    share: Share,
) -> Result<Option<Vec<Measure<R::Total>>>> {
    let legs = &course.legs;
    let is_measured = |leg: &Leg| leg.paths.is_some();
    let (Some(first), Some(last)) = (
        legs.iter().position(is_measured),
        legs.iter().rposition(is_measured),
    ) else {
        return Ok(Some(Vec::new()));
    };
    let measured = legs.iter().filter(|leg| is_measured(leg)).count();
    let mut scan = TwoWayScan {
        numbers,
        task,
        workers: Vec::new(),
        spare: None,
        share,
        passes: last + legs.len() - first + (PASSES_PER_MEASURE - 1) * measured,
        passes_done: 0,
    };
    let Some(kept) = scan.forwards(&legs[..=last])? else {
        return Ok(None);
    };
    scan.backwards(&legs[first..], kept, &course.cover)
}

struct TwoWayScan<'a, R: Semiring> {
    numbers: R,
    task: &'a HeatTask<'a>,
    workers: Vec<Worker<R>>,
    /// A table that is no longer needed.
    spare: Option<Table>,
    share: Share,
    passes: usize,
    passes_done: usize,
}

/// A table, with the factor by which it is read.
struct Scaled<'a, R: Semiring>(&'a Table, R::Factor);

/// What the batches of one pass do.
enum Job<'a, R: Semiring> {
    Forwards(Scaled<'a, R>),
    Backwards(Scaled<'a, R>),
    Measure {
        reaching: Scaled<'a, R>,
        finishing: Scaled<'a, R>,
        paths: &'a [PathList],
        factors: &'a [R::Factor],
    },
}

/// The memory that one thread works in, and what it has found in the current pass.
struct Worker<R: Semiring> {
    slots: Vec<Vector>,
    /// The batch's ways to reach the states before the pass, and to finish from those after it.
    reaching: Vec<Vector>,
    finishing: Vec<Vector>,
    products: Vec<R::Products>,
    found: Measure<R::Total>,
    extent: Extent,
    reservation: Reservation,
}

impl<R: Semiring> TwoWayScan<'_, R> {
    /// Gives the table before each measured pass. The last of these passes must be one.
    fn forwards(&mut self, legs: &[Leg]) -> Result<Option<Vec<Table>>> {
        let mut kept = Vec::new();
        let mut table = self.of_ones(Layout::forwards(&legs[0].before), |_, _| vec![true])?;
        for leg in &legs[..legs.len() - 1] {
            let Some(before) = self.scaled(&table) else {
                return Ok(None);
            };
            let layout = Layout::forwards(&leg.pass.after);
            let (after, _) = self.run(leg, &Job::Forwards(before), layout)?;
            let before = std::mem::replace(&mut table, after);
            match leg.paths {
                Some(_) => kept.push(before),
                None => self.spare = Some(before),
            }
        }
        kept.push(table);
        Ok(Some(kept))
    }

    fn backwards(
        &mut self,
        legs: &[Leg],
        mut kept: Vec<Table>,
        cover: &Cover,
    ) -> Result<Option<Vec<Measure<R::Total>>>> {
        let end = &legs[legs.len() - 1].pass.after;
        let finished = |group, member| which_are_finished(end, group, member, cover);
        let mut table = self.of_ones(Layout::backwards(end), finished)?;
        let mut measures = Vec::new();
        for leg in legs.iter().rev() {
            let Some(finishing) = self.scaled(&table) else {
                return Ok(None);
            };
            let layout = Layout::backwards(&leg.before);
            let before = match &leg.paths {
                None => self.run(leg, &Job::Backwards(finishing), layout)?.0,
                Some(paths) => {
                    let reaching = kept.pop().expect("a measured pass has kept its table");
                    let Some(reaching) = self.scaled(&reaching) else {
                        return Ok(None);
                    };
                    let moves = leg.layer.moves().iter();
                    let factors = moves.map(|it| self.numbers.factor(it.multiplicity));
                    let job = Job::Measure {
                        reaching,
                        finishing,
                        paths,
                        factors: &factors.collect::<Vec<_>>(),
                    };
                    let (before, measure) = self.run(leg, &job, layout)?;
                    measures.push(measure);
                    before
                }
            };
            self.spare = Some(std::mem::replace(&mut table, before));
        }
        measures.reverse();
        Ok(Some(measures))
    }

    fn scaled<'t>(&self, table: &'t Table) -> Option<Scaled<'t, R>> {
        Some(Scaled(table, self.numbers.rescaling(table.extent)?))
    }

    /// Makes a table of ones and zeros. `ones` says which is which, for a member of a writer.
    fn of_ones(
        &mut self,
        layout: Layout,
        ones: impl Fn(usize, usize) -> Vec<bool>,
    ) -> Result<Table> {
        let limits = self.task.limits;
        let mut table = Table::new(layout, self.spare.take(), &limits.budget)?;
        let mut extent = Extent::OF_ZEROS;
        for (batch, stretch) in table.stretches() {
            limits.control.check()?;
            stretch.fill(Vector::ZERO);
            let vectors: &mut [[u32; LANES]] = bytemuck::cast_slice_mut(stretch);
            for lane in 0..batch.members {
                let ones = ones(batch.group, batch.first_member + lane);
                for (vector, is_one) in vectors.iter_mut().zip(ones) {
                    vector[lane] = if is_one { R::ONE } else { 0 };
                }
            }
            extent = extent.with(Extent::of(stretch));
        }
        table.extent = extent;
        Ok(table)
    }

    /// Does a job on all threads. It gives the table that they write, and what they measure.
    fn run(
        &mut self,
        leg: &Leg,
        job: &Job<R>,
        layout: Layout,
    ) -> Result<(Table, Measure<R::Total>)> {
        let HeatTask { cpu, limits, .. } = *self.task;
        let numbers = self.numbers;
        let mut table = Table::new(layout, self.spare.take(), &limits.budget)?;
        let threads = self.prepare_workers(leg, job)?;
        let workers = &mut self.workers[..threads];
        let queue = Mutex::new(table.stretches().into_iter());
        let next = || locked(&queue).next();
        cpu.in_parallel(workers, |worker| {
            while let Some((batch, stretch)) = next() {
                limits.control.check()?;
                dispatch!(cpu.simd(), simd => worker.run((simd, numbers), leg, job, batch, stretch));
            }
            Ok(())
        })?;
        drop(queue);

        let mut found = Measure::of_nothing(job.moves());
        for worker in workers {
            table.extent = table.extent.with(worker.extent);
            found.tilings = numbers.add_totals(found.tilings, worker.found.tilings);
            for (sum, &part) in found.by_move.iter_mut().zip(&worker.found.by_move) {
                *sum = numbers.add_totals(*sum, part);
            }
        }
        self.passes_done += match job {
            Job::Measure { .. } => PASSES_PER_MEASURE,
            _ => 1,
        };
        let done = self.passes_done as f64 / self.passes as f64;
        self.task.report(self.share.at(done));
        Ok((table, found))
    }

    /// Readies as many workers as the pass can use, and gives their number.
    fn prepare_workers(&mut self, leg: &Leg, job: &Job<R>) -> Result<usize> {
        let HeatTask { cpu, limits, .. } = *self.task;
        let threads = cpu.threads_for((leg.pass.work(LANES) / WORK_PER_THREAD) as usize);
        let slots = match job {
            Job::Measure { paths, .. } => paths.iter().map(|it| it.slots).max().unwrap_or(0),
            _ => leg.pass.most_slots(),
        };
        let gathered = leg.pass.most_vectors_in_batch() + LANES;
        while self.workers.len() < threads {
            (self.workers).push(Worker::new(limits.budget.reserve_nothing()));
        }
        for worker in &mut self.workers[..threads] {
            worker.prepare(slots, gathered, job.moves())?;
        }
        Ok(threads)
    }
}

/// Says for each state that a passive half of the last frontier has whether it is a tiling.
fn which_are_finished(end: &Frontier, group: usize, member: usize, cover: &Cover) -> Vec<bool> {
    let passive = end.passive_half(group, member);
    let mut finished = Vec::new();
    for link in end.links_of_passive(group) {
        let claim = end.claim_of(link);
        finished.extend(end.active_halves(link).map(|active| {
            let claimed: Key = union(active, claim).collect();
            let state: Key = union(&claimed, passive).collect();
            !cover.collide(active, claim) && cover.accepts(&state)
        }));
    }
    finished
}

impl<T: Copy + Default> Measure<T> {
    fn of_nothing(moves: usize) -> Self {
        Self {
            tilings: T::default(),
            by_move: vec![T::default(); moves],
        }
    }
}

impl<R: Semiring> Job<'_, R> {
    /// Gives the number of moves that it measures.
    fn moves(&self) -> usize {
        match self {
            Self::Measure { factors, .. } => factors.len(),
            _ => 0,
        }
    }
}

impl<R: Semiring> Worker<R> {
    fn new(reservation: Reservation) -> Self {
        Self {
            slots: Vec::new(),
            reaching: Vec::new(),
            finishing: Vec::new(),
            products: Vec::new(),
            found: Measure::of_nothing(0),
            extent: Extent::OF_ZEROS,
            reservation,
        }
    }

    fn prepare(&mut self, slots: usize, gathered: usize, moves: usize) -> Result<()> {
        let slots = slots.max(self.slots.len());
        let gathered = gathered.max(self.reaching.len());
        let of_moves = moves * (size_of::<R::Products>() + size_of::<R::Total>());
        let bytes = (slots + 2 * gathered) * size_of::<Vector>() + of_moves;
        self.reservation.resize(bytes as u64)?;
        self.slots.resize(slots, Vector::ZERO);
        self.reaching.resize(gathered, Vector::ZERO);
        self.finishing.resize(gathered, Vector::ZERO);
        self.products = vec![R::NO_PRODUCTS; moves];
        self.found = Measure::of_nothing(moves);
        self.extent = Extent::OF_ZEROS;
        Ok(())
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        lanes @ (simd, numbers): (S, R),
        leg: &Leg,
        job: &Job<R>,
        batch: Batch,
        stretch: &mut [Vector],
    ) {
        let tape = &leg.pass.tapes[batch.group];
        match job {
            Job::Forwards(Scaled(table, factor)) => {
                let before = table.gather(lanes, batch, *factor, &mut self.reaching);
                run_tape(lanes, tape, before, &mut self.slots, stretch);
            }
            Job::Backwards(Scaled(table, factor)) => {
                let after = table.gather(lanes, batch, *factor, &mut self.finishing);
                undo_tape(lanes, tape, after, &mut self.slots, stretch);
            }
            Job::Measure {
                reaching,
                finishing,
                paths,
                factors,
            } => {
                let before = (reaching.0).gather(lanes, batch, reaching.1, &mut self.reaching);
                let after = (finishing.0).gather(lanes, batch, finishing.1, &mut self.finishing);
                let mut run = PathRun {
                    paths: &paths[batch.group],
                    factors,
                    slots: &mut self.slots,
                };
                run.forwards(lanes, before);
                run.backwards(lanes, after, &mut self.products, stretch);
                let mut tilings = R::NO_PRODUCTS;
                for (&to_reach, &to_finish) in before.iter().zip(&*stretch) {
                    numbers.add_product(simd, &mut tilings, to_reach, to_finish);
                }
                self.take_in(numbers, &tilings);
            }
        }
        self.extent = self.extent.with(Extent::of(stretch));
    }

    /// Adds a batch's products to what has been found. Short sums of floats lose fewer digits.
    fn take_in(&mut self, numbers: R, tilings: &R::Products) {
        self.found.tilings = numbers.add_totals(self.found.tilings, numbers.total(tilings));
        for (sum, products) in self.found.by_move.iter_mut().zip(&mut self.products) {
            *sum = numbers.add_totals(*sum, numbers.total(products));
            *products = R::NO_PRODUCTS;
        }
    }
}
