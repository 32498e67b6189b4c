//! The families of tiles, against their definitions and published counts.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use proptest::prelude::*;
use tilecount::{Board, ErrorKind, IBig, Options, Orient, Recurrence, Side, TileSet, UBig, Wrap};

use crate::brute;
use crate::cases::{Case, Tile, UNLIMITED, all_cells, problem, seeded, varied};

fn number_of_tiles(list: &str, orient: Orient, size: &str) -> usize {
    let mut tiles = TileSet::parse(list).unwrap();
    tiles.orient = orient;
    tiles.names(&size.parse().unwrap()).unwrap().len()
}

/// The case with each rectangle that fits as a tile, if `is_member` holds for its sides.
fn with_rectangles(case: &Case, is_member: fn(usize, usize) -> bool, most: u64) -> Case {
    let mut tiles: Vec<Tile> = Vec::new();
    for (row, col) in all_cells(case.rows, case.cols) {
        let cells: Vec<_> = all_cells(row + 1, col + 1).collect();
        let images = brute::images(&cells, case.orient);
        let is_new = tiles.iter().all(|tile| !images.contains(&tile.cells));
        if is_new && is_member(row + 1, col + 1) {
            let supply = 0..=most;
            tiles.push(Tile { cells, supply });
        }
    }
    Case {
        tiles,
        ..case.clone()
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_range_of_sides_matches_a_listing(case in varied(1..=3, 1..=4), most in 1..9_u64) {
        let larger = Case { rows: 2, cols: 3, ..case.clone() };
        let tiles = with_rectangles(&larger, |_, _| true, most).tiles;
        let mut named = case.problem();
        named.tiles = TileSet::parse(&format!("1..2x1..3:0..{most}")).unwrap();
        named.tiles.orient = case.orient;
        let expected = brute::tilings(&Case { tiles, ..case }).len();
        prop_assert_eq!(named.count().unwrap(), UBig::from(expected));
    }

    #[test]
    fn staircases_match_a_listing_by_their_number(case in varied(1..=4, 1..=3)) {
        let staircase = |steps| Tile {
            cells: all_cells(steps, steps).filter(|(row, col)| col <= row).collect(),
            supply: UNLIMITED,
        };
        let mut tiles: Vec<_> = (1..=case.rows.min(case.cols)).map(staircase).collect();
        let domino = tiles.len();
        tiles.push(Tile { cells: vec![(0, 0), (0, 1)], supply: UNLIMITED });
        let mut expected = BTreeMap::new();
        for tiling in brute::tilings(&Case { tiles, ..case.clone() }) {
            let k = brute::copies(&tiling, None) - brute::copies(&tiling, Some(domino));
            *expected.entry(k).or_insert(UBig::ZERO) += 1_u8;
        }
        let mut named = case.problem();
        named.tiles = TileSet::parse("staircases,domino").unwrap();
        named.tiles.orient = case.orient;
        named.by = Some("staircases".parse().unwrap());
        let by = named.count_with(&Options::default()).unwrap().by.unwrap();
        prop_assert_eq!(by, Vec::from_iter(expected));
    }

    #[test]
    fn rectangles_and_bars_match_a_listing(
        case in varied(1..=3, 1..=3),
        most in prop_oneof![Just(*UNLIMITED.end()), 1..3_u64],
    ) {
        let rectangles = with_rectangles(&case, |_, _| true, most);
        let bars = with_rectangles(&case, |rows, cols| rows == 1 || cols == 1, most);
        for (name, listed) in [("rectangles", rectangles), ("bars", bars)] {
            let mut named = case.problem();
            named.tiles = TileSet::parse(&format!("{name}:0..{most}")).unwrap();
            named.tiles.orient = case.orient;
            let expected = UBig::from(brute::tilings(&listed).len());
            prop_assert_eq!(named.count().unwrap(), expected, "{}", name);
        }
    }
}

#[test]
fn a_family_has_a_tile_for_each_shape_that_orient_tells_apart() {
    let families = [
        ("1-ominoes", [1, 1, 1]),
        ("5-Ominoes", [12, 18, 63]),
        ("heptominoes", [108, 196, 760]),
        ("octominoes", [369, 704, 2725]),
        ("Rectangles", [12, 12, 15]),
        ("bars", [5, 5, 7]),
        ("bars,rectangles,domino", [12, 12, 15]),
    ];
    for (list, expected) in families {
        let orients = [Orient::Free, Orient::Rotate, Orient::Fixed];
        let found = orients.map(|orient| number_of_tiles(list, orient, "3x5"));
        assert_eq!(found, expected, "{list}");
    }
    assert_eq!(number_of_tiles("10-ominoes", Orient::Free, "3x5"), 4655);
}

#[test]
fn a_family_that_is_too_large_is_refused() {
    let kind_of_error = |list| TileSet::parse(list).unwrap_err().kind();
    assert_eq!(kind_of_error("11-ominoes"), ErrorKind::Size);
    assert_eq!(kind_of_error("0-ominoes"), ErrorKind::Input);
    assert_eq!(kind_of_error("n-ominoes"), ErrorKind::Input);
    for list in ["rectangles", "bars"] {
        let tiles = TileSet::parse(list).unwrap();
        let huge = Board::rectangle(u64::MAX, u64::MAX);
        assert_eq!(tiles.names(&huge).unwrap_err().kind(), ErrorKind::Size);
        let empty = Board::rectangle(u64::MAX, 0);
        assert!(tiles.names(&empty).unwrap().is_empty());
    }
}

#[test]
fn a_family_with_no_end_has_no_recurrence() {
    let bars = TileSet::parse("bars").unwrap();
    let found = Recurrence::find(2, &bars, Wrap::Flat, &Options::default());
    assert_eq!(found.unwrap_err().kind(), ErrorKind::Input);
}

/// The one cell of 1x1 has a tiling by `bars:1`, but none by the bars of a longer board.
#[test]
fn lengths_that_demand_different_tiles_do_not_share_a_scan() {
    let options = Options::default();
    let go_on = |_, _| ControlFlow::Continue(());
    let shared = problem("5x1", "bars:1").count_each_length(Side::Rows, &options, go_on);
    assert_eq!(shared.unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(problem("1x1", "bars:1").count().unwrap(), UBig::ONE);
}

#[test]
fn each_kind_of_family_can_be_counted_by() {
    for (family, members) in [
        ("trominoes", 2_u64),
        ("bars", 3),
        ("rectangles", 4),
        ("2..3x1..2", 3),
        ("staircases", 2),
    ] {
        let mut problem = problem("2x9", "1x1:1,1x2:1,1x3:1,L3:1,2x2:1,P5:1");
        problem.by = Some(family.parse().unwrap());
        let by = problem.count_with(&Options::default()).unwrap().by.unwrap();
        assert_eq!((by.len(), by[0].0), (1, members), "{family}");
    }
    let mut problem = problem("4x4", "domino");
    problem.by = Some("trominoes".parse().unwrap());
    assert_eq!(problem.count().unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn a_recurrence_in_steps_gives_every_nth_count() {
    let options = Options::default();
    for (cols, list) in [
        (3, "domino"),
        (4, "1x1,2x2"),
        (3, "L3"),
        (2, "3x3"),
        (4, "staircases"),
    ] {
        let tiles = TileSet::parse(list).unwrap();
        let of_all = Recurrence::find(cols, &tiles, Wrap::Flat, &options).unwrap();
        for step in 1..=4 {
            let stepped = of_all.clone().step_by(step, &options).unwrap();
            assert!(stepped.coefficients.len() <= of_all.coefficients.len());
            let count = |n: usize| {
                let size = format!("{}x{cols}", n as u64 * step);
                problem(&size, list).count().unwrap()
            };
            let counts: Vec<_> = (0..stepped.initial.len() + 3).map(count).collect();
            assert!(counts.starts_with(&stepped.initial), "{list} {step}");
            for n in stepped.initial.len()..counts.len() {
                let pairs = stepped.coefficients.iter().zip(counts[..n].iter().rev());
                let predicted: IBig = pairs.map(|(c, a)| c * a).sum();
                assert_eq!(predicted, counts[n].clone().into(), "{list} {step} {n}");
            }
        }
    }
}
