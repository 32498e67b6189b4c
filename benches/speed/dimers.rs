//! Dominoes on boards that no scan can cross.

use criterion::Criterion;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tilecount::{Bitboard, Board, Options, Problem, TileSet};

use crate::timing::group;

/// Each hole is one cell, alone in a block of 5 by 10. Half are of each colour.
fn with_two_percent_holes(side: usize) -> Board {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut free = Bitboard::from_fn(side, side, |_, _| true).unwrap();
    for top in (0..side).step_by(5) {
        for left in (0..side).step_by(10) {
            let row = top + random.random_range(1..4);
            let colour = (top / 5 + left / 10) % 2;
            let col = left + 2 * random.random_range(1..4) + (row + colour) % 2;
            free.remove((row, col));
        }
    }
    free.into()
}

pub fn dimers(criterion: &mut Criterion) {
    let dominoes = |board| Problem::new(board, TileSet::parse("domino").unwrap());
    let mut group = group(criterion, "dimers");
    for side in [100, 200] {
        let problem = dominoes(with_two_percent_holes(side));
        group.bench_function(format!("holes/{side}"), |bencher| {
            let mut verifying = Options::default();
            verifying.verify = true;
            let expected = problem.count_with(&verifying).unwrap().count;
            assert!(!expected.is_zero());
            bencher.iter(|| assert_eq!(problem.count().unwrap(), expected));
        });
    }
    let diamond = dominoes(Board::aztec(50).unwrap());
    group.bench_function("sample", |bencher| {
        let mut seeds = 0..;
        bencher.iter(|| {
            let seed = seeds.next().unwrap();
            let mut draws = diamond.samples(seed, &Options::default()).unwrap();
            assert_eq!(draws.next().unwrap().unwrap().len(), 50 * 51);
        });
    });
}
