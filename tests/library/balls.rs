//! The lattice of balls, against a brute force on the points of space that have an even sum.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{ControlFlow, RangeInclusive};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tilecount::Lattice::Ball;
use tilecount::{
    Board, By, Engine, ErrorKind, Options, Orient, Outcome, Piece, Place, Point, Problem,
    Recurrence, Rule, Shape, Shard, Side, TileSet, UBig, compose_board,
};

use crate::cases::{ENGINES, UNLIMITED, orients, seeded, with};

type Centre = [i64; 3];
type Centres = BTreeSet<Centre>;
/// A tiling, as the tile and the balls of each piece.
type Tiling = BTreeSet<(usize, Centres)>;
/// A turn or a flip, as the axis and the sign that each coordinate is taken from.
type Motion = [(usize, i64); 3];

const IDENTITY: Motion = [(0, 1), (1, 1), (2, 1)];

/// These have few enough tilings to list. Most are symmetric, some only by a motion that mixes the
/// layers.
const SMALL_BOARDS: &[&str] = &[
    ".#/##//../..",
    ".##/###/###//..#/..#/###//###/#.#/###",
    "...#/####/####//#..#/#..#/####//##.#/##.#/##.#",
    "../..//../..",
    ".../...//.../...",
    "../../..//../../..",
    "../..//../..//../..",
    ".../.../...",
    "./././/./././/././.",
    "....//....",
    ".//.//.//.//.//.",
];
const LARGE_BOARDS: &[&str] = &[
    "pyramid:4",
    "tetrahedron:4",
    "8x2x2",
    "7x3x2",
    "2x6x2",
    "2x2x7",
    "3x3x3",
    "6x1x4",
];
const TILES: &[&str] = &[
    "#",
    "#",
    "##",
    "##",
    "#//#",
    "#.//.#",
    "###",
    "##/#.",
    "##/##",
    "#./.#",
    "#.//##",
    "#//#//#",
    "#./..//##/#.",
    "##./...//.../.##",
];

fn centre((layer, row, col): Point) -> Centre {
    let [layer, row, col] = [layer, row, col].map(|at| at as i64);
    [row + col - layer, row - col, layer]
}

fn position([x, y, z]: Centre) -> [i64; 3] {
    [z, (x + y + z) / 2, (x - y + z) / 2]
}

fn centres_in(drawing: &str, wanted: char) -> Centres {
    let mut centres = Centres::new();
    for (layer, rows) in drawing.split("//").enumerate() {
        for (row, marks) in rows.split('/').enumerate() {
            let cols = marks.match_indices(wanted);
            centres.extend(cols.map(|(col, _)| centre((layer, row, col))));
        }
    }
    centres
}

fn centres_of_board(board: &Board) -> Centres {
    let drawing = board.to_string().replace("--", "").replace('\n', "/");
    centres_in(&drawing, '.')
}

/// Gives the least and the greatest layer, row and column.
fn corners(centres: &Centres) -> [[i64; 3]; 2] {
    let along = |axis: usize| centres.iter().map(move |&it| position(it)[axis]);
    let least = [0, 1, 2].map(|axis| along(axis).min().unwrap());
    [least, [0, 1, 2].map(|axis| along(axis).max().unwrap())]
}

fn shape(centres: &Centres) -> Shape {
    let [least, most] = corners(centres);
    let positions: BTreeSet<_> = centres.iter().copied().map(position).collect();
    let along = |axis: usize| least[axis]..=most[axis];
    let mark = |at| if positions.contains(&at) { '#' } else { '.' };
    let row = |layer, row| String::from_iter(along(2).map(|col| mark([layer, row, col])));
    let layer = |layer| Vec::from_iter(along(1).map(|it| row(layer, it))).join("/");
    Shape::parse_on(Ball, &Vec::from_iter(along(0).map(layer)).join("//")).unwrap()
}

fn motions() -> Vec<Motion> {
    let terms = || (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]);
    let pairs = terms().flat_map(|x| terms().map(move |y| (x, y)));
    let triples = pairs.flat_map(|(x, y)| terms().map(move |z| [x, y, z]));
    let has_each_axis = |[x, y, z]: &Motion| x.0 != y.0 && y.0 != z.0 && z.0 != x.0;
    triples.filter(has_each_axis).collect()
}

