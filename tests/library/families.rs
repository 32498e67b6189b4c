//! The families of tiles, against their definitions and published counts.

use std::ops::ControlFlow;

use proptest::prelude::*;
use tilecount::{Board, ErrorKind, Options, Orient, Recurrence, Side, TileSet, UBig, Wrap};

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
