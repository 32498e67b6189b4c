//! Replays a planned pass on a table, with the batches shared among threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::Simd;

use super::kernel::{Kernel, Worker, with_kernel};
use super::pass::Pass;
use super::table::{Format, Table};
use super::tape::ZERO;
use crate::Result;
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector};
use crate::run::Job;

/// Less work than this, in vector operations, is not worth waking a thread for.
const WORK_PER_THREAD: f64 = 30_000.0;
/// Floats are scaled so that their sums stay below 2 to this power.
const FLOAT_CEILING: f64 = 124.0;

/// The threads' memory, kept from pass to pass.
#[derive(Default)]
pub(super) struct Crew {
    workers: Vec<Worker>,
}

/// Hands out the batches of a pass, each once.
pub(super) struct Batches<'a> {
    order: &'a [u32],
    /// The number of batches up to and including each group in `order`.
    ends: Vec<usize>,
    next: AtomicUsize,
}

impl<'a> Batches<'a> {
    pub fn new(pass: &'a Pass, lanes: usize) -> Self {
        let sizes = pass
            .order
            .iter()
            .map(|&group| pass.after.writers[group as usize].members.div_ceil(lanes));
        let ends = sizes
            .scan(0, |total, size| {
                Some(std::mem::replace(total, *total + size) + size)
            })
            .collect();
        Self {
            order: &pass.order,
            ends,
            next: 0.into(),
        }
    }

    /// A group and one of its batches.
    pub fn take(&self) -> Option<[usize; 2]> {
        let task = self.next.fetch_add(1, Relaxed);
        let place = self.ends.partition_point(|&end| end <= task);
        Some([
            *self.order.get(place)? as usize,
            self.ends[place] - 1 - task,
        ])
    }
}

impl Pass {
    /// Vector operations per layer.
    pub fn work(&self, lanes: usize) -> f64 {
        let groups = self.tapes.iter().zip(&self.after.writers);
        let steps =
            |tape: &super::tape::Tape| tape.sums.len() + tape.loads.len() + tape.stores.len();
        groups
            .map(|(tape, group)| (group.members.div_ceil(lanes) * steps(tape)) as f64)
            .sum()
    }

    pub fn gain(&self) -> f64 {
        self.tapes.iter().map(|tape| tape.gain).fold(1.0, f64::max)
    }

    pub fn weight(&self) -> usize {
        self.tapes.iter().map(|tape| tape.weight).max().unwrap_or(0)
    }

    pub fn slots(&self) -> usize {
        self.tapes
            .iter()
            .map(|tape| tape.slots)
            .max()
            .unwrap_or(0)
            .max(ZERO as usize + 1)
    }

    /// The most vectors that one batch reads or writes, per layer.
    pub fn batch_vectors(&self) -> usize {
        self.tapes
            .iter()
            .map(|tape| tape.loads.len().max(tape.stores.len()))
            .max()
            .unwrap_or(0)
    }

    pub fn threads(&self, format: &Format, job: &Job) -> usize {
        let wanted = (self.work(format.arithmetic.lanes()) * format.layers() as f64
            / WORK_PER_THREAD) as usize;
        if wanted > 1 {
            wanted.min(job.options.thread_limit())
        } else {
            1
        }
    }

    /// One thread's slots and spare tiles.
    pub fn bytes_per_thread(&self, format: &Format) -> u64 {
        ((self.slots() + 3 * self.batch_vectors()) * format.depth * size_of::<Vector>()) as u64
    }

    /// The format of the counts after this pass, and the factor for floats.
    pub fn format_after(&self, before: &Format) -> (Format, f32) {
        let (mut format, mut factor) = (before.clone(), 1.0);
        match before.arithmetic {
            Arithmetic::Limbs { bits } => format.planes += usize::from(before.largest >> bits != 0),
            Arithmetic::Float => {
                let largest = f64::from(f32::from_bits(before.largest as u32));
                let raise = (FLOAT_CEILING - largest.log2() - self.gain().log2())
                    .floor()
                    .clamp(-126.0, 126.0);
                // Each addition on the way to a count may round it down by one part in 2^24.
                let chain = self
                    .tapes
                    .iter()
                    .map(|tape| tape.sums.len() + tape.loads.len())
                    .max()
                    .unwrap_or(0);
                format.exponent += chain as f64 * 1.5 / f64::from(1 << 24) - raise;
                factor = 2_f32.powi(raise as i32);
            }
            Arithmetic::Narrow(_) | Arithmetic::Wide(_) => {}
        }
        if before.track == Track::Every {
            (format.depth, format.lightest) = (
                before.live.len() + self.weight(),
                before.lightest + before.live.start as u64,
            );
        }
        (format, factor)
    }
}

impl Crew {
    /// The table after the pass, made in the memory of the table before. `held` bytes are in use elsewhere.
    pub fn replay(&mut self, pass: &Pass, before: Table, held: u64, job: &Job) -> Result<Table> {
        self.run(pass, &before, true, held, job)
    }

    /// As [`Self::replay`], but the table before stays.
    pub fn replay_beside(
        &mut self,
        pass: &Pass,
        before: &Table,
        held: u64,
        job: &Job,
    ) -> Result<Table> {
        self.run(pass, before, false, held + before.bytes(), job)
    }

