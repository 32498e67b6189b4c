//! The growth of strips, against their exact recurrences, exact counts and closed forms.

use std::f64::consts::PI;

use proptest::prelude::*;
use tilecount::Rule::{FaultFree, FaultFreeCols, Maximal, Tatami};
use tilecount::{
    Board, By, ErrorKind, Growth, IBig, Lattice, Options, Orient, Problem, Recurrence, TileSet,
    UBig, Wrap,
};

use crate::cases::{problem, seeded, shape};
use crate::rules::strips;

/// A recurrence's growth, or a closed form in floats, is right to this share.
const SLACK: f64 = 2e-13;

fn growth(problem: &Problem) -> Growth {
    Growth::of(problem, &Options::default()).unwrap()
}

fn weighted(problem: &Problem, weights: &[(&str, f64)]) -> tilecount::Result<Growth> {
    let parsed = |&(tiles, factor): &(&str, f64)| (tiles.parse().unwrap(), factor);
    let weights: Vec<_> = weights.iter().map(parsed).collect();
    Growth::with_weights(problem, &weights, &Options::default())
}

#[track_caller]
fn assert_brackets(found: Growth, truth: f64) {
    let Growth { lower, upper, .. } = found;
    let is_within = lower <= truth * (1.0 + SLACK) && truth * (1.0 - SLACK) <= upper;
    assert!(is_within, "{found:?} misses {truth}");
    assert!(upper <= lower * (1.0 + 1e-12), "{found:?} is loose");
}

/// Reads the period from which of the recurrence's far terms are 0.
fn period_of(recurrence: &Recurrence) -> u64 {
    /// No strip here has a longer period than half of this, or settles later.
    const TERMS: usize = 120;

    let mut terms: Vec<IBig> = recurrence.initial.iter().cloned().map(IBig::from).collect();
    while terms.len() < recurrence.initial.len() + 2 * TERMS {
        let earlier = recurrence.coefficients.iter().zip(terms.iter().rev());
        terms.push(earlier.map(|(coefficient, term)| coefficient * term).sum());
    }
    let is_zero: Vec<_> = terms.iter().rev().take(TERMS).map(IBig::is_zero).collect();
    let repeats = |&shift: &usize| is_zero[shift..] == is_zero[..TERMS - shift];
    match is_zero.contains(&false) {
        true => (1..).find(repeats).unwrap() as u64,
        false => 0,
    }
}

#[track_caller]
fn assert_is_as_recurrence(problem: &Problem) {
    let recurrence = Recurrence::of(problem, &Options::default()).unwrap();
    let found = growth(problem);
    assert_brackets(found, recurrence.growth);
    assert_eq!(found.period, period_of(&recurrence));
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_growth_is_that_of_the_recurrence(mut game in strips(1..=1)) {
        game.case.tiles.retain(|tile| tile.cells.len() <= 3);
        game.colours.iter_mut().for_each(|colours| *colours = 9.min(*colours));
        assert_is_as_recurrence(&game.problem());
    }

    /// Each cell is covered once, so a factor for each cell is one for each row.
    #[test]
    fn real_weights_scale_a_growth(mut game in strips(1..=1), per_cell in 0.01..30.0_f64) {
        game.case.tiles.retain(|tile| tile.cells.len() <= 3);
        game.colours.iter_mut().for_each(|colours| *colours = 9.min(*colours));
        game.pack = false;
        game.rules.retain(|&rule| rule != Maximal);
        let problem = game.problem();
        let mut weights = Vec::new();
        for (tile, &colours) in game.case.tiles.iter().zip(&game.colours) {
            let factor = colours as f64 * per_cell.powi(tile.cells.len() as i32);
            weights.push((By::Tile(shape(&tile.cells)), factor));
        }
        let found = Growth::with_weights(&problem, &weights, &Options::default()).unwrap();
        let whole = Recurrence::of(&problem, &Options::default()).unwrap().growth;
        assert_brackets(found, whole * per_cell.powi(game.case.cols as i32));
    }
}

#[test]
fn periods_sectors_and_dead_ends_are_as_in_the_recurrence() {
    for (size, tiles, wrap, rules) in [
        ("1x7", "domino", Wrap::Flat, &[][..]),
        ("1x6", "domino", Wrap::Cylinder, &[]),
        ("1x7", "1x4", Wrap::Flat, &[]),
        ("1x5", "1x3", Wrap::Cylinder, &[]),
        ("1x7", "2x2,3x3", Wrap::Flat, &[]),
        ("1x8", "T4", Wrap::Flat, &[]),
        ("1x6", "T4", Wrap::Cylinder, &[]),
        ("1x6", "S4", Wrap::Cylinder, &[]),
        ("1x4", "S4,4x4", Wrap::Cylinder, &[]),
        ("1x5", "2x2", Wrap::Flat, &[]),
        ("1x5", "domino", Wrap::Flat, &[Tatami]),
        ("1x4", "1x1,domino", Wrap::Flat, &[Tatami]),
        ("1x5", "1x1,domino", Wrap::Flat, &[Tatami]),
        ("1x4", "domino", Wrap::Flat, &[FaultFree]),
        ("1x5", "domino", Wrap::Flat, &[FaultFree]),
        ("1x5", "1x1,2x2", Wrap::Flat, &[FaultFreeCols]),
        ("1x4", "2x2", Wrap::Cylinder, &[Maximal]),
    ] {
        let mut problem = problem(size, tiles);
        (problem.wrap, problem.rules) = (wrap, rules.to_vec());
        println!("{size} {tiles} {wrap:?} {rules:?}");
        assert_is_as_recurrence(&problem);
    }
}

