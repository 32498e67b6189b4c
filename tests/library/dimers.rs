//! Dominoes, lozenges and dihexes by a determinant, and their draws on large boards.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tilecount::Lattice::{Hex, Square, Triangle};
use tilecount::{
    Bitboard, Board, By, Cell, Engine, ErrorKind, Lattice, Options, Orient, Piece, Problem, Shape,
    Shard, TileSet, UBig, Weight, Wrap,
};

use crate::cases::{moduli, problem, seeded, with};

/// The tile of each direction.
fn dimers(lattice: Lattice) -> &'static [&'static str] {
    match lattice {
        Hex => &["#.#", "#./.#", ".#/#."],
        Triangle => &["^v", "v^", "^/v"],
        _ => &["1x2", "2x1"],
    }
}

fn named(lattice: Lattice, board: &str) -> Problem {
    let tiles = TileSet::parse_on(lattice, dimers(lattice)[0]).unwrap();
    Problem::new(Board::parse_on(lattice, board).unwrap(), tiles)
}

fn count(problem: &Problem, engine: Engine) -> UBig {
    problem.count_with(&with(engine)).unwrap().count
}

/// A board less some tiles of one of its tilings, which leaves it one. Holes of one cell, and so of
/// odd size, are taken out in pairs.
fn holed_boards() -> impl Strategy<Value = Problem> {
    let boards: &[(Lattice, &str)] = &[
        (Square, "8x8"),
        (Square, "6x6"),
        (Square, "4x6"),
        (Square, "7x6"),
        (Square, "6x9"),
        (Square, "4x5"),
        (Square, "6x3"),
        (Square, "7x2"),
        (Square, "4x1"),
        (Square, "2x14"),
        (Square, "aztec:4"),
        (Hex, "6x6"),
        (Hex, "triangle:7"),
        (Hex, "hexagon:4,3,2"),
        (Triangle, "hexagon:4"),
        (Triangle, "hexagon:5,2,3"),
    ];
    let indices = |most| prop::collection::vec(any::<Index>(), 0..most);
    let wraps = select(&[Wrap::Flat, Wrap::Cylinder, Wrap::Torus][..]);
    let parts = (select(boards), any::<u64>(), wraps, indices(8), indices(4));
    parts.prop_map(|((lattice, name), seed, wrap, tiles, cells)| {
        let mut problem = named(lattice, name);
        let first = problem.samples(seed, &Options::default()).unwrap().next();
        let tiling = first.map(Result::unwrap).unwrap_or_default();
        let mut holes = Vec::new();
        if !tiling.is_empty() {
            holes.extend(
                tiles
                    .iter()
                    .flat_map(|tile| tile.get(&tiling).cells.clone()),
            );
            for pair in cells.chunks_exact(2) {
                holes.extend([0, 1].map(|end| pair[end].get(&tiling).cells[end]));
            }
        }
        for (row, col) in holes {
            let (row, col) = (row as u64, col as u64);
            problem.board.remove(row..=row, col..=col).unwrap();
        }
        let sides = [problem.board.rows(), problem.board.cols()];
        let has_signs = sides.iter().all(|&side| side > 2 && side.is_multiple_of(2));
        problem.wrap = match wrap {
            _ if lattice != Square => Wrap::Flat,
            Wrap::Torus if !has_signs => Wrap::Cylinder,
            wrap => wrap,
        };
        problem
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_determinant_agrees_with_the_dp(
        mut problem in holed_boards(),
        colours in prop::option::of(prop::collection::vec(select(&[0, 1, 2, 6, 7, u64::MAX][..]), 3)),
        modulus in prop_oneof![moduli(), select(&[2, 3, 7, 1_000_000_007][..]).prop_map(Some)],
    ) {
        let lattice = problem.board.lattice();
        if let Some(colours) = colours {
            problem.tiles = TileSet::parse_on(lattice, &dimers(lattice).join(",")).unwrap();
            problem.tiles.orient = Orient::Fixed;
            for (name, colours) in dimers(lattice).iter().zip(colours) {
                let tile = By::Tile(Shape::parse_on(lattice, name).unwrap());
                problem.weights.push(Weight::new(tile, colours));
            }
        }
        problem.modulus = modulus;
        prop_assert_eq!(count(&problem, Engine::Determinant), count(&problem, Engine::Memo));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn shards_of_a_determinant_merge_with_those_of_the_dp(problem in holed_boards()) {
        let shard = |index, engine| problem.count_shard(index, 2, &with(engine)).unwrap();
        let merged = Shard::merge(&[shard(0, Engine::Determinant), shard(1, Engine::Split)]);
        prop_assert_eq!(merged.unwrap().count, count(&problem, Engine::Memo));
    }
}

#[test]
fn a_full_torus_takes_four_determinants_whatever_its_sides_and_weights() {
    for (rows, cols) in crate::cases::all_cells(6, 5).map(|(rows, cols)| (rows + 3, cols + 3)) {
        for [level, upright] in [[1, 1], [2, 7], [5, 1], [1, 0]] {
            let mut torus = problem(&format!("{rows}x{cols}"), "1x2,2x1");
            (torus.wrap, torus.tiles.orient) = (Wrap::Torus, Orient::Fixed);
            let weight =
                |tile: &str, colours| Weight::new(By::Tile(tile.parse().unwrap()), colours);
            torus.weights = vec![weight("1x2", level), weight("2x1", upright)];
            let expected = count(&torus, Engine::Tree);
            assert_eq!(
                count(&torus, Engine::Determinant),
                expected,
                "{rows}x{cols}"
            );
        }
    }
    let mut large = problem("31x30", "domino");
    large.wrap = Wrap::Torus;
    let mut verifying = Options::default();
    verifying.verify = true;
    assert_eq!(
        large.count_with(&verifying).unwrap().engine,
        Engine::Determinant
    );
}

#[test]
fn islands_within_islands_and_their_bridges_have_the_right_signs() {
    // The board is a square within rings that are two cells wide, with moats between them.
    let moat = |row: usize, col: usize| row.min(col).min(13 - row).min(13 - col) % 3 == 2;
    let bridges: [&[Cell]; 5] = [
        &[],
        &[(2, 4), (2, 5)],
        &[(2, 4), (11, 4)],
        &[(2, 4), (2, 7)],
        &[(2, 4), (11, 4), (5, 6), (8, 6)],
    ];
    for bridge in bridges {
        for wrap in [Wrap::Flat, Wrap::Cylinder] {
            let is_free = |row, col| !moat(row, col) || bridge.contains(&(row, col));
            let mut problem = problem("1x1", "domino");
            problem.board = Bitboard::from_fn(14, 14, is_free).unwrap().into();
            problem.wrap = wrap;
            let expected = count(&problem, Engine::Split);
            assert!(!expected.is_zero());
            assert_eq!(count(&problem, Engine::Determinant), expected, "{bridge:?}");
        }
    }
}

#[test]
fn large_boards_have_their_known_counts_and_pass_their_checks() {
    let mut verifying = Options::default();
    verifying.verify = true;
    let verified = |problem: Problem| {
        let outcome = problem.count_with(&verifying).unwrap();
        assert_eq!(outcome.engine, Engine::Determinant);
        outcome.count
    };
    // The formula is that of Elkies, Kuperberg, Larsen and Propp, 1992.
    assert_eq!(
        verified(named(Square, "aztec:25")),
        UBig::ONE << (25 * 26 / 2)
    );
    // This is MacMahon's product for a hexagon of sides 18, 20 and 22.
    let places = || (1..=18_u32).flat_map(|i| (1..=20).map(move |j| i + j - 1));
    let above: UBig = places().map(|place| UBig::from(place + 22)).product();
    let below: UBig = places().map(UBig::from).product();
    assert_eq!(verified(named(Triangle, "hexagon:18,20,22")), above / below);
    assert!(!verified(named(Hex, "30x30")).is_zero());
    // Tiles that are made of blocks are dominoes too.
    assert_eq!(
        verified(problem("120x120", "3x6")),
        verified(problem("40x40", "domino"))
    );
}

#[test]
fn a_count_past_all_patience_is_refused_unless_it_is_plainly_0() {
    let mut huge = problem("9000x9000", "domino");
    assert_eq!(huge.count().unwrap_err().kind(), ErrorKind::Size);
    assert!(huge.estimate_in_full(&Options::default()).unwrap().seconds > 1e6);
    let mut mutilated = problem("1000x1000", "domino");
    for corner in [0, 999] {
        mutilated
            .board
            .remove(corner..=corner, corner..=corner)
            .unwrap();
    }
    let mut no_room_for_a_graph = Options::default();
    no_room_for_a_graph.memory = Some(32 << 20);
    assert!(
        mutilated
            .count_with(&no_room_for_a_graph)
            .unwrap()
            .count
            .is_zero()
    );
    huge.board = Board::rectangle(u64::MAX - 1, u64::MAX - 1);
    assert_eq!(huge.count().unwrap_err().kind(), ErrorKind::Size);
}

#[test]
fn a_large_board_is_drawn_with_its_corners_frozen() {
    let draw = |problem: &Problem, seed| -> Vec<Piece> {
        let mut draws = problem.samples(seed, &Options::default()).unwrap();
        draws.next().unwrap().unwrap()
    };
    for (problem, corner) in [
        (named(Square, "aztec:18"), Some([(0, 17), (0, 18)])),
        (named(Triangle, "hexagon:14"), None),
    ] {
        let tiling = draw(&problem, 1);
        let cells: BTreeSet<_> = tiling
            .iter()
            .flat_map(|piece| piece.cells.clone())
            .collect();
        assert_eq!(cells.len(), 2 * tiling.len());
        assert_eq!(cells.len() as u128, problem.board.free_cells());
        assert!(cells.iter().all(|&cell| problem.board.is_free(cell)));
        assert!(corner.is_none_or(|corner| tiling[0].cells == corner));
        assert_ne!(draw(&problem, 2), tiling);
    }
}

#[test]
fn auto_takes_whichever_engine_has_room_and_is_not_slow() {
    let engine = |mut problem: Problem, mebibytes: u64| {
        let mut options = Options::default();
        options.memory = Some(mebibytes << 20);
        problem.modulus = Some(1_000_000_007);
        problem.count_with(&options).unwrap().engine
    };
    assert_eq!(engine(problem("900x16", "domino"), 64), Engine::Determinant);
    assert_eq!(engine(problem("900x16", "domino"), 4), Engine::Split);
    assert_ne!(engine(named(Triangle, "100x100"), 64), Engine::Determinant);

    let mut band = problem("1x1", "domino");
    let is_in_band = |row: usize, col: usize| (row / 2..row / 2 + 6).contains(&(col / 2));
    band.board = Bitboard::from_fn(1000, 1010, is_in_band).unwrap().into();
    assert_eq!(engine(band, 16), Engine::Determinant);
}
