//! Rules, packings and weights.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{ControlFlow, RangeInclusive};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tilecount::Rule::{FaultFree, FaultFreeCols, FaultFreeRows, Maximal, Tatami};
use tilecount::{
    Board, By, Cell, Engine, ErrorKind, IBig, Options, Orient, Piece, Problem, Recurrence, Rule,
    Shard, Side, UBig, Wrap,
};

use crate::cases::{
    Case, UNLIMITED, all_cells, distinct_tiles, moduli, problem, seeded, shape, varied, with,
};
use crate::rule_book::Game;

const RULES: &[&[Rule]] = &[
    &[],
    &[],
    &[Maximal],
    &[Maximal],
    &[Maximal],
    &[Tatami],
    &[Tatami],
    &[FaultFree],
    &[FaultFreeRows],
    &[FaultFreeCols],
    &[Tatami, FaultFreeRows],
    &[FaultFreeCols, Tatami, FaultFreeRows],
];

/// Makes random games, in which settings that cannot be combined are set right.
fn games(rows: RangeInclusive<usize>, cols: RangeInclusive<usize>) -> impl Strategy<Value = Game> {
    let colours = prop_oneof![8 => Just(1), 4 => 0..7_u64, 1 => any::<u64>(), 1 => Just(u64::MAX)];
    let colours = prop::collection::vec(colours, 4);
    let twist = prop::option::weighted(0.4, select(&[Wrap::Mobius, Wrap::Klein][..]));
    let parts = (
        varied(rows, cols),
        select(RULES),
        colours,
        twist,
        any::<[bool; 2]>(),
    );
    parts.prop_map(
        |(mut case, rules, mut colours, twist, [mut pack, adds_cell])| {
            if adds_cell {
                add_single_cell(&mut case);
            }
            if case.wrap != Wrap::Flat && case.orient == Orient::Free {
                case.wrap = twist.unwrap_or(case.wrap);
            }
            if rules == [Maximal] {
                case.tiles
                    .iter_mut()
                    .for_each(|tile| tile.supply = UNLIMITED);
                colours
                    .iter_mut()
                    .for_each(|colours| *colours = 1.max(*colours));
            } else if !rules.is_empty() {
                case.wrap = Wrap::Flat;
                pack = false;
            }
            let rules = rules.to_vec();
            Game {
                case,
                pack,
                rules,
                colours,
            }
        },
    )
}

/// Adds the tile of one cell, so that more boards have tilings.
fn add_single_cell(case: &mut Case) {
    if case.tiles.iter().all(|tile| tile.cells.len() > 1) {
        case.tiles
            .extend(distinct_tiles(vec![vec![(0, 0)]], case.orient));
    }
}

/// Makes games with few enough tilings to list.
pub fn small_games() -> impl Strategy<Value = Game> {
    let any_size = prop_oneof![
        games(1..=4, 1..=4),
        games(4..=7, 1..=2),
        games(3..=3, 3..=3)
    ];
    any_size.prop_filter("too many tilings", |game| {
        let mut plain = game.case.problem();
        plain.pack = game.pack || game.rules.contains(&Maximal);
        plain.count().unwrap() <= UBig::from(3000_u32)
    })
}

/// Makes games with no holes, no supplies, and free ends.
pub fn strips(rows: RangeInclusive<usize>) -> impl Strategy<Value = Game> {
    games(rows, 1..=3).prop_map(|mut game| {
        let case = &mut game.case;
        case.free = all_cells(case.rows, case.cols).collect();
        case.tiles
            .iter_mut()
            .for_each(|tile| tile.supply = UNLIMITED);
        if case.wrap != Wrap::Flat {
            case.wrap = Wrap::Cylinder;
        }
        game
    })
}

#[derive(Clone, Copy, Debug)]
pub enum Question {
    Count,
    ByCopies,
    Fewest,
    Most,
    Sum,
}

pub fn questions() -> impl Strategy<Value = Question> {
    use Question::{ByCopies, Count, Fewest, Most, Sum};
    select(&[Count, ByCopies, Fewest, Most, Sum][..])
}

impl Question {
    pub fn ask(self, problem: &mut Problem, counted: By) {
        match self {
            Self::Count => {}
            Self::Sum => problem.sum = Some(counted),
            _ => problem.by = Some(counted),
        }
        problem.fewest = matches!(self, Self::Fewest);
        problem.most = matches!(self, Self::Most);
    }

