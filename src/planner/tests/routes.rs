//! What the router chooses, and what must never change in that.

use super::super::solver::Solver;
use super::support::{bench, narrow_then_wide, query, route_of, with};
use crate::arith::Ring;
use crate::engines::split::{Numbers, Scheme, SplitMethod, TableUse, planned, schemes};
use crate::engines::{Goal, Method, Purpose, Query, bidder_of};
use crate::files::stored::{Version1Work, implied_method};
use crate::grid::Bitboard;
use crate::model::Instance;
use crate::runtime::{Engine, Options, Share};

/// A saved table is in the order that the plan gives. Narrow boards would not show a change in it,
/// because only large groups are ever divided. The checksums are those of release 0.1.
#[test]
fn the_plans_that_version_1_implies_keep_their_order() {
    let holes = Bitboard::from_fn(10, 26, |row, col| (3 * row + 5 * col) % 37 != 4).unwrap();
    let instances = [
        Instance::parse("24x24", "1x1,2x2"),
        Instance::parse("27x27", "1x1,2x2"),
        Instance::parse("8x24", "1x1,2x2,3x3"),
        Instance::parse("6x24", "domino"),
        Instance::parse("8x10", "tetrominoes"),
        Instance::on(holes.into(), "1x1,2x2,domino:0..1"),
    ];
    let mut found = Vec::new();
    for instance in &instances {
        for purpose in [Purpose::Count, Purpose::Check] {
            let method = implied_method(Version1Work::Split(Numbers::Primes), instance, purpose);
            let Method::Split(SplitMethod { scheme, .. }) = method else {
                panic!("primes are a way of split");
            };
            found.push(summary_of_plan(instance, scheme));
        }
    }
    let pinned = include_str!("../../../tests/data/pinned/plans.txt");
    assert_eq!(found, pinned.lines().collect::<Vec<_>>());
}

/// Checkpoints of version 2 may hold these schemes too.
#[test]
fn the_plans_with_fewer_states_keep_their_order() {
    let holes = Bitboard::from_fn(10, 12, |row, col| (3 * row + 5 * col) % 37 != 4).unwrap();
    let instances = [
        Instance::parse("12x12", "trominoes"),
        Instance::parse("9x8", "tetrominoes"),
        Instance::parse("10x6", "pentominoes"),
        Instance::on(holes.into(), "L3,T4,domino:0..1"),
    ];
    let schemes = [
        schemes::with_foresight,
        schemes::with_middle_anchors,
        schemes::meeting_halfway,
    ];
    let mut found = Vec::new();
    for instance in &instances {
        for scheme in schemes.map(|scheme_for| scheme_for(instance)) {
            if scheme.placing().is_allowed_on(instance) {
                found.push(summary_of_plan(instance, scheme));
            }
        }
    }
    let pinned = include_str!("../../../tests/data/pinned/plans-with-fewer-states.txt");
    assert_eq!(found, pinned.lines().collect::<Vec<_>>());
}

/// Version 5 checkpoints hold tables in these layouts.
#[test]
fn compact_and_paired_plans_are_laid_out_as_ever() {
    let instances = [
        ("12x11", "1x1,2x2,3x3"),
        ("12x9", "L4"),
        ("9x8", "tetrominoes"),
        ("10x6", "pentominoes"),
    ];
    let mut found = Vec::new();
    for (size, tiles) in instances {
        let instance = &Instance::parse(size, tiles);
        let singles = [
            schemes::whole,
            schemes::with_foresight,
            schemes::meeting_halfway,
        ];
        let singles = singles.map(|scheme_for| schemes::compact(scheme_for(instance)));
        let paired = schemes::paired(singles[0], 2, instance);
        found.extend(
            singles
                .into_iter()
                .chain(paired)
                .map(|scheme| summary_of_plan(instance, scheme)),
        );
    }
    let pinned = include_str!("../../../tests/data/pinned/compact-plans.txt");
    assert_eq!(found, pinned.lines().collect::<Vec<_>>());
}

fn summary_of_plan(instance: &Instance, scheme: Scheme) -> String {
    let bench = &mut bench();
    let limits = &bench.limits.clone();
    let split = planned(instance, scheme, TableUse::Sized, bench).unwrap();
    let checksum = split.plan_checksum(limits);
    format!("{checksum:08x} {}", split.limb_bits().unwrap())
}

#[test]
fn a_cylinder_with_a_common_factor_is_scanned_along_its_axis() {
    let mut cylinder = Instance::parse("28x32", "4x16,4x12,4x4");
    cylinder.topology.wraps_cols = true;
    let solver = &mut Solver::new(&with(Engine::Memo));
    let route = route_of(solver, query(&cylinder, Ring::Exact, Goal::Count));
    assert!(!route.orientation.transpose);
}

