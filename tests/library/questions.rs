//! Supplies, wrapping, weights, symmetry, lengths and recurrences.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{
    Board, By, Engine, ErrorKind, IBig, Options, Orient, Problem, Recurrence, Side, UBig, Wrap,
};

use crate::brute::{self, Tiling};
use crate::cases::{Case, ENGINES, moduli, plain, problem, seeded, shape, varied, with};

/// A count, and its counts by number of tiles.
type Answer = (UBig, Option<Vec<(u64, UBig)>>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum SortedBy {
    Nothing,
    AllTiles,
    FirstTile,
}

#[derive(Clone, Copy, Debug)]
struct Question {
    by: SortedBy,
    fewest: bool,
    modulus: Option<u64>,
}

fn questions() -> impl Strategy<Value = Question> {
    use SortedBy::{AllTiles, FirstTile, Nothing};
    let by = select(&[Nothing, Nothing, AllTiles, FirstTile][..]);
    let question = |(by, fewest, modulus)| Question {
        by,
        fewest,
        modulus,
    };
    (by, prop::bool::weighted(0.3), moduli()).prop_map(question)
}

fn answer(problem: &Problem, options: &Options) -> Answer {
    let outcome = problem.count_with(options).unwrap();
    (outcome.count, outcome.by)
}

impl Question {
    fn of(self, case: &Case) -> Problem {
        let mut problem = case.problem();
        problem.by = match self.by {
            SortedBy::Nothing => None,
            SortedBy::AllTiles => Some(By::Total),
            SortedBy::FirstTile => Some(By::Tile(shape(&case.tiles[0].cells))),
        };
        problem.fewest = self.fewest;
        problem.modulus = self.modulus;
        problem
    }

    /// The one tile whose copies are counted, if it is not all of them.
    fn tile_counted(self) -> Option<usize> {
        (self.by == SortedBy::FirstTile).then_some(0)
    }

    fn answer_from(self, tilings: &[Tiling]) -> Answer {
        let mut counts = BTreeMap::<u64, u64>::new();
        for tiling in tilings {
            *counts
                .entry(brute::copies(tiling, self.tile_counted()))
                .or_default() += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        if self.fewest {
            counts.truncate(1);
        }
        let reduced = |count: u64| UBig::from(count % self.modulus.unwrap_or(u64::MAX));
        let total = reduced(counts.iter().map(|(_, count)| count).sum());
        let lines = counts
            .into_iter()
            .map(|(copies, count)| (copies, reduced(count)));
        let lines = lines.filter(|(_, count)| self.fewest || !count.is_zero());
        let has_lines = self.by != SortedBy::Nothing || self.fewest;
        (total, has_lines.then(|| lines.collect()))
    }

    fn check(self, problem: &Problem, tilings: &[Tiling]) -> Result<(), TestCaseError> {
        let expected = self.answer_from(tilings);
        for engine in ENGINES {
            let mut options = with(engine);
            options.verify = engine == Engine::Auto;
            prop_assert_eq!(&answer(problem, &options), &expected, "{}", engine);
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn supply_wrap_by_and_fewest_match_a_listing(
        case in varied(1..=3, 1..=4),
        question in questions(),
    ) {
        question.check(&question.of(&case), &brute::tilings(&case))?;
    }

    #[test]
    fn distinct_matches_a_listing_of_classes(
        case in varied(1..=4, 1..=4),
        question in questions(),
    ) {
        let case = Case { wrap: Wrap::Flat, ..case };
        let mut problem = question.of(&case);
        problem.distinct = true;
        question.check(&problem, &brute::classes(&case, question.tile_counted()))?;
    }
}

/// The first terms that a recurrence gives.
fn unrolled(recurrence: &Recurrence, length: usize) -> Vec<IBig> {
    let mut terms: Vec<_> = recurrence.initial.iter().cloned().map(IBig::from).collect();
    while terms.len() < length {
        terms.push(dot_backwards(&recurrence.coefficients, &terms));
    }
    terms
}

/// The first factor goes with the last term.
fn dot_backwards(factors: &[IBig], terms: &[IBig]) -> IBig {
    let pairs = factors.iter().zip(terms.iter().rev());
    pairs.map(|(factor, term)| factor * term).sum()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_dps_agree_on_larger_questions(
        case in varied(4..=9, 3..=5),
        question in questions(),
        distinct: bool,
    ) {
        let mut problem = question.of(&case);
        if case.wrap == Wrap::Torus {
            problem.wrap = Wrap::Flat;
        }
        problem.distinct = distinct && problem.wrap == Wrap::Flat;
        let by_memo = answer(&problem, &with(Engine::Memo));
        prop_assert_eq!(answer(&problem, &with(Engine::Split)), by_memo);
    }

    #[test]
    fn memo_matches_split_where_rows_repeat(
        case in varied(26..=40, 2..=3),
        question in questions(),
    ) {
        let mut problem = question.of(&case);
        if case.wrap == Wrap::Torus {
            problem.tiles.orient = Orient::Fixed;
        }
        let by_memo = answer(&problem, &with(Engine::Memo));
        prop_assert_eq!(answer(&problem, &with(Engine::Split)), by_memo);
    }

    #[test]
    fn one_scan_gives_every_length(
        case in varied(1..=1, 1..=4),
        question in questions(),
        engine in select(&[Engine::Memo, Engine::Split][..]),
        side in select(&[Side::Rows, Side::Cols][..]),
    ) {
        let width = case.cols as u64;
        let board = |length| match side {
            Side::Rows => Board::rectangle(length, width),
            Side::Cols => Board::rectangle(width, length),
        };
        let mut problem = question.of(&case);
        problem.board = board(9);
        if side == Side::Cols || case.wrap == Wrap::Torus {
            problem.wrap = Wrap::Flat;
        }
        let mut scanned = Vec::new();
        let note = |length, outcome| {
            scanned.push((length, outcome));
            ControlFlow::Continue(())
        };
        problem.count_each_length(side, &with(engine), note).unwrap();
        prop_assert_eq!(scanned.len(), 9);
        for (length, outcome) in scanned {
            problem.board = board(length);
            let alone = answer(&problem, &Options::default());
            prop_assert_eq!((outcome.count, outcome.by), alone, "length {}", length);
        }
    }

    #[test]
    fn a_recurrence_gives_the_counts(
        case in plain(1..=1, 1..=3),
        wrap in select(&[Wrap::Flat, Wrap::Cylinder][..]),
        modulus in moduli(),
    ) {
        let cols = case.cols as u64;
        let mut problem = case.problem();
        problem.wrap = wrap;
        problem.modulus = modulus;
        let found = Recurrence::find(cols, &problem.tiles, wrap, &Options::default()).unwrap();
        let terms = unrolled(&found, 61);
        for (power, coefficient) in found.numerator.iter().enumerate() {
            prop_assert_eq!(&dot_backwards(&found.denominator, &terms[..=power]), coefficient);
        }
        for rows in [0, 1, 2, 5, 12, 60] {
            problem.board = Board::rectangle(rows as u64, cols);
            let mut expected = terms[rows].clone();
            if let Some(modulus) = modulus {
                expected %= IBig::from(modulus);
            }
            for engine in [Engine::Memo, Engine::Recurrence] {
                let (count, _) = answer(&problem, &with(engine));
                prop_assert_eq!(&IBig::from(count), &expected, "{} {}", rows, engine);
            }
        }
    }
}

#[test]
fn a_supply_with_the_wrong_area_needs_no_search() {
    let count = problem("1000x1000", "pentominoes:1").count();
    assert_eq!(count.unwrap(), UBig::ZERO);
}

#[test]
fn an_exact_answer_too_long_to_hold_points_to_a_modulus() {
    let count = problem("1000000000000000000x4", "domino").count();
    let error = count.unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Memory | ErrorKind::Size));
    assert!(error.to_string().contains("`Problem::modulus`"), "{error}");
}
