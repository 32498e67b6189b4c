//! `--memory`, `--timeout` and signals, in every command. How soon a command stops is measured by
//! the benchmark `stopping`, and how soon it refuses by `scripts/response-times.sh`.

use std::io::Read;
use std::thread;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::shell::{Shell, doubling, wait_for};

/// The manual allows the process to hold this much more than `--memory`.
const ALLOWANCE_MIB: u64 = 24;

/// Each of these commands takes some tens of mebibytes if it may, and prints the same every time.
const COMMANDS: [&str; 18] = [
    "count 28x28 --squares 1,2",
    "count 23x23 --squares 1,2 --engine memo",
    "count 17x17 --squares all --verify",
    "count 9x10 --tiles pentominoes",
    "count 10x12 --tiles domino --wrap torus",
    "count 20x20 --squares 1,2 --by 2x2",
    "count 15x15 --squares all --distinct",
    "count 5x12 --tiles pentominoes:1",
    "count holes --squares 1,2",
    "count 1000000x3 --squares 1,2",
    "show 600x10 --squares 1,2 --seed 1",
    "show 24x24 --squares 1,2 --seed 1",
    "show 500x500 --squares 1 --json",
    "compose 1500x1500 750x1500 --json",
    "sweep {n}x2 --squares 1,2 -p n=1..9000 --format bfile",
    "maze field --from 0,0 --to 2999,2999 --json",
    "judge maze ragged",
    "recurrence --cols 10 --squares 1,2",
];

/// Makes a folder with the large inputs that [`COMMANDS`] name.
fn with_large_files() -> Shell {
    let shell = Shell::new();
    let row = |row: usize| -> String {
        let is_free =
            |col: usize| crc32fast::hash(format!("{row} {}", row * col).as_bytes()) % 5 < 2;
        (0..1200)
            .map(|col| if is_free(col) { '.' } else { '#' })
            .chain(['\n'])
            .collect()
    };
    shell.write("holes", (0..1200).map(row).collect::<String>());
    shell.write("field", (".".repeat(3000) + "\n").repeat(3000));
    shell.write(
        "ragged",
        format!("1\n*{}\n{}__\n", " ".repeat(9000), "X\n".repeat(9000)),
    );
    shell
}

/// Runs the program with its output in the file `out`. Returns its exit code, and the most
/// mebibytes that it held.
///
/// A process's peak memory starts from the size of the process that forked it, and the other tests
/// make this one large. So bash forks the program and then ends, and this process adopts it.
#[cfg(target_os = "linux")]
fn run_measured(shell: &Shell, arguments: &str) -> (i32, u64) {
    rustix::process::set_child_subreaper(Some(rustix::process::getpid())).unwrap();
    // The program starts only once bash has ended, so that bash cannot be the one to wait for it.
    let launch =
        format!("mkfifo go; (read < go; exec tilecount {arguments}) > out 2> err & echo $!");
    let id: libc::pid_t = shell.ok(&launch).trim().parse().unwrap();
    shell.write("go", "\n");
    let mut status = 0;
    // SAFETY: All zeros is a valid `rusage`, and the call only fills in the two values.
    let (ended, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(id, &mut status, 0, &mut usage), usage)
    };
    assert_eq!(ended, id);
    assert!(
        libc::WIFEXITED(status),
        "{arguments}: {}",
        shell.text("err")
    );
    (libc::WEXITSTATUS(status), usage.ru_maxrss as u64 >> 10)
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_that_is_measured_is_the_programs_alone() {
    const BALLAST_MIB: u64 = 200;

    let _ballast = std::hint::black_box(vec![1_u8; (BALLAST_MIB as usize) << 20]);
    let held_by = |count| run_measured(&Shell::new(), count).1;
    let small = held_by("count 2x2 --tiles domino");
    let large = held_by("count 28x28 --squares 1,2");
    assert!(small < large && large < BALLAST_MIB, "{small}, {large}");
}

proptest! {
    // A case takes seconds, so only a few commands are tried here, and more in `.ci/full`.
    // Shrinking a failure would take minutes, and would make it no plainer.
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..crate::seeded::seeded(6) })]

    #[cfg(target_os = "linux")]
    #[test]
    fn any_budget_gives_the_right_answer_or_exit_3(
        command in select(&COMMANDS[..]),
        budget in 8..80_u64,
        address_space in 30..200_u64,
        threads in 1..=8,
    ) {
        let shell = with_large_files();
        let command = format!("{command} --threads {threads}");
        let expected = shell.ok(&format!("tilecount {command} > out; cksum < out"));
        let is_right = || shell.ok("cksum < out") == expected;

        let (code, held) = run_measured(&shell, &format!("{command} --memory {budget}MiB"));
        prop_assert!(code == 3 || code == 0 && is_right(), "exit {}", code);
        prop_assert!(held <= budget + ALLOWANCE_MIB, "it held {} MiB", held);

        let run = shell.run(&format!("ulimit -v {}; tilecount {command} > out", address_space << 10));
        prop_assert!(run.code == Some(3) || run.code == Some(0) && is_right(), "{:?}", run);
    }
}

