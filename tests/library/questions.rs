use std::collections::BTreeMap;
use std::ops::ControlFlow;

use proptest::prelude::*;
use tilecount::{
    Board, By, Engine, ErrorKind, IBig, Options, Problem, Recurrence, Side, UBig, Wrap,
};

use crate::brute::{self, Tiling};
use crate::cases::{Case, moduli, plain, problem, seeded, shape, varied, with};

#[derive(Clone, Copy, Debug)]
struct Question {
    /// By nothing, by all tiles, or by the first.
    by: Option<Option<usize>>,
    fewest: bool,
    modulus: Option<u64>,
}

fn questions() -> impl Strategy<Value = Question> {
    (
        prop::option::of(prop::option::of(Just(0))),
        prop::bool::weighted(0.3),
        moduli(),
    )
        .prop_map(|(by, fewest, modulus)| Question {
            by,
            fewest,
            modulus,
        })
}

impl Question {
    fn of(self, case: &Case) -> Problem {
        let mut problem = case.problem();
        problem.by = self
            .by
            .map(|tile| tile.map_or(By::Total, |tile| By::Tile(shape(&case.tiles[tile].cells))));
        (problem.fewest, problem.modulus) = (self.fewest, self.modulus);
        problem
    }

    fn check(self, problem: &Problem, tilings: &[Tiling]) -> Result<(), TestCaseError> {
        let mut counts = BTreeMap::<u64, u64>::new();
        tilings.iter().for_each(|tiling| {
            *counts
                .entry(brute::copies(tiling, self.by.flatten()))
                .or_default() += 1
        });
        let counts: Vec<_> = counts
            .into_iter()
            .take(if self.fewest { 1 } else { usize::MAX })
            .collect();
        let reduced = |count: u64| UBig::from(count % self.modulus.unwrap_or(u64::MAX));
        let lines = counts
            .iter()
            .map(|&(k, count)| (k, reduced(count)))
            .filter(|line| self.fewest || !line.1.is_zero());
        let by = (self.by.is_some() || self.fewest).then(|| lines.collect::<Vec<_>>());
        let expected = (reduced(counts.iter().map(|line| line.1).sum()), by);
        for engine in [Engine::Auto, Engine::Backtrack, Engine::Memo, Engine::Split] {
            let mut options = with(engine);
            options.verify = engine == Engine::Auto;
            let outcome = problem.count_with(&options).unwrap();
            prop_assert_eq!(&(outcome.count, outcome.by), &expected, "{}", engine);
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn supply_wrap_by_and_fewest_match_a_listing(case in varied(1..=3, 1..=4), question in questions()) {
        question.check(&question.of(&case), &brute::tilings(&case))?;
    }

    #[test]
    fn distinct_matches_a_listing_of_classes(case in varied(1..=4, 1..=4), question in questions()) {
        let case = Case { wrap: Wrap::Flat, ..case };
        let mut problem = question.of(&case);
        problem.distinct = true;
        question.check(&problem, &brute::classes(&case, question.by.flatten()))?;
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_dps_agree_on_larger_questions(case in varied(4..=9, 3..=5), question in questions(), distinct: bool) {
        let mut problem = question.of(&case);
        problem.wrap = if case.wrap == Wrap::Torus { Wrap::Flat } else { case.wrap };
        problem.distinct = distinct && problem.wrap == Wrap::Flat;
        let [memo, split] = [Engine::Memo, Engine::Split].map(|engine| problem.count_with(&with(engine)).unwrap());
        prop_assert_eq!((memo.count, memo.by), (split.count, split.by));
    }

    #[test]
    fn memo_matches_split_where_rows_repeat(case in varied(26..=40, 2..=3), question in questions()) {
        let mut problem = question.of(&case);
        if case.wrap == Wrap::Torus {
            problem.tiles.orient = tilecount::Orient::Fixed;
        }
        let answers = [Engine::Memo, Engine::Split].map(|engine| problem.count_with(&with(engine)).unwrap());
        prop_assert_eq!((&answers[0].count, &answers[0].by), (&answers[1].count, &answers[1].by));
    }

    #[test]
    fn one_scan_gives_every_length(
        case in varied(1..=1, 1..=4), question in questions(), is_split: bool, is_tall: bool,
    ) {
        let width = case.cols as u64;
        let board = |length| if is_tall { Board::rectangle(length, width) } else { Board::rectangle(width, length) };
        let (mut problem, mut scanned) = (question.of(&case), Vec::new());
        problem.board = board(9);
        problem.wrap = if is_tall && case.wrap == Wrap::Cylinder { case.wrap } else { Wrap::Flat };
        let options = with(if is_split { Engine::Split } else { Engine::Memo });
        problem.count_each_length(if is_tall { Side::Rows } else { Side::Cols }, &options, |length, outcome| {
            scanned.push((length, outcome));
            ControlFlow::Continue(())
        }).unwrap();
        prop_assert_eq!(scanned.len(), 9);
        for (length, outcome) in scanned {
            problem.board = board(length);
            let alone = problem.count_with(&Options::default()).unwrap();
            prop_assert_eq!((outcome.count, outcome.by), (alone.count, alone.by), "length {}", length);
        }
    }

    #[test]
    fn a_recurrence_gives_the_counts(case in plain(1..=1, 1..=3), is_cylinder: bool, modulus in moduli()) {
        let mut problem = case.problem();
        problem.wrap = if is_cylinder { Wrap::Cylinder } else { Wrap::Flat };
        let found = Recurrence::find(case.cols as u64, &problem.tiles, problem.wrap, &Options::default()).unwrap();
        let mut terms: Vec<IBig> = found.initial.into_iter().map(IBig::from).collect();
        while terms.len() < 61 {
            terms.push(found.coefficients.iter().zip(terms.iter().rev()).map(|(factor, term)| factor * term).sum());
        }
        for (power, term) in found.numerator.iter().enumerate() {
            let product = found.denominator.iter().zip(terms[..=power].iter().rev()).map(|(a, b)| a * b);
            prop_assert_eq!(&product.sum::<IBig>(), term);
        }
        for rows in [0, 1, 2, 5, 12, 60] {
            (problem.board, problem.modulus) = (Board::rectangle(rows as u64, case.cols as u64), modulus);
            let expected = modulus.map_or(terms[rows].clone(), |modulus| &terms[rows] % IBig::from(modulus));
            for engine in [Engine::Memo, Engine::Recurrence] {
                let count = IBig::from(problem.count_with(&with(engine)).unwrap().count);
                prop_assert_eq!(&count, &expected, "{} {}", rows, engine);
            }
        }
    }
}

#[test]
fn a_supply_with_the_wrong_area_needs_no_search() {
    assert_eq!(
        problem("1000x1000", "pentominoes:1").count().unwrap(),
        UBig::ZERO
    );
}

#[test]
fn an_exact_answer_too_long_to_hold_points_to_a_modulus() {
    let error = problem("1000000000000000000x4", "domino")
        .count()
        .unwrap_err();
    assert!(
        matches!(error.kind(), ErrorKind::Memory | ErrorKind::Size)
            && error.to_string().contains("`Problem::modulus`")
    );
}
