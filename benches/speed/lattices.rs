//! Each lattice beside the same problem skewed or flattened onto the square grid.

use criterion::Criterion;
use tilecount::{Bitboard, Board, Lattice, Orient, Problem, TileSet};

use crate::timing::group;

/// A problem, and its twin of squares.
struct Pair {
    name: &'static str,
    lattice: Lattice,
    board: &'static str,
    tiles: &'static str,
    flat_size: (usize, usize),
    is_free: fn(usize, usize) -> bool,
    flat_tiles: &'static str,
}

/// A covered column keeps the twin's tiles in their place: after each pair of triangles, and after
/// each row of a layer of cubes.
const PAIRS: [Pair; 4] = [
    Pair {
        name: "hex",
        lattice: Lattice::Hex,
        board: "20x20",
        tiles: "dihex",
        flat_size: (20, 20),
        is_free: |_, _| true,
        flat_tiles: "1x2,2x1,.#/#.",
    },
    Pair {
        name: "triangle",
        lattice: Lattice::Triangle,
        board: "16x16",
        tiles: "moniamond,lozenge",
        flat_size: (16, 48),
        is_free: |_, col| col % 3 < 2,
        flat_tiles: "1x1,1x2,#.#,.#/#.",
    },
    Pair {
        name: "cube",
        lattice: Lattice::Cube,
        board: "4x6x6",
        tiles: "1x1x2",
        flat_size: (4, 42),
        is_free: |_, col| col % 7 < 6,
        flat_tiles: "1x2,2x1,#......#",
    },
    Pair {
        name: "odd cube",
        lattice: Lattice::Cube,
        board: "4x5x5",
        tiles: "1x1x1,1x1x2",
        flat_size: (4, 30),
        is_free: |_, col| col % 6 < 5,
        flat_tiles: "1x1,1x2,2x1,#.....#",
    },
];

pub fn lattices(criterion: &mut Criterion) {
    let mut group = group(criterion, "lattices");
    for pair in PAIRS {
        let board = Board::parse_on(pair.lattice, pair.board).unwrap();
        let own = Problem::new(board, TileSet::parse_on(pair.lattice, pair.tiles).unwrap());
        let (rows, cols) = pair.flat_size;
        let board = Bitboard::from_fn(rows, cols, pair.is_free).unwrap();
        let mut flat = Problem::new(board.into(), TileSet::parse(pair.flat_tiles).unwrap());
        flat.tiles.orient = Orient::Fixed;
        for (name, timed, other) in [("own", &own, &flat), ("flat", &flat, &own)] {
            group.bench_function(format!("{}/{name}", pair.name), |bencher| {
                let expected = other.count().unwrap();
                bencher.iter(|| assert_eq!(timed.count().unwrap(), expected));
            });
        }
    }
}
