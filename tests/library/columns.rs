//! Counts by several columns, against lists of the tilings and against counts by one.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{
    Board, By, Engine, ErrorKind, Lattice, Options, Orient, Piece, Problem, Rule, Shard, TileSet,
    UBig, Weight, Wrap,
};

use crate::brute::{self, Tiling};
use crate::cases::{Case, ENGINES, Tile, UNLIMITED, moduli, problem, seeded, shape, varied, with};

type Lines = Vec<(Vec<u64>, UBig)>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wanted {
    All,
    Fewest,
    Most,
}

impl Wanted {
    fn any() -> impl Strategy<Value = Self> {
        select(&[Self::All, Self::All, Self::Fewest, Self::Most][..])
    }

    fn ask(self, problem: &mut Problem) {
        (problem.fewest, problem.most) = (self == Self::Fewest, self == Self::Most);
    }

    /// Keeps those of all the exact lines that a count gives.
    fn among(self, mut lines: Lines, modulus: Option<u64>) -> Lines {
        for (_, count) in &mut lines {
            *count = modulus.map_or(count.clone(), |modulus| (&*count % modulus).into());
        }
        match self {
            Self::All => lines.retain(|(_, count)| !count.is_zero()),
            Self::Fewest => lines.truncate(1),
            Self::Most => lines = lines.pop().into_iter().collect(),
        }
        lines
    }
}

fn lines(problem: &Problem, options: &Options) -> Lines {
    problem.count_with(options).unwrap().by_columns.unwrap()
}

fn summed(lines: impl Iterator<Item = (Vec<u64>, UBig)>) -> Lines {
    let mut sums = BTreeMap::<_, UBig>::new();
    for (line, count) in lines {
        *sums.entry(line).or_default() += count;
    }
    sums.into_iter().collect()
}

/// Most of these have a single cell among their tiles, and so have many lines.
fn cases() -> impl Strategy<Value = Case> {
    (varied(1..=3, 2..=4), prop::bool::weighted(0.7)).prop_map(|(mut case, adds_cell)| {
        if adds_cell && case.tiles.iter().all(|tile| tile.cells.len() > 1) {
            let (cells, supply) = (vec![(0, 0)], UNLIMITED);
            case.tiles.push(Tile { cells, supply });
        }
        case
    })
}

/// Gives the case's tile of each column of [`By::Each`].
fn listed_tiles(case: &Case) -> Vec<Option<usize>> {
    let is_listed_as =
        |tile: &Tile, cells: &Vec<_>| brute::images(&tile.cells, case.orient).contains(cells);
    let listed = case.problem().tiles.list().unwrap().into_iter();
    let cells = listed.map(|tile| tile.shape.to_bitboard().unwrap().cells().collect());
    cells
        .map(|cells| {
            case.tiles
                .iter()
                .position(|tile| is_listed_as(tile, &cells))
        })
        .collect()
}

/// A column counts one tile, or all of them.
fn lines_of(tilings: &[Tiling], columns: &[Option<usize>]) -> Lines {
    let line = |tiling| Vec::from_iter(columns.iter().map(|&tile| brute::copies(tiling, tile)));
    summed(tilings.iter().map(|tiling| (line(tiling), UBig::ONE)))
}

