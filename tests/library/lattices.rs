//! Tests of hexagons, triangles and cubes, against the plain geometry of `space`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tilecount::Lattice::{Cube, Hex, Square, Triangle};
use tilecount::{
    Board, By, Engine, ErrorKind, Lattice, Options, Orient, Piece, Problem, Recurrence, Rule,
    Shape, Shard, Side, TileSet, UBig, Weight, compose_board,
};

use crate::cases::{ENGINES, UNLIMITED, moduli, orients, seeded, with};
use crate::space::{self, Puzzle, Spots, at_home, copies, drawing, images, motions, moved};

/// Gives boards whose tilings are few enough to list. Most of them are symmetric.
fn small_boards(lattice: Lattice) -> &'static [&'static str] {
    match lattice {
        Hex => &[
            "hexagon:2",
            "triangle:3",
            "triangle:4",
            "3x3",
            "2x4",
            "1x5",
            "hexagon:3,2,2",
        ],
        Triangle => &[
            "hexagon:1",
            "triangle:3",
            "2x3",
            "3x2",
            "1x4",
            "hexagon:2,1,1",
            "hexagon:1,2,1",
        ],
        _ => &["2x2x2", "1x3x3", "2x1x4", "2x2x3", "3x2x2", "5x1x1"],
    }
}

fn large_boards(lattice: Lattice) -> &'static [&'static str] {
    match lattice {
        Hex => &[
            "hexagon:3",
            "triangle:7",
            "12x4",
            "4x9",
            "hexagon:6,2,3",
            "hexagon:2,2,7",
        ],
        Triangle => &["hexagon:3", "triangle:6", "10x3", "3x8", "hexagon:5,1,2"],
        _ => &["9x2x3", "2x8x2", "3x2x10", "3x3x3"],
    }
}

fn drawings(lattice: Lattice) -> &'static [&'static str] {
    match lattice {
        Hex => &[
            "#",
            "#",
            "#.#",
            "#./.#",
            ".#./#.#",
            "#.#.#",
            "#.#./...#",
            "#/./#",
            "#..../.#.#.",
        ],
        Triangle => &[
            "^", "v", "^", "^v", "^/v", "^v^", ".^./^v^", "^v^v", "^.^", "v/^",
        ],
        _ => &[
            "#",
            "#",
            "##",
            "#//#",
            "##/#.",
            "##/##",
            "##/#.//.#/..",
            "##/#.//../#.",
            "#.//.#",
        ],
    }
}

/// Finds the cells that have one of these marks, and puts them in step as [`space`] has them.
fn spots_of(lattice: Lattice, layers: Vec<Vec<&str>>, marks: &str) -> Spots {
    let mut spots = Spots::new();
    for (layer, rows) in (0..).zip(layers) {
        for (row, line) in (0..).zip(rows) {
            for (col, mark) in (0..)
                .zip(line.chars())
                .filter(|&(_, mark)| marks.contains(mark))
            {
                let shift = match lattice {
                    Cube => 0,
                    _ => (row + col + i64::from(mark == 'v')) % 2,
                };
                spots.insert([layer, row, col + shift]);
            }
        }
    }
    at_home(lattice, &spots)
}

fn spots_of_board(lattice: Lattice, name: &str) -> Spots {
    let text = Board::parse_on(lattice, name).unwrap().to_string();
    let layers = text.split("--\n").map(|layer| layer.lines().collect());
    spots_of(lattice, layers.collect(), ".^v")
}

fn spots_of_tile(lattice: Lattice, text: &str) -> Spots {
    let layers = text.split("//").map(|layer| layer.split('/').collect());
    spots_of(lattice, layers.collect(), "#^v")
}

