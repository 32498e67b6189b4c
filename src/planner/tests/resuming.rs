//! Counts that are stopped after every step. One that saved nothing would never end.

use std::iter::{once, repeat};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::super::solver::Solver;
use super::support::{count, query, route_of, tracked, with};
use crate::arith::{Ring, Tally, Track};
use crate::engines::split::{Numbers, SplitMethod};
use crate::engines::{Goal, Method, Purpose};
use crate::error::ErrorKind;
use crate::grid::{Bitboard, Board, Lattice};
use crate::model::{Fingerprint, Instance, Rule, Rules, Tile};
use crate::runtime::{Engine, Monitor, Options, Share};

const MOST_RUNS: usize = 1000;

pub(super) struct LastRun {
    tally: Tally,
    engine: Engine,
    runs: usize,
}

fn count_a_step_at_a_time<'a>(
    instance: &Instance,
    ring: Ring,
    options_of_each_run: impl Iterator<Item = &'a Options>,
) -> LastRun {
    let folder = tempfile::tempdir().unwrap();
    for (runs, mut options) in (1..MOST_RUNS).zip(options_of_each_run.cloned()) {
        options.checkpoint = Some(folder.path().join("saved"));
        let stop = Arc::new(AtomicBool::new(false));
        options.monitor = Monitor::with_stop_flag(stop.clone());
        let run = |solver: &mut Solver| {
            solver.driver.raised_by_steps = stop;
            let tally = solver.count(instance, ring, Purpose::Count, Share::WHOLE)?;
            let engine = solver.report().engine;
            Ok(LastRun {
                tally,
                engine,
                runs,
            })
        };
        match Solver::resumable(&options, || Ok(Fingerprint::of("a job")), run) {
            Ok(ending) => return ending,
            Err(error) => assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}"),
        }
    }
    panic!("the count does not go on from its checkpoint");
}

pub(super) fn check(instance: &Instance, ring: Ring, options: Options) -> LastRun {
    let ending = count_a_step_at_a_time(instance, ring, repeat(&options));
    let expected = count(Solver::new(&Options::default()), instance, ring);
    assert_eq!(ending.tally, expected, "{instance:?} in {ring}");
    assert!(ending.runs > 5, "it was stopped only {} times", ending.runs);
    ending
}

#[test]
fn a_scan_with_columns_goes_on_from_every_step() {
    for track in [Track::Every, Track::Least] {
        let mut instance = tracked(Instance::parse("9x4", "1x1,domino,2x2"), track);
        let own_column = |tile: &Tile| vec![tile.area().ilog2() as usize];
        instance.sort_into_columns(3, own_column, false).unwrap();
        // An engine that keeps no columns must not make `memo` start again.
        check(&instance, Ring::Exact, with(Engine::Split));
    }
}

#[test]
fn a_dp_goes_on_from_every_step() {
    // The first two meet in the middle, with one table and with two.
    let boards = ["20x10", "21x10"].map(|size| Instance::parse(size, "1x1,2x2"));
    for engine in [Engine::Memo, Engine::Split] {
        for ring in [Ring::Exact, Ring::Modulo(1000), Ring::Modulo(1 << 40)] {
            for instance in &boards {
                check(instance, ring, with(engine));
            }
            for track in [Track::Every, Track::Least] {
                let weighted = tracked(Instance::parse("9x6", "1x1,domino"), track);
                check(&weighted, ring, with(engine));
            }
        }
    }
}

#[test]
fn a_tree_goes_on_from_every_step_on_other_threads() {
    let cross = Bitboard::from_fn(39, 39, |row, col| row / 13 == 1 || col / 13 == 1);
    let instance = Instance::on(cross.unwrap().into(), "1x1,2x2");
    let options = [1, 3].map(|threads| Options {
        threads: Some(threads),
        ..with(Engine::Tree)
    });
    for track in [Track::Plain, Track::Least] {
        let instance = tracked(instance.clone(), track);
        let ending = count_a_step_at_a_time(&instance, Ring::Exact, options.iter().cycle());
        assert_eq!(
            ending.tally,
            count(Solver::new(&options[0]), &instance, Ring::Exact)
        );
        assert!(ending.runs > 3, "it was stopped only {} times", ending.runs);
    }
}

