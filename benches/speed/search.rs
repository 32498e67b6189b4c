//! What only a search or a colouring can settle: solids, the fewest squares, and boards that have
//! no tiling.

use criterion::Criterion;
use tilecount::{Board, Options, Problem, TileSet};

use crate::timing::group;

fn problem(size: &str, tiles: &str) -> Problem {
    let board: Board = size.parse().unwrap();
    let tiles = TileSet::parse_on(board.lattice(), tiles).unwrap();
    Problem::new(board, tiles)
}

pub fn search(criterion: &mut Criterion) {
    let partridge = "1x1:1,2x2:2,3x3:3,4x4:4,5x5:5,6x6:6,7x7:7";
    let mut group = group(criterion, "search");
    for (name, problem, count) in [
        (
            "pentominoes-3x4x5",
            problem("3x4x5", "pentominoes:1"),
            31_520_u32,
        ),
        ("N-5x5x5", problem("5x5x5", "N5"), 192),
        ("Y-5x5x5", problem("5x5x5", "Y5"), 60_672),
        ("partridge-7", problem("28x28", partridge), 0),
        ("I4-30x30", problem("30x30", "I4"), 0),
    ] {
        group.bench_function(format!("count/{name}"), |bencher| {
            bencher.iter(|| assert_eq!(problem.count().unwrap(), count.into()));
        });
    }

    let mut fewest = Problem::new(Board::rectangle(59, 53), TileSet::squares(1..=53).unwrap());
    fewest.fewest = true;
    let rare = problem("23x24", "#####/.#...");
    for (name, problem, pieces) in [("fewest-59x53", fewest, 11), ("Y6-23x24", rare, 92)] {
        group.bench_function(format!("solve/{name}"), |bencher| {
            bencher.iter(|| {
                let mut solutions = problem.solutions(0, &Options::default()).unwrap();
                assert_eq!(solutions.next().unwrap().unwrap().len(), pieces);
            });
        });
    }
}