#[test]
fn large_tilings_are_found_a_few_at_a_time() {
    let solve =
        "tilecount solve 200x200 --tiles 1x1,L3 --number 20 --seed 1 --memory 100MiB --json";
    assert_eq!(
        Shell::new().ok(&format!("{solve} > out; wc -l < out")),
        "20\n"
    );
}

#[test]
fn what_the_library_does_not_see_is_held_to_the_budget_too() {
    let shell = with_large_files();
    for command in [
        "maze field --from 0,0 -o field.png",
        "show 300x300 --squares 1 --number 100 -o sheet.png",
        "compose 60000x60000 30000x60000",
    ] {
        shell.refuses(
            &format!("tilecount {command} --memory 28MiB"),
            3,
            &["memory"],
        );
    }
}

/// None of this work could end anywhere near its limit.
#[test]
fn long_work_of_every_kind_ends_at_its_time_limit() {
    let shell = Shell::new();
    shell.write("regions", "..#".repeat(100_000));
    for command in [
        "count 1000000000x1 --tiles monomino,domino",
        "count 1000000x1000 --tiles 1x1,1x2 --orient fixed",
        "count regions --tiles 1x1,domino --by total",
        "maze <(sleep 600 2>&-)",
        "judge maze <(sleep 600 2>&-)",
    ] {
        let script =
            format!("tilecount {command} --timeout 0.05; code=$?; kill $! 2>&-; exit $code");
        shell.refuses(&script, 3, &["time limit"]);
    }
    let sweep = "tilecount sweep 1x{n} -p n=9000000 --tiles 1x1,1x10000 --mod 7 --timeout 0.05";
    assert!(shell.run(sweep).out.contains("timeout"));
}

#[test]
fn a_slow_reader_does_not_cut_a_finished_count_short() {
    /// The manual promises that a command ends within this long after its time limit.
    const GRACE: Duration = Duration::from_millis(500);

    let shell = Shell::new();
    // The answer is longer than a pipe holds, so the program must wait for its reader.
    let count = "count 400000x1 --tiles 1x1,domino";
    let read_slowly = doubling(250, |milliseconds| {
        let mut child = shell.start(&format!("{count} --timeout {milliseconds}ms"));
        let mut first_digit = [0];
        let output = child.stdout.as_mut().unwrap();
        let has_answer = output.read_exact(&mut first_digit).is_ok();
        if has_answer {
            thread::sleep(Duration::from_millis(milliseconds) + GRACE);
        }
        let rest = child.wait_with_output().unwrap();
        assert_eq!(rest.status.code(), Some(if has_answer { 0 } else { 3 }));
        has_answer.then(|| [&first_digit[..], &rest.stdout].concat())
    });
    assert!(read_slowly == shell.ok(&format!("tilecount {count}")).as_bytes());
}

#[test]
fn a_refusal_gives_true_figures_and_only_when_it_must() {
    let shell = with_large_files();
    assert_eq!(
        shell.ok("tilecount count 1000000000001x3 --tiles L3"),
        "0\n"
    );
    let run = shell.run("tilecount count holes --squares 1,2 --memory 8MiB");
    assert!(run.code == Some(3) && !run.err.contains("10^"), "{run:?}");
    shell.refuses(
        "tilecount show 3000x3000 --squares 1,2 -o a.svg",
        3,
        &["SVG"],
    );
    let draw = "tilecount show 1000x10 --squares 1,2 --seed 1 --number 3";
    assert_eq!(shell.ok(&format!("{draw} --memory 40MiB")), shell.ok(draw));
}

#[test]
fn a_sweep_goes_on_within_the_budget_that_it_began_in() {
    let shell = Shell::new();
    let sweep = "tilecount sweep {n}x2 --squares 1,2 -p n=1..15000 --memory 16MiB -o rows --resume";
    let counts = "cut -d, -f1,2 rows | cksum";
    let whole = shell.ok(&format!("{sweep} && {counts}"));
    let resumed = format!("sed -i.old 7d rows && {sweep} --plot plot.svg && {counts}");
    assert_eq!(shell.ok(&resumed), whole);
}