    /// The count, and the counts by copies.
    pub fn answer(self, counts: BTreeMap<u64, UBig>, modulus: Option<u64>) -> Answer {
        let reduced =
            |count: UBig| modulus.map_or(count.clone(), |modulus| (count % modulus).into());
        let mut rows: Vec<_> = counts.into_iter().collect();
        match self {
            Self::Count | Self::ByCopies => {}
            Self::Fewest => rows.truncate(1),
            Self::Most => rows = rows.pop().into_iter().collect(),
            Self::Sum => rows
                .iter_mut()
                .for_each(|(copies, count)| *count *= *copies),
        }
        rows.iter_mut()
            .for_each(|(_, count)| *count = reduced(count.clone()));
        let total = reduced(rows.iter().map(|(_, count)| count).sum());
        match self {
            Self::Count | Self::Sum => return (total, None),
            Self::ByCopies => rows.retain(|(_, count)| !count.is_zero()),
            Self::Fewest | Self::Most => {}
        }
        (total, Some(rows))
    }
}

pub type Answer = (UBig, Option<Vec<(u64, UBig)>>);

pub fn answer(problem: &Problem, options: &Options) -> Answer {
    let outcome = problem.count_with(options).unwrap();
    (outcome.count, outcome.by)
}

fn cells_of(pieces: Vec<Piece>) -> BTreeSet<Vec<Cell>> {
    pieces.into_iter().map(|piece| piece.cells).collect()
}

