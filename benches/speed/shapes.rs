//! Boards that do not fill their boxes, and the scan of diagonals.

use criterion::Criterion;
use tilecount::{Bitboard, Board, Engine, Options, Problem, TileSet};

use crate::counting::{Answer, PRIME, time, with};
use crate::timing::group;

fn monomers_and_dimers(board: Board) -> Problem {
    Problem::new(board, TileSet::parse("monomino,domino").unwrap())
}

fn square_where(side: usize, is_free: impl Fn(usize, usize) -> bool) -> Board {
    Bitboard::from_fn(side, side, is_free).unwrap().into()
}

/// Times an exact count by `tree` beside one residue.
pub fn trees(criterion: &mut Criterion) {
    let ell = square_where(100, |row, col| row.min(col) < 14);
    let ring = square_where(60, |row, col| {
        let radius = (row as f64 - 29.5).hypot(col as f64 - 29.5);
        (21.0..30.0).contains(&radius)
    });
    let comb = square_where(120, |row, col| row < 9 || col % 18 < 9);

    let mut group = group(criterion, "tree");
    let options = with(Engine::Tree);
    for (name, board) in [("ell", ell), ("ring", ring), ("comb", comb)] {
        let exact = monomers_and_dimers(board);
        let mut residue = exact.clone();
        residue.modulus = Some(PRIME);
        for (ring, problem) in [("exact", &exact), ("residue", &residue)] {
            let name = format!("{name}/{ring}");
            time(&mut group, &name, problem, &options, Answer::Verified);
        }
    }
}

pub fn diagonals(criterion: &mut Criterion) {
    let mut group = group(criterion, "diagonals");
    for board in ["24x24", "aztec:14"] {
        let problem = monomers_and_dimers(board.parse().unwrap());
        let options = Options::default();
        time(&mut group, board, &problem, &options, Answer::Verified);
    }
}