#[test]
fn an_ignored_interrupt_stays_ignored() {
    let shell = Shell::new();
    // The write to the pipe ends once the program has set its handlers and opened it.
    let script = "mkfifo board; trap '' INT; tilecount count board --tiles domino & \
                  { kill -INT $!; echo ..; } > board; wait $!";
    assert_eq!(shell.ok(script), "1\n");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_on_a_terminal_ends_the_shells_loop() {
    let shell = Shell::new();
    shell.write(
        "loop",
        "tilecount count board --tiles domino; echo on >> log",
    );
    // The program waits for its board, whose pipe stays open until the loop has ended. The limit on
    // that wait only guards against a hang.
    let press_ctrl_c = r"exec 3> board; printf '\3'; read -t 600 <> ended";
    // `script` gives the loop a terminal, and passes on its own input as keys.
    let run_loop = "script -qc 'bash loop' /dev/null; echo > ended";
    shell.run(&format!(
        "mkfifo board ended; : > log; ({press_ctrl_c}) | ({run_loop})"
    ));
    assert_eq!(shell.text("log"), "");
}

#[test]
fn a_signal_leaves_no_half_written_picture() {
    for signal in ["TERM", "HUP"] {
        doubling(250, |rows| {
            let shell = Shell::new();
            let mut child = shell.start(&format!("board {rows}x1000 --remove 0,0 -o a.png"));
            let is_writing = || shell.path("a.png.tilecount-partial").exists();
            if wait_for(&mut child, is_writing) {
                shell.stop(child, signal);
            }
            match shell.ok("ls").as_str() {
                "" => Some(()),
                // The picture was finished before the signal came.
                "a.png\n" => None,
                left => panic!("{signal} left {left}"),
            }
        });
    }
}

/// The time limit only guards against a hang, which would follow if the work were begun.
#[test]
fn work_of_many_years_is_refused_before_it_is_begun() {
    for (work, cause) in [
        ("aztec:7000 --tiles domino", "years"),
        (
            "1000000000x1000000000 --tiles 1x1,1x2 --orient fixed",
            "digits",
        ),
        (
            "999999999x1100000000 --tiles 1x22,1x33 --orient fixed",
            "digits",
        ),
        ("1000000000x4 --squares 1,2 --by total --mod 7", "years"),
        ("3x1000000000 --tiles 1x1,L3 --by L3", "years"),
        (
            "1000000000x4 --tiles 1x1,2x2,1x2:0..1 --by total --mod 7",
            "years",
        ),
        (
            "1000000000000x4 --tiles domino --engine memo",
            "the default engine",
        ),
        ("4000000000x5 --squares 1,2 --sum 2x2", "years"),
    ] {
        Shell::new().refuses(
            &format!("tilecount count {work} --timeout 10m"),
            3,
            &[cause],
        );
    }
}

#[test]
fn a_long_scan_whose_counts_stay_short_is_not_refused() {
    let count = "tilecount count 100000x2 --tiles 1x1,2x2 --fewest";
    assert_eq!(Shell::new().ok(count), "50000 1\n");
}

/// Whether an estimate comes out rough depends on the clock, so `runtime/tests.rs` tests that.
#[test]
fn a_rough_estimate_has_its_field_and_its_note() {
    let shell = Shell::new();
    let planned = shell.run("tilecount count 20x20 --squares 1,2 --estimate=full --json");
    assert_eq!((planned.code, planned.err.as_str()), (Some(0), ""));
    assert!(!planned.out.contains("rough"), "{planned:?}");

    // No machine plans 10^9 states in two seconds. On a stalled one, even the guess runs out of
    // time.
    let estimate = "tilecount count 24x24 --tiles domino --wrap klein --estimate --json";
    let mut runs = std::iter::repeat_with(|| shell.run(estimate)).take(20);
    let rough = runs.find(|run| !run.err.contains("time limit")).unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&rough.out).unwrap()["rough"],
        true
    );
    assert!(rough.err.contains("this estimate is rough"), "{rough:?}");
}

#[test]
fn more_memory_is_advised_only_if_it_could_help() {
    let shell = Shell::new();
    let run = shell.run("tilecount count 100x100 --squares 1,2");
    assert!(run.err.contains("no machine has that much"), "{run:?}");
    assert!(!run.err.contains("--memory"), "{run:?}");
    let small = "tilecount count 34x34 --squares 1,2 --memory 16MiB";
    shell.refuses(small, 3, &["raise --memory"]);
}
