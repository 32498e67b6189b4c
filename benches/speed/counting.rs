//! Counts, by each engine and for each question.
//!
//! An expected answer is worked out lazily, so that a benchmark that is filtered out costs nothing.

use std::cell::LazyCell;

use criterion::Criterion;
use tilecount::{Bitboard, By, Engine, Options, Problem, Shard, TileSet, UBig};

use crate::timing::{Group, group};

/// A prime that contests often count modulo.
pub const PRIME: u64 = 998_244_353;

/// What a count is checked against.
#[derive(Clone, Copy)]
pub enum Answer {
    /// A published or an evident value.
    Known(u64),
    /// The count under `--verify`.
    Verified,
}

fn squares(board: &str, sides: &str) -> Problem {
    let mut tiles = TileSet::default();
    tiles.add_squares(sides).unwrap();
    Problem::new(board.parse().unwrap(), tiles)
}

pub fn with(engine: Engine) -> Options {
    let mut options = Options::default();
    options.engine = engine;
    options
}

fn verified(problem: &Problem) -> UBig {
    let mut options = Options::default();
    options.verify = true;
    problem.count_with(&options).unwrap().count
}

pub fn time(group: &mut Group, name: &str, problem: &Problem, options: &Options, answer: Answer) {
    let expected = LazyCell::new(|| match answer {
        Answer::Known(count) => UBig::from(count),
        Answer::Verified => verified(problem),
    });
    group.bench_function(name, |bencher| {
        let expected = LazyCell::force(&expected);
        bencher.iter(|| assert_eq!(&problem.count_with(options).unwrap().count, expected));
    });
}

pub fn engines(criterion: &mut Criterion) {
    for (engine, sides) in [
        (Engine::Backtrack, &[4, 5, 6, 7][..]),
        (Engine::Memo, &[4, 7, 12, 16, 20, 24]),
        (Engine::Split, &[4, 7, 12, 16, 20, 24, 28, 32]),
    ] {
        let mut group = group(criterion, &engine.to_string());
        let options = with(engine);
        for side in sides {
            let board = format!("{side}x{side}");
            let problem = squares(&board, "1,2");
            time(&mut group, &board, &problem, &options, Answer::Verified);
        }
    }
}

/// Holes make every row differ, so `memo` can repeat none and must hash them all.
pub fn holes(criterion: &mut Criterion) {
    const SIDE: usize = 26;
    /// One cell in this many is a hole. It is prime to the side, so holes shift from row to row.
    const SPACING: usize = 23;

    let is_free = |row: usize, col: usize| !(row * SIDE + col).is_multiple_of(SPACING);
    let board = Bitboard::from_fn(SIDE, SIDE, is_free).unwrap();
    let problem = Problem::new(board.into(), TileSet::parse("1x1,2x2").unwrap());
    let mut group = group(criterion, "holes");
    let options = with(Engine::Memo);
    time(&mut group, "memo", &problem, &options, Answer::Verified);
}

pub fn contest(criterion: &mut Criterion) {
    let mut group = group(criterion, "contest");
    let problem = squares("7x7", "1..4");
    let answer = Answer::Known(450_002);
    time(&mut group, "7x7", &problem, &Options::default(), answer);
}

pub fn threads(criterion: &mut Criterion) {
    let mut group = group(criterion, "threads");
    let problem = squares("34x34", "1,2");
    for threads in [1, 2] {
        let mut options = Options::default();
        options.threads = Some(threads);
        let name = threads.to_string();
        time(&mut group, &name, &problem, &options, Answer::Verified);
    }
}

pub fn lengths(criterion: &mut Criterion) {
    let mut group = group(criterion, "lengths");
    for (board, engine) in [
        ("200x20", Engine::Split),
        ("2000x20", Engine::Split),
        ("1000000000000000000x8", Engine::Auto),
    ] {
        let mut problem = squares(board, "1,2");
        problem.modulus = Some(PRIME);
        time(&mut group, board, &problem, &with(engine), Answer::Verified);
    }
}

pub fn questions(criterion: &mut Criterion) {
    let plain = squares("20x20", "1,2");
    let mut by = plain.clone();
    by.by = Some(By::Tile("2x2".parse().unwrap()));
    let mut fewest = plain.clone();
    fewest.fewest = true;

    let mut distinct = squares("16x16", "all");
    distinct.distinct = true;

    let mut by_symmetry = squares("12x12", "all");
    (by_symmetry.distinct, by_symmetry.by) = (true, Some(By::Symmetry));

    let sampled = squares("24x24", "1,2");

    let mut group = group(criterion, "questions");
    let options = Options::default();
    for (name, problem, answer) in [
        ("plain", &plain, Answer::Verified),
        ("by", &by, Answer::Verified),
        ("fewest", &fewest, Answer::Known(1)),
        ("distinct", &distinct, Answer::Verified),
        ("by-symmetry", &by_symmetry, Answer::Verified),
        ("unsampled", &sampled, Answer::Verified),
    ] {
        time(&mut group, name, problem, &options, answer);
    }
    group.bench_function("sample", |bencher| {
        bencher.iter(|| {
            let mut samples = sampled.samples(1, &options).unwrap();
            let tiling = samples.next().unwrap().unwrap();
            let area: usize = tiling.iter().map(|piece| piece.cells.len()).sum();
            assert_eq!(area, 24 * 24);
        });
    });
}

/// Times each shard, and merges it with the others, which are counted once beforehand.
pub fn shards(criterion: &mut Criterion) {
    let mut group = group(criterion, "shards");
    let problem = squares("34x34", "1,2");
    let expected = LazyCell::new(|| verified(&problem));
    for parts in [1, 4] {
        let count = |index| {
            let options = Options::default();
            problem.count_shard(index, parts, &options).unwrap()
        };
        let all = LazyCell::new(|| (0..parts).map(count).collect::<Vec<_>>());
        for index in 0..parts {
            group.bench_function(format!("{index} of {parts}"), |bencher| {
                let mut all = all.clone();
                let expected = LazyCell::force(&expected);
                bencher.iter(|| {
                    all[index as usize] = count(index);
                    assert_eq!(&Shard::merge(&all).unwrap().count, expected);
                });
            });
        }
    }
}

/// A table of 0.8 GB, in memory and through a file.
pub fn scratch(criterion: &mut Criterion) {
    let mut problem = squares("40x40", "1,2");
    problem.modulus = Some(1_000_000_007);
    let expected = LazyCell::new(|| verified(&problem));
    let mut on_disk = Options::default();
    on_disk.memory = Some(256 << 20);
    on_disk.scratch = Some(env!("CARGO_TARGET_TMPDIR").into());
    let mut group = group(criterion, "scratch");
    for (name, options) in [("memory", Options::default()), ("disk", on_disk)] {
        group.bench_function(name, |bencher| {
            let expected = LazyCell::force(&expected);
            bencher.iter(|| assert_eq!(&problem.count_with(&options).unwrap().count, expected));
        });
    }
}
