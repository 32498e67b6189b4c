//! Every benchmark asserts its answer. `docs/performance.md` has the figures.

mod compose;
mod counting;
mod dimers;
mod heat;
mod lattices;
mod machine;
mod mazes;
mod puzzles;
mod rules;
mod search;
mod shapes;
mod stopping;
mod timing;

use criterion::{criterion_group, criterion_main};

criterion_group!(
    benches,
    counting::engines,
    counting::holes,
    counting::contest,
    counting::threads,
    counting::lengths,
    counting::questions,
    counting::shards,
    counting::scratch,
    dimers::dimers,
    heat::heat,
    lattices::lattices,
    puzzles::puzzles,
    rules::rules,
    search::search,
    shapes::trees,
    shapes::diagonals,
    machine::ceilings,
    compose::composition,
    mazes::mazes,
    stopping::stopping
);
criterion_main!(benches);
