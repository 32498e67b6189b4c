//! Making one shape from copies of another.

use criterion::Criterion;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use tilecount::{Bitboard, Options, Orient, Shape, compose};

use crate::timing::{Group, group};

pub fn composition(criterion: &mut Criterion) {
    let mut group = group(criterion, "compose");
    for side in [10, 100, 1000] {
        two_copies(&mut group, side);
    }
    any_copies(&mut group);
}

/// Random cells in a square, and the same twice, one above the other.
fn two_copies(group: &mut Group, side: usize) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let once = Bitboard::from_fn(side, side, |_, _| random.random_bool(0.5)).unwrap();
    let repeated = |row: usize, col| once.contains((row % side, col));
    let twice = Bitboard::from_fn(2 * side, side, repeated).unwrap();
    let small = Shape::new(&once).unwrap();
    let options = Options::default();
    group.bench_function(format!("two copies/{side}"), |bencher| {
        bencher.iter(|| {
            let pieces = compose(&twice, &small, Some(2), Orient::Fixed, &options).unwrap();
            assert!(pieces.is_some());
        });
    });
}

/// A 10x10 square from Y pentominoes, which takes a search.
fn any_copies(group: &mut Group) {
    let square = Bitboard::from_fn(10, 10, |_, _| true).unwrap();
    let small = "Y5".parse().unwrap();
    let options = Options::default();
    group.bench_function("any copies/10", |bencher| {
        bencher.iter(|| {
            let pieces = compose(&square, &small, None, Orient::Free, &options).unwrap();
            assert_eq!(pieces.unwrap().len(), 20);
        });
    });
}
