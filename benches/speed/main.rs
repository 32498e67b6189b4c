//! Every benchmark asserts its answer. `docs/performance.md` has the figures.

mod compose;
mod counting;
mod dimers;
mod growth;
mod heat;
mod lattices;
mod leaps;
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
    growth::growth,
    heat::heat,
    lattices::lattices,
    puzzles::puzzles,
    rules::rules,
    leaps::leaps,
    search::search,
    shapes::trees,
    shapes::diagonals,
    machine::ceilings,
    compose::composition,
    mazes::mazes,
    stopping::stopping
);
criterion_main!(benches);
