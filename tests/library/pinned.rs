//! The names that stored files rely on. They come from release 0.1, and must never change.

use serde_json::Value;
use tilecount::{Bitboard, By, Options, Orient, Problem, TileSet, Wrap};

use crate::cases::problem;

fn with_holes(rows: usize, cols: usize, tiles: &str) -> Problem {
    let is_free = |row: usize, col: usize| (3 * row + 5 * col) % 17 != 4;
    let board = Bitboard::from_fn(rows, cols, is_free).unwrap();
    Problem::new(board.into(), TileSet::parse(tiles).unwrap())
}

fn two_rooms(tiles: &str) -> Problem {
    let board = Bitboard::from_fn(4, 11, |_, col| col != 4).unwrap();
    Problem::new(board.into(), TileSet::parse(tiles).unwrap())
}

fn changed(mut problem: Problem, change: impl FnOnce(&mut Problem)) -> Problem {
    change(&mut problem);
    problem
}

/// The job's fingerprint and the names of its parts, as its checkpoint has them.
fn names(problem: &Problem) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let mut options = Options::default();
    options.checkpoint = Some(path.clone());
    options.verify = true;
    problem.count_with(&options).unwrap();

    let bytes = std::fs::read(path).unwrap();
    let line = bytes.split(|&byte| byte == b'\n').nth(1).unwrap();
    let header: Value = serde_json::from_slice(line).unwrap();
    let mut parts: Vec<_> = header["finished"].as_object().unwrap().keys().collect();
    parts.sort();
    let job = header["job"].as_str().unwrap().to_owned();
    [&job].into_iter().chain(parts).cloned().collect()
}

#[test]
fn jobs_and_their_parts_keep_their_names() {
    let problems = [
        problem("6x9", "1x1,2x2"),
        changed(problem("4x6", "domino"), |it| it.wrap = Wrap::Torus),
        changed(problem("4x6", "L3:2..6,1x1"), |it| it.fewest = true),
        changed(two_rooms("domino"), |it| it.modulus = Some(1000)),
        changed(with_holes(5, 7, "1x1,L4"), |it| {
            it.tiles.orient = Orient::Rotate;
            it.by = Some(By::Total);
        }),
    ];
    let found: Vec<_> = problems.iter().flat_map(names).collect();
    let pinned: Vec<_> = include_str!("../data/pinned/names.txt").lines().collect();
    assert_eq!(found, pinned);
}
