//! Every scheme of `split` against `memo`, on random boards.

use dashu_int::ops::BitTest;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::super::solver::Solver;
use super::support::{arithmetic_for, bench, count, random_instance, with};
use crate::arith::vector::Arithmetic;
use crate::arith::{Ring, Tally};
use crate::cover::Anchors;
use crate::engines::split::schemes;
use crate::engines::split::{BothEndsScan, Scheme, SplitScan, TableUse, lightest_scheme, planned};
use crate::engines::{Scan, Status};
use crate::model::{Instance, Shortcut};
use crate::runtime::Engine;

fn count_by(instance: &Instance, scheme: Scheme, ring: Ring) -> Tally {
    let bench = &mut bench();
    let limits = &bench.limits.clone();
    let split = planned(instance, scheme, TableUse::Made, bench).unwrap();
    assert!(split.survey().can_end);
    let arithmetic = arithmetic_for(ring, split);
    let mut scan = SplitScan::new(split, arithmetic, ring, &limits.budget).unwrap();
    while scan.step(limits).unwrap() != Status::Finished {}
    scan.into_tally()
}

/// Tries a scheme with a random cut on each random instance that allows it.
fn agrees_with_memo(scheme_for: fn(&Instance) -> Scheme) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut with_tilings = 0;
    for _ in 0..600 {
        let instance = random_instance(&mut random);
        let scheme = Scheme {
            cut: random.random_range(0..=instance.cols()),
            ..scheme_for(&instance)
        };
        if !scheme.placing().is_allowed_on(&instance) {
            continue;
        }
        let expected = count(Solver::new(&with(Engine::Memo)), &instance, Ring::Exact);
        let found = count_by(&instance, scheme, Ring::Exact);
        assert_eq!(found, expected, "{instance:?} {scheme:?}");
        with_tilings += usize::from(!found.0.is_empty());
    }
    assert!(with_tilings >= 40, "only {with_tilings} boards had tilings");
}

#[test]
fn foresight_drops_no_live_state() {
    agrees_with_memo(schemes::with_foresight);
}

#[test]
fn middle_anchors_count_each_tiling_once() {
    agrees_with_memo(schemes::with_middle_anchors);
}

#[test]
fn meeting_halfway_counts_each_tiling_once() {
    agrees_with_memo(schemes::meeting_halfway);
}

#[test]
fn meeting_halfway_joins_long_counts_in_every_arithmetic() {
    for size in ["60x7", "61x7"] {
        let instance = Instance::parse(size, "trominoes,T4");
        let scheme = schemes::meeting_halfway(&instance);
        let by_memo = |ring| count(Solver::new(&with(Engine::Memo)), &instance, ring);
        for ring in [
            Ring::Exact,
            Ring::Modulo(1_000_000_007),
            Ring::Modulo((1 << 61) - 1),
        ] {
            assert_eq!(count_by(&instance, scheme, ring), by_memo(ring));
        }
        let exact = by_memo(Ring::Exact).total();
        let bound = count_by(&instance, scheme, Ring::Bound).total();
        assert!(exact.bit_len() > 200, "each half must need two limbs");
        assert!(exact <= bound && bound < exact << 3);
    }
}

#[test]
fn a_scan_from_both_ends_may_turn_anywhere() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut instances: Vec<_> = (0..400).map(|_| random_instance(&mut random)).collect();
    instances.push(Instance::parse("60x14", "1x1,2x2,3x3"));
    let mut turned = 0;
    for mut instance in instances {
        instance.topology.wraps_rows = instance.cols() <= 3 && random.random_bool(0.5);
        let schemes = [
            schemes::whole(&instance),
            schemes::with_middle_anchors(&instance),
        ];
        let scheme = *schemes.choose(&mut random).unwrap();
        if !instance.grants(Shortcut::BothEnds) || !scheme.placing().is_allowed_on(&instance) {
            continue;
        }
        let bench = &mut bench();
        let limits = &bench.limits.clone();
        let split = planned(&instance, scheme, TableUse::Made, bench).unwrap();
        let turn = random.random_range(1..=instance.rows());
        let Some(bits) = split.limb_bits_from_both_ends(turn, limits).unwrap() else {
            continue;
        };
        let forward = SplitScan::new(
            split,
            Arithmetic::Limbs { bits },
            Ring::Exact,
            &limits.budget,
        );
        let mut scan = BothEndsScan::new(forward.unwrap(), turn);
        while scan.step(limits).unwrap() != Status::Finished {}
        let expected = count(Solver::new(&with(Engine::Memo)), &instance, Ring::Exact);
        assert_eq!(
            scan.into_tally(),
            expected,
            "{instance:?} {scheme:?} {turn}"
        );
        turned += 1;
    }
    assert!(turned >= 40, "only {turned} scans turned");
}

#[test]
fn the_trial_takes_middle_anchors_for_pentominoes_and_not_for_l_tetrominoes() {
    let anchors = |size, tiles| {
        let scheme = lightest_scheme(&Instance::parse(size, tiles), &bench());
        scheme.unwrap().anchors
    };
    assert_eq!(anchors("15x9", "pentominoes"), Anchors::Middle);
    assert_eq!(anchors("18x16", "L4"), Anchors::First);
}
