//! What a planned scan will cost in a given arithmetic.

use super::magnitude::Magnitude;
use super::plan::{Frontier, Pass, PassPlanner};
use super::replay::{TableFormat, seconds_per_sum};
use super::survey::WIDE;
use crate::arith::vector::{Arithmetic, Vector};
use crate::error::Result;
use crate::runtime::{Cpu, Limits};

// These times are in units of one sum of a tape that has the cache to itself.
/// A load, a sum or a store takes this long within a real pass.
const TIME_OF_OPERATION: f64 = 1.25;
/// A vector takes this long on its way from memory and back.
const TIME_OF_VECTOR_MOVED: f64 = 10.0;
/// The system takes this long over a byte that is touched for the first time.
const TIME_OF_FRESH_BYTE: f64 = 0.5;
/// The kernel is timed by one run of a tape for this much work, so small scans are quick to cost.
const WORK_PER_TIMED_RUN: f64 = 100_000.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// The number of loads, sums and stores of vectors.
    pub work: f64,
    vectors_moved: f64,
    /// The most memory in use at once, apart from the plan.
    pub bytes: f64,
    /// The blocks of the largest table, and the most blocks at once if the tables lie on disk.
    pub(super) table_bytes: f64,
    pub(super) disk_bytes: f64,
    /// The blocks of the largest batch, which is the least that can be in memory.
    pub(super) batch_bytes: f64,
    /// The most that the threads take beside the tables.
    pub(super) thread_bytes: f64,
}

/// The costs of one scan in some arithmetics.
#[derive(Default)]
pub(crate) struct Costs {
    scans: Vec<(Arithmetic, Cost)>,
    /// The rough length of the count, in bits.
    pub count_bits: f64,
    pub(super) passes: Vec<PassCost>,
}

/// What one pass costs for each plane, and what the number of planes rests on.
#[derive(Clone, Copy)]
pub(super) struct PassCost {
    pub per_plane: Cost,
    /// The length of the sum of the counts before the pass, and about how much shorter the largest
    /// of them is.
    pub sum_bits: f64,
    pub spread_bits: f64,
}

impl Cost {
    /// Gives this cost followed by that of a pass that costs so much for each of its planes.
    pub(super) fn then(self, per_plane: Self, planes: usize) -> Self {
        let planes = planes as f64;
        Self {
            work: self.work + per_plane.work * planes,
            vectors_moved: self.vectors_moved + per_plane.vectors_moved * planes,
            bytes: self.bytes.max(per_plane.bytes * planes),
            ..self
        }
    }

    /// Gives the time, in units of one sum.
    pub fn time(self) -> f64 {
        self.work * TIME_OF_OPERATION
            + self.vectors_moved * TIME_OF_VECTOR_MOVED
            + self.bytes * TIME_OF_FRESH_BYTE
    }

    /// Adds a pass whose table has this format, and is one of `tables` that are held at once.
    fn add(&mut self, pass: &Pass, format: &TableFormat, tables: f64, threads: usize) {
        let patches = pass.after.patches(format.lanes()) as f64;
        let blocks_per_patch = format.blocks_per_patch() as f64;
        self.work += pass.work(format.lanes()) * blocks_per_patch;
        self.vectors_moved += patches * blocks_per_patch * format.lanes() as f64;
        let table_bytes = tables * patches * format.bytes_per_patch() as f64;
        let thread_bytes = threads as f64 * format.bytes_per_thread(pass) as f64;
        self.bytes = self.bytes.max(table_bytes + thread_bytes);
        self.thread_bytes = self.thread_bytes.max(thread_bytes);
    }

    /// Adds the room that the same pass takes on disk.
    fn add_on_disk(&mut self, before: &Frontier, pass: &Pass, format: &TableFormat, tables: f64) {
        let lanes = format.lanes();
        let bytes_per_patch = (format.blocks_per_patch() * lanes * size_of::<Vector>()) as f64;
        let of_table = pass.after.patches(lanes) as f64 * bytes_per_patch;
        self.table_bytes = self.table_bytes.max(of_table);
        let of_batch = pass.most_patches_of_a_batch(before, lanes) as f64 * bytes_per_patch;
        self.batch_bytes = self.batch_bytes.max(of_batch);
        let of_pass = pass.most_patches_in_order(before, lanes) as f64 * bytes_per_patch;
        let of_other_tables = (tables - 1.0) * self.table_bytes;
        self.disk_bytes = self.disk_bytes.max(of_pass + of_other_tables);
    }

    /// What is written and read back, if the tables lie on disk.
    pub fn bytes_moved(self) -> f64 {
        self.vectors_moved * size_of::<Vector>() as f64
    }

