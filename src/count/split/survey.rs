//! What a planned scan will cost in each arithmetic, and so which to use.

use std::time::Instant;

use super::frontier::Frontier;
use super::kernel::{Kernel, with_kernel};
use super::pass::Pass;
use super::table::Format;
use super::tape::ADD;
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector};
use crate::run::Job;

// Costs in units of one sum, as timed on this machine with the tape alone in the cache.
const COST_OF_SUM: f64 = 1.25;
/// From memory and back.
const COST_OF_VECTOR_MOVED: f64 = 10.0;
/// The system's work for a byte that is touched for the first time.
const COST_OF_FRESH_BYTE: f64 = 0.5;

/// One scan in one arithmetic.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    /// Vector additions, loads and stores.
    pub work: f64,
    /// Vectors read from the table.
    pub moved: f64,
    pub bytes: f64,
}

impl Cost {
    /// Adds a pass whose table has this format, and is one of `tables` held at once.
    pub fn add(&mut self, pass: &Pass, format: &Format, tables: f64, threads: usize) {
        let lanes = format.arithmetic.lanes();
        let tiles = pass.after.tiles(lanes) as f64;
        self.work += pass.work(lanes) * format.layers() as f64;
        self.moved += tiles * (lanes * format.layers()) as f64;
        let bytes = tables * tiles * format.bytes_per_tile() as f64
            + threads as f64 * pass.bytes_per_thread(format) as f64;
        self.bytes = self.bytes.max(bytes);
    }

    pub fn times(self, scans: f64) -> Self {
        Self {
            work: self.work * scans,
            moved: self.moved * scans,
            ..self
        }
    }

    /// The time on this machine, given the pass with the most work.
    pub fn seconds(self, heaviest: &Pass, job: &Job) -> f64 {
        let work = |group: &usize| {
            heaviest.tapes[*group].sums.len() * heaviest.after.writers[*group].members
        };
        let Some(tape) = (0..heaviest.tapes.len())
            .max_by_key(work)
            .map(|group| &heaviest.tapes[group])
        else {
            return 0.0;
        };
        let mut slots: Vec<Vector> = bytemuck::zeroed_vec(tape.slots);
        let runs = (4_000_000 / (tape.sums.len() + 100)).min(self.work as usize / 100_000) + 1;
        let mut time = || {
            let started = Instant::now();
            with_kernel!(job, &Format::new(Arithmetic::Narrow(1 << 30), Track::Plain, 1, 1), kernel => {
                for _ in 0..runs {
                    kernel.run(tape, std::hint::black_box(&mut slots), &[]);
                }
            });
            started.elapsed().as_secs_f64() / (runs * (tape.sums.len() + 100)) as f64
        };
        let per_sum = time().min(time());
        let sums = self.work * COST_OF_SUM
            + self.moved * COST_OF_VECTOR_MOVED
            + self.bytes * COST_OF_FRESH_BYTE;
        sums * per_sum / job.options.thread_limit().min(crate::run::cores()) as f64
    }
}

/// Follows the size of the counts without computing them, as if the two halves of a state were independent within a
/// link. It steers choices and estimates; no answer rests on it.
pub(super) struct Magnitude {
    /// Each link's share of the total.
    links: Vec<f64>,
    /// Each member's share of its group.
    writers: Vec<Vec<f64>>,
    readers: Vec<Vec<f64>>,
    /// The bits of the total.
    pub bits: f64,
}

impl Magnitude {
    pub fn start() -> Self {
        Self {
            links: vec![1.0],
            writers: vec![vec![1.0]],
            readers: vec![vec![1.0]],
            bits: 0.0,
        }
    }

    pub fn advance(&mut self, before: &Frontier, pass: &Pass) {
        let mut readers: Vec<_> = pass
            .after
            .readers
            .iter()
            .map(|group| vec![0.0; group.members])
            .collect();
        let (mut links, mut slots) = (Vec::new(), Vec::new());
        for (group, tape) in pass.tapes.iter().enumerate() {
            slots.clear();
            slots.resize(tape.slots, 0.0);
            let shares = before.links_to(group).flat_map(|link| {
                let total = self.links[before.links.element_offset(link).unwrap_or(0)];
                self.writers[before.blocks[link.block as usize].writer as usize]
                    .iter()
                    .map(move |share| share * total)
            });
            tape.loads
                .iter()
                .zip(shares)
                .for_each(|(load, share)| slots[(load & !ADD) as usize] += share);
            tape.sums.iter().for_each(|&[sum, a, b]| {
                slots[sum as usize] = slots[a as usize] + slots[b as usize]
            });
            let mut stored = tape.stores.iter().map(|&slot| slots[slot as usize]);
            for link in pass.after.links_from(group) {
                let mut total = 0.0;
                for (sum, value) in readers[link.reader as usize].iter_mut().zip(&mut stored) {
                    (*sum, total) = (*sum + value, total + value);
                }
                links.push(total);
            }
        }
        self.bits += normalise(&mut links).log2();
        readers.iter_mut().for_each(|shares| _ = normalise(shares));
        (self.links, self.writers) = (links, std::mem::replace(&mut self.readers, readers));
    }
}

fn normalise(values: &mut [f64]) -> f64 {
    let total = values.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    values.iter_mut().for_each(|value| *value /= total);
    total
}
