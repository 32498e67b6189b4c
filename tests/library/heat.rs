//! The tilings that have each placement.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tilecount::{
    Board, By, Cell, Engine, ErrorKind, HeatMap, Lattice, Options, Orient, Place, Point, Problem,
    Rule, TileSet, UBig, Wrap,
};

use crate::brute::{self, Tiling};
use crate::cases::{all_cells, moduli, problem, seeded, shape, with};
use crate::rule_book::Game;
use crate::rules::small_games;

/// Each of these finds a heat map in its own way.
const ENGINES: [Engine; 5] = [
    Engine::Auto,
    Engine::Split,
    Engine::Memo,
    Engine::Search,
    Engine::Tree,
];

/// The number of tilings, and of those that have a tile on just these cells, where there are any.
type Counts = (UBig, BTreeMap<Vec<Point>, UBig>);

fn counts_of(map: &HeatMap) -> Counts {
    let mut counts: BTreeMap<_, UBig> = BTreeMap::new();
    for placement in map.placements.iter().filter(|it| it.share > 0.0) {
        let count = placement.count.as_ref().unwrap();
        *counts
            .entry(placement.piece.points().collect())
            .or_default() += count;
    }
    (map.count.clone().unwrap(), counts)
}

fn heat(problem: &Problem, engine: Engine) -> HeatMap {
    problem.heat(&with(engine)).unwrap()
}

fn tally(game: &Game, tilings: &[Tiling]) -> Counts {
    let mut counts: BTreeMap<_, UBig> = BTreeMap::new();
    for tiling in tilings {
        for (_, cells) in tiling {
            let points = cells.iter().map(|&(row, col)| (0, row, col));
            *counts.entry(points.collect()).or_default() += game.colourings(tiling);
        }
    }
    (tilings.iter().map(|it| game.colourings(it)).sum(), counts)
}

/// Tallies the library's own list, which knows no weights.
fn listed(problem: &Problem) -> Counts {
    let mut counts = Counts::default();
    for tiling in problem.tilings(&Options::default()).unwrap() {
        counts.0 += 1_u8;
        for piece in tiling.unwrap() {
            *counts.1.entry(piece.points().collect()).or_default() += 1_u8;
        }
    }
    counts
}

/// Checks the shares of an exact map, and those of a rough one, against the exact counts.
fn check_shares(exact: &HeatMap, rough: &HeatMap) {
    const SCALE: u32 = 1 << 30;

    let tilings = exact.count.as_ref().unwrap();
    assert_eq!(rough.has_tiling(), !tilings.is_zero());
    assert_eq!(rough.count, None);
    assert_eq!(exact.placements.len(), rough.placements.len());
    for (exact, rough) in exact.placements.iter().zip(&rough.placements) {
        let count = exact.count.as_ref().unwrap();
        let scaled = count * SCALE / tilings.max(&UBig::ONE);
        let expected = scaled.to_f64().value() / f64::from(SCALE);
        assert_eq!(exact.piece, rough.piece);
        for share in [exact.share, rough.share] {
            assert!((share - expected).abs() < 1e-4, "{share}: {exact:?}");
            assert_eq!(share == 0.0, count.is_zero(), "{exact:?}");
            assert_eq!(share == 1.0, count == tilings && !count.is_zero());
        }
    }
}

fn check_every_way(problem: &Problem, expected: &Counts) {
    for engine in ENGINES {
        let exact = heat(problem, engine);
        assert_eq!(&counts_of(&exact), expected, "{engine}");
        check_shares(&exact, &problem.rough_heat(&with(engine)).unwrap());
    }
}

fn on(lattice: Lattice, board: &str, tiles: &str) -> Problem {
    let board = Board::parse_on(lattice, board).unwrap();
    Problem::new(board, TileSet::parse_on(lattice, tiles).unwrap())
}

/// Picks free cells of a board, each as a block.
fn blocks(board: &Board, picks: &[Index]) -> Vec<[std::ops::RangeInclusive<u64>; 3]> {
    let cells = || all_cells(board.rows() as usize, board.cols() as usize);
    let layers = 0..board.layers() as usize;
    let points = layers.flat_map(|layer| cells().map(move |(row, col)| (layer, row, col)));
    let free: Vec<_> = points
        .filter(|&it| board.mark_at(it).is_some_and(|mark| mark != '#'))
        .collect();
    let block = |&(layer, row, col): &Point| [layer, row, col].map(|at| at as u64..=at as u64);
    picks.iter().map(|pick| block(pick.get(&free))).collect()
}

