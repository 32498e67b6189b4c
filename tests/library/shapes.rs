//! Boards that are far from a rectangle, and questions that are plainer than they are put.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{
    Bitboard, Board, By, Engine, ErrorKind, Options, Orient, Problem, Rule, Shard, TileSet, UBig,
    Weight,
};

use crate::cases::{moduli, plain, problem, seeded, with};

fn on(side: usize, is_free: impl FnMut(usize, usize) -> bool, tiles: &str) -> Problem {
    let board = Bitboard::from_fn(side, side, is_free).unwrap();
    Problem::new(board.into(), TileSet::parse(tiles).unwrap())
}

fn corner(side: usize, thickness: usize, tiles: &str) -> Problem {
    on(side, |row, col| row.min(col) < thickness, tiles)
}

fn frame(side: usize, thickness: usize, tiles: &str) -> Problem {
    let from_edge = |at: usize| at.min(side - 1 - at);
    on(
        side,
        |row, col| from_edge(row).min(from_edge(col)) < thickness,
        tiles,
    )
}

type Answer = (UBig, Option<Vec<(u64, UBig)>>);

fn answer(problem: &Problem, options: &Options) -> Answer {
    let outcome = problem.count_with(options).unwrap();
    (outcome.count, outcome.by)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn tree_matches_memo_on_boards_too_large_to_list(
        case in plain(5..=14, 4..=6),
        modulus in moduli(),
        question in select(&["count", "by", "fewest", "sum", "distinct", "weight", "tatami"][..]),
        threads in 1..4_usize,
    ) {
        let mut problem = case.problem();
        problem.modulus = modulus;
        match question {
            "by" => problem.by = Some(By::Total),
            "fewest" => problem.fewest = true,
            "sum" => problem.sum = Some(By::Total),
            "distinct" => problem.distinct = true,
            "weight" => problem.weights.push(Weight::new(By::Total, 1_000_003)),
            "tatami" => problem.rules.push(Rule::Tatami),
            _ => {}
        }
        let mut options = with(Engine::Tree);
        options.threads = Some(threads);
        prop_assert_eq!(answer(&problem, &options), answer(&problem, &with(Engine::Memo)));
    }
}

#[test]
fn a_bent_corridor_of_one_cell_counts_as_a_straight_one() {
    let path = |cells: u64| {
        let path = problem(&format!("1x{cells}"), "monomino,domino");
        path.count().unwrap()
    };
    for engine in [Engine::Auto, Engine::Tree] {
        let mut options = with(engine);
        options.verify = true;
        let bent = corner(300, 1, "monomino,domino");
        assert_eq!(answer(&bent, &options).0, path(599));
        // A ring of n cells has the matchings of a path of n, and those of one of n - 2.
        let ring = frame(100, 1, "monomino,domino");
        assert_eq!(answer(&ring, &options).0, path(396) + path(394));
    }
}

/// Every straight line across its middle cuts dozens of corridors, so no scan could count it.
fn nested_corners() -> Problem {
    let is_free = |row: usize, col: usize| row.min(col) % 3 < 2 || row.abs_diff(col) < 2;
    on(150, is_free, "monomino,domino")
}

#[test]
fn auto_takes_a_tree_where_no_scan_would_do() {
    let mut problem = nested_corners();
    problem.modulus = Some(1_000_000_007);
    let outcome = problem.count_with(&Options::default()).unwrap();
    assert_eq!(outcome.engine, Engine::Tree);
}

#[test]
fn a_tree_agrees_with_a_determinant_on_a_thick_frame() {
    let problem = frame(40, 4, "domino");
    let by_determinant = answer(&problem, &with(Engine::Determinant));
    assert!(by_determinant.0 > UBig::from(u128::MAX));
    assert_eq!(answer(&problem, &with(Engine::Tree)), by_determinant);

    let shards = [0, 1].map(|index| problem.count_shard(index, 2, &with(Engine::Tree)).unwrap());
    assert_eq!(Shard::merge(&shards).unwrap().count, by_determinant.0);
}

