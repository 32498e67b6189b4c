//! Each kind of tree, against plain backtracking.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::items::{Matrix, Symmetries};
use super::method::Branching;
use super::skyline::{self, Rounds};
use super::tree::{Halt, Pruning, Tree};
use crate::arith::{Ring, Tally, Track};
use crate::engines::scan::run_to_end;
use crate::engines::{Purpose, Scan, SnapshotReader, Status};
use crate::grid::{Bitboard, Board, Lattice};
use crate::model::{Instance, Rule, Rules, sort_tiling};
use crate::planner::Solver;
use crate::runtime::{Cpu, Engine, Limits, Options, Share};

const PIECES: [&str; 10] = [
    "domino",
    "L3,domino",
    "L3:2,T4:0..1,1x1",
    "L3:1,L4:1,1x2:1,1x1",
    "L4:1,S4:0..2,1x2,1x1:0..2",
    "T4:1,2x2:1,L3:1..9,1x1:1",
    "#.#:1..3,L3,domino:1",
    "X5,U5,2x2,1x1",
    "L3:1,1x3:1,1x2:1,2x2:1,L4:0..1,1x1:0..4",
    "#./.#:2,1x1",
];
const RECTANGLES: [&str; 7] = [
    "1x1,2x2,3x3,4x4",
    "1x2,2x3,3x3",
    "1x1:0..3,1x2,2x2:1..2,1x4",
    "1x1:1,2x2:2,1x3:0..4,2x3:0..2",
    "2x2,3x3,1x5",
    "1x2:2,1x3:2,2x2:1,1x1",
    "1x3,2x3,3x4,1x1:0..2",
];

fn by_engine(engine: Engine, instance: &Instance) -> Tally {
    let options = Options {
        engine,
        ..Options::default()
    };
    let tally = Solver::new(&options).count(instance, Ring::Exact, Purpose::Count, Share::WHOLE);
    tally.unwrap()
}

/// Searches the tree, but every so many nodes goes on from the branches that a checkpoint would
/// hold.
fn by_tree(tree: &Arc<dyn Tree>, instance: &Instance, nodes_at_once: u64) -> Tally {
    let mut tally = Tally::default();
    let mut branches = tree.roots();
    while let Some(branch) = branches.pop() {
        assert!(tree.has(&branch));
        let mut descent = tree.clone().descend(branch);
        while let Halt::AtTiling = descent.advance(nodes_at_once) {
            descent.count(&mut tally);
            let mut tiling = descent.tiling();
            sort_tiling(&mut tiling);
            assert!(instance.is_tiled_by(&tiling).unwrap(), "{tiling:?}");
        }
        branches.extend(descent.rest());
    }
    for count in tally.0.values_mut() {
        assert_eq!(&*count % tree.overcount(), 0);
        *count /= tree.overcount();
    }
    tally.settled(Ring::Exact, instance.track)
}

fn random_instance(tiles: &[&str], most_side: usize, random: &mut ChaCha8Rng) -> Instance {
    let [rows, cols] = [(); 2].map(|()| random.random_range(2..=most_side));
    let share_of_holes = *[0.0, 0.0, 0.15].choose(random).unwrap();
    let board = Bitboard::from_fn(rows, cols, |_, _| !random.random_bool(share_of_holes));
    let mut instance = Instance::on(board.unwrap().into(), tiles.choose(random).unwrap());
    let tracks = [Track::Plain, Track::Plain, Track::Every, Track::Least];
    instance.track = *tracks.choose(random).unwrap();
    instance.chooses_one = instance.track == Track::Plain && random.random_bool(0.2);
    let has_weights = instance.track != Track::Plain || instance.chooses_one;
    for tile in &mut instance.tiles {
        tile.weight = u32::from(has_weights && random.random_bool(0.7));
        tile.multiplicity = *[1, 1, 1, 3].choose(random).unwrap();
    }
    instance
}

/// Checks the tree of items with no pivot, and with each. It gives the number of pivots.
fn check_items(instance: &Instance, expected: &Tally, nodes_at_once: u64) -> usize {
    let limits = &Limits::none();
    let pivots = Symmetries::of(&Matrix::new(instance, limits).unwrap()).pivots();
    for pivot in pivots.iter().copied().map(Some).chain([None]) {
        let tree = Branching::Items { pivot }.tree(instance, Pruning::Full, limits);
        let tally = by_tree(&tree.unwrap(), instance, nodes_at_once);
        assert_eq!(tally, *expected, "{pivot:?} in {instance:?}");
    }
    pivots.len()
}

#[test]
fn a_tree_of_items_counts_as_backtracking_does() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let (mut with_tilings, mut pivots) = (0, 0);
    for _ in 0..250 {
        let mut instance = random_instance(&PIECES, 4, random);
        instance.topology.wraps_cols = random.random_bool(0.15);
        if instance.is_flat() && instance.is_uniform() && random.random_bool(0.3) {
            let rule = [Rule::Tatami, Rule::FaultFree].choose(random).unwrap();
            instance.rules = Rules::of(&[*rule]);
        }
        let expected = by_engine(Engine::Backtrack, &instance);
        let checked = check_items(&instance, &expected, random.random_range(1..40));
        if !expected.is_empty() {
            with_tilings += 1;
            pivots += checked;
        }
    }
    assert!(
        with_tilings > 100 && pivots > 100,
        "{with_tilings} {pivots}"
    );
}