fn make_holes(problem: &mut Problem, picks: &[Index]) {
    for [layers, rows, cols] in blocks(&problem.board, picks) {
        (problem.board.remove_from_layers(layers, rows, cols)).unwrap();
    }
}

fn picks(most: usize) -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), 0..=most)
}

fn place_on(cells: &[Cell]) -> Place {
    let left = cells.iter().map(|cell| cell.1).min().unwrap();
    Place::new(shape(&brute::image(cells, 0)), (0, cells[0].0, left))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_way_gives_what_a_listing_does(
        game in small_games(),
        (fewest, most) in select(&[(false, false), (false, false), (true, false), (false, true)][..]),
        laid in any::<Option<(Index, Index)>>(),
    ) {
        let mut problem = game.problem();
        let mut tilings = game.tilings();
        if let Some((tiling, piece)) = laid
            && problem.wrap == Wrap::Flat
            && tilings.iter().all(|it| !it.is_empty())
            && !tilings.is_empty()
        {
            let piece = piece.get(tiling.get::<Tiling>(&tilings)).clone();
            problem.places.push(place_on(&piece.1));
            tilings.retain(|it| it.contains(&piece));
        }
        (problem.fewest, problem.most) = (fewest, most);
        let sizes = tilings.iter().map(Vec::len);
        let size = if fewest { sizes.min() } else { sizes.max() };
        tilings.retain(|it| !(fewest || most) || Some(it.len()) == size);
        check_every_way(&problem, &tally(&game, &tilings));
    }

    #[test]
    fn the_inverse_gives_what_a_scan_does(
        (lattice, board, tiles) in select(&[
            (Lattice::Square, "6x7", "1x2,2x1"),
            (Lattice::Square, "8x5", "1x2,2x1"),
            (Lattice::Square, "6x2", "1x2,2x1"),
            (Lattice::Square, "aztec:4", "1x2,2x1"),
            (Lattice::Triangle, "hexagon:2,3,3", "lozenge"),
            (Lattice::Hex, "4x5", "dihex"),
        ][..]),
        holes in picks(2),
        wraps in any::<bool>(),
        // A prime that is used may divide a weight.
        colours in select(&[1, 1, 3, (1 << 31) - 1, u64::MAX][..]),
    ) {
        let mut problem = on(lattice, board, tiles);
        if holes.len() == 2 {
            make_holes(&mut problem, &holes);
        }
        let mut weight = "total";
        if lattice == Lattice::Square {
            problem.tiles.orient = Orient::Fixed;
            problem.wrap = if wraps { Wrap::Cylinder } else { Wrap::Flat };
            weight = "1x2";
        }
        problem.weights.push(format!("{weight}={colours}").parse().unwrap());
        let [by_inverse, by_scan] = [Engine::Determinant, Engine::Memo].map(|it| heat(&problem, it));
        prop_assert_eq!(counts_of(&by_inverse), counts_of(&by_scan));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn other_lattices_and_optional_cells_give_what_a_listing_does(
        (lattice, board, tiles) in select(&[
            (Lattice::Square, "3x4", "L3,domino"),
            (Lattice::Square, "3x4", "trominoes:0..1,domino:1..2,2x2:1"),
            (Lattice::Hex, "hexagon:2", "dihex,3-hexes"),
            (Lattice::Hex, "3x3", "3-hexes"),
            (Lattice::Triangle, "triangle:3", "lozenge,3-iamonds"),
            (Lattice::Triangle, "2x3", "lozenge,3-iamonds"),
            (Lattice::Cube, "2x2x2", "1x1x2,3-cubes"),
            (Lattice::Ball, "tetrahedron:3", "2-spheres"),
        ][..]),
        holes in picks(1),
        optional in picks(2),
        modulus in moduli(),
    ) {
        let mut problem = on(lattice, board, tiles);
        make_holes(&mut problem, &holes);
        for [layers, rows, cols] in blocks(&problem.board, &optional) {
            problem.board.make_optional(layers, rows, cols).unwrap();
        }
        let (tilings, mut counts) = listed(&problem);
        check_every_way(&problem, &(tilings.clone(), counts.clone()));

        problem.modulus = modulus;
        let reduced = |count: &UBig| modulus.map_or(count.clone(), |it| (count % it).into());
        counts.values_mut().for_each(|count| *count = reduced(count));
        prop_assert_eq!(counts_of(&heat(&problem, Engine::Auto)), (reduced(&tilings), counts));
    }
}

/// These boards have groups of several batches, and counts of several primes.
#[test]
fn on_a_wide_board_a_placement_has_the_count_of_its_place() {
    let mut holed = problem("9x14", "1x1,2x2,3x3:0..1");
    holed.board.remove(2..=2, 3..=3).unwrap();
    let mut weighted = problem("10x10", "1x1,1x2");
    weighted.weights.push("1x2=3".parse().unwrap());
    let mut tatami = problem("8x9", "1x1,1x2");
    tatami.rules.push(Rule::Tatami);
    for problem in [problem("15x14", "1x1,2x2"), holed, weighted, tatami] {
        let map = heat(&problem, Engine::Split);
        check_shares(&map, &problem.rough_heat(&Options::default()).unwrap());
        for placement in map.placements.iter().step_by(41) {
            let mut placed = problem.clone();
            placed.places.push(place_on(&placement.piece.cells));
            assert_eq!(placement.count, Some(placed.count().unwrap()));
        }
    }
}

#[test]
fn copies_of_a_region_multiply_each_others_counts() {
    let mut problem = problem("3x8", "domino,L3");
    problem.board.remove(0..=2, 2..=2).unwrap();
    problem.board.remove(0..=2, 5..=5).unwrap();
    problem.board.remove(0..=0, 0..=0).unwrap();
    check_every_way(&problem, &listed(&problem));
}

/// The corner of an Aztec diamond of order n lies the other way in one of 2^n tilings.
#[test]
fn a_frozen_corner_is_nearly_but_not_quite_certain() {
    const ORDER: usize = 16;

    let board = Board::aztec(ORDER as u64).unwrap();
    let problem = Problem::new(board, TileSet::parse("domino").unwrap());
    let map = heat(&problem, Engine::Auto);
    let [level, upright] = [&map.placements[0], &map.placements[1]];
    assert_eq!(upright.piece.cells, [(0, ORDER - 1), (1, ORDER - 1)]);
    assert_eq!(upright.count, Some(UBig::ONE << (ORDER * (ORDER - 1) / 2)));
    assert_eq!(level.share, 1.0 - 0.5_f64.powi(ORDER as i32));
    check_shares(&map, &problem.rough_heat(&Options::default()).unwrap());
}

#[test]
fn shares_beyond_the_range_of_floats_are_not_taken_for_0_or_1() {
    let mut problem = problem("6x6", "1x1,2x2");
    let weight = format!("2x2={}", u64::MAX);
    problem.weights.push(weight.parse().unwrap());
    problem.by = Some(By::Tile("2x2".parse().unwrap()));
    let rough = problem.rough_heat(&Options::default()).unwrap();
    check_shares(&heat(&problem, Engine::Memo), &rough);
    let shares = rough.cell_shares();
    assert!(shares.values().all(|share| (0.999..1.0).contains(share)));
}

#[test]
fn what_has_no_heat_map_is_refused() {
    let refusal = |problem: &Problem, engine| problem.heat(&with(engine)).unwrap_err().kind();
    let plain = problem("4x4", "domino");
    let [mut distinct, mut summed] = [plain.clone(), plain.clone()];
    distinct.distinct = true;
    summed.sum = Some(By::Total);
    assert_eq!(refusal(&distinct, Engine::Auto), ErrorKind::Input);
    assert_eq!(refusal(&summed, Engine::Auto), ErrorKind::Input);
    assert_eq!(refusal(&plain, Engine::Recurrence), ErrorKind::Input);
    let endless = problem("1000000000000000000x2", "domino");
    assert_eq!(refusal(&endless, Engine::Auto), ErrorKind::Memory);
}
