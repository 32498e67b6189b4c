use proptest::prelude::*;
use tilecount::{
    By, Engine, ErrorKind, Options, Problem, Recurrence, Setting, TileSet, UBig, Wrap,
};

use crate::brute;
use crate::cases::{Case, ENGINES, Tile, moduli, plain, problem, seeded, with};

fn count(problem: &Problem, engine: Engine) -> UBig {
    problem.count_with(&with(engine)).unwrap().count
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_engine_matches_a_listing(case in plain(1..=4, 1..=4)) {
        let expected = UBig::from(brute::tilings(&case).len());
        for engine in ENGINES {
            prop_assert_eq!(count(&case.problem(), engine), expected.clone(), "{}", engine);
        }
    }

    #[test]
    fn split_matches_memo_by_every_route(
        case in plain(5..=18, 4..=6),
        modulus in moduli(),
        threads in 1..4_usize,
    ) {
        let mut problem = case.problem();
        let exact = count(&problem, Engine::Memo);
        problem.modulus = modulus;
        let mut options = with(Engine::Split);
        options.threads = Some(threads);
        options.verify = true;
        let expected = modulus.map_or(exact.clone(), |modulus| exact % UBig::from(modulus));
        prop_assert_eq!(problem.count_with(&options).unwrap().count, expected.clone());
        prop_assert_eq!(count(&problem, Engine::Memo), expected);
    }

    #[test]
    fn turning_board_and_tiles_together_keeps_the_count(
        case in plain(2..=7, 2..=6),
        symmetry in 1..8_usize,
    ) {
        let free: Vec<_> = case.free.iter().copied().collect();
        let free = brute::image(&free, symmetry).into_iter().collect();
        let turn = |tile: &Tile| Tile { cells: brute::image(&tile.cells, symmetry), ..tile.clone() };
        let tiles = case.tiles.iter().map(turn).collect();
        let turned = Case { rows: 7, cols: 7, free, tiles, ..case };
        let expected = count(&case.problem(), Engine::Memo);
        prop_assert_eq!(count(&turned.problem(), Engine::Split), expected);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn boards_that_span_words_are_counted_alike(case in plain(2..=3, 62..=130)) {
        prop_assert_eq!(count(&case.problem(), Engine::Split), count(&case.problem(), Engine::Memo));
    }
}

#[test]
fn threads_do_not_change_a_large_count() {
    for (size, tiles) in [
        ("22x22", "1x1,2x2"),
        ("15x15", "1x1,2x2,3x3,4x4"),
        ("9x12", "trominoes"),
    ] {
        let expected = count(&problem(size, tiles), Engine::Memo);
        for threads in [1, 2, 7] {
            let mut options = with(Engine::Split);
            options.threads = Some(threads);
            assert_eq!(
                problem(size, tiles).count_with(&options).unwrap().count,
                expected,
                "{size} on {threads}"
            );
        }
    }
}

#[test]
fn short_memory_gives_the_same_count() {
    let problem = problem("60x22", "1x1,2x2");
    let mut options = with(Engine::Split);
    let roomy = problem.estimate_in_full(&options).unwrap();
    options.memory = Some(2 << 20);
    assert!(
        problem.estimate_in_full(&options).unwrap().bytes < roomy.bytes,
        "a smaller arithmetic is chosen"
    );
    assert_eq!(
        problem.count_with(&options).unwrap().count,
        count(&problem, Engine::Split)
    );
}

#[test]
fn a_long_board_does_not_overflow_the_stack() {
    for engine in [Engine::Backtrack, Engine::Memo, Engine::Split] {
        assert_eq!(count(&problem("1x200000", "domino"), engine), UBig::ONE);
    }
}

#[test]
fn separate_rooms_multiply() {
    let rooms =
        tilecount::Bitboard::from_fn(89, 89, |row, col| row % 9 != 8 && col % 9 != 8).unwrap();
    let problem = Problem::new(rooms.into(), TileSet::parse("domino").unwrap());
    assert_eq!(
        problem.count().unwrap(),
        UBig::from(12_988_816_u32).pow(100)
    );
}

#[test]
fn a_region_that_only_diagonal_tiles_link_is_scanned_across() {
    let outcome = problem("40x2", "1x1,#./.#")
        .count_with(&with(Engine::Memo))
        .unwrap();
    // Each of the two zigzags is a path of 40 cells, with the 41st Fibonacci number of matchings.
    assert_eq!(outcome.count, UBig::from(165_580_141_u64).pow(2));
    assert!(outcome.peak_states < 10);
}

#[test]
fn hopeless_work_is_refused() {
    for (size, tiles) in [
        ("100x100", "1x1,2x2"),
        ("40x40", "pentominoes"),
        ("1000000x1000000", "domino"),
    ] {
        let error = problem(size, tiles).count().unwrap_err();
        assert!(
            matches!(error.kind(), ErrorKind::Memory | ErrorKind::Size),
            "{size}: {error}"
        );
    }
}

#[test]
fn a_tile_too_long_to_scan_is_refused_and_never_dropped() {
    let tiles = "1x1,5000000000x1";
    for engine in [Engine::Auto, Engine::Recurrence] {
        // It can be shrunk where it fills the board, but not where there is room for two.
        let shrunk = count(&problem("5000000000x1", tiles), engine);
        assert_eq!(shrunk, 2_u8.into(), "{engine}");
        let counted = problem("10000000000x1", tiles).count_with(&with(engine));
        assert_eq!(counted.unwrap_err().kind(), ErrorKind::Size, "{engine}");
    }
    let tiles = TileSet::parse(tiles).unwrap();
    let found = Recurrence::find(1, &tiles, Wrap::Flat, &Options::default());
    assert_eq!(found.unwrap_err().kind(), ErrorKind::Size);
}

#[test]
fn a_tile_whose_area_passes_a_word_is_counted_like_any_other() {
    let huge = "4294967296x4294967296";
    let mut by_huge = problem("12x12", &format!("1x1,2x2,{huge}"));
    by_huge.by = Some(By::Tile(huge.parse().unwrap()));
    let outcome = by_huge.count_with(&with(Engine::Split)).unwrap();
    let all = count(&problem("12x12", "1x1,2x2"), Engine::Memo);
    assert_eq!(outcome.by, Some(vec![(0, all)]));
}

#[test]
fn a_check_by_memo_in_its_other_order_agrees() {
    let mut options = Options::default();
    options.verify = true;
    for wrap in [Wrap::Flat, Wrap::Cylinder, Wrap::Torus] {
        let mut limited = problem("5x4", "tetrominoes:0..2");
        limited.wrap = wrap;
        let verified = limited.count_with(&options).unwrap();
        assert_eq!(
            verified.count,
            count(&limited, Engine::Backtrack),
            "{wrap:?}"
        );
    }
}

#[test]
fn an_estimate_names_the_engine_of_the_count_and_not_of_its_check() {
    for engine in [Engine::Backtrack, Engine::Memo] {
        let mut options = with(engine);
        options.verify = true;
        let estimate = problem("6x6", "1x1,2x2")
            .estimate_in_full(&options)
            .unwrap();
        assert_eq!(estimate.engine, engine);
    }
}

#[test]
fn an_engine_that_is_named_objects_before_any_work() {
    // The area alone would give a count of 0, with no engine at work.
    let mut problem = problem("3x3", "domino");
    problem.fewest = true;
    let folder = tempfile::tempdir().unwrap();
    for (engine, cause) in [
        (Engine::Backtrack, Setting::Checkpoint),
        (Engine::Recurrence, Setting::Fewest),
        (Engine::Determinant, Setting::Fewest),
    ] {
        let mut options = with(engine);
        options.checkpoint = Some(folder.path().join("saved"));
        for error in [
            problem.validate(&options).unwrap_err(),
            problem.count_with(&options).unwrap_err(),
        ] {
            assert_eq!(error.kind(), ErrorKind::Input);
            assert!(error.message().settings().any(|it| it == cause), "{error}");
        }
    }
    assert!(!folder.path().join("saved").exists());
}
