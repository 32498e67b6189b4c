//! Tilings that are found with no count, and the choices of tilings that draws and lists share.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{Cell, ErrorKind, Options, Orient, Piece, Problem, Result, Rule, UBig, Wrap};

use crate::cases::{plain, problem, seeded};
use crate::rules::small_games;

type Tiling = Vec<Vec<Cell>>;

fn cells(tiling: Result<Vec<Piece>>) -> Tiling {
    let pieces = tiling.unwrap().into_iter();
    pieces.map(|piece| piece.cells).collect()
}

fn sorted(tilings: impl Iterator<Item = Result<Vec<Piece>>>) -> Vec<Tiling> {
    let mut all: Vec<_> = tilings.map(cells).collect();
    all.sort();
    all
}

fn solutions(problem: &Problem, seed: u64) -> impl Iterator<Item = Result<Vec<Piece>>> + use<> {
    problem.solutions(seed, &Options::default()).unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Choice {
    All,
    Fewest,
    Most,
}

fn choices() -> impl Strategy<Value = Choice> {
    select(&[Choice::All, Choice::Fewest, Choice::Most][..])
}

fn with_choice(mut problem: Problem, choice: Choice) -> Problem {
    problem.fewest = choice == Choice::Fewest;
    problem.most = choice == Choice::Most;
    problem
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn solutions_lists_and_draws_are_the_chosen_tilings(
        game in small_games(),
        choice in choices(),
        seed: u64,
    ) {
        let without_tiles = |tiling: crate::brute::Tiling| -> Tiling {
            tiling.into_iter().map(|(_, cells)| cells).collect()
        };
        let mut expected: Vec<_> = game.tilings().into_iter().map(without_tiles).collect();
        let sizes = expected.iter().map(Vec::len);
        let size = match choice {
            Choice::All => None,
            Choice::Fewest => sizes.min(),
            Choice::Most => sizes.max(),
        };
        expected.retain(|tiling| size.is_none_or(|size| tiling.len() == size));
        expected.sort();

        let problem = with_choice(game.problem(), choice);
        let options = Options::default();
        prop_assert_eq!(&sorted(solutions(&problem, seed)), &expected);
        prop_assert_eq!(&sorted(problem.tilings(&options).unwrap()), &expected);
        let draws = sorted(problem.samples(seed, &options).unwrap().take(3));
        prop_assert_eq!(draws.is_empty(), expected.is_empty());
        prop_assert!(draws.iter().all(|draw| expected.contains(draw)));
    }

    #[test]
    fn there_is_one_of_each_class(mut game in small_games(), choice in choices(), seed: u64) {
        game.colours.fill(1);
        game.case.wrap = Wrap::Flat;
        let mut problem = with_choice(game.problem(), choice);
        problem.distinct = true;
        let listed = sorted(problem.tilings(&Options::default()).unwrap());
        prop_assert_eq!(UBig::from(listed.len()), problem.count().unwrap());
        prop_assert_eq!(sorted(solutions(&problem, seed)), listed);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_larger_board_is_solved_just_if_its_count_is_not_0(case in plain(6..=12, 5..=7), seed: u64) {
        let problem = case.problem();
        let wanted = problem.count().unwrap().min(20_u8.into());
        let found: BTreeSet<_> = solutions(&problem, seed).take(20).map(cells).collect();
        prop_assert_eq!(UBig::from(found.len()), wanted);
    }
}

/// These are too large for the first passes of the beam to be whole, so that the finders mix.
#[test]
fn each_tiling_comes_once_whichever_finder_has_it() {
    let mut fault_free = problem("6x8", "domino");
    fault_free.rules.push(Rule::FaultFree);
    let mut distinct = problem("4x15", "pentominoes:1");
    distinct.distinct = true;
    let problems = [
        problem("6x6", "domino"),
        problem("5x8", "tetrominoes:2"),
        problem("4x7", "tetrominoes"),
        fault_free,
        distinct,
    ];
    for problem in problems {
        let mut found = sorted(solutions(&problem, 5));
        assert_eq!(UBig::from(found.len()), problem.count().unwrap());
        found.dedup();
        assert_eq!(UBig::from(found.len()), problem.count().unwrap());
    }
}

#[test]
fn a_seed_finds_the_same_on_any_threads() {
    let mut problem = problem("9x10", "pentominoes:1");
    problem.tiles.orient = Orient::Rotate;
    let find = |seed, threads| -> Vec<_> {
        let mut options = Options::default();
        options.threads = Some(threads);
        let solutions = problem.solutions(seed, &options).unwrap();
        solutions.take(3).map(cells).collect()
    };
    assert_eq!(find(1, 1), find(1, 3));
    assert_ne!(find(1, 1), find(2, 1));
}

#[test]
fn boards_that_no_count_could_finish_are_solved() {
    let mut fewest = problem("31x31", "1x1,1x3");
    fewest.fewest = true;
    for (problem, pieces) in [
        (problem("aztec:40", "domino"), 1640),
        (problem("40x40", "pentominoes"), 320),
        (fewest, 321),
    ] {
        let solution = solutions(&problem, 0).next().unwrap();
        assert_eq!(solution.unwrap().len(), pieces);
    }
}

/// The board has just 16 tilings, so a draw has one long before any finder does.
#[test]
fn a_very_rare_tiling_is_found() {
    let problem = problem("23x24", "#####/.#...");
    let found: BTreeSet<_> = solutions(&problem, 1).take(2).map(cells).collect();
    assert_eq!(Vec::from_iter(found.iter().map(Vec::len)), [92, 92]);
}

#[test]
fn a_search_that_proves_nothing_ends_in_an_error() {
    let mut options = Options::default();
    options.timeout = Some(Duration::ZERO);
    let problem = problem("28x27", "heptominoes:1");
    let mut solutions = problem.solutions(0, &options).unwrap();
    let error = solutions.next().unwrap().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
    assert!(solutions.next().is_none());
}

#[test]
fn the_lightest_tilings_are_drawn_alike() {
    const DRAWS_PER_TILING: usize = 100;
    let problem = with_choice(problem("4x5", "1x1,2x2,3x3"), Choice::Fewest);
    let tilings = usize::try_from(problem.count().unwrap()).unwrap();
    let mut times_seen: BTreeMap<_, usize> = BTreeMap::new();
    let samples = problem.samples(1, &Options::default()).unwrap();
    for sample in samples.take(DRAWS_PER_TILING * tilings) {
        *times_seen.entry(cells(sample)).or_default() += 1;
    }
    assert_eq!(times_seen.len(), tilings);
    // The range is four standard deviations each way.
    assert!(times_seen.values().all(|times| (60..140).contains(times)));
}