fn is_turn([x, y, z]: Motion) -> bool {
    let is_cyclic = (x.0 + 1) % 3 == y.0;
    is_cyclic == (x.1 * y.1 * z.1 > 0)
}

fn moved(centres: &Centres, motion: Motion) -> Centres {
    let image = |centre: &Centre| motion.map(|(axis, sign)| sign * centre[axis]);
    centres.iter().map(image).collect()
}

fn shifted(centres: &Centres, from: Centre, to: Centre) -> Centres {
    let image = |centre: &Centre| [0, 1, 2].map(|axis| centre[axis] - from[axis] + to[axis]);
    centres.iter().map(image).collect()
}

fn starting_at(centres: &Centres, first: Centre) -> Centres {
    shifted(centres, *centres.first().unwrap(), first)
}

fn images(centres: &Centres, orient: Orient) -> BTreeSet<Centres> {
    let is_allowed = |&motion: &Motion| match orient {
        Orient::Fixed => motion == IDENTITY,
        Orient::Rotate => is_turn(motion),
        _ => true,
    };
    let allowed = motions().into_iter().filter(is_allowed);
    let image = |motion| starting_at(&moved(centres, motion), [0; 3]);
    allowed.map(image).collect()
}

fn copies(tiling: &Tiling, tile: usize) -> u64 {
    tiling.iter().filter(|piece| piece.0 == tile).count() as u64
}

/// A board whose positions are not negative, and tiles that are not images of each other.
#[derive(Clone, Debug)]
struct Puzzle {
    free: Centres,
    tiles: Vec<(Centres, RangeInclusive<u64>)>,
    orient: Orient,
}

impl Puzzle {
    fn problem(&self) -> Problem {
        let [_, [layers, rows, cols]] = corners(&self.free);
        let size = format!("{}x{}x{}", layers + 1, rows + 1, cols + 1);
        let mut board = Board::parse_on(Ball, &size).unwrap();
        for &hole in centres_of_board(&board).difference(&self.free) {
            let [layers, rows, cols] = position(hole).map(|at| at as u64..=at as u64);
            board.remove_from_layers(layers, rows, cols).unwrap();
        }
        let mut tiles = TileSet::on(Ball);
        tiles.orient = self.orient;
        for (centres, supply) in &self.tiles {
            tiles.add_limited(shape(centres), supply.clone());
        }
        Problem::new(board, tiles)
    }

    fn placements(&self) -> Vec<(usize, Centres)> {
        let mut placements = Vec::new();
        for (tile, (centres, _)) in self.tiles.iter().enumerate() {
            for image in images(centres, self.orient) {
                let everywhere = self.free.iter().map(|&first| starting_at(&image, first));
                let on_board = everywhere.filter(|it| it.is_subset(&self.free));
                placements.extend(on_board.map(|it| (tile, it)));
            }
        }
        placements
    }

    /// Lists the tilings, or with gaps the packings. It gives `None` if they are too many.
    fn listed(&self, may_leave_gaps: bool) -> Option<Vec<Tiling>> {
        const MOST_STEPS: usize = 3000;

        let placements = self.placements();
        let mut finished = Vec::new();
        let mut partial = vec![(self.free.clone(), Tiling::new())];
        for _ in 0..MOST_STEPS {
            let Some((open, tiling)) = partial.pop() else {
                return Some(finished);
            };
            let Some(first) = open.first() else {
                let mut tiles = self.tiles.iter().enumerate();
                if tiles.all(|(tile, (_, supply))| supply.contains(&copies(&tiling, tile))) {
                    finished.push(tiling);
                }
                continue;
            };
            if may_leave_gaps {
                partial.push((&open - &[*first].into(), tiling.clone()));
            }
            for piece in &placements {
                if piece.1.contains(first) && piece.1.is_subset(&open) {
                    partial.push((&open - &piece.1, &tiling | &[piece.clone()].into()));
                }
            }
        }
        None
    }

