//! Every benchmark asserts its answer. `docs/performance.md` has the targets and the figures.

mod counting;
mod machine;
mod puzzles;

use criterion::{criterion_group, criterion_main};

criterion_group!(
    benches,
    counting::engines,
    counting::lengths,
    counting::questions,
    counting::shards,
    machine::ceilings,
    puzzles::composition,
    puzzles::mazes
);
criterion_main!(benches);
