//! Multiplies a vector of floats by the matrix of a cycle, by replaying its passes.
//!
//! The hot loops are inlined into code for one SIMD level, and call no closure that does SIMD.

use std::sync::Mutex;

use fearless_simd::Simd;
use hashbrown::HashMap;

use super::accuracy::Accuracy;
use super::layout::{LANES, patches_loaded, stores_per_patch};
use super::states::{Path, threads_for};
use super::table::{FloatTable, Patch};
use super::weights::{Product, Weights};
use crate::arith::vector::{Vector, transpose};
use crate::engines::split::plan::{Frontier, MOST_TERMS, Pass, Tape, ZERO_SLOT};
use crate::error::Result;
use crate::runtime::{Budget, Cpu, Limits, Reservation, Urgency, locked, prefetch};

/// A patch is prefetched this many before its turn.
const PREFETCH_DISTANCE: usize = 6;

pub(super) struct Matrix<'a> {
    path: &'a Path,
    /// The factors of each tape of each pass.
    factors: Vec<Vec<Factors>>,
    pub accuracy: Accuracy,
    /// The passes write to these in turn, but for the last.
    between: [FloatTable; 2],
    workers: Vec<Worker>,
    cpu: &'a Cpu,
    limits: &'a Limits,
    _reservation: Reservation,
}

/// What the weights of a tape stand for. Both lists are empty if tiles weigh nothing.
struct Factors {
    of_sums: Vec<f64>,
    of_stores: Vec<f64>,
}

/// The memory that one thread works in.
struct Worker {
    slots: Vec<Vector>,
    /// The patches that the batch at hand loads, each with its number of loads.
    loaded: Vec<(usize, usize)>,
}

impl<'a> Matrix<'a> {
    pub fn new(
        path: &'a Path,
        weights: &Weights,
        cpu: &'a Cpu,
        limits: &'a Limits,
    ) -> Result<Self> {
        let budget = &limits.budget;
        let mut reservation = budget.reserve_nothing();
        let mut products = HashMap::new();
        let mut factors = Vec::new();
        let mut accuracy = Accuracy::EXACT;
        for pass in &path.passes {
            let mut of_pass = Accuracy::EXACT;
            let mut of_tapes = Vec::new();
            for tape in &pass.tapes {
                limits.control.check()?;
                let steps = tape.sum_weights.len() + tape.store_weights.len();
                reservation.grow((steps * size_of::<f64>()) as u64)?;
                of_tapes.push(Factors::of(tape, weights, &mut products));
                of_pass = of_pass.or(Accuracy::of_tape(tape, |weight| products[&weight]));
            }
            let of_input = Accuracy::of_roundings(weights.roundings_of_input());
            accuracy = accuracy.then(of_pass).then(of_input);
            factors.push(of_tapes);
        }

        let between = tables_between(path, budget)?;
        let most = |measure: &dyn Fn(&Pass) -> usize| {
            let passes = path.passes.iter();
            passes.map(|pass| measure(pass)).max().unwrap_or(0)
        };
        let slots = most(&Pass::most_slots);
        let bytes_per_worker = (slots * size_of::<Vector>()) as u64;
        let threads = most(&|pass| threads_for(pass, cpu));
        let threads = budget.threads_with_room(threads, bytes_per_worker);
        reservation.grow(threads as u64 * bytes_per_worker)?;
        let worker = |_| Worker {
            slots: bytemuck::zeroed_vec(slots),
            loaded: Vec::new(),
        };
        Ok(Self {
            path,
            factors,
            accuracy,
            between,
            workers: (0..threads).map(worker).collect(),
            cpu,
            limits,
            _reservation: reservation,
        })
    }

    /// The patches of a vector.
    pub fn patches(&self) -> usize {
        self.path.start.patches(LANES)
    }

    /// The loads, sums and stores of one product.
    pub fn work(&self) -> f64 {
        self.path.passes.iter().map(|pass| pass.work(LANES)).sum()
    }

    pub fn multiply(&mut self, vector: &FloatTable, product: &mut FloatTable) -> Result<()> {
        let last = self.path.passes.len() - 1;
        for (number, pass) in self.path.passes.iter().enumerate() {
            let [even, odd] = &mut self.between;
            let (read, written) = if number % 2 == 0 {
                (odd, even)
            } else {
                (even, odd)
            };
            let replay = Replay {
                before: self.path.before(number),
                pass,
                factors: &self.factors[number],
                from: if number == 0 { vector } else { read }.patches(),
                limits: self.limits,
            };
            let to = if number == last {
                &mut *product
            } else {
                written
            };
            let threads = threads_for(pass, self.cpu).min(self.workers.len());
            replay.run(to.patches_mut(), &mut self.workers[..threads], self.cpu)?;
        }
        Ok(())
    }
}

/// Makes the table that the even passes write, and that of the odd passes before the last.
fn tables_between(path: &Path, budget: &Budget) -> Result<[FloatTable; 2]> {
    let inner = &path.passes[..path.passes.len() - 1];
    let table = |parity| {
        let passes = inner.iter().skip(parity).step_by(2);
        let patches = passes.map(|pass| pass.after.patches(LANES)).max();
        FloatTable::new(patches.unwrap_or(0), budget)
    };
    Ok([table(0)?, table(1)?])
}