    /// Moves some balls along with the board, and shifts the board's image back to where it began.
    fn image_of(&self, centres: &Centres, motion: Motion) -> Centres {
        let first = *moved(&self.free, motion).first().unwrap();
        shifted(&moved(centres, motion), first, *self.free.first().unwrap())
    }

    /// Lists the motions that keep the board and the tiles that can be laid, and tile 0 if it is
    /// marked.
    fn symmetries(&self, is_marked: bool) -> Vec<Motion> {
        let placements = self.placements();
        let tiles_under = |motion: Motion| {
            let mut tiles = BTreeSet::new();
            for (tile, (centres, supply)) in self.tiles.iter().enumerate() {
                let most = *supply
                    .end()
                    .min(&((self.free.len() / centres.len()) as u64));
                if most > 0 && placements.iter().any(|piece| piece.0 == tile) {
                    let images = images(&moved(centres, motion), self.orient);
                    tiles.insert((images, *supply.start(), most, is_marked && tile == 0));
                }
            }
            tiles
        };
        let tiles = tiles_under(IDENTITY);
        let mut keeping = motions();
        keeping
            .retain(|&it| self.image_of(&self.free, it) == self.free && tiles_under(it) == tiles);
        keeping
    }

    fn one_of_each_class(&self, tilings: Vec<Tiling>, is_marked: bool) -> Vec<Tiling> {
        let symmetries = self.symmetries(is_marked);
        let mut seen = BTreeSet::new();
        let is_new = |tiling: &Tiling| {
            let image =
                |motion| BTreeSet::from_iter(tiling.iter().map(|it| self.image_of(&it.1, motion)));
            let is_new = !seen.contains(&image(IDENTITY));
            if is_new {
                seen.extend(symmetries.iter().copied().map(image));
            }
            is_new
        };
        tilings.into_iter().filter(is_new).collect()
    }
}

fn small_boards() -> impl Strategy<Value = Centres> {
    select(SMALL_BOARDS).prop_map(|drawing| centres_in(drawing, '.'))
}

fn large_boards() -> impl Strategy<Value = Centres> {
    select(LARGE_BOARDS).prop_map(|name| centres_of_board(&Board::parse_on(Ball, name).unwrap()))
}

fn puzzles(boards: impl Strategy<Value = Centres>) -> impl Strategy<Value = Puzzle> {
    let limited = (0..3_u64, 0..4_u64).prop_map(|(least, more)| least..=least + more);
    let supply = prop_oneof![3 => Just(UNLIMITED), 1 => limited];
    let tile = select(TILES).prop_map(|drawing| centres_in(drawing, '#'));
    let tiles = prop::collection::vec((tile, supply), 1..4);
    let holes =
        prop_oneof![2 => Just(Vec::new()), 1 => prop::collection::vec(any::<Index>(), 1..3)];
    (boards, holes, tiles, orients()).prop_map(|(mut free, holes, mut tiles, orient)| {
        let all = Vec::from_iter(free.clone());
        free.retain(|centre| holes.iter().all(|hole| hole.get(&all) != centre));
        let mut seen = BTreeSet::new();
        tiles.retain(|(tile, _)| seen.insert(images(tile, orient)));
        Puzzle {
            free,
            tiles,
            orient,
        }
    })
}

fn named(board: &str, tiles: &str) -> Problem {
    let tiles = TileSet::parse_on(Ball, tiles).unwrap();
    Problem::new(Board::parse_on(Ball, board).unwrap(), tiles)
}

