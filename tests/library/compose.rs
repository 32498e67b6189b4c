//! Making one shape from copies of another.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{Bitboard, Cell, Options, Orient, Wrap, compose};

use crate::brute;
use crate::cases::{Case, Tile, UNLIMITED, orients, seeded, shape, shapes};

/// This many rows hold the tallest shape at its lowest, and what runs over into the next row.
const ROWS: usize = 7;

/// Where to lay a copy of the small shape.
#[derive(Clone, Copy, Debug)]
struct Spot {
    top: usize,
    /// How far its left side is from the last column.
    back: usize,
    image: usize,
}

fn spots() -> impl Strategy<Value = Spot> {
    (0..3_usize, 0..6_usize, 0..8_usize).prop_map(|(top, back, image)| Spot { top, back, image })
}

/// The cells of a copy at each spot. What passes the end of a row comes in at the start of the
/// next.
fn lay(small: &[Cell], orient: Orient, spots: &[Spot], cols: usize) -> BTreeSet<Cell> {
    let images: Vec<_> = brute::images(small, orient).into_iter().collect();
    let mut cells = BTreeSet::new();
    for spot in spots {
        let left = cols - 1 - spot.back;
        for (row, col) in &images[spot.image % images.len()] {
            let index = (spot.top + row) * cols + left + col;
            cells.insert((index / cols, index % cols));
        }
    }
    cells
}

proptest! {
    #![proptest_config(seeded(600))]

    /// The copies lie at a word's edge or a row's end. Any that overlap or run over into the next
    /// row spoil the shape.
    #[test]
    fn composing_matches_a_listing(
        small in shapes(),
        orient in orients(),
        cols in select(&[6_usize, 63, 64, 65, 128, 129][..]),
        spots in prop::collection::vec(spots(), 1..5),
        copies in prop::option::of(1..4_u64),
    ) {
        let free = lay(&small, orient, &spots, cols);
        let large = Bitboard::from_fn(ROWS, cols, |row, col| free.contains(&(row, col))).unwrap();
        let found = compose(&large, &shape(&small), copies, orient, &Options::default()).unwrap();

        let supply = copies.map_or(UNLIMITED, |copies| copies..=copies);
        let tiles = vec![Tile { cells: small, supply }];
        let case = Case { rows: ROWS, cols, free, tiles, orient, wrap: Wrap::Flat };
        let tilings = brute::tilings(&case);
        match found {
            Some(pieces) => {
                let tiling = pieces.into_iter().map(|cells| (0, cells)).collect();
                prop_assert!(tilings.contains(&tiling));
            }
            None => prop_assert!(tilings.is_empty()),
        }
    }
}

#[test]
fn shapes_may_be_wider_than_a_word() {
    // A comb has every other column of a 2x300 rectangle from `left` on, in row-major order.
    let comb = |left: usize| -> BTreeSet<Cell> {
        let teeth = (left..300).step_by(2);
        teeth.flat_map(|col| [(0, col), (1, col)]).collect()
    };
    let small = shape(&Vec::from_iter(comb(0)));
    let large = Bitboard::from_fn(2, 300, |_, _| true).unwrap();
    let found = compose(&large, &small, Some(2), Orient::Fixed, &Options::default());
    let pieces = found.unwrap().unwrap();
    assert_eq!(BTreeSet::from_iter(pieces[1].clone()), comb(1));
}

#[test]
fn a_search_that_would_never_end_is_handed_to_the_engines() {
    // Neither the area nor a chessboard rules this out, so only a count can.
    let strip = Bitboard::from_fn(6, 102, |_, _| true).unwrap();
    let found = compose(
        &strip,
        &"L4".parse().unwrap(),
        None,
        Orient::Free,
        &Options::default(),
    );
    assert_eq!(found.unwrap(), None);
}
