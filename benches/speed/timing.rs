//! How long the benchmarks run.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};

pub type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// Criterion allows no fewer samples than this.
const SAMPLES: usize = 10;

/// A group with few samples, since some of its runs take seconds.
pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group
        .sample_size(SAMPLES)
        .sampling_mode(SamplingMode::Flat)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_secs(1));
    group
}
