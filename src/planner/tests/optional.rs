//! The shortcuts and the rewrites that optional cells grant, against `backtrack` and `memo`.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::super::gaps::Gaps;
use super::super::solver::Solver;
use super::support::{count, count_by, random_instance, tracked, with};
use crate::arith::{Ring, Tally, Track};
use crate::engines::Purpose;
use crate::engines::split::{Scheme, schemes};
use crate::grid::Bitboard;
use crate::model::{Instance, Shortcut, Supply, Tile};
use crate::runtime::{Engine, Share};

fn by_memo(instance: &Instance) -> Tally {
    count(Solver::new(&with(Engine::Memo)), instance, Ring::Exact)
}

fn with_optional_cells(
    mut instance: Instance,
    is_optional: impl Fn(usize, usize) -> bool,
) -> Instance {
    let is_required = |row, col| instance.is_open((row, col)) && !is_optional(row, col);
    let required = Bitboard::from_fn(instance.rows(), instance.cols(), is_required).unwrap();
    instance.tiles.insert(0, Tile::blank(instance.lattice()));
    instance.requiring(Some(required.into()))
}

/// Makes a board whose optional cells are often, but not always, as symmetric as its holes.
fn random_with_optional_cells(random: &mut ChaCha8Rng) -> Instance {
    let instance = random_instance(random);
    let (rows, cols) = (instance.rows(), instance.cols());
    let optional = Bitboard::from_fn(rows, cols, |_, _| random.random_bool(0.3)).unwrap();
    let [mirrors_rows, mirrors_cols] = [(); 2].map(|()| random.random_bool(0.6));
    let folded = |at: usize, side: usize, mirrors| if mirrors { at.min(side - 1 - at) } else { at };
    with_optional_cells(instance, |row, col| {
        optional.contains((
            folded(row, rows, mirrors_rows),
            folded(col, cols, mirrors_cols),
        ))
    })
}

#[test]
fn each_scheme_that_is_granted_counts_each_tiling_once() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let schemes_for: [fn(&Instance) -> Option<Scheme>; 5] = [
        |it| Some(schemes::with_foresight(it)),
        |it| Some(schemes::with_middle_anchors(it)),
        |it| Some(schemes::meeting_halfway(it)),
        |it| schemes::paired(schemes::whole(it), 1, it),
        |it| (it.rows() >= 4 && it.grants(Shortcut::Mirror)).then(|| schemes::with_mirror(it)),
    ];
    let mut tried = [0; 5];
    for _ in 0..1000 {
        let instance = random_with_optional_cells(&mut random);
        let expected = by_memo(&instance);
        for (scheme_for, tried) in schemes_for.iter().zip(&mut tried) {
            let is_allowed = |scheme: &Scheme| scheme.placing().is_allowed_on(&instance);
            if let Some(scheme) = scheme_for(&instance).filter(is_allowed) {
                let found = count_by(&instance, scheme, Ring::Exact);
                assert_eq!(found, expected, "{instance:?} {scheme:?}");
                *tried += usize::from(instance.required.is_some() && !found.is_empty());
            }
        }
    }
    assert!(tried.iter().all(|&boards| boards >= 3), "{tried:?}");
}

#[test]
fn a_slant_keeps_the_optional_cells() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..200 {
        let instance = random_with_optional_cells(&mut random);
        if let Some(slanted) = instance.slanted() {
            assert_eq!(by_memo(&slanted), by_memo(&instance), "{instance:?}");
        }
    }
}

#[test]
fn a_band_ends_where_the_optional_cells_change() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut with_tilings = 0;
    for _ in 0..200 {
        let tiles = ["9x9", "10x3", "9x4,10x2"].choose(&mut random).unwrap();
        let [top, left] = [(); 2].map(|()| random.random_range(0..8));
        let is_required =
            |row, col| (top..top + 4).contains(&row) && (left..left + 2).contains(&col);
        let instance = Instance::parse("11x12", tiles);
        let instance = with_optional_cells(instance, |row, col| !is_required(row, col));
        let Some(shrunk) = instance.shrunk() else {
            continue;
        };
        let [found, expected] = [&shrunk, &instance]
            .map(|it| count(Solver::new(&with(Engine::Backtrack)), it, Ring::Exact));
        assert_eq!(found, expected, "{instance:?}");
        with_tilings += usize::from(!found.is_empty());
    }
    assert!(with_tilings >= 20, "only {with_tilings} boards had tilings");
}

#[test]
fn the_terms_of_the_gaps_add_up_to_the_count() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let mut with_tilings = 0;
    for _ in 0..300 {
        let [rows, cols] = [(); 2].map(|()| random.random_range(2..=5));
        let [free, optional] = [0.95, 0.25]
            .map(|share| Bitboard::from_fn(rows, cols, |_, _| random.random_bool(share)).unwrap());
        let mut instance = Instance::on(free.into(), "domino");
        instance.tiles[0].multiplicity = random.random_range(1..=2);
        instance.topology.wraps_cols = random.random_bool(0.3);
        instance.topology.wraps_rows = instance.topology.wraps_cols && random.random_bool(0.5);
        let instance = with_optional_cells(instance, |row, col| optional.contains((row, col)));
        let track = [Track::Plain, Track::Every, Track::Least].choose(&mut random);
        let mut instance = tracked(instance, *track.unwrap());
        if random.random_bool(0.3) {
            instance.tiles[0].supply = Supply { least: 1, most: 2 };
        }
        let Some(gaps) = Gaps::of(&instance) else {
            continue;
        };
        let ring = *[Ring::Exact, Ring::Modulo(2)].choose(&mut random).unwrap();
        let mut solver = Solver::new(&with(Engine::Auto));
        let found = solver.count_gaps(&gaps, ring, Purpose::Count, Share::WHOLE);
        let expected = count(Solver::new(&with(Engine::Backtrack)), &instance, ring);
        assert_eq!(found.unwrap(), expected, "{instance:?} {ring}");
        with_tilings += usize::from(!expected.is_empty());
    }
    assert!(
        with_tilings >= 100,
        "only {with_tilings} boards had tilings"
    );
}
