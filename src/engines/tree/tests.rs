//! Any tree of any cover must give the count that a listing of its solutions does.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::annealing::anneal;
use super::counting::TreeRun;
use super::join_tree::eliminate;
use super::layout::Layout;
use super::plan::{Cutoff, Plan, Planned};
use super::program::Program;
use super::scope::SizeModel;
use super::{ChosenTree, Wish};
use crate::arith::vector::simd_levels;
use crate::arith::{Ring, Tally, Track};
use crate::cover::explicit::{CoverBuilder, ExplicitCover, Item, Items, PlacedCover, Worth};
use crate::engines::scan::run_to_end;
use crate::engines::{Goal, Purpose, Scan};
use crate::grid::Bitboard;
use crate::model::Instance;
use crate::runtime::{Cpu, Limits, Share};

const RINGS: [Ring; 6] = [
    Ring::Exact,
    Ring::Modulo(1),
    Ring::Modulo(1000),
    Ring::Modulo(1 << 31),
    Ring::Modulo((1 << 31) + 1),
    Ring::Modulo(1 << 63),
];

fn random_cover(random: &mut ChaCha8Rng) -> ExplicitCover {
    let others = [
        Item::ONCE,
        Item::AT_MOST_ONCE,
        Item::AT_LEAST_ONCE,
        Item::between(1, 3),
        Item {
            least: 2,
            most: None,
        },
    ];
    let cells = random.random_range(1..=7);
    let mut all = vec![Item::ONCE; cells];
    for _ in 0..random.random_range(0..4) {
        all.push(*others.choose(random).unwrap());
    }
    let track = *[Track::Plain, Track::Every, Track::Least]
        .choose(random)
        .unwrap();
    let tallied = (track == Track::Every).then_some(all.len() as u32);
    all.extend(tallied.map(|_| Item::between(0, u32::MAX)));

    let mut builder = CoverBuilder::new(&Limits::none().budget);
    for _ in 0..random.random_range(cells..=4 * cells) {
        let mut items = vec![random.random_range(0..cells as u32)];
        for _ in 0..random.random_range(0..3) {
            items.push(random.random_range(0..all.len() as u32));
        }
        items.sort_unstable();
        let worth = Worth {
            weight: random.random_range(0..3) * u32::from(track == Track::Least),
            multiplicity: *[1, 1, 1, 7, u64::MAX].choose(random).unwrap(),
        };
        builder.add(&items, worth).unwrap();
    }
    let items = Items {
        all,
        cells,
        local: cells,
        positions: Vec::new(),
        tallied,
    };
    builder.finish(items, track).unwrap()
}

/// Tallies the solutions that extend these options, by their definition.
fn list(cover: &ExplicitCover, chosen: &mut Vec<u32>, tally: &mut Tally) {
    let times = |item: u32| {
        let taken = chosen.iter().flat_map(|&option| &cover.options[option]);
        taken.filter(|&&it| it == item).count() as u32
    };
    if let Some(open) = (0..cover.items.cells as u32).find(|&cell| times(cell) == 0) {
        for &option in &cover.takers[open] {
            chosen.push(option);
            list(cover, chosen, tally);
            chosen.pop();
        }
        return;
    }
    let is_met = |(number, item): (u32, &Item)| {
        (item.least..=item.most.unwrap_or(u32::MAX)).contains(&times(number))
    };
    if (0..).zip(&cover.items.all).all(is_met) {
        let worths = || chosen.iter().map(|&option| cover.worths[option as usize]);
        let weight =
            worths().map(|it| it.weight).sum::<u32>() + cover.items.tallied.map_or(0, times);
        tally.add(
            weight.into(),
            &worths().map(|it| UBig::from(it.multiplicity)).product(),
        );
    }
}

fn random_program(cover: &ExplicitCover, random: &mut ChaCha8Rng) -> Program {
    let (model, limits) = (SizeModel::of(cover), Limits::none());
    let mut order: Vec<_> = (0..cover.items.cells as u32).collect();
    order.shuffle(random);
    let mut candidate = eliminate(model, &order, f64::MAX, &mut 0.0).unwrap();
    if random.random_bool(0.5) {
        // No cost is too high, so the annealed tree is always taken.
        candidate.cost = f64::MAX;
        candidate = anneal(model, &candidate, 1e4, random, &limits.control).unwrap();
    }
    let mut item_order: Vec<_> = (0..cover.items.all.len() as u32).collect();
    item_order.shuffle(random);
    let tree = candidate.tree;
    match Plan::of(cover, Layout { tree, item_order }, Cutoff::NONE, &limits) {
        Ok(Planned::Whole(plan)) => Program::new(*plan),
        _ => panic!("a small cover is planned"),
    }
}

