//! `split` against `memo`, in every arithmetic and at every SIMD level of the machine.

use proptest::prelude::*;
use proptest::sample::select;

use super::super::regions::Regions;
use super::super::solver::Solver;
use super::seeded::seeded;
use super::support::{arithmetic_for, count, tracked, with};
use crate::arith::vector::simd_levels;
use crate::arith::{Ring, Track};
use crate::engines::split::{ShelfSize, SplitScan, TableUse, planned, schemes};
use crate::engines::{Scan, Status, Workbench};
use crate::grid::Bitboard;
use crate::model::Instance;
use crate::runtime::{Cpu, Engine, Limits};

/// These boards are tall enough for counts of several limbs, and wide enough for patches that are
/// full.
fn instances() -> impl Strategy<Value = Instance> {
    let tiles = select(
        &[
            "1x1,2x2",
            "1x1,2x2,3x3",
            "monomino,domino",
            "1x1,L3,2x2:0..2",
        ][..],
    );
    let holes = prop::collection::vec((0..20_usize, 0..11_usize), 0..8);
    (12..=20_usize, 7..=11_usize, tiles, holes).prop_map(|(rows, cols, tiles, holes)| {
        let board = Bitboard::from_fn(rows, cols, |row, col| !holes.contains(&(row, col)));
        Instance::on(board.unwrap().into(), tiles)
    })
}

fn split_at_each_level() -> impl Iterator<Item = Solver> {
    let solver = |level| Solver::on(Cpu::with_simd(None, level), &with(Engine::Split));
    simd_levels().into_iter().map(solver)
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn every_level_matches_memo(instance in instances()) {
        for track in [Track::Plain, Track::Every, Track::Least] {
            let instance = tracked(instance.clone(), track);
            let exact = count(Solver::new(&with(Engine::Memo)), &instance, Ring::Exact);
            for ring in [Ring::Exact, Ring::Modulo(1 << 31), Ring::Modulo((1 << 63) - 25)] {
                let expected = exact.clone().settled(ring, track);
                for solver in split_at_each_level() {
                    prop_assert_eq!(&count(solver, &instance, ring), &expected);
                }
            }
        }
    }

    #[test]
    fn a_bound_by_floats_holds_and_is_close(instance in instances()) {
        let exact = count(Solver::new(&with(Engine::Memo)), &instance, Ring::Exact).total();
        // Each region's bound is rounded up to a power of two, with a bit to spare. That makes it
        // up to four times too large, and the roundings of the floats add a little.
        let regions = Regions::of(&instance, &Limits::none()).unwrap();
        let copies: usize = regions.list.iter().map(|region| region.corners.len()).sum();
        let most = &exact * dashu_int::UBig::from(5_u8).pow(copies);
        for solver in split_at_each_level() {
            let bound = count(solver, &instance, Ring::Bound).total();
            prop_assert!(exact <= bound && bound <= most, "{} and {}", exact, bound);
        }
    }
}

/// Only tables of many megabytes get shelves by themselves. This board is long enough for its tapes
/// to have long sums, in the order for the cache.
#[test]
fn every_level_matches_memo_on_shelves() {
    let rings = [
        Ring::Exact,
        Ring::Modulo(1_000_000_007),
        Ring::Modulo((1 << 63) - 25),
    ];
    let plain = Instance::parse("90x11", "monomino,domino");
    let by_weight = tracked(Instance::parse("8x14", "1x1,2x2,3x3"), Track::Every);
    for instance in [plain, by_weight] {
        let exact = count(Solver::new(&with(Engine::Memo)), &instance, Ring::Exact);
        let scheme = schemes::compact(schemes::whole(&instance));
        for (level, blocks) in simd_levels().into_iter().zip([32, 2, 8, 4]) {
            let bench = &mut Workbench::new(Cpu::with_simd(Some(3), level), Limits::none());
            let limits = &bench.limits.clone();
            let split = planned(&instance, scheme, TableUse::Made, bench).unwrap();
            for ring in rings {
                let arithmetic = arithmetic_for(ring, split);
                let shelves = ShelfSize::of(arithmetic.lanes(), blocks);
                let scan = SplitScan::on_shelves(split, arithmetic, ring, shelves, &limits.budget);
                let mut scan = scan.unwrap();
                while scan.step(limits).unwrap() != Status::Finished {}
                assert_eq!(
                    scan.into_tally(),
                    exact.clone().settled(ring, instance.track)
                );
            }
        }
    }
}