fn parts(pieces: tilecount::Result<Vec<Piece>>) -> BTreeSet<Centres> {
    let centres = |piece: &Piece| piece.points().map(centre).collect();
    pieces.unwrap().iter().map(centres).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_engine_matches_a_listing(
        puzzle in puzzles(small_boards()),
        (by, distinct, pack) in any::<(bool, bool, bool)>(),
    ) {
        let listed = puzzle.listed(pack);
        prop_assume!(listed.is_some());
        let mut listed = listed.unwrap();
        if distinct {
            listed = puzzle.one_of_each_class(listed, by);
        }
        let mut counts = BTreeMap::new();
        for tiling in &listed {
            *counts.entry(copies(tiling, 0)).or_insert(UBig::ZERO) += 1_u8;
        }

        let mut problem = puzzle.problem();
        problem.by = by.then(|| By::Tile(shape(&puzzle.tiles[0].0)));
        (problem.distinct, problem.pack) = (distinct, pack);
        for engine in ENGINES {
            let outcome = problem.count_with(&with(engine)).unwrap();
            prop_assert_eq!(outcome.count, listed.len().into(), "{}", engine);
            prop_assert_eq!(outcome.by, by.then(|| Vec::from_iter(counts.clone())), "{}", engine);
        }
    }

    #[test]
    fn a_placed_piece_leaves_the_tilings_that_have_it(
        puzzle in puzzles(small_boards()),
        (tiling, piece, is_maximal) in any::<(Index, Index, bool)>(),
    ) {
        let mut puzzle = puzzle;
        if is_maximal {
            puzzle.tiles.iter_mut().for_each(|(_, supply)| *supply = UNLIMITED);
        }
        let mut listed = puzzle.listed(is_maximal).unwrap_or_default();
        let placements = puzzle.placements();
        listed.retain(|tiling| {
            let is_blocked = |it: &Centres| tiling.iter().any(|piece| !piece.1.is_disjoint(it));
            !tiling.is_empty() && placements.iter().all(|(_, centres)| is_blocked(centres))
        });
        prop_assume!(!listed.is_empty());
        let piece = *piece.get(&Vec::from_iter(tiling.get(&listed)));
        let expected = listed.iter().filter(|tiling| tiling.contains(piece)).count();

        let mut problem = puzzle.problem();
        let [corner, _] = corners(&piece.1);
        problem.places.push(Place::new(shape(&piece.1), corner.map(|at| at as usize).into()));
        problem.pack = is_maximal;
        problem.rules.extend(is_maximal.then_some(Rule::Maximal));
        for engine in ENGINES {
            let count = problem.count_with(&with(engine)).unwrap().count;
            prop_assert_eq!(count, expected.into(), "{}", engine);
        }
    }

    #[test]
    fn lists_draws_and_compositions_are_tilings(puzzle in puzzles(small_boards())) {
        let listed = puzzle.listed(false);
        prop_assume!(listed.is_some());
        let listed = listed.unwrap();
        let balls_alone = |tiling: &Tiling| tiling.iter().map(|piece| piece.1.clone()).collect();
        let all: BTreeSet<BTreeSet<_>> = listed.iter().map(balls_alone).collect();

        let options = Options::default();
        let mut problem = puzzle.problem();
        prop_assert_eq!(&BTreeSet::from_iter(problem.tilings(&options).unwrap().map(parts)), &all);
        let mut solved: Vec<_> = problem.solutions(1, &options).unwrap().map(parts).collect();
        solved.sort();
        prop_assert!(solved.iter().eq(&all));
        let drawn = problem.samples(1, &options).unwrap().next();
        prop_assert!(drawn.map_or(all.is_empty(), |tiling| all.contains(&parts(tiling))));
        prop_assert!(all.is_empty() || problem.why_no_tiling().is_none());
        if let [(tile, supply)] = &puzzle.tiles[..] && *supply == UNLIMITED {
            let composed = compose_board(&problem.board, &shape(tile), None, puzzle.orient, &options);
            prop_assert_eq!(composed.unwrap().is_some(), !all.is_empty());
        }
        problem.distinct = true;
        let classes = problem.solutions(1, &options).unwrap().map(parts).count();
        prop_assert_eq!(classes, puzzle.one_of_each_class(listed, false).len());
    }
}