fn first_tile_and_total(case: &Case) -> By {
    By::Several(vec![By::Tile(shape(&case.tiles[0].cells)), By::Total])
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_line_counts_the_tilings_that_have_it(
        case in cases(),
        by_each in any::<bool>(),
        wanted in Wanted::any(),
        modulus in moduli(),
    ) {
        let (by, columns) = match by_each {
            true => (By::Each, listed_tiles(&case)),
            false => (first_tile_and_total(&case), vec![Some(0), None]),
        };
        let mut problem = case.problem();
        (problem.by, problem.modulus) = (Some(by), modulus);
        wanted.ask(&mut problem);
        let expected = wanted.among(lines_of(&brute::tilings(&case), &columns), modulus);
        for engine in ENGINES {
            let mut options = with(engine);
            options.verify = engine == Engine::Auto;
            prop_assert_eq!(&lines(&problem, &options), &expected, "{}", engine);
        }
    }

    #[test]
    fn each_line_counts_the_classes_that_have_it(
        case in cases(),
        wanted in Wanted::any(),
        modulus in moduli(),
    ) {
        let case = Case { wrap: Wrap::Flat, ..case };
        let mut problem = case.problem();
        problem.by = Some(first_tile_and_total(&case));
        (problem.distinct, problem.modulus) = (true, modulus);
        wanted.ask(&mut problem);
        let classes = brute::classes(&case, Some(0));
        let expected = wanted.among(lines_of(&classes, &[Some(0), None]), modulus);
        prop_assert_eq!(lines(&problem, &Options::default()), expected);
    }

    #[test]
    fn the_tilings_that_are_shown_have_the_first_or_the_last_line(
        case in cases(),
        wanted in select(&[Wanted::Fewest, Wanted::Most][..]),
    ) {
        let mut problem = case.problem();
        problem.by = Some(By::Each);
        wanted.ask(&mut problem);
        let expected = lines_of(&brute::tilings(&case), &listed_tiles(&case));
        let expected = wanted.among(expected, None);
        let names = problem.columns().unwrap().unwrap();
        let line = |pieces: tilecount::Result<Vec<Piece>>| {
            let pieces = pieces.unwrap();
            let copies = |name| pieces.iter().filter(|it| it.name == name).count() as u64;
            (names.iter().map(String::as_str).map(copies).collect(), UBig::ONE)
        };
        let options = Options::default();
        prop_assert_eq!(&summed(problem.tilings(&options).unwrap().map(line)), &expected);
        let solved = problem.solutions(1, &options).unwrap().take(3);
        for tiling in problem.samples(1, &options).unwrap().take(3).chain(solved) {
            prop_assert_eq!(&line(tiling).0, &expected[0].0);
        }
    }
}

/// These are too large to list. Some have regions, some are rewritten, and some have long counts.
const PUZZLES: [(Lattice, &str, &str); 10] = [
    (Lattice::Square, "4x5", "1x1,domino,L3"),
    (Lattice::Square, "14x3", "1x1,domino,2x2"),
    (Lattice::Square, "8x6", "2x2,2x4,4x4"),
    (Lattice::Square, "4x9", "1x1,1x2,1x5"),
    (Lattice::Square, "4x4", "rectangles"),
    (Lattice::Square, "4x4", "domino,L3:0..3,I3,O4:1"),
    (Lattice::Hex, "hexagon:2", "1..3-hexes"),
    (Lattice::Triangle, "2x3", "1..4-iamonds"),
    (Lattice::Cube, "2x2x3", "1..3-cubes"),
    (Lattice::Ball, "pyramid:2", "1..3-spheres"),
];

const VARIATIONS: [fn(&mut Problem); 12] = [
    |problem| problem.pack = true,
    |problem| problem.rules.push(Rule::Maximal),
    |problem| problem.rules.push(Rule::Tatami),
    |problem| problem.rules.push(Rule::FaultFree),
    |problem| problem.weights.push(Weight::new(By::Total, 1 << 10)),
    |problem| problem.places.push("##@0,0".parse().unwrap()),
    |problem| drop(problem.board.remove(1..=1, 0..=problem.board.cols() - 1)),
    |problem| drop(problem.board.make_optional(0..=0, 0..=1, 1..=2)),
    |problem| problem.wrap = Wrap::Cylinder,
    |problem| problem.wrap = Wrap::Mobius,
    |problem| problem.tiles.orient = Orient::Fixed,
    |problem| problem.distinct = problem.tiles.orient == Orient::Free,
];

