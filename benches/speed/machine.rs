//! The ceilings that replay works under.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use crate::timing::{Group, group};

const LANES: usize = 16;

/// This is 8 KiB of vectors, so that sums and steps together stay in the first-level cache.
const RUN: usize = 128;

/// This is 1 GiB of vectors, which no cache holds.
const TABLE: usize = 1 << 24;

const ONES: [Vector; RUN] = [Vector([1; LANES]); RUN];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Vector([u32; LANES]);

pub fn ceilings(criterion: &mut Criterion) {
    let mut group = group(criterion, "machine");
    additions(&mut group);
    bandwidth(&mut group);
}

fn additions(group: &mut Group) {
    /// With this many rounds, clearing the sums does not show.
    const ROUNDS: u32 = 1000;

    group.throughput(Throughput::Elements(u64::from(ROUNDS) * RUN as u64));
    group.bench_function("additions in cache, one thread", |bencher| {
        bencher.iter(|| {
            let mut sums = [Vector([0; LANES]); RUN];
            for _ in 0..ROUNDS {
                add(black_box(&mut sums), &ONES);
            }
            assert_eq!(sums[RUN - 1].0, [ROUNDS; LANES]);
        });
    });
}

fn bandwidth(group: &mut Group) {
    let table_bytes = (TABLE * size_of::<Vector>()) as u64;
    group.throughput(Throughput::Bytes(2 * table_bytes));
    group.bench_function("read and written, two threads", |bencher| {
        let mut table = vec![Vector([1; LANES]); TABLE];
        bencher.iter(|| {
            let before = table[0].0[0];
            std::thread::scope(|scope| {
                for half in table.chunks_mut(TABLE / 2) {
                    scope.spawn(|| add(half, &ONES));
                }
            });
            assert_eq!(table[TABLE - 1].0[LANES - 1], before + 1);
        });
    });
}

/// Adds `steps` to each run of `sums`, at the best SIMD level.
fn add(sums: &mut [Vector], steps: &[Vector]) {
    dispatch!(Level::new(), simd => for run in sums.chunks_mut(steps.len()) {
        for (sum, step) in run.iter_mut().zip(steps) {
            let total = u32x16::load_array(simd, sum.0) + u32x16::load_array(simd, step.0);
            sum.0 = total.to_array();
        }
    });
}