/// Counts the tilings with no regard to supplies, and remembers the count of each part that is left.
fn count_from(open: u64, placements: &[u64], known: &mut BTreeMap<u64, u128>) -> u128 {
    if open == 0 {
        return 1;
    }
    if let Some(&count) = known.get(&open) {
        return count;
    }
    let first = 1 << open.trailing_zeros();
    let fitting = placements
        .iter()
        .filter(|&&it| it & first != 0 && it & !open == 0);
    let count = fitting
        .map(|it| count_from(open & !it, placements, known))
        .sum();
    known.insert(open, count);
    count
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Scans of these boards are long enough to take their shortcuts.
    #[test]
    fn larger_boards_match_a_plain_recursion(mut puzzle in puzzles(large_boards())) {
        puzzle.tiles.truncate(2);
        puzzle.tiles.iter_mut().for_each(|(_, supply)| *supply = UNLIMITED);
        let bit = |centre: &Centre| 1 << puzzle.free.range(..*centre).count();
        let bits = |centres: &Centres| centres.iter().map(bit).sum::<u64>();
        let placements: Vec<_> = puzzle.placements().iter().map(|it| bits(&it.1)).collect();
        let expected = count_from(bits(&puzzle.free), &placements, &mut BTreeMap::new());

        let problem = puzzle.problem();
        for engine in [Engine::Auto, Engine::Memo, Engine::Split] {
            let mut options = with(engine);
            options.verify = engine == Engine::Split;
            prop_assert_eq!(problem.count_with(&options).unwrap().count, expected.into(), "{}", engine);
        }
    }
}

#[test]
fn the_families_are_the_connected_shapes() {
    let touching = images(&[[0; 3], [1, 1, 0]].into(), Orient::Free);
    let steps = touching
        .iter()
        .flatten()
        .flat_map(|&step| [step, step.map(|it| -it)]);
    let steps = Centres::from_iter(steps);
    let mut fixed = BTreeSet::from([Centres::from([[0; 3]])]);
    for area in 1..=4 {
        for orient in [Orient::Fixed, Orient::Rotate, Orient::Free] {
            let expected = BTreeSet::from_iter(fixed.iter().map(|it| images(it, orient)));
            let mut tiles = TileSet::parse_on(Ball, &format!("{area}-spheres")).unwrap();
            tiles.orient = orient;
            let listed = tiles.list().unwrap();
            let centres = |shape: &Shape| centres_in(&shape.drawing().unwrap(), '#');
            let mut found =
                Vec::from_iter(listed.iter().map(|it| images(&centres(&it.shape), orient)));
            found.sort();
            assert!(found.iter().eq(&expected), "{area} {orient:?}");
        }
        let mut larger = BTreeSet::new();
        for centres in &fixed {
            for added in centres.iter().flat_map(|&it| shifted(&steps, [0; 3], it)) {
                larger.insert(starting_at(&(centres | &[added].into()), [0; 3]));
            }
        }
        fixed = &larger - &fixed;
    }
}

#[test]
fn an_open_family_has_just_the_members_that_fit() {
    for size in ["5x2x2", "4x3x3", "2x3x4", "3x1x3", "4x1x1"] {
        let problem = named(size, "rectangles");
        let fits = |&(rows, cols): &(usize, usize)| {
            let rectangle = vec!["#".repeat(cols); rows].join("/");
            let puzzle = Puzzle {
                free: centres_of_board(&problem.board),
                tiles: vec![(centres_in(&rectangle, '#'), UNLIMITED)],
                orient: Orient::Rotate,
            };
            !puzzle.placements().is_empty()
        };
        let sizes = (1..=6).flat_map(|rows| (rows..=6).map(move |cols| (rows, cols)));
        let names = problem.tiles.names(&problem.board).unwrap();
        assert_eq!(names.len(), sizes.filter(fits).count(), "{size}");
    }
}

#[test]
fn the_named_boards_are_regular() {
    for (name, balls, symmetries) in [("pyramid:4", 30, 8), ("tetrahedron:4", 20, 24)] {
        let puzzle = Puzzle {
            free: centres_of_board(&Board::parse_on(Ball, name).unwrap()),
            tiles: Vec::new(),
            orient: Orient::Free,
        };
        assert_eq!(puzzle.free.len(), balls);
        assert_eq!(puzzle.symmetries(false).len(), symmetries);
    }
    assert_eq!(named("pyramid:0", "domino").count().unwrap(), UBig::ONE);
}