#[test]
fn a_torus_goes_on_within_each_of_its_determinants() {
    let torus = Instance {
        topology: crate::Wrap::Torus.into(),
        ..Instance::parse("70x70", "domino")
    };
    check(&torus, Ring::Exact, with(Engine::Determinant));
}

#[test]
fn a_search_goes_on_from_every_step() {
    let pieces = tracked(
        Instance::parse("5x6", "tetrominoes:0..2,X5:1,1x1"),
        Track::Every,
    );
    let mut options = with(Engine::Search);
    options.threads = Some(2);
    check(&pieces, Ring::Exact, options);
}

#[test]
fn a_search_of_a_solid_or_a_skyline_goes_on_from_every_step() {
    let mut options = with(Engine::Search);
    options.threads = Some(2);
    let squares: Vec<_> = (1..=53).map(|side| format!("{side}x{side}")).collect();
    let fewest = tracked(Instance::parse("59x53", &squares.join(",")), Track::Least);
    let solid = Instance::parse("3x4x5", "pentominoes:1");
    let limited = Instance::parse("21x21", "1x1:1,2x2:2,3x3:3,4x4:4,5x5:5,6x6:6");
    for instance in [fewest, solid] {
        check(&instance, Ring::Exact, options.clone());
    }
    let ending = count_a_step_at_a_time(&limited, Ring::Exact, repeat(&options));
    assert!(ending.tally.is_empty() && ending.runs > 1);
}

#[test]
fn a_scan_that_meets_another_goes_on_from_every_step() {
    let method = |instance: &Instance| {
        let solver = &mut Solver::new(&with(Engine::Split));
        route_of(solver, query(instance, Ring::Exact, Goal::Count)).method
    };
    let trominoes = Instance::parse("21x13", "trominoes");
    assert!(
        matches!(method(&trominoes), Method::Split(SplitMethod { scheme, .. }) if scheme.placing().stops_halfway)
    );
    check(&trominoes, Ring::Exact, with(Engine::Split));

    let squares = Instance::parse("60x17", "1x1,2x2,3x3");
    let Method::Split(SplitMethod { numbers, .. }) = method(&squares) else {
        panic!("split was asked for");
    };
    assert!(matches!(numbers, Numbers::LimbsFromBothEnds { .. }));
    check(&squares, Ring::Exact, with(Engine::Split));
}

#[test]
fn a_board_with_holes_goes_on_whichever_way_it_was_turned() {
    let board = Bitboard::from_fn(15, 12, |row, col| (3 * row + 5 * col * col) % 23 != 4);
    let instance = Instance::on(board.unwrap().into(), "1x1,2x2");
    for symmetry in Lattice::Square.symmetries() {
        let turned = instance.transformed(symmetry);
        check(&turned, Ring::Exact, with(Engine::Split));
    }
}

#[test]
fn another_lattice_or_a_twist_goes_on_whichever_way_it_was_turned() {
    let on = |lattice, name, tiles| {
        let board = Board::parse_on(lattice, name).unwrap();
        Instance::on(board.cell_set().clone(), tiles)
    };
    let klein = Instance {
        topology: crate::Wrap::Klein.into(),
        ..Instance::parse("13x4", "domino")
    };
    for instance in [
        on(Lattice::Hex, "hexagon:6,2,4", "monohex,dihex"),
        on(Lattice::Triangle, "hexagon:5,3,4", "lozenge"),
        on(Lattice::Cube, "3x2x12", "1x1x1,L3"),
        klein,
    ] {
        // A step that is prime to the groups' orders takes some of each kind of symmetry.
        for symmetry in instance.lattice().symmetries().step_by(5) {
            check(
                &instance.transformed(symmetry),
                Ring::Exact,
                with(Engine::Split),
            );
        }
    }
}