#[test]
fn a_faster_sector_that_never_ends_level_has_no_say() {
    // The L leaves a step, which only the S can follow, and which nothing fills.
    let mut stepped = problem("1x2", "##,##/#.,.#/##/#.");
    stepped.tiles.orient = Orient::Fixed;
    assert_brackets(weighted(&stepped, &[(".#/##/#.", 9.0)]).unwrap(), 1.0);
}

#[test]
fn every_lattice_has_the_growth_of_its_recurrence() {
    for (lattice, size, tiles, cells) in [
        (Lattice::Hex, "1x3", "dihex", 3),
        (Lattice::Triangle, "1x3", "3-iamonds", 6),
        (Lattice::Cube, "1x2x3", "1x1x2", 6),
        (Lattice::Ball, "1x2x2", "2-spheres", 4),
    ] {
        let board = Board::parse_on(lattice, size).unwrap();
        let problem = Problem::new(board, TileSet::parse_on(lattice, tiles).unwrap());
        assert_is_as_recurrence(&problem);
        assert_eq!(growth(&problem).cells, cells);
    }
}

#[test]
fn dominoes_grow_as_kasteleyn_found() {
    for cols in [1, 2, 9, 12] {
        let factor = |mode: u32| {
            let cosine = (PI * f64::from(mode) / f64::from(cols + 1)).cos();
            cosine + cosine.hypot(1.0)
        };
        let found = growth(&problem(&format!("1x{cols}"), "domino"));
        assert_brackets(found, (1..=cols / 2).map(factor).product());
        assert_eq!(found.period, 1 + u64::from(cols % 2));
    }
}

#[test]
fn the_bounds_hold_the_ratio_of_two_long_counts_with_no_slack() {
    /// A float of 1 or more is a whole number of these bits.
    const BITS: usize = 52;

    for (cols, tiles) in [(14, "1x1,2x2"), (8, "1x1,domino"), (1, "1x1,domino")] {
        let cylinder = |rows: u64| {
            let mut problem = problem(&format!("{rows}x{cols}"), tiles);
            problem.wrap = Wrap::Cylinder;
            problem
        };
        let [shorter, longer] = [150, 151].map(|rows| cylinder(rows).count().unwrap());
        let found = growth(&cylinder(1));
        let times = |bound: f64| UBig::from((bound * (1_u64 << BITS) as f64) as u128) * &shorter;
        let longer = longer << BITS;
        assert!(times(found.lower) < longer && longer < times(found.upper));
    }
}

#[test]
fn weights_far_from_one_are_answered_or_refused() {
    let dimers = problem("1x8", "1x1,domino");
    // Most states then have counts that no float holds.
    assert_brackets(weighted(&dimers, &[("domino", 1e-80)]).unwrap(), 1.0);
    let pure = growth(&problem("1x8", "domino")).growth;
    assert_brackets(weighted(&dimers, &[("1x1", 1e-80)]).unwrap(), pure);
    assert_brackets(weighted(&dimers, &[("domino", 1e20)]).unwrap(), pure * 1e80);
    for (factor, kind) in [
        (1e200, ErrorKind::Size),
        (1e-200, ErrorKind::Size),
        (-1.0, ErrorKind::Input),
        (f64::NAN, ErrorKind::Input),
        (f64::INFINITY, ErrorKind::Input),
    ] {
        let refusal = weighted(&dimers, &[("total", factor)]).unwrap_err();
        assert_eq!(refusal.kind(), kind, "{factor}");
    }
}

#[test]
fn whole_weights_have_no_limit_on_their_number() {
    let sizes: Vec<_> = (1..=24).map(|length| format!("1x{length}")).collect();
    let mut bars = problem("1x1", &sizes.join(","));
    let halves: Vec<_> = (sizes.iter().zip(2..))
        .map(|(size, colours)| (&size[..], f64::from(colours) + 0.5))
        .collect();
    assert_eq!(
        weighted(&bars, &halves).unwrap_err().kind(),
        ErrorKind::Size
    );
    for (size, colours) in sizes.iter().zip(2..) {
        bars.weights
            .push(format!("{size}={colours}").parse().unwrap());
    }
    assert_is_as_recurrence(&bars);
}