    /// Gives the cost of this many scans, one after another in the same memory.
    pub fn times(self, scans: f64) -> Self {
        Self {
            work: self.work * scans,
            vectors_moved: self.vectors_moved * scans,
            ..self
        }
    }

    /// The time on this machine, scaled from the busiest tape of the heaviest pass.
    pub(super) fn seconds(self, heaviest: &Pass, cpu: &Cpu) -> f64 {
        let sums_run =
            |&tape: &usize| heaviest.tapes[tape].sums.additions() * heaviest.members(tape);
        let Some(busiest) = (0..heaviest.tapes.len()).max_by_key(sums_run) else {
            return 0.0;
        };
        let most_runs = (self.work / WORK_PER_TIMED_RUN) as usize;
        let unit = seconds_per_sum(&heaviest.tapes[busiest], most_runs, cpu.simd());
        self.time() * unit / cpu.parallelism() as f64
    }
}

impl Costs {
    pub(super) fn has(&self, wanted: Arithmetic) -> bool {
        self.scans
            .iter()
            .any(|&(arithmetic, _)| costs_alike(arithmetic, wanted))
    }

    /// Gives the cost in an arithmetic, which must be one of those that were asked about.
    pub fn of(&self, wanted: Arithmetic) -> Cost {
        let scan = self
            .scans
            .iter()
            .find(|&&(arithmetic, _)| costs_alike(arithmetic, wanted));
        scan.expect("this arithmetic was asked about").1
    }

    /// Goes through the passes once, with a guess at how long and how deep the counts are in each.
    pub(super) fn find(
        planner: &mut PassPlanner,
        arithmetics: &[Arithmetic],
        cpu: &Cpu,
        limits: &Limits,
    ) -> Result<Self> {
        let threads = cpu.threads();
        let track = planner.cover().track();
        let middle = planner.scheme().middle(planner.cover().rows());
        let nothing_yet = |&arithmetic: &Arithmetic| (arithmetic, Cost::default());
        let mut scans: Vec<_> = arithmetics.iter().map(nothing_yet).collect();
        let mut frontier = planner.start();
        let mut magnitude = Magnitude::start();
        let mut weights = 1;
        let mut passes = Vec::new();
        for span in planner.spans() {
            limits.control.check()?;
            let pass = planner.pass(span, &frontier, limits)?;

            let rows_touched = span.base() + 1 + planner.cover().reach();
            let weights_that_fit = planner.cover().most_weight_within(rows_touched) + 1;
            weights = weights.min(weights_that_fit) + pass.most_weight();
            // The largest count is the sum of all, less about half the bits of the number of
            // states.
            let spread_bits = (frontier.states() as f64).log2() / 2.0;
            let longest_bits = magnitude.bits - spread_bits;
            let mut per_plane = Cost::default();
            per_plane.add(&pass, &TableFormat::least(WIDE, track), 1.0, 0);
            passes.push(PassCost {
                per_plane,
                sum_bits: magnitude.bits,
                spread_bits,
            });
            let is_past_middle = middle.is_some_and(|middle| span.base() >= middle.base());
            let tables = if is_past_middle { 2.0 } else { 1.0 };
            for &mut (arithmetic, ref mut scan) in &mut scans {
                let planes = planes_for(longest_bits, arithmetic);
                let format = TableFormat::new(arithmetic, track, planes, track.depth(weights));
                scan.add(&pass, &format, tables, threads);
                scan.add_on_disk(&frontier, &pass, &format, tables);
            }

            magnitude.advance(&frontier, &pass, cpu)?;
            // With very large multiplicities, one pass may gain more than a float holds.
            if !magnitude.bits.is_finite() {
                magnitude.bits = planner.cover().most_bits_of_count();
            }
            frontier = pass.after.clone();
            if frontier.is_empty() {
                break;
            }
        }
        // A join multiplies two counts of this length.
        let factors = if middle.is_some() { 2.0 } else { 1.0 };
        Ok(Self {
            scans,
            passes,
            count_bits: magnitude.bits.max(0.0) * factors,
        })
    }
}

fn costs_alike(one: Arithmetic, other: Arithmetic) -> bool {
    use Arithmetic::{Narrow, Wide};
    matches!((one, other), (Narrow(_), Narrow(_)) | (Wide(_), Wide(_))) || one == other
}

pub(super) fn planes_for(count_bits: f64, arithmetic: Arithmetic) -> usize {
    match arithmetic {
        Arithmetic::Limbs { bits } => (count_bits / f64::from(bits)) as usize + 1,
        _ => 1,
    }
}
