//! These tests compare the library with plain, slow methods, on seeded random input.

mod balls;
mod boards;
mod brought;
mod brute;
mod cases;
mod columns;
mod compose;
mod dimers;
mod engines;
mod exact_covers;
mod families;
mod forms;
mod growth;
mod heat;
mod lattices;
mod leaps;
mod long_runs;
mod maze;
mod optional;
mod pieces;
mod pinned;
mod places;
mod questions;
mod readers;
mod rewriting;
mod rule_book;
mod rules;
mod search;
#[path = "../common/seeded.rs"]
mod seeded;
mod shapes;
mod solutions;
mod space;
mod symmetry;
mod tilings;
mod twists;
