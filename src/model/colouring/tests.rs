//! Colourings against counts, and against the cells and placements that they speak of.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::finder::Patience;
use super::pattern::Pattern;
use super::proof::Colouring;
use crate::grid::{Board, Lattice};
use crate::model::{Instance, Wrap};
use crate::{Engine, Options, Problem, TileSet};

const TILES: [(Lattice, &[&str]); 4] = [
    (
        Lattice::Square,
        &[
            "domino",
            "1x3",
            "1x4",
            "L4",
            "T4",
            "S4",
            "2x2,3x3",
            "1x3,1x1:1",
            "T4:1,1x2",
            "L4:3,2x2",
            "#.#",
        ],
    ),
    (
        Lattice::Cube,
        &["1x1x2", "1x1x3", "1x2x2", "T4", "1x1x3,1x1x1:1"],
    ),
    (Lattice::Hex, &["#.#.#", ".#./#.#", "dihex"]),
    (Lattice::Triangle, &["^v", "^v^", "^v^v", "^v,^v^:2"]),
];

fn random_problem(random: &mut ChaCha8Rng) -> Problem {
    let (lattice, lists) = *TILES.choose(random).unwrap();
    let mut side = |most| random.random_range(2..=most);
    let size = match lattice {
        Lattice::Square => format!("{}x{}", side(13), side(6)),
        Lattice::Cube => format!("{}x{}x{}", side(5), side(3), side(3)),
        _ if side(3) == 2 => format!("triangle:{}", side(6)),
        _ => format!("{}x{}", side(7), side(4)),
    };
    let mut board = Board::parse_on(lattice, &size).unwrap();
    let mut cells = board.cell_set().clone();
    for _ in 0..*[0, 0, 1, 2].choose(random).unwrap() {
        let row = random.random_range(0..cells.rows() as usize);
        let col = random.random_range(0..cells.cols() as usize);
        cells.remove([(row, col..col + 1)].into_iter()).unwrap();
        board = Board::of(cells.clone());
    }
    let tiles = TileSet::parse_on(lattice, lists.choose(random).unwrap()).unwrap();
    let mut problem = Problem::new(board, tiles);
    if lattice == Lattice::Square && problem.board.cols() <= 4 {
        let wraps = [
            Wrap::Flat,
            Wrap::Cylinder,
            Wrap::Torus,
            Wrap::Mobius,
            Wrap::Klein,
        ];
        problem.wrap = *wraps.choose(random).unwrap();
    }
    problem
}

fn instance_of(problem: &Problem) -> Instance {
    let board = problem.board.cell_set();
    Instance {
        topology: problem.wrap.into(),
        ..Instance::plain(board.clone(), problem.tiles.resolve(board).unwrap())
    }
}

#[test]
fn a_board_that_has_a_colouring_has_no_tiling() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut proofs = [0; TILES.len()];
    for _ in 0..1500 {
        let problem = random_problem(random);
        let instance = instance_of(&problem);
        if instance.area_forbids() || instance.colouring_that_forbids(Patience::Full).is_none() {
            continue;
        }
        // This engine is spared no work.
        let options = Options {
            engine: Engine::Backtrack,
            ..Options::default()
        };
        assert!(
            problem.count_with(&options).unwrap().count.is_zero(),
            "{problem:?}"
        );
        proofs[TILES
            .iter()
            .position(|it| it.0 == instance.lattice())
            .unwrap()] += 1;
    }
    assert!(proofs.iter().all(|&proofs| proofs >= 5), "{proofs:?}");
}

#[test]
fn a_tally_is_that_of_the_cells_one_by_one() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    for _ in 0..100 {
        let instance = instance_of(&random_problem(random));
        for pattern in Pattern::all_for(&instance) {
            let mut tally = vec![0; pattern.colours as usize];
            (instance.board.cells()).for_each(|cell| tally[pattern.colour(cell)] += 1);
            assert_eq!(pattern.tally(&instance.board).0, tally, "{pattern:?}");
        }
    }
}

/// The board is too large to be checked itself, so its stand-in must have every kind of placement.
#[test]
fn a_stand_in_has_the_colours_of_every_placement() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    let wraps = [
        Wrap::Flat,
        Wrap::Cylinder,
        Wrap::Torus,
        Wrap::Mobius,
        Wrap::Klein,
    ];
    for wrap in wraps.repeat(6) {
        let size = format!(
            "{}x{}",
            random.random_range(9..24),
            random.random_range(9..24)
        );
        let instance = Instance {
            topology: wrap.into(),
            ..Instance::parse(&size, ["L3", "1x3", "S4"].choose(random).unwrap())
        };
        for pattern in Pattern::all_for(&instance) {
            let colours_under = |instance: &Instance| {
                let mut all = std::collections::BTreeSet::new();
                let colour =
                    |&(row, col): &(usize, usize)| pattern.colour([row as i128, col as i128, 0]);
                for row in 0..instance.rows() {
                    let visit = |_, cells: &[_]| {
                        let mut colours: Vec<_> = cells.iter().map(colour).collect();
                        colours.sort_unstable();
                        all.insert(colours);
                        Ok(())
                    };
                    instance.unfolded_placements(row, visit).unwrap();
                }
                all
            };
            let stand_in = instance.stand_in(pattern);
            assert_eq!(
                colours_under(&stand_in),
                colours_under(&instance),
                "{size} {wrap:?}"
            );
        }
    }
}

#[test]
fn the_classic_boards_are_ruled_out_before_a_count() {
    for (size, tiles) in [
        ("10x10", "1x4"),
        ("22x22", "L4"),
        ("10x10", "T4"),
        ("47x47", "2x2,3x3"),
        ("6x6x6", "1x2x4"),
        ("30x50", "1x20"),
        ("30000x30000", "1000x4000"),
        ("14x15", "hexominoes:1"),
        ("1000000000000000002x1000002", "1x4"),
    ] {
        let instance = Instance::parse(size, tiles);
        assert!(!instance.area_forbids() && !instance.sides_forbid());
        assert!(
            instance.is_ruled_out(Patience::BeforeCount),
            "{size} {tiles}"
        );
    }
}

#[test]
fn numbers_that_prove_nothing_fail_their_check() {
    let instance = Instance::parse("3x3", "1x2,1x1:1");
    let pattern = Pattern::all_for(&instance)[0];
    let (of_board, _) = pattern.tally(&instance.board);
    let colouring = |numbers: [i64; 2], under_tiles: [i64; 2]| {
        let mut forms = Colouring::forms(
            pattern,
            numbers.into(),
            under_tiles.into(),
            of_board.clone(),
        );
        forms.next().unwrap()
    };
    // A single cell has one colour or the other.
    assert!(!colouring([1, -1], [-1, 0]).holds_under_each_tile(&instance));
    // A domino has a sum, but the dominoes may be of any number.
    assert!(colouring([1, 1], [1, 2]).holds_under_each_tile(&instance));
    assert!(!colouring([1, 1], [1, 2]).has_unequal_sums(&instance));
}
