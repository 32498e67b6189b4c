//! Tiles that are laid on the board from the start.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::Index;
use tilecount::{
    Board, By, Cell, Engine, ErrorKind, Lattice, Options, Place, Problem, Rule, TileSet, UBig,
};

use crate::brute::{self, Tiling};
use crate::cases::{ENGINES, all_cells, problem, seeded, shape, with};
use crate::rule_book::Game;
use crate::rules::{answer, questions, small_games};

/// A place in which the tile has these cells, and the number of such places.
fn place_of(game: &Game, (tile, cells): &(usize, Vec<Cell>)) -> (Place, u64) {
    let case = &game.case;
    let mut places = Vec::new();
    for image in brute::images(&case.tiles[*tile].cells, case.orient) {
        for (top, left) in all_cells(case.rows, case.cols) {
            let moved = |(row, col): &Cell| brute::wrapped(case, (top + row, left + col));
            let mut under: Vec<_> = image.iter().map(moved).collect();
            under.sort_unstable();
            if under == *cells {
                places.push(Place::new(shape(&image), (0, top, left)));
            }
        }
    }
    (places[0].clone(), places.len() as u64)
}

fn with_places(mut problem: Problem, places: &[&str]) -> Problem {
    let lattice = problem.board.lattice();
    let parse = |text: &&str| Place::parse_on(lattice, text).unwrap();
    problem.places = places.iter().map(parse).collect();
    problem
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_count_is_of_the_tilings_that_have_the_places(
        game in small_games(),
        question in questions(),
        (tiling, first, second) in any::<(Index, Index, Index)>(),
    ) {
        let tilings = game.tilings();
        let Some(tiling) = tilings.get(tiling.index(tilings.len().max(1))) else {
            return Ok(());
        };
        let pieces = [first, second].map(|piece| tiling.get(piece.index(tiling.len().max(1))));
        let mut laid: Tiling = pieces.into_iter().flatten().cloned().collect();
        laid.dedup();
        let (places, twins): (Vec<_>, Vec<_>) = laid.iter().map(|it| place_of(&game, it)).unzip();

        let mut counts: BTreeMap<u64, UBig> = BTreeMap::new();
        let mut with_them = 0;
        for tiling in tilings.iter().filter(|it| laid.iter().all(|piece| it.contains(piece))) {
            with_them += 1;
            *counts.entry(tiling.len() as u64).or_default() += game.colourings(tiling);
        }
        let ways_to_lay: u64 = twins.iter().product();
        counts.values_mut().for_each(|count| *count /= ways_to_lay);
        let expected = question.answer(counts, None);

        let mut problem = game.problem();
        problem.places = places;
        let drawn = problem.samples(1, &Options::default()).unwrap().next().unwrap().unwrap();
        let placed = drawn.into_iter().filter(|piece| piece.is_placed);
        laid.sort_by(|a, b| a.1.cmp(&b.1));
        prop_assert!(placed.map(|piece| piece.cells).eq(laid.into_iter().map(|piece| piece.1)));
        let solutions = problem.solutions(1, &Options::default()).unwrap();
        prop_assert_eq!(solutions.map(Result::unwrap).count() as u64 * ways_to_lay, with_them);
        question.ask(&mut problem, By::Total);
        for engine in ENGINES {
            prop_assert_eq!(&answer(&problem, &with(engine)), &expected, "{}", engine);
        }
    }
}

#[test]
fn a_symmetry_must_keep_the_places() {
    let distinct = |places: &[&str]| {
        let mut problem = with_places(problem("2x5", "domino"), places);
        problem.distinct = true;
        problem.count().unwrap()
    };
    // What is left is a 2x4, whose five tilings are of four classes on their own.
    assert_eq!(distinct(&["#/#@0,0"]), 5_u8.into());
    assert_eq!(distinct(&["#/#@0,2"]), 3_u8.into());
}

#[test]
fn a_wide_board_is_scanned_around_its_places() {
    let mut problem = with_places(problem("12x9", "1x1,1x2"), &["##@5,3", "#@9,1"]);
    problem.rules.push(Rule::Tatami);
    let [by_memo, by_split] = [Engine::Memo, Engine::Split].map(|it| answer(&problem, &with(it)));
    assert_eq!(by_memo, by_split);
    assert!(by_memo.0 > UBig::ZERO);
    problem.places.clear();
    assert!(by_memo.0 < answer(&problem, &with(Engine::Memo)).0);
}

#[test]
fn a_place_is_where_the_drawings_have_it() {
    for (lattice, board, tiles, place, points) in [
        (
            Lattice::Square,
            "3x3",
            "domino",
            "../.#/.#@0,1",
            [(0, 1, 2), (0, 2, 2)],
        ),
        (
            Lattice::Hex,
            "hexagon:2",
            "dihex",
            ".#/#.@0,0",
            [(0, 0, 1), (0, 1, 0)],
        ),
        (
            Lattice::Triangle,
            "triangle:3",
            "lozenge",
            "v^@1,2",
            [(0, 1, 2), (0, 1, 3)],
        ),
        (
            Lattice::Cube,
            "3x2x2",
            "1x1x2",
            "#//#@1,0,1",
            [(1, 0, 1), (2, 0, 1)],
        ),
    ] {
        let board = Board::parse_on(lattice, board).unwrap();
        let problem = Problem::new(board, TileSet::parse_on(lattice, tiles).unwrap());
        let pieces = with_places(problem, &[place]).placed_pieces().unwrap();
        assert!(pieces[0].points().eq(points), "{place}: {pieces:?}");
    }
}

#[test]
fn a_place_that_cannot_be_is_refused_with_its_cause() {
    for (places, cause) in [
        (&["##@0,3"][..], "free cells"),
        (&["#/#@3,0"], "free cells"),
        (&["###@0,0"], "none of the tiles"),
        (&["##@0,0", "#/#@0,1"], "overlaps"),
        (&["2x2@0,0", "2x2@2,2"], "no copy left"),
    ] {
        let problem = with_places(problem("4x4", "domino,2x2:1"), places);
        let refusal = problem.count().unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Input);
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
    let tiles = TileSet::parse_on(Lattice::Triangle, "lozenge").unwrap();
    let board = Board::parse_on(Lattice::Triangle, "triangle:3").unwrap();
    let out_of_step = with_places(Problem::new(board, tiles), &["v^@1,1"]);
    let refusal = out_of_step.count().unwrap_err();
    assert!(refusal.to_string().contains("point"), "{refusal}");
    let mut upright = with_places(problem("4x4", "domino"), &["#/#@0,0"]);
    upright.tiles.orient = tilecount::Orient::Fixed;
    let refusal = upright.count().unwrap_err();
    assert!(refusal.to_string().contains("orient"), "{refusal}");
}
