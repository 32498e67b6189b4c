//! Every scheme of `split` against `memo`, on random boards.

use dashu_int::ops::BitTest;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::super::solver::Solver;
use super::support::{bench, count, count_by, random_instance, with};
use crate::arith::Ring;
use crate::arith::vector::Arithmetic;
use crate::cover::Anchors;
use crate::engines::split::schemes;
use crate::engines::split::{
    BothEndsScan, Scheme, Split, SplitScan, TableUse, lightest_scheme, planned,
};
use crate::engines::{Scan, Status};
use crate::model::{Instance, Shortcut};
use crate::runtime::Engine;

/// Tries a scheme with a random cut on each random instance that allows it, both as it is and
/// compact.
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
        let compact = schemes::compact(scheme);
        assert_eq!(
            count_by(&instance, compact, Ring::Exact),
            expected,
            "{instance:?} {compact:?}"
        );
        with_tilings += usize::from(!found.0.is_empty());
    }
    assert!(with_tilings >= 40, "only {with_tilings} boards had tilings");
}

#[test]
fn a_whole_scan_counts_each_tiling_once() {
    agrees_with_memo(schemes::whole);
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
    // On the last board no tile is centred on the line, so the table is joined with itself.
    for (size, tiles) in [
        ("60x7", "trominoes,T4"),
        ("61x7", "trominoes,T4"),
        ("60x7", "trominoes"),
    ] {
        let instance = Instance::parse(size, tiles);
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
        let mut scheme = *schemes.choose(&mut random).unwrap();
        if random.random_bool(0.5) {
            scheme = schemes::compact(scheme);
        }
        if instance.grants(Shortcut::Reflection) && scheme.anchors == Anchors::First {
            scheme = schemes::paired(scheme, instance.cols() / 3, &instance).unwrap_or(scheme);
        }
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

fn survey_of<T>(
    size: &str,
    tiles: &str,
    scheme_for: impl Fn(&Instance) -> Scheme,
    look: impl Fn(&Split) -> T,
) -> T {
    let instance = Instance::parse(size, tiles);
    look(
        planned(
            &instance,
            scheme_for(&instance),
            TableUse::Sized,
            &mut bench(),
        )
        .unwrap(),
    )
}

#[test]
fn a_compact_scheme_has_far_smaller_tables() {
    let bytes = |split: &Split| split.survey().wide_table_bytes();
    let plain = survey_of("10x6", "pentominoes", schemes::meeting_halfway, bytes);
    let only_bundled = |instance: &Instance| Scheme {
        drops_dead_claims: false,
        ..schemes::compact(schemes::meeting_halfway(instance))
    };
    let bundled = survey_of("10x6", "pentominoes", only_bundled, bytes);
    let compact = survey_of(
        "10x6",
        "pentominoes",
        |it| schemes::compact(schemes::meeting_halfway(it)),
        bytes,
    );
    assert!(
        2 * bundled < plain && 5 * compact < 4 * bundled,
        "{plain}, {bundled} and {compact}"
    );
}

#[test]
fn bundles_recur_so_that_a_longer_board_needs_no_more_plans() {
    for (width, tiles) in [(8, "L4"), (6, "pentominoes")] {
        let compact = |instance: &Instance| schemes::compact(schemes::with_foresight(instance));
        let [short, long] = [60, 240].map(|rows| {
            survey_of(
                &format!("{rows}x{width}"),
                tiles,
                compact,
                Split::plan_bytes,
            )
        });
        // The two differ a little, since tapes that are run more often get longer sums.
        assert!(10 * long < 11 * short, "{tiles}: {short} and {long}");
    }
}
