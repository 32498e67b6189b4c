//! Boards with cells that may stay empty.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{ControlFlow, RangeInclusive};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tilecount::{
    Board, By, Cell, Engine, ErrorKind, Lattice, Options, Orient, Piece, Place, Problem,
    Recurrence, Rule, Shape, Shard, Side, TileSet, UBig, Wrap,
};

use crate::brute::{self, Tiling};
use crate::cases::{
    Case, ENGINES, UNLIMITED, all_cells, moduli, plain, problem, seeded, shape, with,
};
use crate::rule_book::Game;
use crate::rules::{Question, answer, questions, small_games};
use crate::space::{self, Puzzle, Spots};

/// How the optional cells are arranged. Most ways are symmetric or repeat, since those take
/// shortcuts.
#[derive(Clone, Copy, Debug)]
enum Layout {
    Anywhere,
    AllButAnywhere,
    Mirrored,
    Turned,
    Corners,
    Border,
    Column,
}

fn layouts() -> impl Strategy<Value = (Layout, Vec<Cell>)> {
    use Layout::{AllButAnywhere, Anywhere, Border, Column, Corners, Mirrored, Turned};
    let all = &[
        Anywhere,
        AllButAnywhere,
        Mirrored,
        Turned,
        Corners,
        Border,
        Column,
    ];
    let spots = prop::collection::vec((0..1000_usize, 0..1000_usize), 1..5);
    (select(all), spots)
}

/// Gives the optional cells. The spots are first wrapped onto the board.
fn optional_cells(case: &Case, (layout, spots): &(Layout, Vec<Cell>)) -> Vec<Cell> {
    let (rows, cols) = (case.rows, case.cols);
    let is_spot = |cell| {
        spots
            .iter()
            .any(|(row, col)| (row % rows, col % cols) == cell)
    };
    let is_optional = |&(row, col): &Cell| {
        let (other_row, other_col) = (rows - 1 - row, cols - 1 - col);
        let from_edges = [row.min(other_row), col.min(other_col)];
        match layout {
            Layout::Anywhere => is_spot((row, col)),
            Layout::AllButAnywhere => !is_spot((row, col)),
            Layout::Mirrored => is_spot((row, col)) || is_spot((other_row, col)),
            Layout::Turned => is_spot((row, col)) || is_spot((other_row, other_col)),
            Layout::Corners => from_edges == [0, 0],
            Layout::Border => from_edges.contains(&0),
            Layout::Column => col == spots[0].1 % cols && !is_spot((row, col)),
        }
    };
    case.free.iter().copied().filter(is_optional).collect()
}

fn with_optional(mut problem: Problem, cells: &[Cell]) -> Problem {
    for &(row, col) in cells {
        let [row, col] = [row, col].map(|at| at as u64..=at as u64);
        problem.board.make_optional(0..=0, row, col).unwrap();
    }
    problem
}

fn with_corners(size: &str, tiles: &str) -> Problem {
    let problem = problem(size, tiles);
    let [row, col] = [problem.board.rows(), problem.board.cols()].map(|side| side as usize - 1);
    with_optional(problem, &[(0, 0), (0, col), (row, 0), (row, col)])
}

/// A game with at least one optional cell.
#[derive(Clone, Debug)]
struct LooseGame {
    /// It is a packing, so its tilings include those that are wanted.
    game: Game,
    optional: Vec<Cell>,
}

impl LooseGame {
    fn problem(&self) -> Problem {
        let mut problem = with_optional(self.game.problem(), &self.optional);
        problem.pack = false;
        problem
    }

    fn tilings(&self) -> Vec<Tiling> {
        let mut packings = self.game.tilings();
        packings.retain(|packing| {
            let is_covered = |cell| packing.iter().any(|(_, cells)| cells.contains(cell));
            let mut free = self.game.case.free.iter();
            free.all(|cell| self.optional.contains(cell) || is_covered(cell))
        });
        packings
    }

    fn counts(&self, tilings: &[Tiling], counted: Option<usize>) -> BTreeMap<u64, UBig> {
        let mut counts = BTreeMap::new();
        for tiling in tilings {
            let copies = brute::copies(tiling, counted);
            *counts.entry(copies).or_default() += self.game.colourings(tiling);
        }
        counts
    }
}