fn puzzles(boards: fn(Lattice) -> &'static [&'static str]) -> impl Strategy<Value = Puzzle> {
    let limited = (0..3_u64, 0..4_u64).prop_map(|(least, more)| least..=least + more);
    let tile = (
        any::<Index>(),
        prop_oneof![4 => Just(UNLIMITED), 1 => limited],
    );
    let holes = prop_oneof![
        Just(Vec::new()),
        prop::collection::vec(any::<Index>(), 1..4)
    ];
    let lattice = select(&[Hex, Triangle, Cube][..]);
    let parts = (
        lattice,
        any::<Index>(),
        holes,
        prop::collection::vec(tile, 1..4),
        orients(),
    );
    parts.prop_map(move |(lattice, board, holes, mut tiles, orient)| {
        let mut free = spots_of_board(lattice, board.get::<&str>(boards(lattice)));
        let all = Vec::from_iter(free.clone());
        free.retain(|spot| holes.iter().all(|hole| hole.get(&all) != spot));
        let spots = |tile: &Index| spots_of_tile(lattice, tile.get::<&str>(drawings(lattice)));
        let mut seen = BTreeSet::new();
        tiles.retain(|(tile, _)| seen.insert(images(lattice, &spots(tile), orient)));
        Puzzle {
            lattice,
            free: at_home(lattice, &free),
            tiles: tiles
                .into_iter()
                .map(|(tile, supply)| (spots(&tile), supply))
                .collect(),
            orient,
        }
    })
}

fn shape(lattice: Lattice, spots: &Spots) -> Shape {
    let layers = drawing(lattice, spots, '#', '.');
    let layers: Vec<_> = layers.iter().map(|rows| rows.join("/")).collect();
    Shape::parse_on(lattice, &layers.join("//")).unwrap()
}

fn problem(puzzle: &Puzzle) -> Problem {
    let lattice = puzzle.lattice;
    let layers = drawing(lattice, &puzzle.free, '.', '#');
    let layers: Vec<_> = layers.iter().map(|rows| rows.join("\n")).collect();
    let board = Board::read_on(lattice, layers.join("\n--\n").as_bytes(), None);
    let mut tiles = TileSet::on(lattice);
    tiles.orient = puzzle.orient;
    for (spots, supply) in &puzzle.tiles {
        tiles.add_limited(shape(lattice, spots), supply.clone());
    }
    Problem::new(board.unwrap().value, tiles)
}

fn named(lattice: Lattice, board: &str, tiles: &str) -> Problem {
    let tiles = TileSet::parse_on(lattice, tiles).unwrap();
    Problem::new(Board::parse_on(lattice, board).unwrap(), tiles)
}