impl Factors {
    /// `products` has the weights that have been multiplied out so far.
    fn of(tape: &Tape, weights: &Weights, products: &mut HashMap<u32, Product>) -> Self {
        let mut factor = |&weight: &u32| {
            let known = products.entry(weight);
            known.or_insert_with(|| weights.product(weight)).factor
        };
        Self {
            of_sums: tape.sum_weights.iter().map(&mut factor).collect(),
            of_stores: tape.store_weights.iter().map(&mut factor).collect(),
        }
    }
}

/// All that the threads of one pass share.
struct Replay<'a> {
    before: &'a Frontier,
    pass: &'a Pass,
    factors: &'a [Factors],
    from: &'a [Patch],
    limits: &'a Limits,
}

impl Replay<'_> {
    fn run(&self, mut to: &mut [Patch], workers: &mut [Worker], cpu: &Cpu) -> Result<()> {
        let batches = self.before.each_passive_batch(LANES);
        let queue = Mutex::new(batches.map(|(group, batch)| {
            let patches = self.pass.after.patches_of_active_batch(group, LANES);
            let own = to.split_off_mut(..patches);
            (group, batch, own.expect("the table has every patch"))
        }));
        let next = || locked(&queue).next();
        cpu.in_parallel(workers, |Worker { slots, loaded }| {
            while let Some((group, batch, to)) = next() {
                self.limits.control.check()?;
                loaded.clear();
                loaded.extend(patches_loaded(self.before, group, batch));
                fearless_simd::dispatch!(cpu.simd(), simd => {
                    self.load(simd, group, loaded, slots);
                    add(simd, &self.pass.tapes[group], &self.factors[group].of_sums, slots);
                    self.store(simd, group, slots, to);
                });
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn load<S: Simd>(
        &self,
        simd: S,
        group: usize,
        loaded: &[(usize, usize)],
        slots: &mut [Vector],
    ) {
        let mut loads = self.pass.tapes[group].loads.iter();
        for (number, &(patch, size)) in loaded.iter().enumerate() {
            if let Some(&(coming, size)) = loaded.get(number + PREFETCH_DISTANCE) {
                for vector in &self.from[coming][..size] {
                    prefetch(vector, Urgency::Soon);
                }
            }
            for (&floats, load) in self.from[patch][..size].iter().zip(&mut loads) {
                let slot = &mut slots[load.slot()];
                *slot = if load.adds() {
                    slot.plus_doubles(simd, floats)
                } else {
                    floats
                };
            }
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&self, simd: S, group: usize, slots: &[Vector], to: &mut [Patch]) {
        let stores = &self.pass.tapes[group].stores;
        let factors = &self.factors[group].of_stores;
        let mut first = 0;
        for (patch, size) in to.iter_mut().zip(stores_per_patch(&self.pass.after, group)) {
            let mut rows = [&slots[ZERO_SLOT as usize]; LANES];
            for (row, &slot) in rows.iter_mut().zip(&stores[first..first + size]) {
                *row = &slots[slot as usize];
            }
            if factors.is_empty() {
                transpose(simd, rows, patch);
            } else {
                let mut scaled = [Vector::ZERO; LANES];
                for row in 0..size {
                    scaled[row] = rows[row].doubles_times(simd, factors[first + row]);
                }
                transpose(simd, scaled.each_ref(), patch);
            }
            first += size;
        }
    }
}

/// Does the sums of a tape. If there are factors, each multiplies the second term of its sum.
#[inline(always)]
fn add<S: Simd>(simd: S, tape: &Tape, factors: &[f64], slots: &mut [Vector]) {
    if !factors.is_empty() {
        for (&[to, a, b], &factor) in tape.sums.of_two_terms().iter().zip(factors) {
            let scaled = slots[b as usize].doubles_times(simd, factor);
            slots[to as usize] = slots[a as usize].plus_doubles(simd, scaled);
        }
        return;
    }
    for (terms, operands) in tape.sums.series() {
        match terms {
            2 => add_series::<S, 3>(simd, operands, slots),
            3 => add_series::<S, 4>(simd, operands, slots),
            4 => add_series::<S, 5>(simd, operands, slots),
            5 => add_series::<S, 6>(simd, operands, slots),
            MOST_TERMS => add_series::<S, 7>(simd, operands, slots),
            _ => unreachable!("a sum has no other number of terms"),
        }
    }
}

#[inline(always)]
fn add_series<S: Simd, const OPERANDS: usize>(simd: S, operands: &[u32], slots: &mut [Vector]) {
    for sum in operands.as_chunks::<OPERANDS>().0 {
        let mut total = slots[sum[1] as usize];
        for &term in &sum[2..] {
            total = total.plus_doubles(simd, slots[term as usize]);
        }
        slots[sum[0] as usize] = total;
    }
}
