//! Every scheme gives the same growth, with any memory and at any SIMD level.

use super::*;
use crate::arith::vector::simd_levels;
use crate::model::{Rule, Rules};
use crate::runtime::{Budget, Cpu, Limits};

fn long_board(cols: u64, tiles: &str) -> Instance {
    Instance::parse(&format!("{ROWS}x{cols}"), tiles)
}

fn growth(board: &Instance, scheme: Scheme, bench: &Workbench) -> GrowthBounds {
    let factors: Vec<_> = (0..board.tiles.len()).map(|it| 0.5 + it as f64).collect();
    by_scheme(board.clone(), scheme, &factors, bench, &|_| ()).unwrap()
}

#[track_caller]
fn assert_agree(one: GrowthBounds, other: GrowthBounds) {
    let overlap = one.lower <= other.upper && other.lower <= one.upper;
    assert!(overlap && one.period == other.period, "{one:?} {other:?}");
    assert!(0.0 < other.lower && other.upper < other.lower * (1.0 + 1e-12));
}

#[test]
fn anchors_and_foresight_change_no_growth() {
    let bench = Workbench::new(Cpu::new(None), Limits::none());
    for (cols, tiles) in [(4, "tetrominoes"), (5, "L3"), (4, "1x3"), (4, "T4,1x1")] {
        let board = long_board(cols, tiles);
        let plain = growth(&board, schemes::whole(&board), &bench);
        for scheme in [schemes::with_foresight, schemes::with_middle_anchors] {
            assert_agree(plain, growth(&board, scheme(&board), &bench));
        }
    }
}

#[test]
fn every_simd_level_gives_the_same_bounds() {
    let board = long_board(8, "1x1,domino");
    let at_level = |level| {
        let bench = Workbench::new(Cpu::with_simd(None, level), Limits::none());
        let bounds = growth(&board, schemes::whole(&board), &bench);
        (bounds.lower, bounds.upper)
    };
    let found: Vec<_> = simd_levels().into_iter().map(at_level).collect();
    assert!(found.iter().all(|&bounds| bounds == found[0]), "{found:?}");
}

#[test]
fn the_bounds_meet_with_no_room_to_extrapolate() {
    let mut tatami = long_board(4, "1x1,domino");
    tatami.rules = Rules::of(&[Rule::Tatami]);
    for board in [long_board(9, "1x1,2x2"), tatami] {
        let Workbench { cpu, limits, .. } = &Workbench::new(Cpu::new(None), Limits::none());
        let scheme = level_to_end(schemes::whole(&board), &board);
        let cover = Cover::by_spans(&board, scheme.placing()).unwrap();
        let planner = PassPlanner::new(cover, scheme, cpu.clone(), &limits.budget).unwrap();
        let cycle = Cycle::find(planner, cpu, limits).unwrap().unwrap();
        let ones = vec![1.0; board.tiles.len()];
        let weights = Weights::assign(&mut board.clone(), &ones, board.cols()).unwrap();

        let with_room_for = |vectors: u64| {
            let matrix = Matrix::new(&cycle.path, &weights, cpu, limits).unwrap();
            let bytes = vectors * table::FloatTable::bytes_for(matrix.patches());
            // Half of so small a budget is held back.
            let budget = Budget::new(Some(2 * bytes));
            let tight = Limits {
                budget,
                ..limits.clone()
            };
            let mut iteration = Iteration::new(matrix, cpu, &tight, &|_| ()).unwrap();
            let live = cycle.live.copy(&limits.budget).unwrap();
            let found = sectors::of_fastest(&cycle.path, live, &mut iteration, cpu, limits);
            let Bounds { lower, upper } = found.unwrap();
            GrowthBounds {
                lower,
                upper,
                period: cycle.period,
            }
        };
        assert_agree(with_room_for(100), with_room_for(3));
    }
}