fn loose_games() -> impl Strategy<Value = LooseGame> {
    let games = (small_games(), layouts()).prop_map(|(mut game, layout)| {
        game.pack = true;
        game.rules.clear();
        let optional = optional_cells(&game.case, &layout);
        LooseGame { game, optional }
    });
    games.prop_filter("too many packings, or no optional cell", |loose| {
        let mut packing = loose.game.case.problem();
        packing.pack = true;
        !loose.optional.is_empty() && packing.count().unwrap() <= UBig::from(3000_u32)
    })
}

fn cells_of(pieces: Vec<Piece>) -> BTreeSet<Vec<Cell>> {
    pieces.into_iter().map(|piece| piece.cells).collect()
}

fn sorted<T: Ord>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut all: Vec<_> = all.collect();
    all.sort();
    all
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_engine_gives_what_a_listing_does(
        loose in loose_games(),
        question in questions(),
        counted in prop::option::of(any::<Index>()),
        modulus in moduli(),
    ) {
        let tiles = &loose.game.case.tiles;
        let counted = counted.map(|tile| tile.index(tiles.len()));
        let expected = question.answer(loose.counts(&loose.tilings(), counted), modulus);
        let mut problem = loose.problem();
        let by = counted.map_or(By::Total, |tile| By::Tile(shape(&tiles[tile].cells)));
        question.ask(&mut problem, by);
        problem.modulus = modulus;
        for engine in ENGINES {
            prop_assert_eq!(&answer(&problem, &with(engine)), &expected, "{}", engine);
        }
    }

    #[test]
    fn a_symmetry_must_keep_the_optional_cells(
        mut loose in loose_games(),
        question in questions(),
    ) {
        loose.game.case.wrap = Wrap::Flat;
        loose.game.colours.fill(1);
        let case = &loose.game.case;
        let classes = brute::classes_among(loose.tilings(), case, None, &loose.optional);
        let mut problem = loose.problem();
        problem.distinct = true;
        prop_assert_eq!(problem.tilings(&Options::default()).unwrap().count(), classes.len());
        question.ask(&mut problem, By::Total);
        let expected = question.answer(loose.counts(&classes, None), None);
        for engine in ENGINES {
            prop_assert_eq!(&answer(&problem, &with(engine)), &expected, "{}", engine);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn tilings_are_listed_solved_and_drawn(loose in loose_games(), aim in 0..3) {
        let mut tilings = loose.tilings();
        let mut problem = loose.problem();
        prop_assert!(problem.why_no_tiling().is_none() || tilings.is_empty());
        (problem.fewest, problem.most) = (aim == 1, aim == 2);
        let lengths = sorted(tilings.iter().map(Vec::len));
        let length = [None, lengths.first(), lengths.last()][aim as usize];
        tilings.retain(|tiling| length.is_none_or(|&length| tiling.len() == length));
        let cells_alone = |tiling: Tiling| tiling.into_iter().map(|piece| piece.1).collect();
        let expected = sorted(tilings.into_iter().map(cells_alone));

        let options = Options::default();
        let listed = problem.tilings(&options).unwrap();
        prop_assert_eq!(&sorted(listed.map(|it| cells_of(it.unwrap()))), &expected);
        let solved = problem.solutions(1, &options).unwrap();
        prop_assert_eq!(&sorted(solved.map(|it| cells_of(it.unwrap()))), &expected);
        let draws: Vec<_> = problem.samples(1, &options).unwrap().take(5).collect();
        prop_assert_eq!(draws.is_empty(), expected.is_empty());
        for draw in draws {
            prop_assert!(expected.contains(&cells_of(draw.unwrap())));
        }
    }

    #[test]
    fn a_placed_tile_may_cover_optional_cells(
        mut loose in loose_games(),
        question in questions(),
        (tiling, piece) in any::<(Index, Index)>(),
    ) {
        loose.game.case.wrap = Wrap::Flat;
        let mut tilings = loose.tilings();
        tilings.retain(|tiling| !tiling.is_empty());
        if tilings.is_empty() {
            return Ok(());
        }
        let tiling = &tilings[tiling.index(tilings.len())];
        let piece = piece.get(tiling).clone();
        tilings.retain(|tiling| tiling.contains(&piece));
        let cells = &piece.1;
        let left = cells.iter().map(|cell| cell.1).min().unwrap();
        let mut problem = loose.problem();
        problem.places.push(Place::new(shape(&brute::image(cells, 0)), (0, cells[0].0, left)));
        let options = Options::default();
        let solutions = problem.solutions(1, &options).unwrap();
        prop_assert_eq!(solutions.map(Result::unwrap).count(), tilings.len());
        prop_assert!(problem.samples(1, &options).unwrap().next().unwrap().is_ok());
        question.ask(&mut problem, By::Total);
        let expected = question.answer(loose.counts(&tilings, None), None);
        for engine in ENGINES {
            prop_assert_eq!(&answer(&problem, &with(engine)), &expected, "{}", engine);
        }
    }

    #[test]
    fn shards_and_exact_covers_have_the_count(loose in loose_games()) {
        let problem = loose.problem();
        let expected: UBig = loose.counts(&loose.tilings(), None).into_values().sum();
        let options = Options::default();
        let shards = [0, 1].map(|index| problem.count_shard(index, 2, &options).unwrap());
        prop_assert_eq!(&Shard::merge(&shards).unwrap().count, &expected);
        prop_assert!(problem.estimate(&options).is_ok());
        // The format cannot hold every weight, supply and rule.
        if let Ok(cover) = problem.exact_cover(&options) {
            prop_assert_eq!(cover.count().unwrap(), expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn rows_are_shared_only_if_the_same_cells_are_optional(
        mut case in plain(20..=70, 1..=3),
        layout in layouts(),
        wrap in select(&[Wrap::Flat, Wrap::Flat, Wrap::Cylinder, Wrap::Torus, Wrap::Mobius][..]),
        modulus in prop::option::of(Just(1_000_003_u64)),
    ) {
        // Across these seams, larger tiles give the plain count too many states.
        let is_cheap = case.tiles.iter().all(|tile| tile.cells.len() <= 2);
        if wrap == Wrap::Cylinder || wrap == Wrap::Torus && is_cheap {
            case.wrap = wrap;
        }
        let optional = optional_cells(&case, &layout);
        let mut problem = with_optional(case.problem(), &optional);
        problem.modulus = modulus;
        let mut expected = brute::count_cell_by_cell(&case, &optional);
        if wrap == Wrap::Mobius && is_cheap && case.orient == Orient::Free {
            // `tree` lists every placement, and so shares no row.
            problem.wrap = wrap;
            expected = answer(&problem, &with(Engine::Tree)).0;
        }
        let expected = modulus.map_or(expected.clone(), |modulus| (expected % modulus).into());
        for engine in [Engine::Auto, Engine::Memo, Engine::Split] {
            let mut options = with(engine);
            options.verify = true;
            prop_assert_eq!(&answer(&problem, &options).0, &expected, "{}", engine);
        }
        if problem.wrap == Wrap::Flat {
            problem.distinct = true;
            let [by_tree, by_memo, by_split] =
                [Engine::Tree, Engine::Memo, Engine::Split].map(|it| answer(&problem, &with(it)));
            prop_assert_eq!([&by_memo, &by_split], [&by_tree; 2]);
        }
    }
}

/// Makes a problem on another lattice, with its puzzle and the puzzle's optional cells. Each tile
/// is some cells that follow each other on the board.
fn on_lattice(
    (lattice, name): (Lattice, &str),
    tiles: &[(Index, usize, RangeInclusive<u64>)],
    optional: &[Index],
    holes: &[Index],
) -> (Problem, Puzzle, Spots) {
    let mut board = Board::parse_on(lattice, name).unwrap();
    let flat_cells = || all_cells(board.rows() as usize, board.cols() as usize);
    let in_layer = |layer| flat_cells().map(move |(row, col)| (layer, row, col));
    let points = (0..board.layers() as usize).flat_map(in_layer);
    let points: Vec<_> = points.filter(|&at| board.mark_at(at).is_some()).collect();
    let (_, row, col) = points[0];
    let points_down = board.mark_at(points[0]) == Some('v');
    let shift = ((row + col + usize::from(points_down)) % 2) as i64;
    let spot =
        |&(layer, row, col): &(usize, usize, usize)| [layer as i64, row as i64, col as i64 + shift];

    let mut puzzle = Puzzle {
        lattice,
        free: points.iter().map(spot).collect(),
        tiles: Vec::new(),
        orient: Orient::Free,
    };
    let mut set = TileSet::on(lattice);
    set.orient = Orient::Free;
    let mut seen = BTreeSet::new();
    for (first, area, supply) in tiles {
        let cells = points[first.index(points.len())..].iter().take(*area);
        let spots = space::at_home(lattice, &cells.map(spot).collect());
        if seen.insert(space::images(lattice, &spots, Orient::Free)) {
            let layers = space::drawing(lattice, &spots, '#', '.');
            let layers: Vec<_> = layers.iter().map(|rows| rows.join("/")).collect();
            let shape = Shape::parse_on(lattice, &layers.join("//")).unwrap();
            set.add_limited(shape, supply.clone());
            puzzle.tiles.push((spots, supply.clone()));
        }
    }
    let optional: Vec<_> = optional.iter().map(|it| *it.get(&points)).collect();
    for &(layer, row, col) in &optional {
        let [layer, row, col] = [layer, row, col].map(|at| at as u64..=at as u64);
        board.make_optional(layer, row, col).unwrap();
    }
    for hole in holes.iter().map(|it| it.get(&points)) {
        let [layer, row, col] = [hole.0, hole.1, hole.2].map(|at| at as u64..=at as u64);
        board.remove_from_layers(layer, row, col).unwrap();
        puzzle.free.remove(&spot(hole));
    }
    let optional = &optional.iter().map(spot).collect::<Spots>() & &puzzle.free;
    (Problem::new(board, set), puzzle, optional)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_lattice_gives_what_a_listing_does(
        board in select(&[
            (Lattice::Hex, "hexagon:2"),
            (Lattice::Hex, "triangle:4"),
            (Lattice::Hex, "2x4"),
            (Lattice::Triangle, "hexagon:1"),
            (Lattice::Triangle, "triangle:3"),
            (Lattice::Triangle, "2x3"),
            (Lattice::Cube, "2x2x2"),
            (Lattice::Cube, "3x1x3"),
            (Lattice::Cube, "2x2x3"),
        ][..]),
        tiles in prop::collection::vec(
            (any::<Index>(), 2..5_usize, select(&[UNLIMITED, UNLIMITED, 1..=1, 0..=2][..])),
            1..3,
        ),
        optional in prop::collection::vec(any::<Index>(), 1..9),
        holes in prop::collection::vec(any::<Index>(), 0..3),
    ) {
        let (mut problem, puzzle, optional) = on_lattice(board, &tiles, &optional, &holes);
        let (lattice, required) = (puzzle.lattice, &puzzle.free - &optional);
        let mut tilings = puzzle.packings();
        tilings.retain(|tiling| {
            let is_covered = |spot| tiling.iter().any(|piece| piece.1.contains(spot));
            required.iter().all(is_covered)
        });
        let image = |spots: &Spots, motion: &space::Motion| {
            let home = space::way_home(lattice, &space::moved(lattice, &puzzle.free, motion));
            space::shifted(&space::moved(lattice, spots, motion), home)
        };
        let mut motions = space::motions(lattice);
        motions.retain(|motion| {
            let is_kept = |spots| image(spots, motion) == image(spots, &Vec::new());
            is_kept(&puzzle.free) && is_kept(&optional)
        });
        let least_image = |tiling: &space::Tiling| {
            let under = |motion| sorted(tiling.iter().map(|piece| image(&piece.1, motion)));
            motions.iter().map(under).min()
        };
        let classes: BTreeSet<_> = tilings.iter().map(least_image).collect();

        for (distinct, expected) in [(false, tilings.len()), (true, classes.len())] {
            problem.distinct = distinct;
            for engine in ENGINES {
                prop_assert_eq!(answer(&problem, &with(engine)).0, expected.into(), "{}", engine);
            }
            let solutions = problem.solutions(1, &Options::default()).unwrap();
            prop_assert_eq!(solutions.map(Result::unwrap).count(), expected);
        }
    }
}

/// Makes the six-piece burr, in which the cells where the sticks cross may stay empty.
fn burr(pieces: &str) -> Problem {
    let mut board = Board::parse_on(Lattice::Cube, "6x6x6").unwrap();
    let in_pair = |(thin, wide)| (2..4).contains(&thin) && (1..5).contains(&wide);
    for layer in 0..6 {
        for (row, col) in all_cells(6, 6) {
            let sections = [(row, col), (col, layer), (layer, row)];
            let pairs = sections.into_iter().filter(|&it| in_pair(it)).count();
            let [layer, row, col] = [layer, row, col].map(|at| at as u64..=at as u64);
            match pairs {
                0 => board.remove_from_layers(layer, row, col).unwrap(),
                1 => {}
                _ => board.make_optional(layer, row, col).unwrap(),
            }
        }
    }
    let mut tiles = TileSet::parse_on(Lattice::Cube, pieces).unwrap();
    tiles.orient = Orient::Rotate;
    Problem::new(board, tiles)
}

#[test]
fn the_search_finds_the_assemblies_of_a_burr() {
    let mut problem = burr(
        "######/######//######/######:1, ######/#....#//##..##/#....#:2..3, \
         ######/#.#..#//##..##/#....#:0..2, ######/##...#//##..##/#....#:1, \
         ######/#..###//##..##/#...##:0..1",
    );
    assert_eq!(problem.board.optional_cells(), 32);
    // A separate program listed these, and sorted them by the burr's twelve turns.
    for (distinct, expected) in [(false, 552_u32), (true, 46)] {
        problem.distinct = distinct;
        for engine in [Engine::Auto, Engine::Search, Engine::Backtrack] {
            let (count, _) = answer(&problem, &with(engine));
            assert_eq!(count, expected.into(), "{engine}");
        }
    }
}

#[test]
fn three_l_trominoes_leave_three_corners_in_four_ways() {
    assert_eq!(with_corners("3x4", "L3:3").count().unwrap(), 4_u8.into());
}

#[test]
fn regions_of_one_shape_may_differ_in_their_optional_cells() {
    let mut problem = with_optional(problem("2x8", "domino"), &[(0, 0), (0, 1)]);
    problem.board.remove(0..=1, 2..=2).unwrap();
    problem.board.remove(0..=1, 5..=5).unwrap();
    assert_eq!(problem.count().unwrap(), (3 * 2 * 2_u8).into());
}

#[test]
fn a_region_with_no_optional_cell_takes_the_shortcuts_of_a_tiling() {
    for (side, tiles) in [(40, "domino"), (12, "rectangles"), (60, "20x20,30x30")] {
        // The last cell is optional, and is cut off from the square.
        let size = format!("{side}x{}", side + 2);
        let mut parted = with_optional(problem(&size, tiles), &[(0, side as usize + 1)]);
        parted.board.remove(0..=side - 1, side..=side).unwrap();
        parted
            .board
            .remove(1..=side - 1, side + 1..=side + 1)
            .unwrap();
        let of_square = problem(&format!("{side}x{side}"), tiles).count().unwrap();
        let of_cell = problem("1x1", tiles).count().unwrap() + 1_u8;
        assert_eq!(parted.count().unwrap(), of_square * of_cell, "{tiles}");
    }
}

#[test]
fn a_wide_board_of_dimers_is_a_sum_of_determinants() {
    use Question::{ByCopies, Count, Fewest, Most, Sum};
    let folder = tempfile::tempdir().unwrap();
    let unlimited = [Count, ByCopies, Fewest, Most, Sum].map(|question| ("domino", question));
    let cases = unlimited.into_iter().chain([("domino:127", Count)]);
    for (number, (tiles, question)) in cases.enumerate() {
        let mut problem = with_corners("16x16", tiles);
        question.ask(&mut problem, By::Total);
        let by_scan = answer(&problem, &with(Engine::Split));
        let mut options = Options::default();
        options.verify = true;
        options.checkpoint = Some(folder.path().join(number.to_string()));
        assert_eq!(answer(&problem, &options), by_scan, "{tiles} {question:?}");
    }
    let problem = with_corners("16x16", "domino");
    let shards = [0, 1].map(|index| problem.count_shard(index, 2, &Options::default()).unwrap());
    assert_eq!(
        Shard::merge(&shards).unwrap().count,
        problem.count().unwrap()
    );

    let problem = with_corners("60x60", "domino");
    let outcome = problem.count_with(&Options::default()).unwrap();
    let estimate = problem.estimate_in_full(&Options::default()).unwrap();
    assert_eq!([outcome.engine, estimate.engine], [Engine::Determinant; 2]);
}

#[test]
fn a_board_of_optional_cells_is_a_packing() {
    let name = |problem: &Problem| problem.shard_fingerprint().unwrap();
    let mut packing = problem("3x4", "L3");
    packing.pack = true;
    let all: Vec<_> = all_cells(3, 4).collect();
    let all_optional = with_optional(problem("3x4", "L3"), &all);
    assert_eq!(name(&all_optional), name(&packing));
    let terms = |problem| {
        Recurrence::of(problem, &Options::default())
            .unwrap()
            .coefficients
    };
    assert_eq!(terms(&all_optional), terms(&packing));
    assert_eq!(
        name(&with_optional(packing.clone(), &all[..2])),
        name(&packing)
    );
}

#[test]
fn names_tell_optional_cells_apart() {
    let problems =
        [(0, 0), (2, 3), (1, 1)].map(|cell| with_optional(problem("3x4", "L3"), &[cell]));
    let fingerprints = problems
        .each_ref()
        .map(|it| it.shard_fingerprint().unwrap());
    assert_eq!(BTreeSet::from(fingerprints).len(), 3);
    let [corner, other_corner, inner] = problems.map(|it| it.canonical_name().unwrap());
    assert_eq!(corner, other_corner);
    assert_ne!(corner, inner);
}

#[test]
fn a_checkpoint_serves_only_its_own_optional_cells() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = Options::default();
    options.checkpoint = Some(folder.path().join("saved"));
    let corners = with_corners("6x5", "L3");
    for _ in 0..2 {
        assert_eq!(answer(&corners, &options).0, corners.count().unwrap());
    }
    assert!(
        with_optional(corners, &[(1, 1)])
            .count_with(&options)
            .is_err()
    );
}

#[test]
fn a_want_of_area_is_told() {
    for (tiles, reason) in [
        ("L3:2", "an area of 6, and must cover from 8 to 12 cells"),
        ("1x1:0..7", "an area from 8 to 12"),
    ] {
        let found = with_corners("3x4", tiles).why_no_tiling().unwrap();
        assert!(found.contains(reason), "{found}");
    }
}

#[test]
fn what_needs_all_cells_alike_is_refused() {
    let mut problem = with_corners("4x4", "domino");
    for engine in [Engine::Determinant, Engine::Recurrence] {
        let refusal = problem.validate(&with(engine)).unwrap_err();
        assert!(refusal.to_string().contains("optional cells"), "{refusal}");
    }
    let go_on = |_, _| ControlFlow::Continue(());
    let lengths = problem.count_each_length(Side::Rows, &Options::default(), go_on);
    assert_eq!(lengths.unwrap_err().kind(), ErrorKind::Input);
    let refusal = Recurrence::of(&problem, &Options::default()).unwrap_err();
    assert!(refusal.to_string().contains("optional cells"), "{refusal}");
    for rule in ["tatami", "fault-free"] {
        problem.rules = vec![rule.parse().unwrap()];
        let refusal = problem.count().unwrap_err();
        assert!(refusal.to_string().contains("optional cells"), "{refusal}");
    }
}

#[test]
fn a_cell_that_is_removed_is_optional_no_more() {
    let mut board = Board::rectangle(1, 3);
    board.make_optional(0..=0, 0..=0, 1..=2).unwrap();
    board.remove(0..=0, 2..=2).unwrap();
    assert_eq!(
        (board.to_string(), board.optional_cells()),
        (".+#\n".into(), 1)
    );

    let mut plain = Board::rectangle(1, 3);
    plain.remove(0..=0, 1..=2).unwrap();
    board.remove(0..=0, 1..=1).unwrap();
    assert_eq!(board, plain);
}

#[test]
fn a_maximal_packing_may_leave_any_cell_empty() {
    let mut problem = Problem::new(Board::rectangle(3, 3), TileSet::parse("domino").unwrap());
    problem.rules.push(Rule::Maximal);
    let of_plain_board = problem.count().unwrap();
    problem.board.make_optional(0..=0, 0..=0, 0..=0).unwrap();
    assert_eq!(problem.count().unwrap(), of_plain_board);
}