fn listed(game: &Game) -> Vec<BTreeSet<Vec<Cell>>> {
    let tilings = game.tilings().into_iter();
    let cells = tilings.map(|tiling| tiling.into_iter().map(|(_, cells)| cells).collect());
    cells.collect()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_engine_gives_what_a_listing_does(
        game in small_games(),
        question in questions(),
        counted in prop::option::of(any::<Index>()),
        wants_distinct in any::<bool>(),
        modulus in moduli(),
    ) {
        let mut counted = counted.map(|tile| tile.index(game.case.tiles.len()));
        counted.take_if(|_| matches!(question, Question::Count));
        let mut problem = game.problem();
        let by = counted.map_or(By::Total, |tile| By::Tile(shape(&game.case.tiles[tile].cells)));
        question.ask(&mut problem, by);
        problem.distinct = wants_distinct && game.case.wrap == Wrap::Flat;
        problem.modulus = modulus;
        let counts = if problem.distinct {
            game.distinct_counts(counted)
        } else {
            game.counts(counted)
        };
        let expected = question.answer(counts, modulus);
        for engine in [Engine::Memo, Engine::Split, Engine::Backtrack, Engine::Search, Engine::Tree] {
            prop_assert_eq!(&answer(&problem, &with(engine)), &expected, "{}", engine);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_engines_agree_on_boards_whose_rows_recur(
        game in games(9..=26, 2..=3),
        question in questions(),
        wants_distinct in any::<bool>(),
    ) {
        let is_maximal_in_a_ring = game.rules == [Maximal] && game.case.wrap != Wrap::Flat;
        let has_large_tile = game.case.tiles.iter().any(|tile| tile.cells.len() > 2);
        prop_assume!(!(is_maximal_in_a_ring && has_large_tile));
        let mut problem = game.problem();
        question.ask(&mut problem, By::Total);
        problem.distinct = wants_distinct && game.case.wrap == Wrap::Flat;
        let mut verifying = with(Engine::Split);
        verifying.verify = true;
        prop_assert_eq!(answer(&problem, &verifying), answer(&problem, &with(Engine::Memo)));
    }

    #[test]
    fn tilings_are_listed_once_and_drawn_from_among_them(game in small_games()) {
        let mut expected = listed(&game);
        expected.sort();
        let problem = game.problem();
        let tilings = problem.tilings(&Options::default()).unwrap();
        let mut found: Vec<_> = tilings.map(|tiling| cells_of(tiling.unwrap())).collect();
        found.sort();
        prop_assert_eq!(&found, &expected);
        let draws: Vec<_> = problem.samples(1, &Options::default()).unwrap().take(5).collect();
        prop_assert_eq!(draws.is_empty(), expected.is_empty());
        for draw in draws {
            prop_assert!(expected.contains(&cells_of(draw.unwrap())));
        }
    }

    #[test]
    fn shards_merge_to_the_count(game in small_games(), question in questions()) {
        let mut problem = game.problem();
        question.ask(&mut problem, By::Total);
        let options = with(Engine::Split);
        let shards = [0, 1].map(|index| problem.count_shard(index, 2, &options).unwrap());
        let merged = Shard::merge(&shards).unwrap();
        prop_assert_eq!((merged.count, merged.by), question.answer(game.counts(None), None));
    }

    #[test]
    fn one_scan_gives_each_length(
        game in strips(6..=9),
        question in questions(),
        engine in select(&[Engine::Auto, Engine::Split][..]),
    ) {
        let mut problem = game.problem();
        question.ask(&mut problem, By::Total);
        let mut found = Vec::new();
        let visit = |_, outcome: tilecount::Outcome| {
            found.push((outcome.count, outcome.by));
            ControlFlow::Continue(())
        };
        problem.count_each_length(Side::Rows, &with(engine), visit).unwrap();
        prop_assert_eq!(found.len(), game.case.rows);
        for (rows, found) in (1..).zip(found) {
            problem.board = Board::rectangle(rows, game.case.cols as u64);
            prop_assert_eq!(found, answer(&problem, &with(Engine::Memo)), "{} rows", rows);
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_recurrence_gives_the_counts_of_a_strip(mut game in strips(20..=24)) {
        game.case.tiles.retain(|tile| tile.cells.len() <= 3);
        game.colours.iter_mut().for_each(|colours| *colours = 9.min(*colours));
        let mut problem = game.problem();
        let recurrence = Recurrence::of(&problem, &Options::default()).unwrap();
        let mut terms: Vec<IBig> = recurrence.initial.into_iter().map(IBig::from).collect();
        while terms.len() <= game.case.rows {
            let earlier = recurrence.coefficients.iter().zip(terms.iter().rev());
            terms.push(earlier.map(|(coefficient, term)| coefficient * term).sum());
        }
        for rows in [0, 1, 2, 3, game.case.rows] {
            problem.board = Board::rectangle(rows as u64, game.case.cols as u64);
            for engine in [Engine::Memo, Engine::Recurrence] {
                let count = IBig::from(answer(&problem, &with(engine)).0);
                prop_assert_eq!(&count, &terms[rows], "{} rows by {}", rows, engine);
            }
        }
    }
}

fn with_settings(size: &str, tiles: &str, rules: &[Rule], weights: &[&str]) -> Problem {
    let mut problem = problem(size, tiles);
    problem.rules = rules.to_vec();
    problem.weights = weights.iter().map(|text| text.parse().unwrap()).collect();
    problem
}

#[test]
fn draws_are_in_proportion_to_weight() {
    let problem = with_settings("2x3", "monomino,domino", &[Tatami], &["domino=3"]);
    let total = problem.count().unwrap().to_f64().value();
    const DRAWS: usize = 8000;
    let mut seen: BTreeMap<_, f64> = BTreeMap::new();
    for tiling in problem.samples(5, &Options::default()).unwrap().take(DRAWS) {
        *seen.entry(cells_of(tiling.unwrap())).or_default() += 1.0;
    }
    assert_eq!(seen.len(), 13);
    let deviation = |(tiling, times): (&BTreeSet<Vec<Cell>>, &f64)| {
        let dominoes = tiling.iter().filter(|cells| cells.len() == 2).count();
        let expected = DRAWS as f64 * 3_f64.powi(dominoes as i32) / total;
        (times - expected).powi(2) / expected
    };
    // With 12 degrees of freedom, a fair draw passes this once in a thousand times.
    assert!(seen.iter().map(deviation).sum::<f64>() < 32.9);
}

#[test]
fn wide_boards_are_drawn_under_their_rules() {
    for (size, tiles, rule) in [
        ("14x14", "monomino,domino", Tatami),
        ("10x10", "domino", FaultFree),
        ("8x8", "domino", Maximal),
    ] {
        let problem = with_settings(size, tiles, &[rule], &["domino=2"]);
        let side = problem.board.size().rows as usize;
        let game = Game {
            case: Case {
                rows: side,
                cols: side,
                free: all_cells(side, side).collect(),
                tiles: distinct_tiles(vec![vec![(0, 0), (0, 1)]], Orient::Free),
                orient: Orient::Free,
                wrap: Wrap::Flat,
            },
            pack: false,
            rules: vec![rule],
            colours: vec![1],
        };
        for draw in problem.samples(3, &Options::default()).unwrap().take(5) {
            let tiling = draw
                .unwrap()
                .into_iter()
                .map(|piece| (0, piece.cells))
                .collect();
            assert!(game.obeys(rule, &tiling, &crate::brute::placements(&game.case)));
        }
    }
}

#[test]
fn a_weight_is_the_counts_by_copies_times_its_powers() {
    for (size, tiles, tile, colours) in [
        ("14x14", "monomino,domino", "domino", 3),
        ("13x11", "monomino,domino", "domino", 2),
        ("13x12", "monomino,domino", "monomino", 5),
        ("12x12", "1x1,2x2", "2x2", 1000),
        ("8x9", "monomino,domino", "domino", u64::MAX),
        ("9x9", "bars", "total", 2),
        ("7x8", "rectangles", "total", 3),
        ("5x5", "bars", "1x3", 2),
        ("12x12", "trominoes", "L3", 2),
    ] {
        let mut by_copies = problem(size, tiles);
        by_copies.by = Some(tile.parse().unwrap());
        let counts = answer(&by_copies, &Options::default()).1.unwrap();
        let term =
            |(copies, count): &(u64, UBig)| UBig::from(colours).pow(*copies as usize) * count;
        let weighted = with_settings(size, tiles, &[], &[&format!("{tile}={colours}")]);
        assert_eq!(
            weighted.count().unwrap(),
            counts.iter().map(term).sum(),
            "{size}"
        );

        let mut summed = problem(size, tiles);
        summed.sum = by_copies.by;
        let copies = counts.iter().map(|(copies, count)| count * *copies);
        assert_eq!(summed.count().unwrap(), copies.sum(), "{size}");
    }
}

#[test]
fn growth_is_that_of_the_fastest_part() {
    let growth = |size, rules| {
        let problem = with_settings(size, "domino", rules, &[]);
        Recurrence::of(&problem, &Options::default())
            .unwrap()
            .growth
    };
    // The counts are Narayana's cows, and then grow by the golden ratio; two rows of dominoes have
    // a fault.
    assert!((growth("1x2", &[Tatami]) - 1.465_571_231_876_768).abs() < 1e-11);
    assert!((growth("1x2", &[FaultFreeCols]) - 1.618_033_988_749_895).abs() < 1e-11);
    assert_eq!(growth("1x2", &[FaultFree]), 0.0);
}

#[test]
fn each_setting_is_part_of_a_job() {
    let changes: [fn(&mut Problem); 12] = [
        |_| {},
        |problem| problem.pack = true,
        |problem| problem.rules = vec![Maximal],
        |problem| problem.rules = vec![Tatami],
        |problem| problem.rules = vec![FaultFree],
        |problem| problem.rules = vec![FaultFreeRows],
        |problem| problem.rules = vec![FaultFreeCols],
        |problem| problem.weights = vec!["domino=2".parse().unwrap()],
        |problem| problem.weights = vec!["domino=3".parse().unwrap()],
        |problem| problem.fewest = true,
        |problem| problem.most = true,
        |problem| problem.sum = Some(By::Total),
    ];
    let problems = changes.map(|change| {
        let mut problem = problem("3x4", "domino");
        change(&mut problem);
        problem
    });
    let names = problems.iter().map(|one| one.canonical_name().unwrap());
    assert_eq!(names.collect::<BTreeSet<_>>().len(), problems.len());
    let shards = problems.map(|one| one.count_shard(0, 2, &Options::default()).unwrap());
    for shard in &shards {
        assert_eq!(
            shards
                .iter()
                .filter(|other| other.is_sibling_of(shard))
                .count(),
            1
        );
    }
}

#[test]
fn a_weight_must_name_a_tile_of_the_set() {
    let count = |tiles, weight| with_settings("2x2", tiles, &[], &[weight]).count();
    for weight in ["L3=2", "9x9=2", "pentominoes=2"] {
        assert_eq!(
            count("domino", weight).unwrap_err().kind(),
            ErrorKind::Input
        );
    }
    for weight in ["1x9=2", "pentominoes=2"] {
        assert_eq!(count("bars", weight).unwrap(), 7_u8.into());
    }
}
