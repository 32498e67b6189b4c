use std::cell::LazyCell;

use criterion::{Criterion, Throughput};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use tilecount::{Bitboard, Options, Orient, Shape, compose, distances, flood, shortest_path};

use crate::counting::group;

pub fn composition(criterion: &mut Criterion) {
    let (mut group, options) = (group(criterion, "compose"), Options::default());
    for side in [10, 100, 1000] {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let small = Bitboard::from_fn(side, side, |_, _| random.random_bool(0.5)).unwrap();
        let twice = Bitboard::from_fn(2 * side, side, |row, col| small.contains((row % side, col)))
            .unwrap();
        let small = Shape::new(&small).unwrap();
        group.bench_function(format!("two copies/{side}"), |bencher| {
            bencher.iter(|| {
                assert!(
                    compose(&twice, &small, Some(2), Orient::Fixed, &options)
                        .unwrap()
                        .is_some()
                )
            });
        });
    }
    let (square, small) = (
        Bitboard::from_fn(10, 10, |_, _| true).unwrap(),
        "Y5".parse().unwrap(),
    );
    group.bench_function("any copies/10", |bencher| {
        bencher.iter(|| {
            assert_eq!(
                compose(&square, &small, None, Orient::Free, &options)
                    .unwrap()
                    .unwrap()
                    .len(),
                20
            )
        });
    });
}

/// A random depth-first tree on the cells with odd coordinates.
fn perfect(side: usize) -> Bitboard {
    let (mut open, mut random) = (
        Bitboard::new(side, side).unwrap(),
        ChaCha8Rng::seed_from_u64(1),
    );
    let mut trail = vec![(1_usize, 1_usize)];
    while let Some(&(row, col)) = trail.last() {
        open.insert((row, col));
        let mut ahead = vec![
            (row + 2, col),
            (row, col + 2),
            (row.wrapping_sub(2), col),
            (row, col.wrapping_sub(2)),
        ];
        ahead.retain(|&cell| cell.0.max(cell.1) < side && !open.contains(cell));
        if let Some(&next) = ahead.choose(&mut random) {
            open.insert(((row + next.0) / 2, (col + next.1) / 2));
            trail.push(next);
        } else {
            trail.pop();
        }
    }
    open
}

fn walled(side: usize, is_open: impl Fn(usize, usize) -> bool) -> Bitboard {
    Bitboard::from_fn(side, side, |row, col| {
        row.min(col) > 0 && row.max(col) < side - 1 && is_open(row, col)
    })
    .unwrap()
}

fn snake(side: usize) -> Bitboard {
    walled(side, |row, col| {
        col % 2 == 1 || row == if col % 4 == 0 { 1 } else { side - 2 }
    })
}

fn rooms(side: usize) -> Bitboard {
    walled(side, |row, col| {
        (row % 40 != 0 || col % 40 == 3) && (col % 40 != 0 || row % 40 == 3)
    })
}

pub fn mazes(criterion: &mut Criterion) {
    let mut group = group(criterion, "maze");
    for (name, make) in [
        ("perfect", perfect as fn(usize) -> Bitboard),
        ("snake", snake),
        ("rooms", rooms),
    ] {
        for side in [4001, 12_649] {
            let (open, goal) = (LazyCell::new(|| make(side)), (side - 2, side - 2));
            let steps = LazyCell::new(|| {
                let mut steps = 0;
                distances(&open, &[goal], |cell, distance| {
                    steps = if cell == (1, 1) { distance } else { steps }
                });
                steps
            });
            group.throughput(Throughput::Elements((side * side) as u64));
            group.bench_function(format!("flood/{name}/{side}"), |bencher| {
                let open = &*open;
                bencher.iter(|| assert!(flood(open, &[(1, 1)]) == *open));
            });
            group.bench_function(format!("path/{name}/{side}"), |bencher| {
                let steps = *steps;
                bencher.iter(|| {
                    assert_eq!(
                        shortest_path(&open, &[(1, 1)], goal).unwrap().len(),
                        steps + 1
                    )
                });
            });
        }
    }
}
