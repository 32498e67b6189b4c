//! Möbius strips and Klein bottles.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{Engine, Options, Orient, TileSet, UBig, Wrap};

use crate::brute;
use crate::cases::{Case, ENGINES, distinct_tiles, problem, seeded, varied, with};

fn twisted(
    rows: RangeInclusive<usize>,
    cols: RangeInclusive<usize>,
) -> impl Strategy<Value = Case> {
    let wraps = select(&[Wrap::Mobius, Wrap::Klein][..]);
    (varied(rows, cols), wraps).prop_map(|(case, wrap)| {
        let shapes = case.tiles.iter().map(|tile| tile.cells.clone());
        let mut tiles = distinct_tiles(shapes.collect(), Orient::Free);
        for (tile, given) in tiles.iter_mut().zip(&case.tiles) {
            tile.supply = given.supply.clone();
        }
        let orient = Orient::Free;
        Case {
            wrap,
            orient,
            tiles,
            ..case
        }
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_engine_and_draw_matches_a_listing(
        case in prop_oneof![twisted(1..=3, 1..=3), twisted(4..=5, 1..=2), twisted(1..=2, 4..=5)],
    ) {
        let listed = brute::tilings(&case);
        let problem = case.problem();
        for engine in ENGINES {
            let count = problem.count_with(&with(engine)).unwrap().count;
            prop_assert_eq!(count, UBig::from(listed.len()), "{}", engine);
        }
        for tiling in problem.samples(1, &Options::default()).unwrap().take(2) {
            let drawn: Vec<_> = tiling.unwrap().into_iter().map(|piece| piece.cells).collect();
            let is_drawn = |tiling: &brute::Tiling| tiling.iter().map(|piece| &piece.1).eq(&drawn);
            prop_assert!(listed.iter().any(is_drawn));
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The seam is no special place, so the holes may slide round, and come back upside down.
    #[test]
    fn sliding_the_board_round_keeps_the_count(
        case in prop_oneof![twisted(14..=25, 2..=2), twisted(2..=2, 10..=14), twisted(3..=4, 3..=4)],
    ) {
        let slide = |&(row, col): &(usize, usize)| match col {
            0 => (case.rows - 1 - row, case.cols - 1),
            _ => (row, col - 1),
        };
        let free: BTreeSet<_> = case.free.iter().map(slide).collect();
        let expected = case.problem().count_with(&with(Engine::Memo)).unwrap().count;
        let mut options = with(Engine::Split);
        options.verify = true;
        let slid = Case { free, ..case };
        prop_assert_eq!(slid.problem().count_with(&options).unwrap().count, expected);
    }
}

#[test]
fn a_square_wider_than_the_strip_may_go_round_twice() {
    let mut problem = problem("8x2", "4x4");
    problem.wrap = Wrap::Mobius;
    let listed = problem.count().unwrap();
    assert_eq!(listed, 4_u8.into());
    problem.tiles = TileSet::default();
    problem.tiles.add_squares("3..4").unwrap();
    assert_eq!(problem.count().unwrap(), listed);
}

#[test]
fn a_tile_must_come_round_as_one_that_counts_the_same() {
    for (tiles, is_allowed) in [
        ("L4", false),
        ("L4,J4", true),
        ("L4:2,J4:2", false),
        ("T4:4", true),
    ] {
        let mut problem = problem("4x4", tiles);
        problem.wrap = Wrap::Klein;
        problem.tiles.orient = Orient::Rotate;
        assert_eq!(problem.count().is_ok(), is_allowed, "{tiles}");
    }
}

#[test]
fn a_tile_that_lies_only_across_the_seam_keeps_its_mirror_image() {
    for wrap in [Wrap::Mobius, Wrap::Klein] {
        for holes in 0..1 << 9 {
            let mut problem = problem("3x3", "S4,Z4,monomino");
            (problem.wrap, problem.tiles.orient) = (wrap, Orient::Rotate);
            for cell in (0..9).filter(|cell| holes >> cell & 1 == 1) {
                let (row, col) = (cell / 3, cell % 3);
                problem.board.remove(row..=row, col..=col).unwrap();
            }
            let by_search = problem.count_with(&with(Engine::Backtrack)).unwrap().count;
            assert_eq!(problem.count().unwrap(), by_search, "{}", problem.board);
        }
    }
}
