//! Times the kernel on this machine, for estimates.

use std::time::Instant;

use fearless_simd::Level;

use super::kernel::Kernel;
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector};
use crate::engines::split::plan::Tape;

/// One timing runs about this many sums at most, which take a few milliseconds.
const MOST_SUMS_TIMED: usize = 4_000_000;
/// Starting a tape costs about as much as this many sums.
const SUMS_PER_START: usize = 100;
/// The time does not depend on the modulus.
const ANY_MODULUS: u32 = 1 << 30;

/// Measures the time of one of this tape's sums. Each timing runs the tape at least once, and
/// repeats it up to `most_runs` times.
pub(crate) fn seconds_per_sum(tape: &Tape, most_runs: usize, level: Level) -> f64 {
    let sums = tape.sums.additions() + SUMS_PER_START;
    let runs = (MOST_SUMS_TIMED / sums).min(most_runs) + 1;
    let mut slots: Vec<Vector> = bytemuck::zeroed_vec(tape.slots());
    let mut time = || {
        let started = Instant::now();
        fearless_simd::dispatch!(level, simd => {
            let kernel = Kernel::<_, 16> {
                simd,
                arithmetic: Arithmetic::Narrow(ANY_MODULUS),
                track: Track::Plain,
                depth: 1,
            };
            for _ in 0..runs {
                kernel.run(tape, std::hint::black_box(&mut slots), &[]);
            }
        });
        started.elapsed().as_secs_f64()
    };
    // The first timing pays for the pages of the slots.
    let best = time().min(time());
    best / (runs * sums) as f64
}