#[test]
fn an_estimate_knows_the_tree_and_its_largest_table() {
    let problem = corner(60, 6, "1x1,2x2");
    let estimate = problem.estimate_in_full(&with(Engine::Tree)).unwrap();
    let outcome = problem.count_with(&with(Engine::Tree)).unwrap();
    assert_eq!([estimate.engine, outcome.engine], [Engine::Tree; 2]);
    assert_eq!(estimate.peak_states, outcome.peak_states);
    assert!(!estimate.is_rough);
}

#[test]
fn a_thin_board_is_drawn_and_its_lightest_tilings_too() {
    let mut problem = corner(50, 11, "monomino,domino");
    let cells = problem.board.free_cells() as usize;
    let draw = |problem: &Problem, seed| {
        let mut draws = problem.samples(seed, &Options::default()).unwrap();
        let tiling = draws.next().unwrap().unwrap();
        let covered: BTreeSet<_> = tiling.iter().flat_map(|piece| &piece.cells).collect();
        assert!(covered.iter().all(|&&cell| problem.board.is_free(cell)));
        assert_eq!(covered.len(), cells);
        assert_eq!(
            tiling.iter().map(|piece| piece.cells.len()).sum::<usize>(),
            cells
        );
        tiling
    };
    assert_ne!(draw(&problem, 1), draw(&problem, 2));
    problem.fewest = true;
    assert_eq!(draw(&problem, 1).len(), cells.div_ceil(2));
}

#[test]
fn short_memory_gives_the_same_count_by_tree() {
    let problem = corner(22, 15, "monomino,domino");
    let mut options = with(Engine::Tree);
    let roomy = problem.estimate_in_full(&options).unwrap().bytes;
    let expected = answer(&problem, &options);
    options.memory = Some(5 << 20);
    assert!(problem.estimate_in_full(&options).unwrap().bytes < roomy);
    assert_eq!(answer(&problem, &options), expected);
}

#[test]
fn rows_that_only_a_rule_ties_together_are_joined_by_tree() {
    let mut problem = problem("400x5", "1x1,2x1");
    problem.tiles.orient = Orient::Fixed;
    problem.rules.push(Rule::Tatami);
    let [by_tree, by_memo] = [Engine::Tree, Engine::Memo].map(|it| answer(&problem, &with(it)));
    assert!(!by_memo.0.is_zero());
    assert_eq!(by_tree, by_memo);
}

#[test]
fn a_thick_board_is_refused_by_tree_and_by_auto() {
    let large = on(2000, |row, col| (row, col) != (7, 7), "1x1,2x2");
    let thick = corner(150, 70, "monomino,domino");
    let hollow = frame(500, 200, "1x1,2x2");
    let mut of_large_tiles = corner(40, 37, "1x1");
    of_large_tiles.tiles.add_squares("2..37").unwrap();
    let square = problem("50x50", "monomino,domino");
    for problem in [thick, hollow, of_large_tiles, square, large] {
        for engine in [Engine::Auto, Engine::Tree] {
            let error = problem.count_with(&with(engine)).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Memory, "{engine}: {error}");
        }
    }
}