fn puzzles() -> impl Strategy<Value = Problem> {
    let variations = prop::sample::subsequence(Vec::from_iter(0..VARIATIONS.len()), 0..3);
    let puzzle = |((lattice, board, tiles), variations): (_, Vec<usize>)| {
        let board = Board::parse_on(lattice, board).unwrap();
        let mut problem = Problem::new(board, TileSet::parse_on(lattice, tiles).unwrap());
        variations
            .into_iter()
            .for_each(|number| VARIATIONS[number](&mut problem));
        problem.by = Some(By::Several(vec![By::Total, By::Each]));
        problem
    };
    let is_light = |it: &Problem| it.wrap == Wrap::Flat || it.board.free_cells() <= 20;
    let is_valid = move |it: &Problem| is_light(it) && it.validate(&Options::default()).is_ok();
    (select(&PUZZLES[..]), variations)
        .prop_map(puzzle)
        .prop_filter("settings", is_valid)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_lines_add_up_to_the_counts_by_one_column(mut problem in puzzles()) {
        let options = with(Engine::Memo);
        let all = lines(&problem, &options);
        let last_tile = problem.columns().unwrap().unwrap().pop().unwrap();
        let last_tile = By::parse_on(problem.board.lattice(), &last_tile).unwrap();
        let columns = all.first().map_or(1, |(line, _)| line.len());
        for (column, by) in [(0, By::Total), (columns - 1, last_tile)] {
            problem.by = Some(by);
            let by_one = problem.count_with(&options).unwrap().by.unwrap();
            let expected: Lines = by_one.into_iter().map(|(k, it)| (vec![k], it)).collect();
            let of_column = all.iter().map(|(line, it)| (vec![line[column]], it.clone()));
            prop_assert_eq!(summed(of_column), expected);
        }
    }

    #[test]
    fn shards_merge_into_the_lines(mut problem in puzzles(), wanted in Wanted::any()) {
        let options = Options::default();
        let expected = wanted.among(lines(&problem, &options), None);
        wanted.ask(&mut problem);
        let shard = |index| problem.count_shard(index, 2, &options).unwrap().to_string();
        let shards = [0, 1].map(|index| shard(index).parse().unwrap());
        prop_assert_eq!(Shard::merge(&shards).unwrap().by_columns, Some(expected));
    }
}

#[test]
fn squares_fill_a_square_in_the_published_numbers_of_multisets() {
    // This is A034295.
    for (side, multisets) in (0..).zip([1, 1, 2, 3, 7, 11, 31, 57]) {
        let mut tiles = TileSet::default();
        tiles.add_squares("all").unwrap();
        let mut problem = Problem::new(Board::rectangle(side, side), tiles);
        problem.by = Some(By::Each);
        assert_eq!(lines(&problem, &Options::default()).len(), multisets);
    }
}

#[test]
fn a_side_that_is_too_large_keeps_its_column() {
    let mut tiles = TileSet::default();
    tiles.add_squares("1..5").unwrap();
    let mut problem = Problem::new(Board::rectangle(2, 2), tiles);
    problem.by = Some(By::Each);
    let expected = [[0, 1, 0, 0, 0], [4, 0, 0, 0, 0]].map(|line| (line.into(), UBig::ONE));
    assert_eq!(lines(&problem, &Options::default()), expected);
}

#[test]
fn columns_that_follow_from_the_area_keep_the_fast_engines() {
    let mut problem = problem("24x24", "domino");
    let count = problem.count().unwrap();
    problem.by = Some(By::Several(vec![By::Total, By::Each]));
    let outcome = problem.count_with(&Options::default()).unwrap();
    assert_eq!(outcome.engine, Engine::Determinant);
    assert_eq!(outcome.by_columns, Some(vec![(vec![288, 288], count)]));
}

#[test]
fn the_order_of_the_columns_is_part_of_the_question() {
    let fingerprint = |names: [&str; 2]| {
        let mut problem = problem("4x4", "1x1,2x2,3x3");
        problem.by = Some(By::Several(names.map(|it| it.parse().unwrap()).into()));
        problem.shard_fingerprint().unwrap()
    };
    assert_ne!(fingerprint(["2x2", "3x3"]), fingerprint(["3x3", "2x2"]));
}

#[test]
fn a_count_by_columns_heeds_its_budget_and_has_an_estimate() {
    let mut problem = problem("9x9", "1x1,2x2,3x3,4x4,domino");
    problem.by = Some(By::Each);
    let mut options = Options::default();
    assert_eq!(problem.estimate(&options).unwrap().engine, Engine::Memo);
    options.memory = Some(1 << 20);
    assert_eq!(
        problem.count_with(&options).unwrap_err().kind(),
        ErrorKind::Memory
    );
}