#[test]
fn kanoodle_is_the_twelve_pieces() {
    let by_name = named(
        "pyramid:5",
        "L4:1,P5:1,L5:1,Y5:1,N5:1,L3:1,V5:1,W5:1,U5:1,I4:1,O4:1,X5:1",
    );
    let as_a_set = named("pyramid:5", "kanoodle:1");
    assert_eq!(
        as_a_set.canonical_name().unwrap(),
        by_name.canonical_name().unwrap()
    );
    assert_eq!(as_a_set.count().unwrap(), 2448_u32.into());
}

#[test]
fn each_length_and_the_recurrence_match_single_counts() {
    const LENGTH: u64 = 6;
    let options = Options::default();
    for size in ["Nx2x2", "2xNx3", "2x2xN", "1x1xN"] {
        let of_length = |length: u64| {
            let mut problem = named(&size.replace('N', &length.to_string()), "#,#.//##,1x1x2");
            problem.tiles.orient = Orient::Fixed;
            problem
        };
        let by = |length, engine| of_length(length).count_with(&with(engine)).unwrap().count;
        let counts: Vec<_> = (0..=LENGTH)
            .map(|length| by(length, Engine::Tree))
            .collect();
        let mut shared = vec![UBig::ONE];
        let visit = |_, outcome: Outcome| {
            shared.push(outcome.count);
            ControlFlow::Continue(())
        };
        let longest = of_length(LENGTH);
        match size.find('N') {
            Some(0) => longest.count_each_layer(&options, visit),
            Some(2) => longest.count_each_length(Side::Rows, &options, visit),
            _ => longest.count_each_length(Side::Cols, &options, visit),
        }
        .unwrap();
        assert_eq!(shared, counts, "{size}");
        assert_eq!(by(40, Engine::Recurrence), by(40, Engine::Memo), "{size}");

        if size.starts_with('N') {
            let recurrence = Recurrence::find_solid(2, 2, &longest.tiles, &options).unwrap();
            let mut terms = recurrence.initial.iter().zip(&counts);
            assert!(terms.len() > 1 && terms.all(|(term, count)| term == count));
        }
    }
}

#[test]
fn a_wide_box_with_a_placed_piece_is_not_turned_to_share_a_scan() {
    let mut problem = named("2x1000000x1000000", "domino");
    problem
        .places
        .push(Place::parse_on(Ball, "1x2@0,0,0").unwrap());
    // This keeps the piece from becoming a hole.
    problem.distinct = true;
    let visit = |_, _| ControlFlow::Break(());
    let refusal = problem.count_each_length(Side::Rows, &Options::default(), visit);
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn shards_give_the_whole_count() {
    for board in ["pyramid:3", "4x2x2", "2x2x4"] {
        let problem = named(board, "monomino,domino");
        let shard = |index| problem.count_shard(index, 2, &Options::default()).unwrap();
        let merged = Shard::merge(&[shard(0), shard(1)]).unwrap();
        let whole = problem.count_with(&with(Engine::Backtrack)).unwrap();
        assert_eq!(merged.count, whole.count, "{board}");
    }
}

#[test]
fn tiles_whose_images_are_too_large_are_refused() {
    let long_drawing = "#".repeat(300);
    for tiles in ["1x1000000", "999x999x999", "1..99x1..99", &long_drawing] {
        let error = TileSet::parse_on(Ball, tiles).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Size, "{tiles}");
    }
    let error = named("1000x2x2", "bars").count().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Size);
}

#[test]
fn an_optional_ball_is_either_covered_or_taken_away() {
    for name in ["1x2x4", "2x2x5", "4x2x2"] {
        let whole = Board::parse_on(Ball, name).unwrap();
        let (mut optional, mut without) = (whole.clone(), whole.clone());
        optional.make_optional(0..=0, 0..=0, 1..=1).unwrap();
        without.remove(0..=0, 1..=1).unwrap();
        for engine in ENGINES {
            let [whole, optional, without] = [&whole, &optional, &without].map(|board| {
                let tiles = TileSet::parse_on(Ball, "domino,L3").unwrap();
                let outcome = Problem::new(board.clone(), tiles).count_with(&with(engine));
                outcome.unwrap().count
            });
            assert_eq!(optional, whole + without, "{name} by {engine}");
        }
    }
}
