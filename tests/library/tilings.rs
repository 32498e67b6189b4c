//! Drawing and listing tilings.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use tilecount::{Bitboard, Board, Cell, Engine, ErrorKind, Options, Piece, Problem, TileSet};

use crate::brute;
use crate::cases::{problem, seeded, varied, with};

type Tiling = Vec<Vec<Cell>>;

fn cells(tiling: tilecount::Result<Vec<Piece>>) -> Tiling {
    let pieces = tiling.unwrap().into_iter();
    pieces.map(|piece| piece.cells).collect()
}

fn first_draw(problem: &Problem, seed: u64, options: &Options) -> tilecount::Result<Tiling> {
    Ok(cells(problem.samples(seed, options)?.next().unwrap()))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn listing_and_sampling_give_real_tilings(case in varied(1..=3, 1..=4), seed: u64) {
        let without_tiles = |tiling: brute::Tiling| -> Tiling {
            tiling.into_iter().map(|(_, cells)| cells).collect()
        };
        let mut expected: Vec<_> = brute::tilings(&case).into_iter().map(without_tiles).collect();
        expected.sort();
        let options = Options::default();
        let mut listed: Vec<_> = case.problem().tilings(&options).unwrap().map(cells).collect();
        listed.sort();
        prop_assert_eq!(&listed, &expected);

        let samples = case.problem().samples(seed, &options).unwrap();
        let samples: Vec<_> = samples.take(5).map(cells).collect();
        prop_assert_eq!(samples.len(), if expected.is_empty() { 0 } else { 5 });
        prop_assert!(samples.iter().all(|sample| expected.contains(sample)));
    }
}

/// Whether Pearson's statistic is within four standard deviations of its mean.
fn fits(observed: &[f64], expected: f64) -> bool {
    let freedom = observed.len() as f64 - 1.0;
    let deviations = observed.iter().map(|seen| (seen - expected).powi(2));
    let statistic = deviations.sum::<f64>() / expected;
    (statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt()
}

/// Boards this small are drawn by `memo`. The solver's own tests show that `split` ranks alike.
#[test]
fn samples_are_uniform() {
    const DRAWS_PER_TILING: usize = 40;
    let rooms = Board::read(b"...#...\n...#...\n...#.##", None).unwrap();
    for problem in [
        problem("4x5", "domino"),
        problem("4x4", "1x1,2x2,3x3"),
        problem("4x5", "L3:2,1x1:2,2x2"),
        Problem::new(rooms.value, TileSet::squares([1, 2]).unwrap()),
    ] {
        let tilings = usize::try_from(problem.count().unwrap()).unwrap();
        let samples = problem.samples(1, &Options::default()).unwrap();
        let mut times_seen = BTreeMap::new();
        for sample in samples.take(DRAWS_PER_TILING * tilings) {
            *times_seen.entry(cells(sample)).or_insert(0.0) += 1.0;
        }
        let observed: Vec<_> = times_seen.into_values().collect();
        assert_eq!(observed.len(), tilings);
        assert!(fits(&observed, DRAWS_PER_TILING as f64), "{problem:?}");
    }
}

#[test]
fn a_large_sample_covers_its_board_and_follows_its_seed_alone() {
    let problem = problem("20x20", "1x1,2x2");
    let draw = |seed: u64, threads: usize, engine: Engine| {
        let mut options = with(engine);
        options.threads = Some(threads);
        first_draw(&problem, seed, &options).unwrap()
    };
    let usual = draw(5, 1, Engine::Auto);
    let covered = usual.concat();
    assert_eq!(covered.len(), 400);
    assert_eq!(covered.iter().collect::<BTreeSet<_>>().len(), 400);
    assert_eq!(usual, draw(5, 3, Engine::Memo));
    assert_ne!(usual, draw(6, 1, Engine::Auto));
}

#[test]
fn a_draw_is_the_same_in_any_memory_that_it_fits() {
    // Two small rooms far apart, so that finding the regions takes more than drawing in them.
    let is_free = |row: usize, col: usize| col < 4 && !(4..196).contains(&row);
    let rooms = Bitboard::from_fn(200, 1000, is_free).unwrap();
    let problem = Problem::new(rooms.into(), TileSet::squares([1, 2]).unwrap());
    let usual = first_draw(&problem, 3, &Options::default()).unwrap();
    let mut options = Options::default();
    let mut budgets_that_fit = 0;
    for mebibytes in [1, 2, 4, 8, 16] {
        options.memory = Some(mebibytes << 20);
        match first_draw(&problem, 3, &options) {
            Ok(draw) => {
                assert_eq!(draw, usual, "in {mebibytes} MiB");
                budgets_that_fit += 1;
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::Memory),
        }
    }
    assert!(budgets_that_fit > 0);
}

#[test]
fn tilings_can_be_taken_on_another_thread() {
    fn count_elsewhere(tilings: impl Iterator + Send + Sync + 'static) -> usize {
        std::thread::spawn(|| tilings.count()).join().unwrap()
    }
    let problem = problem("2x3", "domino");
    let options = Options::default();
    assert_eq!(count_elsewhere(problem.tilings(&options).unwrap()), 3);
    assert_eq!(
        count_elsewhere(problem.samples(0, &options).unwrap().take(5)),
        5
    );
}

#[test]
fn a_long_list_remembers_none_of_its_tilings() {
    let mut options = Options::default();
    options.memory = Some(1 << 20);
    let listed = problem("6x8", "domino").tilings(&options).unwrap();
    assert_eq!(listed.map(cells).count(), 167_089);
}

#[test]
fn a_list_that_backtracking_would_never_end_is_shown_to_be_empty() {
    // Only a count shows in good time that the L tetromino needs an area that 8 divides.
    let mut listed = problem("6x102", "L4").tilings(&Options::default()).unwrap();
    assert!(listed.next().is_none());
}