#[test]
fn every_pivot_gives_the_count_on_every_lattice() {
    for (lattice, board, tiles) in [
        (Lattice::Cube, "2x2x3", "L3"),
        (
            Lattice::Cube,
            "2x2x3",
            "##/#.//.#/..:1,##/#.//../#.:1,1x1x2",
        ),
        (Lattice::Cube, "3x3x3", "1x3x3:1,2x2x2:1,1x2x3:1,1x1x2:2"),
        (Lattice::Hex, "hexagon:2", "dihex,#:1"),
        (Lattice::Triangle, "hexagon:2", "^v"),
    ] {
        let board = Board::parse_on(lattice, board).unwrap();
        let instance = Instance::on(board.cell_set().clone(), tiles);
        let expected = by_engine(Engine::Backtrack, &instance);
        assert!(!expected.is_empty(), "{tiles}");
        assert!(check_items(&instance, &expected, 7) > 1, "{tiles}");
    }
}

#[test]
fn options_are_numbered_anew_as_they_thin_out() {
    // The first matrix has many pages, and is renumbered several times on the way down.
    let instance = Instance::parse("12x12", "9x9:1,2x7:1,hexominoes:0..1,1x1");
    let few_pieces = Instance::parse("2x3x10", "pentominoes:1");
    let limits = &Limits::none();
    let tree = Branching::Items { pivot: None }.tree(&instance, Pruning::Full, limits);
    let tree = tree.unwrap();
    let mut descent = tree.clone().descend(tree.roots().remove(0));
    let mut tilings = std::collections::BTreeSet::new();
    while tilings.len() < 500 {
        assert!(matches!(descent.advance(u64::MAX), Halt::AtTiling));
        let mut tiling = descent.tiling();
        sort_tiling(&mut tiling);
        assert!(instance.is_tiled_by(&tiling).unwrap());
        assert!(tilings.insert(tiling));
    }
    let pivot = Symmetries::of(&Matrix::new(&few_pieces, limits).unwrap()).pivots()[0];
    let tree = Branching::Items { pivot: Some(pivot) }.tree(&few_pieces, Pruning::Full, limits);
    let expected = by_engine(Engine::Memo, &few_pieces);
    assert_eq!(by_tree(&tree.unwrap(), &few_pieces, 5000), expected);
}

#[test]
fn a_skyline_counts_as_backtracking_does() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    let mut with_tilings = 0;
    for _ in 0..300 {
        let instance = random_instance(&RECTANGLES, 5, random);
        let expected = by_engine(Engine::Backtrack, &instance);
        with_tilings += usize::from(!expected.is_empty());
        for pruning in [Pruning::None, Pruning::Full] {
            let tree = Branching::Skyline.tree(&instance, pruning, &Limits::none());
            let tally = by_tree(&tree.unwrap(), &instance, random.random_range(1..40));
            assert_eq!(tally, expected, "{instance:?}");
        }
    }
    assert!(with_tilings > 100, "{with_tilings}");
}

#[test]
fn the_rounds_find_the_fewest_tiles_though_they_are_saved_at_each_step() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    let (limits, cpu) = (&Limits::none(), Arc::new(Cpu::new(Some(2))));
    let (mut with_tilings, mut deepened) = (0, 0);
    for _ in 0..300 {
        let mut instance = random_instance(&RECTANGLES, 6, random);
        (instance.track, instance.chooses_one) = (Track::Least, false);
        instance.tiles.iter_mut().for_each(|tile| tile.weight = 1);
        assert!(skyline::wants_fewest_tiles(&instance));
        let first = instance.least_weight_by_area() as u32;
        let new = Rounds::new(
            &instance,
            Pruning::Full,
            first,
            1,
            cpu.clone(),
            &limits.budget,
        );
        let mut rounds = new.unwrap();
        for _ in 0..3 {
            if rounds.step(limits).unwrap() == Status::Unfinished {
                let saved = SnapshotReader::of(&rounds);
                let read =
                    Rounds::read(&instance, Pruning::Full, saved, cpu.clone(), &limits.budget);
                rounds = read.unwrap();
            }
        }
        run_to_end(&mut rounds, limits).unwrap();
        let expected = by_engine(Engine::Memo, &instance);
        assert_eq!(rounds.tally(), expected, "{instance:?}");
        with_tilings += usize::from(!expected.is_empty());
        deepened += usize::from(!expected.is_empty() && rounds.tiles() > first);
    }
    assert!(
        with_tilings > 100 && deepened > 50,
        "{with_tilings} {deepened}"
    );
}