fn with_run<T>(ring: Ring, cpu: &Cpu, count: impl FnOnce(TreeRun) -> T) -> T {
    let limits = &Limits::none();
    count(TreeRun {
        ring,
        saved: None,
        share: Share::WHOLE,
        cpu,
        limits,
        drive: &mut |scan: &mut dyn Scan, _| run_to_end(scan, limits),
    })
}

#[test]
fn any_tree_and_any_order_of_items_match_a_listing() {
    let (mut random, cpu) = (ChaCha8Rng::seed_from_u64(1), Cpu::new(Some(1)));
    let mut with_solutions = 0;
    for _ in 0..1500 {
        let cover = random_cover(&mut random);
        let mut expected = Tally::default();
        list(&cover, &mut Vec::new(), &mut expected);
        let program = random_program(&cover, &mut random);
        assert_eq!(
            program.plan.has_no_solution(),
            expected.is_empty(),
            "{cover:?}"
        );
        if expected.is_empty() {
            continue;
        }
        with_solutions += 1;
        let count = |ring| with_run(ring, &cpu, |run| run.count(&program).unwrap());
        for ring in RINGS {
            let settled = |tally: Tally| tally.settled(ring, cover.track);
            assert_eq!(
                settled(count(ring)),
                settled(expected.clone()),
                "{ring}: {cover:?}"
            );
        }
        let bounds = count(Ring::Bound).0;
        for (weight, exact) in expected.settled(Ring::Exact, cover.track).0 {
            let bound = &bounds[&weight];
            assert!(
                *bound >= exact && bound.bit_len() <= exact.bit_len() + 2,
                "{cover:?}"
            );
        }
    }
    assert!(with_solutions > 300, "{with_solutions}");
}

fn chosen(instance: &Instance, purpose: Purpose) -> ChosenTree {
    let wish = Wish::unrivalled(Ring::Exact, purpose, Goal::Count);
    let cover = PlacedCover::of(instance, &Limits::none()).unwrap().cover;
    ChosenTree::find(&cover, wish, &Limits::none()).unwrap()
}

fn with_holes(side: usize, share: f64, tiles: &str) -> Instance {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let board = Bitboard::from_fn(side, side, |_, _| !random.random_bool(share));
    Instance::on(board.unwrap().into(), tiles)
}

#[test]
fn every_simd_level_and_any_threads_give_one_count() {
    // The first has joins of two large tables, and the second tables of many blocks.
    for instance in [
        with_holes(26, 0.2, "1x1,domino"),
        Instance::parse("15x15", "1x1,domino"),
    ] {
        let mut tree = chosen(&instance, Purpose::Count);
        let mut count = |ring, cpu| with_run(ring, &cpu, |run| tree.count(run).unwrap());
        let exact = count(Ring::Exact, Cpu::new(Some(1)));
        assert!(exact.total().bit_len() > 200);
        for (threads, level) in (2..).zip(simd_levels()) {
            for ring in [Ring::Exact, Ring::Modulo(1_000_000_007)] {
                let expected = exact.clone().settled(ring, Track::Plain);
                assert_eq!(count(ring, Cpu::with_simd(Some(threads), level)), expected);
            }
        }
    }
}

#[test]
fn the_search_follows_corridors_and_finds_the_gaps_between_holes() {
    let corner = Bitboard::from_fn(60, 60, |row, col| row.min(col) < 8).unwrap();
    let corner = Instance::on(corner.into(), "1x1,domino");
    for (instance, most_keys) in [
        (corner, 1 << 9),
        (with_holes(50, 0.3, "1x1,domino"), 1 << 13),
    ] {
        let tree = chosen(&instance, Purpose::Count);
        let plan = tree.into_program(&Limits::none().budget).unwrap().plan;
        assert!(
            plan.most_keys() <= f64::from(most_keys),
            "{}",
            plan.most_keys()
        );
    }
}

#[test]
fn a_check_gets_another_layout_even_on_a_symmetric_board() {
    let instance = Instance::parse("9x9", "1x1,2x2");
    let [count, check] = [Purpose::Count, Purpose::Check].map(|purpose| {
        let program = chosen(&instance, purpose).into_program(&Limits::none().budget);
        program.unwrap().plan.layout
    });
    assert_ne!(count.item_order, check.item_order);
    assert!(count.tree.leaves.iter().ne(check.tree.leaves.iter()));
}