#[test]
fn every_engine_that_has_a_name_makes_offers() {
    for &engine in Engine::ALL {
        assert_eq!(
            bidder_of(engine).is_some(),
            engine != Engine::Auto,
            "{engine}"
        );
    }
}

#[test]
fn a_draw_is_turned_as_its_count_is() {
    // The quick guess sees nothing of the holes that leave the right half no room for a square.
    let is_free =
        |row: usize, col: usize| col < 15 || row.is_multiple_of(2) || col.is_multiple_of(2);
    let board = Bitboard::from_fn(14, 30, is_free).unwrap();
    let instance = Instance::on(board.into(), "1x1,2x2");
    let solver = &mut Solver::new(&with(Engine::Split));
    let mut differs_from_guess = false;
    for symmetry in instance.board.symmetries() {
        let turned = instance.transformed(symmetry);
        let [count, draw] = [Goal::Count, Goal::Draw]
            .map(|goal| route_of(solver, query(&turned, Ring::Exact, goal)).orientation);
        assert_eq!(draw, count);
        differs_from_guess |= draw != crate::engines::setup::orientation::best_two(&turned)[0];
    }
    assert!(differs_from_guess);
}

#[test]
fn dominoes_are_drawn_by_coupling_once_their_tables_would_be_large() {
    let engine = |size| {
        let (solver, instance) = (
            &mut Solver::new(&Options::default()),
            Instance::parse(size, "domino"),
        );
        route_of(solver, query(&instance, Ring::Exact, Goal::Draw))
            .method
            .engine()
    };
    assert_eq!(
        ["6x6", "14x14", "24x24"].map(engine),
        [Engine::Memo, Engine::Split, Engine::Determinant]
    );
}

#[test]
fn a_forecast_names_the_engine_that_the_count_ends_with() {
    let cases = [
        (Instance::parse("8x8", "1x1,2x2"), Engine::Memo),
        (Instance::parse("16x16", "1x1,2x2"), Engine::Split),
        (Instance::parse("9000x4", "domino"), Engine::Recurrence),
        (Instance::parse("3x20", "pentominoes:1"), Engine::Search),
        (Instance::parse("4x20", "tetrominoes:4"), Engine::Memo),
        // The states pass the limit of memo only as the counter fills, late in the scan.
        (Instance::parse("900x1", "1x1,1x3,1x9:0..60"), Engine::Split),
        (narrow_then_wide(1000), Engine::Split),
    ];
    for (instance, engine) in cases {
        let forecast =
            Solver::new(&Options::default()).forecast(&instance, Ring::Exact, Purpose::Count);
        let mut solver = Solver::new(&Options::default());
        solver
            .count(&instance, Ring::Exact, Purpose::Count, Share::WHOLE)
            .unwrap();
        assert_eq!(
            [forecast.unwrap().engine, solver.report().engine],
            [engine; 2]
        );
    }
}

#[test]
fn a_check_never_repeats_the_work_of_its_count() {
    let instances = [
        Instance::parse("12x12", "1x1,2x2"),
        Instance::parse("30x1", "1x1,domino"),
        Instance::parse("5x12", "pentominoes:1"),
        Instance::parse("90x2", "domino,1x1:0..70"),
        Instance::parse("9000x4", "domino"),
    ];
    // The boards are symmetric and the ring is the same, so only the method can differ.
    for instance in &instances {
        for engine in [Engine::Auto, Engine::Memo, Engine::Split] {
            let solver = &mut Solver::new(&with(engine));
            let counting = query(instance, Ring::Modulo(1009), Goal::Count);
            let checking = Query {
                purpose: Purpose::Check,
                ..counting
            };
            let count = route_of(solver, counting).method;
            let check = route_of(solver, checking).method;
            let does_the_same = match (count, check) {
                (Method::Memo(count), Method::Memo(check)) => count.order == check.order,
                (Method::Split(count), Method::Split(check)) => {
                    count.scheme.cut == check.scheme.cut
                }
                _ => count == check,
            };
            assert!(!does_the_same, "{count:?} and {check:?}");
        }
    }
}

#[test]
fn all_memory_goes_back_to_the_budget() {
    for engine in [
        Engine::Backtrack,
        Engine::Memo,
        Engine::Split,
        Engine::Recurrence,
    ] {
        let mut solver = Solver::new(&with(engine));
        let budget = solver.bench.limits.budget.clone();
        let instance = Instance::parse("12x4", "1x1,2x2");
        solver
            .count(&instance, Ring::Exact, Purpose::Count, Share::WHOLE)
            .unwrap();
        let keeps_something = matches!(engine, Engine::Split | Engine::Recurrence);
        assert_eq!(budget.reserved() > 0, keeps_something, "{engine}");
        drop(solver);
        assert_eq!(budget.reserved(), 0, "{engine}");
    }
}
