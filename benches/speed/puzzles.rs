//! Boxes of pieces: one solution, from a new seed each time, and counts.

use criterion::Criterion;
use tilecount::{Bitboard, Board, Options, Orient, Problem, TileSet};

use crate::timing::group;

fn puzzle(board: Board, tiles: &str) -> Problem {
    Problem::new(board, TileSet::parse(tiles).unwrap())
}

pub fn puzzles(criterion: &mut Criterion) {
    let mut one_sided = puzzle(Board::rectangle(9, 10), "pentominoes:1");
    one_sided.tiles.orient = Orient::Rotate;
    let slanted = Bitboard::from_fn(14, 28, |row, col| (row..row + 15).contains(&col));
    let parallelogram = puzzle(slanted.unwrap().into(), "hexominoes:1");
    let staircase = puzzle(Board::staircase(20).unwrap(), "hexominoes:1");
    let squares = "1x1:1,2x2:2,3x3:3,4x4:4,5x5:5,6x6:6,7x7:7,8x8:8";
    let partridge = puzzle(Board::rectangle(36, 36), squares);

    let mut group = group(criterion, "puzzles");
    for (name, problem, pieces) in [
        ("one-sided", one_sided, 18),
        ("parallelogram", parallelogram, 35),
        ("staircase", staircase, 35),
        ("partridge", partridge, 36),
    ] {
        let mut seeds = 0..;
        group.bench_function(format!("solve/{name}"), |bencher| {
            bencher.iter(|| {
                let solutions = problem.solutions(seeds.next().unwrap(), &Options::default());
                assert_eq!(solutions.unwrap().next().unwrap().unwrap().len(), pieces);
            });
        });
    }

    let with_square = puzzle(Board::rectangle(8, 8), "pentominoes:1,O4:1");
    let mut distinct = puzzle(Board::rectangle(6, 10), "pentominoes:1");
    distinct.distinct = true;
    for (name, problem, count) in [("8x8", with_square, 129_168_u32), ("6x10", distinct, 2339)] {
        group.bench_function(format!("count/{name}"), |bencher| {
            bencher.iter(|| assert_eq!(problem.count().unwrap(), count.into()));
        });
    }
}
