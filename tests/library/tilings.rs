use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use tilecount::{Board, Cell, Engine, Options, Piece, Problem, TileSet};

use crate::brute;
use crate::cases::{problem, seeded, varied, with};

fn cells(tiling: tilecount::Result<Vec<Piece>>) -> Vec<Vec<Cell>> {
    tiling
        .unwrap()
        .into_iter()
        .map(|piece| piece.cells)
        .collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn listing_and_sampling_give_real_tilings(case in varied(1..=3, 1..=4), seed: u64, is_split: bool) {
        let strip = |tiling: brute::Tiling| tiling.into_iter().map(|(_, cells)| cells).collect::<Vec<_>>();
        let mut expected: Vec<_> = brute::tilings(&case).into_iter().map(strip).collect();
        let mut listed: Vec<_> = case.problem().tilings(&Options::default()).unwrap().map(cells).collect();
        expected.sort();
        listed.sort();
        prop_assert_eq!(&listed, &expected);
        let options = with(if is_split { Engine::Split } else { Engine::Auto });
        let samples: Vec<_> = case.problem().samples(seed, &options).unwrap().take(5).map(cells).collect();
        prop_assert_eq!(samples.len(), if expected.is_empty() { 0 } else { 5 });
        prop_assert!(samples.iter().all(|sample| expected.contains(sample)));
    }
}

/// Whether Pearson's statistic is within four standard deviations of its mean.
fn fits(observed_and_expected: impl ExactSizeIterator<Item = (f64, f64)>) -> bool {
    let freedom = observed_and_expected.len() as f64 - 1.0;
    let statistic: f64 = observed_and_expected
        .map(|(seen, due)| (seen - due).powi(2) / due)
        .sum();
    (statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt()
}

#[test]
fn samples_are_uniform() {
    let rooms = Problem::new(
        Board::read(b"...#...\n...#...\n...#.##", None)
            .unwrap()
            .value,
        TileSet::squares([1, 2]).unwrap(),
    );
    for problem in [
        problem("4x5", "domino"),
        problem("4x4", "1x1,2x2,3x3"),
        problem("4x5", "L3:2,1x1:2,2x2"),
        rooms,
    ] {
        for engine in [Engine::Memo, Engine::Split] {
            let (tilings, mut seen) = (
                usize::try_from(problem.count().unwrap()).unwrap(),
                BTreeMap::new(),
            );
            for sample in problem
                .samples(1, &with(engine))
                .unwrap()
                .take(40 * tilings)
            {
                *seen.entry(cells(sample)).or_insert(0.0) += 1.0;
            }
            assert_eq!(seen.len(), tilings);
            assert!(
                fits(seen.values().map(|&times| (times, 40.0))),
                "{problem:?} on {engine}"
            );
        }
    }
}

#[test]
fn a_large_sample_covers_its_board_and_follows_its_seed_alone() {
    let draw = |seed: u64, threads: usize| {
        let mut options = Options::default();
        options.threads = Some(threads);
        cells(
            problem("20x20", "1x1,2x2")
                .samples(seed, &options)
                .unwrap()
                .next()
                .unwrap(),
        )
    };
    let covered = draw(5, 1).concat();
    assert_eq!(
        (covered.len(), covered.iter().collect::<BTreeSet<_>>().len()),
        (400, 400)
    );
    assert_eq!(draw(5, 1), draw(5, 3));
    assert_ne!(draw(5, 1), draw(6, 1));
}
