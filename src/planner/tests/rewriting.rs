//! When the router rewrites a region, and when it does not.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::super::solver::Solver;
use super::support::{count, query, random_instance, tracked, with};
use crate::arith::{Ring, Track};
use crate::engines::Purpose;
use crate::engines::setup::Rewrite;
use crate::engines::{Goal, Query};
use crate::grid::Bitboard;
use crate::model::Instance;
use crate::runtime::Engine;

const NONE: Rewrite = Rewrite {
    divides_factors: false,
    shrinks_bands: false,
    opens_ends: false,
    slants: false,
};
const DIVIDES: Rewrite = Rewrite {
    divides_factors: true,
    ..NONE
};
const SHRINKS: Rewrite = Rewrite {
    shrinks_bands: true,
    ..NONE
};
const OPENS: Rewrite = Rewrite {
    opens_ends: true,
    ..NONE
};

fn chosen(instance: &Instance, purpose: Purpose) -> Rewrite {
    let query = Query {
        purpose,
        ..query(instance, Ring::Exact, Goal::Count)
    };
    Rewrite::choose(query)
}

#[test]
fn a_count_takes_each_step_that_applies() {
    let divides_and_opens = Rewrite {
        opens_ends: true,
        ..DIVIDES
    };
    for (size, tiles, expected) in [
        ("9x9", "1x1,2x2", NONE),
        ("9x9", "3x3,6x6", DIVIDES),
        ("9x9", "1x1,6x6", SHRINKS),
        ("9x9", "1x1,5x5", NONE),
        ("9x9", "1x1:0..50,6x6", NONE),
        ("9x9", "bars", OPENS),
        ("9x9", "rectangles:0..81", OPENS),
        ("9x9", "rectangles:0..80", NONE),
        ("9x9", "bars,2x2", NONE),
        ("6x6", "2x2,2x4,2x6", divides_and_opens),
    ] {
        let instance = Instance::parse(size, tiles);
        assert_eq!(chosen(&instance, Purpose::Count), expected, "{tiles}");
    }
}

#[test]
fn a_family_needs_only_the_members_that_have_a_place() {
    let staircase = Bitboard::from_fn(4, 4, |row, col| col <= row).unwrap();
    for (tiles, expected) in [
        ("1x1,1x2,1x3,1x4,2x2,2x3", OPENS),
        ("1x1,1x2,1x3,1x4,2x2,2x3,3x3", OPENS),
        ("1x1,1x2,1x3,1x4,3x3", OPENS),
        ("1x1,1x2,1x3,1x4,2x2,3x3", NONE),
    ] {
        let instance = Instance::on(staircase.clone().into(), tiles);
        assert_eq!(chosen(&instance, Purpose::Count), expected, "{tiles}");
    }
}

#[test]
fn a_family_may_have_one_weight_but_not_two() {
    let mut instance = tracked(Instance::parse("9x9", "bars"), Track::Every);
    assert_eq!(chosen(&instance, Purpose::Count), OPENS);
    instance.tiles[3].weight = 0;
    assert_eq!(chosen(&instance, Purpose::Count), NONE);
}

#[test]
fn a_check_is_rewritten_only_if_it_must_be() {
    for (size, tiles, expected) in [
        ("6x6", "rectangles", NONE),
        ("11x11", "rectangles", OPENS),
        ("40x40", "2x2,4x4", NONE),
        ("1000x1000", "250x250,500x500", DIVIDES),
    ] {
        let instance = Instance::parse(size, tiles);
        assert_eq!(chosen(&instance, Purpose::Check), expected, "{size}");
    }
}

#[test]
fn a_slanted_instance_has_the_same_tilings() {
    let mut random = ChaCha8Rng::seed_from_u64(28);
    let mut with_tilings = 0;
    for _ in 0..150 {
        let instance = random_instance(&mut random);
        let Some(slanted) = instance.slanted() else {
            assert!(!instance.is_flat() || instance.board.free_cells() == 0);
            continue;
        };
        let expected = count(Solver::new(&with(Engine::Memo)), &instance, Ring::Exact);
        with_tilings += usize::from(!expected.is_empty());
        for engine in [Engine::Memo, Engine::Split] {
            let found = count(Solver::new(&with(engine)), &slanted, Ring::Exact);
            assert_eq!(found, expected, "{engine}: {instance:?}");
        }
    }
    assert!(with_tilings > 40, "{with_tilings}");
}
