//! The `search` engine, on boxes of pieces.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use tilecount::{Bitboard, Board, Engine, ErrorKind, Lattice, Options, Problem, TileSet, UBig};

use crate::cases::{orients, problem, seeded, with};

fn count(problem: &Problem, engine: Engine) -> UBig {
    problem.count_with(&with(engine)).unwrap().count
}

/// A board of each lattice that has many symmetries, and pieces that fit it.
const BOXES: &[(Lattice, &str, &[&str])] = &[
    (Lattice::Square, "4x4", &["L3", "T4", "S4", "2x2", "#.#"]),
    (Lattice::Square, "3x6", &["L3", "L4", "P5", "1x3", "1x2"]),
    (Lattice::Square, "aztec:2", &["L3", "T4", "#./.#", "1x2"]),
    (Lattice::Hex, "hexagon:2", &["dihex", "#.#.#", ".#./#.#"]),
    (Lattice::Triangle, "triangle:4", &["^v", "^v^", "^v^v"]),
    (
        Lattice::Cube,
        "2x2x3",
        &["L3", "##/#.//#./..", "##/#.//.#/.."],
    ),
];

/// Some pieces once each, and the rest of the board left to one more tile.
fn boxes_of_pieces() -> impl Strategy<Value = Problem> {
    let with_pieces = |(lattice, board, pieces): (Lattice, &'static str, &'static [&str])| {
        let pieces = subsequence(pieces, 1..=3);
        let filler = select(&["", ":0..3", ":2..9"][..]);
        (pieces, filler, orients()).prop_map(move |(pieces, filler, orient)| {
            let cell = if lattice == Lattice::Triangle {
                "^"
            } else {
                "#"
            };
            let list = format!("{}:1,{cell}{filler}", pieces.join(":1,"));
            let mut tiles = TileSet::parse_on(lattice, &list).unwrap();
            tiles.orient = orient;
            Problem::new(Board::parse_on(lattice, board).unwrap(), tiles)
        })
    };
    select(BOXES).prop_flat_map(with_pieces)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn pockets_and_symmetry_lose_no_tiling(mut problem in boxes_of_pieces(), distinct: bool) {
        problem.distinct = distinct;
        prop_assert_eq!(count(&problem, Engine::Search), count(&problem, Engine::Memo));
    }
}

#[test]
fn threads_do_not_change_the_count() {
    let problem = problem("4x15", "pentominoes:1");
    for threads in [1, 2, 7] {
        let mut options = with(Engine::Search);
        options.threads = Some(threads);
        assert_eq!(problem.count_with(&options).unwrap().count, 1472_u32.into());
    }
}

#[test]
fn holes_may_fill_the_whole_window() {
    let is_free = |row: usize, col: usize| col < 3 && !(2..40).contains(&row);
    let rooms = Bitboard::from_fn(42, 8, is_free).unwrap();
    let problem = Problem::new(rooms.into(), TileSet::parse("L3:2,1x2:3").unwrap());
    // Either room has the two L3, in two ways, and the other the dominoes, in three.
    assert_eq!(count(&problem, Engine::Search), 12_u8.into());
}

#[test]
fn a_check_of_a_search_agrees() {
    let mut problem = problem("4x15", "pentominoes:1");
    problem.distinct = true;
    let mut options = Options::default();
    options.verify = true;
    assert_eq!(problem.count_with(&options).unwrap().count, 368_u32.into());
}

#[test]
fn large_boards_and_large_pieces_are_searched() {
    // Each has the places of its one large tile, and single cells everywhere else.
    for (size, tiles, places) in [
        ("40x40", "L3:1,1x1", 4 * 39 * 39),
        ("20x20", "10x10:1,1x1", 11 * 11),
        ("12x12x12", "###/#.#/###:1,1x1x1", 3 * 12 * 10 * 10),
    ] {
        let board: Board = size.parse().unwrap();
        let tiles = TileSet::parse_on(board.lattice(), tiles).unwrap();
        assert_eq!(
            count(&Problem::new(board, tiles), Engine::Search),
            UBig::from(places as u32)
        );
    }
}

#[test]
fn a_problem_past_the_limits_is_refused() {
    let refusal = problem("400x400", "L3,1x1").count_with(&with(Engine::Search));
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Size);
}

/// Each count is checked by another route too.
#[test]
fn the_search_is_taken_where_no_table_has_room() {
    let mut options = Options::default();
    options.verify = true;
    options.memory = Some(64 << 20);
    let mut fewest = problem("37x36", "1x1");
    fewest.tiles = TileSet::squares(1..=36).unwrap();
    fewest.fewest = true;
    let outcome = fewest.count_with(&options).unwrap();
    assert_eq!(
        (outcome.engine, outcome.by.unwrap()[0].0),
        (Engine::Search, 9)
    );
    let solution = fewest.solutions(0, &options).unwrap().next().unwrap();
    assert_eq!(solution.unwrap().len(), 9);
    assert_eq!(
        UBig::from(fewest.tilings(&options).unwrap().count()),
        outcome.count
    );
}

#[test]
fn the_fewest_rectangles_in_a_staircase_are_a_catalan_number() {
    let mut problem = Problem::new(
        Board::staircase(8).unwrap(),
        TileSet::parse("rectangles").unwrap(),
    );
    problem.fewest = true;
    assert_eq!(problem.tilings(&Options::default()).unwrap().count(), 1430);
    assert_eq!(count(&problem, Engine::Search), 1430_u32.into());
}