/// Gives the cells of each piece, where the puzzle has them.
fn parts(puzzle: &Puzzle, pieces: &[Piece]) -> BTreeSet<Spots> {
    let spot = |(layer, row, col)| [layer, row, col].map(|at: usize| at as i64);
    let pieces: Vec<Spots> = pieces
        .iter()
        .map(|piece| piece.points().map(spot).collect())
        .collect();
    let first = pieces.iter().flatten().min().unwrap();
    let by = std::array::from_fn(|axis| puzzle.free.first().unwrap()[axis] - first[axis]);
    pieces
        .iter()
        .map(|piece| space::shifted(piece, by))
        .collect()
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn every_question_matches_a_listing(
        puzzle in puzzles(small_boards),
        (by, fewest, distinct) in any::<(bool, bool, bool)>(),
        modulus in prop_oneof![moduli(), select(&[3, 12, 48][..]).prop_map(Some)],
    ) {
        let listed = if distinct { puzzle.classes(by) } else { puzzle.tilings() };
        let mut counts = BTreeMap::new();
        for tiling in &listed {
            let k = if by { copies(tiling, 0) } else { tiling.len() as u64 };
            *counts.entry(k).or_insert(0_u64) += 1;
        }
        let counts = Vec::from_iter(counts).into_iter().take(if fewest { 1 } else { usize::MAX });
        let reduced = |count: u64| UBig::from(modulus.map_or(count, |modulus| count % modulus));
        let total = reduced(counts.clone().map(|(_, count)| count).sum());
        let mut lines: Vec<_> = counts.map(|(k, count)| (k, reduced(count))).collect();
        lines.retain(|(_, count)| fewest || !count.is_zero());

        let mut problem = problem(&puzzle);
        problem.by = by.then(|| By::Tile(shape(puzzle.lattice, &puzzle.tiles[0].0)));
        (problem.fewest, problem.distinct, problem.modulus) = (fewest, distinct, modulus);
        for engine in ENGINES {
            let outcome = problem.count_with(&with(engine)).unwrap();
            prop_assert_eq!(&outcome.count, &total, "{}", engine);
            prop_assert_eq!(outcome.by, (by || fewest).then(|| lines.clone()), "{}", engine);
        }
    }

    #[test]
    fn packings_match_a_listing(mut puzzle in puzzles(small_boards), is_maximal in any::<bool>()) {
        puzzle.tiles.iter_mut().for_each(|(_, supply)| *supply = UNLIMITED);
        let mut problem = problem(&puzzle);
        problem.pack = true;
        prop_assume!(problem.count().unwrap() < UBig::from(2000_u32));
        let packings = puzzle.packings();
        let lone_tiles: Vec<_> = packings.iter().filter(|packing| packing.len() == 1).flatten().collect();
        let has_no_room = |packing: &&space::Tiling| {
            let is_blocked = |spots| packing.iter().any(|(_, taken)| !taken.is_disjoint(spots));
            lone_tiles.iter().all(|(_, spots)| is_blocked(spots))
        };
        let kept = packings.iter().filter(|packing| !is_maximal || has_no_room(packing));
        let colourings: u64 = kept.map(|packing| 1 << copies(packing, 0)).sum();

        problem.rules.extend(is_maximal.then_some(Rule::Maximal));
        problem.weights.push(Weight::new(By::Tile(shape(puzzle.lattice, &puzzle.tiles[0].0)), 2));
        let mut distinct = problem.clone();
        distinct.distinct = true;
        let classes = distinct.count_with(&with(Engine::Backtrack)).unwrap().count;
        for engine in [Engine::Memo, Engine::Split] {
            prop_assert_eq!(problem.count_with(&with(engine)).unwrap().count, colourings.into());
            prop_assert_eq!(&distinct.count_with(&with(engine)).unwrap().count, &classes);
        }
    }

    #[test]
    fn lists_draws_and_compositions_are_tilings(puzzle in puzzles(small_boards)) {
        let options = Options::default();
        let problem = problem(&puzzle);
        let cells_alone = |tiling: space::Tiling| tiling.into_iter().map(|piece| piece.1).collect();
        let all: BTreeSet<BTreeSet<_>> = puzzle.tilings().into_iter().map(cells_alone).collect();
        let listed = problem.tilings(&options).unwrap().map(|tiling| parts(&puzzle, &tiling.unwrap()));
        prop_assert_eq!(&listed.collect::<BTreeSet<_>>(), &all);
        let solved = problem.solutions(1, &options).unwrap();
        let solved: Vec<_> = solved.map(|tiling| parts(&puzzle, &tiling.unwrap())).collect();
        prop_assert_eq!(solved.len(), all.len());
        prop_assert_eq!(&BTreeSet::from_iter(solved), &all);
        let mut distinct = problem.clone();
        distinct.distinct = true;
        let classes = distinct.solutions(1, &options).unwrap().map(Result::unwrap).count();
        prop_assert_eq!(UBig::from(classes), distinct.count().unwrap());
        let drawn = problem.samples(1, &options).unwrap().next();
        prop_assert!(drawn.map_or(all.is_empty(), |tiling| all.contains(&parts(&puzzle, &tiling.unwrap()))));
        prop_assert!(all.is_empty() || problem.why_no_tiling().is_none());

        let alone = Puzzle { tiles: vec![(puzzle.tiles[0].0.clone(), UNLIMITED)], ..puzzle };
        let small = shape(alone.lattice, &alone.tiles[0].0);
        let composed = compose_board(&problem.board, &small, None, alone.orient, &options).unwrap();
        prop_assert_eq!(composed.is_some(), !alone.tilings().is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn turning_board_and_tiles_together_keeps_the_count(
        puzzle in puzzles(large_boards),
        motion in any::<Index>(),
    ) {
        let lattice = puzzle.lattice;
        let motion = motion.get(&motions(lattice)).clone();
        let turn = |spots: &Spots| at_home(lattice, &moved(lattice, spots, &motion));
        let tiles = puzzle.tiles.iter().map(|(spots, supply)| (turn(spots), supply.clone()));
        let turned = Puzzle { free: turn(&puzzle.free), tiles: tiles.collect(), ..puzzle.clone() };
        let expected = problem(&puzzle).count_with(&with(Engine::Memo)).unwrap().count;
        let mut options = with(Engine::Split);
        options.verify = true;
        prop_assert_eq!(problem(&turned).count_with(&options).unwrap().count, expected);
    }

    #[test]
    fn a_drawing_with_holes_reads_back_as_the_same_board(
        lattice in select(&[Hex, Triangle, Cube][..]),
        name in any::<Index>(),
        corner in any::<[Index; 3]>(),
    ) {
        let mut board = Board::parse_on(lattice, name.get::<&str>(large_boards(lattice))).unwrap();
        let whole = board.clone();
        let ends = [board.layers(), board.rows(), board.cols()].map(|end| end as usize);
        let block = [0, 1, 2].map(|axis| {
            let start = corner[axis].index(ends[axis]);
            start as u64..=(start + axis).min(ends[axis] - 1) as u64
        });
        let [layers, rows, cols] = block.clone();
        board.remove_from_layers(layers, rows, cols).unwrap();
        for number in 0..ends.iter().product() {
            let at = [number / ends[2] / ends[1], number / ends[2] % ends[1], number % ends[2]];
            let is_removed = (0..3).all(|axis| block[axis].contains(&(at[axis] as u64)));
            let expected = whole.mark_at(at.into()).map(|mark| if is_removed { '#' } else { mark });
            prop_assert_eq!(board.mark_at(at.into()), expected);
        }
        let read = Board::read_on(lattice, board.to_string().as_bytes(), None).unwrap();
        prop_assert_eq!((read.value, read.notes), (board, Vec::new()));
    }
}

#[test]
fn the_families_have_their_published_sizes() {
    for (source, lattice, suffix, sizes) in [
        ("A000228", Hex, "hexes", &[1, 1, 3, 7, 22, 82][..]),
        ("A000577", Triangle, "iamonds", &[1, 1, 1, 3, 4, 12]),
        ("A000162", Cube, "cubes", &[1, 1, 2, 8, 29]),
    ] {
        for (area, &size) in (1..).zip(sizes) {
            let tiles = TileSet::parse_on(lattice, &format!("{area}-{suffix}")).unwrap();
            assert_eq!(tiles.list().unwrap().len(), size, "{source}");
        }
    }
}

#[test]
fn named_boards_have_their_sides() {
    for (lattice, name, drawing) in [
        (Hex, "triangle:3", "  .\n . .\n. . .\n"),
        (Hex, "2x3", ". . .\n . . .\n"),
        (Hex, "hexagon:3,1,2", " . . .\n. . .\n"),
        (Triangle, "triangle:2", " ^\n^v^\n"),
        (Triangle, "hexagon:1,2,1", "^v^\nv^v^\n v^v\n"),
        (Cube, "2x1x3", "...\n--\n...\n"),
    ] {
        assert_eq!(Board::parse_on(lattice, name).unwrap().to_string(), drawing);
    }
    for (lattice, name) in [
        (Hex, "hexagon:0"),
        (Triangle, "triangle:0"),
        (Cube, "3x0x2"),
    ] {
        let tiles = TileSet::catalogue_on(lattice);
        let problem = Problem::new(Board::parse_on(lattice, name).unwrap(), tiles);
        assert_eq!(problem.count().unwrap(), UBig::ONE, "{name}");
    }
}

#[test]
fn each_length_and_the_recurrence_match_single_counts() {
    const LENGTH: u64 = 9;
    let options = Options::default();
    for (lattice, size, tiles) in [
        (Hex, "Nx3", "dihex,trihexes"),
        (Hex, "3xN", "monohex,#.#./...#"),
        (Triangle, "Nx2", "moniamond,^v^"),
        (Triangle, "2xN", "moniamond,^v^v"),
        (Cube, "Nx2x2", "1x1x2,L3"),
        (Cube, "2xNx1", "1x1x1,L3"),
        (Cube, "2x3xN", "1x1x2"),
    ] {
        let of_length = |length: u64| {
            let mut problem = named(lattice, &size.replace('N', &length.to_string()), tiles);
            problem.tiles.orient = Orient::Rotate;
            problem
        };
        let counts: Vec<_> = (0..=LENGTH)
            .map(|length| of_length(length).count().unwrap())
            .collect();
        let mut shared = vec![UBig::ONE];
        let visit = |_, outcome: tilecount::Outcome| {
            shared.push(outcome.count);
            ControlFlow::Continue(())
        };
        let longest = of_length(LENGTH);
        match size {
            "Nx2x2" => longest.count_each_layer(&options, visit),
            _ if size.ends_with('N') => longest.count_each_length(Side::Cols, &options, visit),
            _ => longest.count_each_length(Side::Rows, &options, visit),
        }
        .unwrap();
        assert_eq!(shared, counts, "{size}");

        if !size.starts_with('N') {
            continue;
        }
        let cols = longest.board.size().cols;
        let recurrence = match lattice {
            Cube => Recurrence::find_solid(2, cols, &longest.tiles, &options),
            _ => Recurrence::find(cols, &longest.tiles, longest.wrap, &options),
        };
        let initial = recurrence.unwrap().initial;
        assert!(
            initial.len() > 2 && initial.iter().zip(&counts).all(|(a, b)| a == b),
            "{size}"
        );
        let far = of_length(200);
        let by = |engine| far.count_with(&with(engine)).unwrap().count;
        assert_eq!(by(Engine::Recurrence), by(Engine::Memo), "{size}");
    }
}

#[test]
fn shards_give_the_whole_count() {
    for (lattice, board, tiles) in [
        (Hex, "hexagon:5", "monohex,dihex"),
        (Triangle, "hexagon:5", "lozenge"),
        (Cube, "3x3x6", "1x1x1,1x1x2"),
    ] {
        let problem = named(lattice, board, tiles);
        let shard = |index| problem.count_shard(index, 2, &Options::default()).unwrap();
        let merged = Shard::merge(&[shard(0), shard(1)]).unwrap();
        assert_eq!(merged.count, problem.count().unwrap());
    }
}

#[test]
fn alike_bitboards_of_different_lattices_are_different_problems() {
    let problems = [
        named(Square, "4x4", "1x1"),
        named(Hex, "4x4", "monohex"),
        named(Triangle, "4x2", "moniamond"),
        named(Cube, "4x2x2", "1x1x1"),
        named(Cube, "4x4x1", "1x1x1"),
    ];
    let names = problems.map(|problem| problem.canonical_name().unwrap());
    assert_eq!(BTreeSet::from(names).len(), 5);
}

#[test]
fn parts_of_different_lattices_are_refused() {
    let mut other_board = named(Hex, "2x2", "dihex");
    other_board.board = Board::rectangle(2, 2);
    let mut other_tile = named(Hex, "2x2", "dihex");
    other_tile.tiles.add("domino".parse().unwrap());
    let mut other_by = named(Cube, "2x2x2", "domino");
    other_by.by = Some("9x9".parse().unwrap());
    for problem in [other_board, other_tile, other_by] {
        let error = problem.count().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().contains("lattice"), "{error}");
    }
}
