//! These tests ask the public API whatever depends on the passing of time, on a simulated clock.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Clock, Monitor};
use crate::{By, Engine, ErrorKind, Options, Outcome, Problem, Side, TileSet, Wrap};

/// In most of these tests, each look at the clock takes this long.
const TICK: Duration = Duration::from_millis(1);

fn problem(size: &str, tiles: &str) -> Problem {
    Problem::new(size.parse().unwrap(), TileSet::parse(tiles).unwrap())
}

fn timed_by(clock: Clock) -> Options {
    Options {
        monitor: Monitor::with_clock(clock),
        ..Options::default()
    }
}

fn ticking(engine: Engine) -> Options {
    Options {
        engine,
        ..timed_by(Clock::simulated(|_| TICK))
    }
}

#[test]
fn every_engine_heeds_the_time_limit() {
    for (engine, size, tiles) in [
        (Engine::Backtrack, "300x24", "1x1,2x2"),
        (Engine::Memo, "300x24", "1x1,2x2"),
        (Engine::Split, "300x24", "1x1,2x2"),
        (Engine::Recurrence, "100000x6", "1x1,2x2"),
        (Engine::Determinant, "100x100", "domino"),
        (Engine::Search, "6x10", "pentominoes:1"),
    ] {
        let mut options = ticking(engine);
        options.timeout = Some(20 * TICK);
        let error = problem(size, tiles).count_with(&options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Timeout, "{engine}");
    }
}

#[test]
fn a_restarted_clock_gives_the_time_limit_anew() {
    const LIMIT: Duration = Duration::from_secs(60);

    // Each length takes less than the limit, and two of them take more.
    let count_each_length = |restarts: bool| {
        let clock = Clock::simulated(|_| Duration::ZERO);
        let mut options = timed_by(clock.clone());
        options.timeout = Some(LIMIT);
        problem("4x2", "domino").count_each_length(Side::Rows, &options, |_, _| {
            if restarts {
                options.monitor.restart_clock();
            }
            clock.advance(LIMIT * 2 / 3);
            ControlFlow::Continue(())
        })
    };
    let error = count_each_length(false).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
    count_each_length(true).unwrap();
}

/// Runs a count from its checkpoint until it ends. Each run has more time than the last, and
/// another number of threads. Returns the outcome, and the number of stopped runs that saved work.
fn count_in_bursts(problem: &Problem, engine: Engine) -> (Outcome, usize) {
    let folder = tempfile::tempdir().unwrap();
    let mut options = ticking(engine);
    options.checkpoint = Some(folder.path().join("saved"));
    let mut limit = TICK;
    let mut runs_that_saved = 0;
    let mut threads = (1..=3).cycle();
    loop {
        limit += TICK.max(limit / 5);
        options.timeout = Some(limit);
        options.threads = threads.next();
        let before = std::fs::read(folder.path().join("saved")).ok();
        match problem.count_with(&options) {
            Err(error) => assert_eq!(error.kind(), ErrorKind::Timeout, "{error}"),
            Ok(outcome) => return (outcome, runs_that_saved),
        }
        let after = std::fs::read(folder.path().join("saved")).ok();
        runs_that_saved += usize::from(before.is_some() && after != before);
    }
}

#[test]
fn a_count_cut_short_again_and_again_ends_right() {
    let questions: [fn(&mut Problem); 4] = [
        |_| {},
        |problem| problem.distinct = true,
        |problem| problem.fewest = true,
        |problem| problem.by = Some(By::Total),
    ];
    // These are small, or at the edge of what a narrow or a wide lane holds.
    let mut moduli = [1, 6, (1 << 31) - 1, 1 << 31, 1 << 63].into_iter().cycle();
    for (engine, size) in [(Engine::Memo, "30x10"), (Engine::Split, "41x16")] {
        let mut runs_that_saved = 0;
        for ask in questions {
            for modulus in [None, moduli.next()] {
                let mut problem = problem(size, "1x1,2x2");
                ask(&mut problem);
                problem.modulus = modulus;
                let direct = problem.count_with(&ticking(engine)).unwrap();
                let (resumed, saves) = count_in_bursts(&problem, engine);
                runs_that_saved += saves;
                assert_eq!(
                    (resumed.count, resumed.by),
                    (direct.count, direct.by),
                    "{problem:?} by {engine}"
                );
            }
        }
        assert!(runs_that_saved > 4, "{engine} was hardly cut short");
    }
}

/// Makes options whose clock jumps by a minute early in the work. That ends an estimate's attempt
/// to plan the whole count, and leaves its guess the usual time.
fn stalling() -> Options {
    /// By this reading of the clock, the planning has begun.
    const READING_THAT_STALLS: u64 = 10;

    let clock = Clock::simulated(|reading| match reading {
        READING_THAT_STALLS => Duration::from_secs(60),
        _ => TICK,
    });
    Options {
        // More threads would read the clock more often.
        threads: Some(1),
        ..timed_by(clock)
    }
}

#[test]
fn an_estimate_is_rough_only_if_it_cannot_be_planned_soon() {
    let mut bottle = problem("24x24", "domino");
    bottle.wrap = Wrap::Klein;
    let rough = bottle.estimate(&stalling()).unwrap();
    assert!(rough.is_rough);
    assert!(rough.peak_states > 1_000_000_000, "{rough:?}");

    let no_time_passes = timed_by(Clock::simulated(|_| Duration::ZERO));
    let planned = problem("20x20", "1x1,2x2").estimate(&no_time_passes);
    assert!(!planned.unwrap().is_rough);
}

#[test]
fn a_rough_estimate_does_not_take_a_large_puzzle_for_a_small_one() {
    let puzzle = problem("staircase:20", "hexominoes:1");
    let rough = puzzle.estimate(&stalling()).unwrap();
    assert!(rough.is_rough);
    assert!(rough.seconds > 1e9, "{rough:?}");
}