    fn run(
        &mut self,
        pass: &Pass,
        before: &Table,
        recycle: bool,
        held: u64,
        job: &Job,
    ) -> Result<Table> {
        let (format, factor) = pass.format_after(&before.format);
        let lanes = format.arithmetic.lanes();
        let kept = if recycle {
            before.frontier.tiles(lanes)
        } else {
            0
        };
        let held = held + pass.after.tiles(lanes).max(kept) as u64 * format.bytes_per_tile();
        let bytes = |threads: usize| held + threads as u64 * pass.bytes_per_thread(&format);
        let threads = (1..=pass.threads(&format, job))
            .rfind(|&threads| job.fits(bytes(threads)))
            .unwrap_or(1);
        job.afford(bytes(threads))?;

        let mut after = Table::unset(pass.after.clone(), format, before.pool.clone());
        self.workers
            .resize_with(threads.max(self.workers.len()), Worker::default);
        let task = Task {
            pass,
            before,
            after: &after,
            factor,
            recycle,
            batches: Batches::new(pass, lanes),
            job,
        };
        let workers = &mut self.workers[..threads];
        workers
            .iter_mut()
            .for_each(|worker| worker.seen = vec![[Vector::ZERO; 2]; after.format.depth]);
        let outcome = job.in_parallel(
            workers,
            |worker| with_kernel!(job, &after.format, kernel => task.work(kernel, worker)),
        );
        workers
            .iter_mut()
            .for_each(|worker| after.pool.give(worker.spare.drain(..)));
        outcome?;

        let format = &mut after.format;
        let seen = |depth: usize, kind: usize| {
            let vectors = workers.iter().map(|worker| worker.seen[depth][kind]);
            vectors
                .flat_map(|vector| (0..lanes).map(move |lane| vector.lane(lanes, lane)))
                .max()
                .unwrap_or(0)
        };
        let counts = usize::from(format.track == Track::Least)..format.depth;
        format.largest = counts
            .clone()
            .map(|depth| seen(depth, 0))
            .max()
            .unwrap_or(0);
        if format.track == Track::Every {
            let mut live = counts.filter(|&depth| seen(depth, 1) != 0);
            let first = live.next().unwrap_or(0);
            format.live = first..live.next_back().unwrap_or(first) + 1;
        }
        job.record_states(pass.after.states, pass.after.states);
        Ok(after)
    }
}

struct Task<'a> {
    pass: &'a Pass,
    before: &'a Table,
    after: &'a Table,
    factor: f32,
    /// The table before is never read again, so its tiles may be written over.
    recycle: bool,
    batches: Batches<'a>,
    job: &'a Job,
}

impl Task<'_> {
    #[inline(always)]
    fn work<S: Simd, const LANES: usize>(
        &self,
        kernel: Kernel<S, LANES>,
        worker: &mut Worker,
    ) -> Result<()> {
        let Self {
            pass,
            before,
            after,
            ..
        } = *self;
        if worker.slots.len() < pass.slots() * kernel.depth {
            worker.slots = Vec::new();
            worker.slots = bytemuck::zeroed_vec(pass.slots() * kernel.depth);
        }
        worker.slots[ZERO as usize * kernel.depth] = Vector::ZERO;
        let (mut unchecked, mut current, planes) = (0, None, before.format.planes);
        loop {
            // One batch is gathered ahead, so that its tiles can be fetched while this one's are summed.
            let next = self.batches.take();
            std::mem::swap(&mut worker.inputs, &mut worker.next_inputs);
            match next {
                Some([group, batch]) => {
                    kernel.gather(before, group, batch, &mut worker.next_inputs)
                }
                None => worker.next_inputs.clear(),
            }
            let Some([group, batch]) = std::mem::replace(&mut current, next) else {
                if next.is_none() {
                    return Ok(());
                }
                continue;
            };
            let (tape, per_plane) = (&pass.tapes[group], worker.inputs.len() / planes);
            // From the top, because each plane takes its carries from the one below.
            for plane in (0..after.format.planes).rev() {
                // SAFETY: each batch is taken once, and only its planes above this one have been recycled.
                unsafe {
                    kernel.load(
                        before,
                        group,
                        tape,
                        plane,
                        self.factor,
                        (&worker.inputs, &mut worker.slots),
                    )
                };
                if self.recycle && plane < before.format.planes {
                    worker
                        .spare
                        .extend_from_slice(&worker.inputs[plane * per_plane..][..per_plane]);
                }
                let (source, ahead) = match plane.checked_sub(planes.min(2)) {
                    Some(ahead) => (&worker.inputs, ahead),
                    None => (
                        &worker.next_inputs,
                        (planes - planes.min(2) + plane).min(planes - 1),
                    ),
                };
                let length = source.len() / planes;
                kernel.run(tape, &mut worker.slots, &source[ahead * length..][..length]);
                kernel.store(after, [group, batch], tape, plane, worker)?;
                if worker.spare.len() > 256 + per_plane {
                    after.pool.give(worker.spare.drain(..));
                }
                unchecked += (tape.sums.len() + tape.loads.len()) * kernel.depth;
                if unchecked > 1 << 18 {
                    unchecked = 0;
                    self.job.check_within_step()?;
                }
            }
        }
    }
}