#[test]
fn a_count_with_rules_or_multiplicities_goes_on_from_every_step() {
    let mut weighted = Instance::parse("14x6", "1x1,domino");
    weighted.tiles[1].multiplicity = 3;
    let under = |rule| Instance {
        rules: Rules::of(&[rule]),
        ..weighted.clone()
    };
    let mut summed = Instance {
        chooses_one: true,
        ..weighted.clone()
    };
    summed.tiles[0].weight = 1;
    for instance in [
        under(Rule::Tatami),
        under(Rule::FaultFree),
        summed,
        weighted,
    ] {
        for engine in [Engine::Memo, Engine::Split] {
            check(&instance, Ring::Exact, with(engine));
        }
    }
}

#[test]
fn a_determinant_goes_on_from_every_step() {
    let mut options = with(Engine::Determinant);
    options.threads = Some(1);
    check(&Instance::parse("180x40", "domino"), Ring::Exact, options);
}

#[test]
fn a_count_by_primes_goes_on_from_every_step() {
    let instance = Instance::parse("40x22", "1x1,2x2");
    let mut options = with(Engine::Split);
    options.memory = Some(2 << 20);
    let ending = check(&instance, Ring::Exact, options);
    assert!(
        ending.runs > 2 * instance.rows(),
        "there was more than one scan"
    );
}

#[test]
fn a_table_goes_on_from_memory_to_disk_and_back() {
    let folder = tempfile::tempdir().unwrap();
    let in_memory = with(Engine::Split);
    let plain = Instance::parse("27x26", "1x1,2x2");
    let by_weight = tracked(Instance::parse("18x18", "1x1,2x2"), Track::Every);
    for (instance, ring, memory) in [
        (plain, Ring::Modulo(1000), 4 << 20),
        (by_weight, Ring::Modulo(1 << 40), 28 << 20),
    ] {
        let mut on_disk = with(Engine::Split);
        on_disk.memory = Some(memory);
        on_disk.scratch = Some(folder.path().into());
        let expected = count(Solver::new(&in_memory), &instance, ring);
        let forecast = Solver::new(&on_disk).forecast(&instance, ring, Purpose::Count);
        assert!(forecast.unwrap().disk_bytes > 0.0);
        let in_turn = [&in_memory, &on_disk, &on_disk].into_iter().cycle();
        let ending = count_a_step_at_a_time(&instance, ring, in_turn);
        assert_eq!(ending.tally, expected);
    }
}

#[test]
fn a_rewritten_count_goes_on_from_every_step() {
    let instances = [
        Instance::parse("9x8", "rectangles"),
        Instance::parse("36x24", "3x3,6x6"),
        Instance::parse("100x41", "1x1,40x40"),
    ];
    for instance in &instances {
        for engine in [Engine::Auto, Engine::Memo, Engine::Split] {
            check(instance, Ring::Exact, with(engine));
        }
    }
}

#[test]
fn a_strip_goes_on_from_every_step() {
    let strip = Instance::parse("5001x5", "1x1,2x2");
    for ring in [Ring::Exact, Ring::Modulo(1000), Ring::Modulo(1_000_003)] {
        let ending = check(&strip, ring, Options::default());
        assert_eq!(ending.engine, Engine::Recurrence);
    }
}

/// The states grow with the copies that may have been used, so `memo` gives up after some rows.
fn with_ever_more_states() -> Instance {
    Instance::parse("60x3", "1x1,2x2,1x2:0..60")
}

#[test]
fn a_count_that_was_trying_memo_still_gives_it_up() {
    let ending = check(
        &with_ever_more_states(),
        Ring::Modulo(1000),
        Options::default(),
    );
    assert_eq!(ending.engine, Engine::Split);
}

#[test]
fn memo_is_not_given_up_once_it_is_asked_for() {
    let on_trial = Options::default();
    let ending = count_a_step_at_a_time(
        &with_ever_more_states(),
        Ring::Exact,
        once(&on_trial).chain(repeat(&with(Engine::Memo))),
    );
    assert_eq!(ending.engine, Engine::Memo);
}
