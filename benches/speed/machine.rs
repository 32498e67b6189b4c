//! The ceilings that replay works under.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use crate::counting::group;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Vector([u32; 16]);

/// Adds `steps` to each run of `sums`, at the best SIMD level.
fn add(sums: &mut [Vector], steps: &[Vector]) {
    dispatch!(Level::new(), simd => for run in sums.chunks_mut(steps.len()) {
        for (sum, step) in run.iter_mut().zip(steps) {
            sum.0 = (u32x16::load_array(simd, sum.0) + u32x16::load_array(simd, step.0)).to_array();
        }
    });
}

pub fn ceilings(criterion: &mut Criterion) {
    let (mut group, ones) = (group(criterion, "machine"), [Vector([1; 16]); 128]);
    group
        .throughput(Throughput::Elements(1000 * 128))
        .bench_function("additions in cache, one thread", |bencher| {
            bencher.iter(|| {
                let mut sums = [Vector([0; 16]); 128];
                (0..1000).for_each(|_| add(black_box(&mut sums), &ones));
                assert_eq!(sums[127].0, [1000; 16]);
            });
        });
    group.throughput(Throughput::Bytes(2 << 30)).bench_function(
        "read and written, two threads",
        |bencher| {
            let mut table = vec![Vector([1; 16]); 1 << 24];
            bencher.iter(|| {
                let before = table[0].0[0];
                std::thread::scope(|scope| {
                    table
                        .chunks_mut(1 << 23)
                        .for_each(|half| _ = scope.spawn(|| add(half, &ones)))
                });
                assert_eq!(table[(1 << 24) - 1].0[15], before + 1);
            });
        },
    );
}