#[test]
fn an_estimate_past_any_machine_is_a_refusal() {
    let estimate = corner(90, 70, "monomino,domino").estimate_in_full(&with(Engine::Tree));
    assert_eq!(estimate.unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn the_only_number_of_tiles_is_known_though_its_count_is_even_and_endless() {
    let mut problem = problem("1000000000000000001x2", "domino");
    (problem.most, problem.modulus) = (true, Some(2));
    let by = answer(&problem, &Options::default()).1;
    assert_eq!(by, Some(vec![(1_000_000_000_000_000_001, UBig::ZERO)]));
}

#[test]
fn a_diamond_is_scanned_along_its_diagonals() {
    let problem = Problem::new(
        Board::aztec(13).unwrap(),
        TileSet::parse("monomino,domino").unwrap(),
    );
    let expected = problem.count_with(&with(Engine::Tree)).unwrap().count;
    for engine in [Engine::Memo, Engine::Split] {
        let outcome = problem.count_with(&with(engine)).unwrap();
        assert_eq!(outcome.count, expected);
        // A row of 26 cells would have 2^26 states.
        assert!(
            outcome.peak_states < 1 << 17,
            "{engine}: {}",
            outcome.peak_states
        );
    }
}

#[test]
fn dominoes_keep_their_determinant_however_they_are_asked_for() {
    let count = problem("40x40", "domino").count().unwrap();
    let by_determinant = |problem: Problem| {
        let outcome = problem.count_with(&Options::default()).unwrap();
        assert_eq!(outcome.engine, Engine::Determinant);
        (outcome.count, outcome.by)
    };
    for tiles in [
        "domino,monomino:0",
        "domino:800",
        "domino:0..800",
        "domino,41x1",
    ] {
        assert_eq!(by_determinant(problem("40x40", tiles)).0, count, "{tiles}");
    }
    for size in ["1x40x40", "40x1x40", "40x40x1"] {
        let board: Board = size.parse().unwrap();
        let tiles = TileSet::parse_on(board.lattice(), "1x1x2").unwrap();
        assert_eq!(
            by_determinant(Problem::new(board, tiles)).0,
            count,
            "{size}"
        );
    }
    let asked = |ask: fn(&mut Problem)| {
        let mut problem = problem("40x40", "domino");
        ask(&mut problem);
        by_determinant(problem)
    };
    assert_eq!(
        asked(|it| it.by = Some(By::Total)).1,
        Some(vec![(800, count.clone())])
    );
    assert_eq!(asked(|it| it.sum = Some(By::Total)).0, &count * 800_u32);
    // The count is even, but the fewest tiles are still known.
    let fewest = asked(|it| (it.fewest, it.modulus) = (true, Some(2)));
    assert_eq!(fewest.1, Some(vec![(800, UBig::ZERO)]));
    // Half of all tilings have a level domino in the corner.
    let placed = asked(|it| {
        it.places.push("1x2@0,0".parse().unwrap());
        it.weights.push(Weight::new(By::Total, 2));
    });
    assert_eq!(placed.0, count << 799);
}

#[test]
fn a_supply_moves_to_the_scarcer_of_two_tiles() {
    let [scarce, plentiful] = ["1x1:8,2x2", "1x1,2x2:62"].map(|tiles| {
        let outcome = problem("16x16", tiles)
            .count_with(&with(Engine::Memo))
            .unwrap();
        (outcome.count, outcome.peak_states)
    });
    assert!(!scarce.0.is_zero());
    assert_eq!(scarce, plentiful);
}

#[test]
fn long_runs_of_like_rows_are_leapt_over_whatever_their_ends() {
    type Change = fn(&mut Problem);
    let changes: [(&str, Change); 6] = [
        ("9001x3", |it| it.board.remove(1..=1, 1..=1).unwrap()),
        ("12000x3", |it| it.board.remove(6000..=6001, 0..=0).unwrap()),
        ("9000x3", |it| it.distinct = true),
        ("3x9001", |it| {
            (it.distinct, it.rules) = (true, vec![Rule::Tatami])
        }),
        ("2x9000", |it| it.wrap = tilecount::Wrap::Cylinder),
        ("9000x2", |it| {
            it.weights.push(Weight::new(By::Total, u64::MAX))
        }),
    ];
    for (size, change) in changes {
        for modulus in [1_000_000, (1 << 63) - 25] {
            let mut problem = problem(size, "monomino,domino,2x2");
            change(&mut problem);
            problem.modulus = Some(modulus);
            let leapt = problem.count_with(&with(Engine::Memo)).unwrap();
            assert!(leapt.work < 9000, "{size}: {}", leapt.work);
            assert_eq!(
                leapt.count,
                answer(&problem, &with(Engine::Tree)).0,
                "{size}"
            );
        }
    }
}
