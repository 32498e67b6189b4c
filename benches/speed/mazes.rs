//! Floods and shortest paths, from corner to corner of large mazes.

use std::cell::LazyCell;

use criterion::{Criterion, Throughput};
use rand::seq::IndexedRandom;
use rand::{SeedableRng, rngs::ChaCha8Rng};
use tilecount::{Bitboard, Cell, distances, flood, shortest_path};

use crate::timing::{Group, group};

/// The second has ten times the cells of the first.
const SIDES: [usize; 2] = [4001, 12_649];

const START: Cell = (1, 1);

pub fn mazes(criterion: &mut Criterion) {
    let mut group = group(criterion, "maze");
    time(&mut group, "perfect", perfect);
    time(&mut group, "snake", snake);
    time(&mut group, "rooms", rooms);
}

/// Times a maze at each size. It is built only if one of its benchmarks runs.
fn time(group: &mut Group, name: &str, build: fn(usize) -> Bitboard) {
    for side in SIDES {
        let open = LazyCell::new(|| build(side));
        let goal = (side - 2, side - 2);
        let steps = LazyCell::new(|| steps_to_start(&open, goal));
        group.throughput(Throughput::Elements((side * side) as u64));
        group.bench_function(format!("flood/{name}/{side}"), |bencher| {
            let open = LazyCell::force(&open);
            bencher.iter(|| assert!(flood(open, &[START]) == *open));
        });
        group.bench_function(format!("path/{name}/{side}"), |bencher| {
            let steps = *steps;
            bencher.iter(|| {
                let path = shortest_path(&open, &[START], goal).unwrap();
                assert_eq!(path.len(), steps + 1);
            });
        });
    }
}

fn steps_to_start(open: &Bitboard, from: Cell) -> usize {
    let mut steps = 0;
    distances(open, &[from], |cell, distance| {
        if cell == START {
            steps = distance;
        }
    });
    steps
}

/// A random depth-first tree on the cells with odd coordinates.
fn perfect(side: usize) -> Bitboard {
    let mut open = Bitboard::new(side, side).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut path = vec![START];
    while let Some(&(row, col)) = path.last() {
        open.insert((row, col));
        let mut ahead = vec![
            (row + 2, col),
            (row, col + 2),
            (row.wrapping_sub(2), col),
            (row, col.wrapping_sub(2)),
        ];
        ahead.retain(|&cell| cell.0.max(cell.1) < side && !open.contains(cell));
        if let Some(&next) = ahead.choose(&mut random) {
            let between = ((row + next.0) / 2, (col + next.1) / 2);
            open.insert(between);
            path.push(next);
        } else {
            path.pop();
        }
    }
    open
}

/// Vertical corridors, joined at the bottom and the top by turns.
fn snake(side: usize) -> Bitboard {
    walled(side, |row, col| {
        let gap = if col % 4 == 0 { 1 } else { side - 2 };
        col % 2 == 1 || row == gap
    })
}

/// Square rooms, with a door in each wall.
fn rooms(side: usize) -> Bitboard {
    const ROOM: usize = 40;
    const DOOR: usize = 3;

    let is_wall = |across: usize, along: usize| across.is_multiple_of(ROOM) && along % ROOM != DOOR;
    walled(side, |row, col| !is_wall(row, col) && !is_wall(col, row))
}

/// A square with a wall all round it.
fn walled(side: usize, is_open: impl Fn(usize, usize) -> bool) -> Bitboard {
    let inside = 1..side - 1;
    let is_open = |row, col| inside.contains(&row) && inside.contains(&col) && is_open(row, col);
    Bitboard::from_fn(side, side, is_open).unwrap()
}
