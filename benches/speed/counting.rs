use std::cell::LazyCell;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};
use tilecount::{By, Engine, Options, Problem, Shard, TileSet, UBig};

pub type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// A group with few samples, since some of its runs take seconds.
pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_secs(1));
    group
}

fn squares(board: &str, sides: &str) -> Problem {
    let mut tiles = TileSet::default();
    tiles.add_squares(sides).unwrap();
    Problem::new(board.parse().unwrap(), tiles)
}

fn with(engine: Engine) -> Options {
    let mut options = Options::default();
    options.engine = engine;
    options
}

fn verified(problem: &Problem) -> UBig {
    let mut options = Options::default();
    options.verify = true;
    problem.count_with(&options).unwrap().count
}

/// Times a count against its published value, or else against one confirmed by a second route.
fn time(
    group: &mut Group,
    name: &str,
    problem: &Problem,
    options: &Options,
    published: Option<u64>,
) {
    let expected = LazyCell::new(|| published.map_or_else(|| verified(problem), UBig::from));
    group.bench_function(name, |bencher| {
        let expected = &*expected;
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
        for board in sides.iter().map(|side| format!("{side}x{side}")) {
            time(
                &mut group,
                &board,
                &squares(&board, "1,2"),
                &with(engine),
                None,
            );
        }
    }
    time(
        &mut group(criterion, "contest"),
        "7x7",
        &squares("7x7", "1..4"),
        &Options::default(),
        Some(450_002),
    );
    let mut group = group(criterion, "threads");
    for threads in [1, 2] {
        let mut options = Options::default();
        options.threads = Some(threads);
        time(
            &mut group,
            &threads.to_string(),
            &squares("34x34", "1,2"),
            &options,
            None,
        );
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
        problem.modulus = Some(998_244_353);
        time(&mut group, board, &problem, &with(engine), None);
    }
}

pub fn questions(criterion: &mut Criterion) {
    let (mut group, options) = (group(criterion, "questions"), Options::default());
    let pentominoes = Problem::new(
        "6x10".parse().unwrap(),
        TileSet::parse("pentominoes:1").unwrap(),
    );
    time(
        &mut group,
        "pentominoes",
        &pentominoes,
        &options,
        Some(9356),
    );

    let plain = squares("20x20", "1,2");
    let [mut by, mut fewest] = [plain.clone(), plain.clone()];
    (by.by, fewest.fewest) = (Some(By::Tile("2x2".parse().unwrap())), true);
    time(&mut group, "plain", &plain, &options, None);
    time(&mut group, "by", &by, &options, None);
    time(&mut group, "fewest", &fewest, &options, Some(1));

    let mut distinct = squares("16x16", "all");
    distinct.distinct = true;
    time(&mut group, "distinct", &distinct, &options, None);

    let sampled = squares("24x24", "1,2");
    time(&mut group, "unsampled", &sampled, &options, None);
    group.bench_function("sample", |bencher| {
        bencher.iter(|| {
            let tiling = sampled
                .samples(1, &options)
                .unwrap()
                .next()
                .unwrap()
                .unwrap();
            assert_eq!(
                tiling.iter().map(|piece| piece.cells.len()).sum::<usize>(),
                24 * 24
            );
        });
    });
}

pub fn shards(criterion: &mut Criterion) {
    let (mut group, problem) = (group(criterion, "shards"), squares("34x34", "1,2"));
    let expected = LazyCell::new(|| verified(&problem));
    for parts in [1, 4] {
        let count = |index| {
            problem
                .count_shard(index, parts, &Options::default())
                .unwrap()
        };
        let all = LazyCell::new(|| (0..parts).map(count).collect::<Vec<_>>());
        for index in 0..parts {
            group.bench_function(format!("{index} of {parts}"), |bencher| {
                let (mut all, expected) = (all.clone(), &*expected);
                bencher.iter(|| {
                    all[index as usize] = count(index);
                    assert_eq!(&Shard::merge(&all).unwrap().count, expected);
                });
            });
        }
    }
}
