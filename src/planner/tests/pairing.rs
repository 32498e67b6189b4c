//! Scans with a paired cut against `memo`, on boards that are their own image left to right.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::super::solver::Solver;
use super::support::{count, count_by, query, random_instance, route_of, with};
use crate::arith::Ring;
use crate::engines::split::{Scheme, SplitMethod, schemes};
use crate::engines::{Goal, Method};
use crate::grid::Bitboard;
use crate::model::{Instance, Shortcut};
use crate::runtime::Engine;

fn by_memo(instance: &Instance, ring: Ring) -> crate::arith::Tally {
    count(Solver::new(&with(Engine::Memo)), instance, ring)
}

/// Gives the instance with the right half of its board replaced by the reflection of the left.
fn made_symmetric(instance: Instance) -> Instance {
    let cols = instance.cols();
    let is_free = |row, col: usize| instance.is_open((row, col.min(cols - 1 - col)));
    let board = Bitboard::from_fn(instance.rows(), cols, is_free).unwrap();
    instance.with_board(board.into())
}

#[test]
fn a_paired_cut_counts_each_tiling_once() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut with_tilings = 0;
    for _ in 0..600 {
        let instance = made_symmetric(random_instance(&mut random));
        let singles =
            [schemes::whole, schemes::with_foresight].map(|scheme_for| scheme_for(&instance));
        let mut single = *singles.choose(&mut random).unwrap();
        if random.random_bool(0.5) {
            single = schemes::compact(single);
        }
        let paired = schemes::paired(single, random.random_range(1..=2), &instance);
        let Some(scheme) = paired.filter(|it| it.placing().is_allowed_on(&instance)) else {
            continue;
        };
        let found = count_by(&instance, scheme, Ring::Exact);
        assert_eq!(
            found,
            by_memo(&instance, Ring::Exact),
            "{instance:?} {scheme:?}"
        );
        with_tilings += usize::from(!found.0.is_empty());
    }
    assert!(with_tilings >= 60, "only {with_tilings} boards had tilings");
}

#[test]
fn a_mirror_counts_a_state_twice_only_if_it_stands_for_two() {
    // The last has keys of two words, with a row that lies in both.
    let boards = [
        ("30x12", "1x1,2x2"),
        ("31x13", "1x1,2x2"),
        ("10x27", "1x1,1x9,2x9"),
    ];
    for (size, tiles) in boards {
        let mut instance = Instance::parse(size, tiles);
        for tile in &mut instance.tiles {
            tile.images.retain(|image| image.rows() <= 2);
        }
        assert!(instance.grants(Shortcut::Mirror));
        let single = schemes::compact(schemes::with_mirror(&instance));
        let scheme = schemes::paired(single, instance.cols() / 4, &instance).unwrap();
        for ring in [Ring::Exact, Ring::Modulo(1 << 30), Ring::Modulo(1 << 62)] {
            assert_eq!(
                count_by(&instance, scheme, ring),
                by_memo(&instance, ring),
                "{size}"
            );
        }
        let exact = by_memo(&instance, Ring::Exact).total();
        let bound = count_by(&instance, scheme, Ring::Bound).total();
        assert!(exact <= bound && bound < exact << 3);
    }
}

#[test]
fn only_a_symmetric_problem_grants_a_reflection() {
    let grants = |instance: Instance| instance.grants(Shortcut::Reflection);
    assert!(grants(Instance::parse("6x7", "L4,1x1:2")));
    let notched = Bitboard::from_fn(6, 7, |row, col| (row, col) != (2, 0)).unwrap();
    assert!(!grants(Instance::on(notched.into(), "1x1,2x2")));
    let mut one_way = Instance::parse("6x7", "L3");
    one_way.tiles[0].images.truncate(1);
    assert!(!grants(one_way));
}

#[test]
fn the_cut_is_paired_for_a_long_replay_of_small_tiles_and_not_otherwise() {
    let scheme = |size, tiles| -> Scheme {
        let instance = Instance::parse(size, tiles);
        let solver = &mut Solver::new(&with(Engine::Split));
        match route_of(solver, query(&instance, Ring::Exact, Goal::Count)).method {
            Method::Split(SplitMethod { scheme, .. }) => scheme,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(scheme("200x24", "1x1,2x2").second_cut, Some(18));
    assert_eq!(scheme("12x12", "1x1,2x2").second_cut, None);
    assert_eq!(scheme("12x12", "1x1,2x2,3x3,4x4,5x5,6x6").second_cut, None);
}
