use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{Bitboard, Cell, Options, Orient, Wrap, compose};

use crate::brute;
use crate::cases::{Case, Tile, UNLIMITED, orients, seeded, shape, shapes};

proptest! {
    #![proptest_config(seeded(600))]

    /// The copies lie at a word's edge or a row's end. Any that overlap or run over into the next row spoil the shape.
    #[test]
    fn composing_matches_a_listing(
        small in shapes(),
        orient in orients(),
        cols in select(&[6_usize, 63, 64, 65, 128, 129][..]),
        laid in prop::collection::vec((0..3_usize, 0..6_usize, 0..8_usize), 1..5),
        copies in prop::option::of(1..4_u64),
    ) {
        let images: Vec<_> = brute::images(&small, orient).into_iter().collect();
        let place = |&(top, back, image): &(usize, usize, usize)| {
            images[image % images.len()].iter().map(move |(row, col)| (top + row) * cols + cols - 1 - back + col)
        };
        let free: BTreeSet<Cell> = laid.iter().flat_map(place).map(|at| (at / cols, at % cols)).collect();
        let large = Bitboard::from_fn(7, cols, |row, col| free.contains(&(row, col))).unwrap();
        let tiles = vec![Tile { cells: small.clone(), supply: copies.map_or(UNLIMITED, |copies| copies..=copies) }];
        let ways = brute::tilings(&Case { rows: 7, cols, free, tiles, orient, wrap: Wrap::Flat });
        match compose(&large, &shape(&small), copies, orient, &Options::default()).unwrap() {
            Some(pieces) => prop_assert!(ways.contains(&pieces.into_iter().map(|cells| (0, cells)).collect())),
            None => prop_assert!(ways.is_empty()),
        }
    }
}

#[test]
fn shapes_may_be_wider_than_a_word() {
    let comb = |left: usize| {
        (0..150).flat_map(move |tooth| [(0, left + 2 * tooth), (1, left + 2 * tooth)])
    };
    let (small, large) = (
        shape(&comb(0).collect::<Vec<_>>()),
        Bitboard::from_fn(2, 300, |_, _| true).unwrap(),
    );
    let pieces = compose(&large, &small, Some(2), Orient::Fixed, &Options::default())
        .unwrap()
        .unwrap();
    assert_eq!(
        pieces[1].iter().copied().collect::<BTreeSet<_>>(),
        comb(1).collect()
    );
}

#[test]
fn a_search_that_would_never_end_is_handed_to_the_dp() {
    let mutilated =
        Bitboard::from_fn(14, 14, |row, col| row + col != 0 && row + col != 26).unwrap();
    assert_eq!(
        compose(
            &mutilated,
            &"domino".parse().unwrap(),
            None,
            Orient::Free,
            &Options::default()
        )
        .unwrap(),
        None
    );
}
