//! How long each command goes on after its time limit, or after Ctrl-C. The figure is that delay.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use criterion::Criterion;
use rustix::process::{Pid, Signal, kill_process};

const LIMIT: Duration = Duration::from_secs(1);
const TARGET: Duration = Duration::from_millis(500);

/// Each command would take far longer than the limit. `FOLDER` holds the inputs.
const WORK: [(&str, &str); 13] = [
    ("replay", "count 38x38 --squares 1,2"),
    ("planning", "count 10x10 --tiles heptominoes,1x1"),
    ("regions", "count 1x9000000 --tiles 1x1,1x10000 --mod 7"),
    (
        "multiplying",
        "count FOLDER/regions --tiles 1x1,domino --by total",
    ),
    ("printing", "count 100000000x1 --tiles 1x1,domino"),
    ("estimate", "count 42x42 --squares 2,3 --estimate=full"),
    ("recurrence", "recurrence --cols 20 --squares 1,2"),
    (
        "show",
        "show 2000x2000 --squares 1 --number 20 -o FOLDER/sheet.png",
    ),
    ("compare", "compare 12x12 --squares 1,2 --engines backtrack"),
    ("sweep", "sweep {n}x{n} --squares 1,2 -p n=38"),
    ("compose", "compose 8000x8000 2x2 --copies any --json"),
    ("maze", "maze FOLDER/field --from 0,0 -o FOLDER/field.png"),
    ("judge", "judge squares FOLDER/contest"),
];

pub fn stopping(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    write("regions", "..#".repeat(100_000));
    write("field", (".".repeat(9000) + "\n").repeat(9000));
    write(
        "contest",
        format!("38 38\n2\n1 2\n{}", "0 ".repeat(38 * 38)),
    );

    let mut group = criterion.benchmark_group("stopping");
    group
        .sample_size(10)
        .warm_up_time(Duration::from_nanos(1))
        .measurement_time(Duration::from_nanos(1));
    for (name, arguments) in WORK {
        let arguments = arguments.replace("FOLDER", folder.path().to_str().unwrap());
        let mut bench = |cause: &str, delay: fn(&str) -> Duration| {
            group.bench_function(format!("{name}/{cause}"), |bencher| {
                bencher
                    .iter_custom(|runs| (0..runs).map(|_| within_target(delay(&arguments))).sum());
            });
        };
        bench("timeout", delay_after_timeout);
        bench("interrupt", delay_after_interrupt);
    }
}

fn start(arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilecount"));
    command
        .args(arguments.split(' '))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command.spawn().unwrap()
}

fn delay_after_timeout(arguments: &str) -> Duration {
    let started = Instant::now();
    let status = start(&format!("{arguments} --timeout {LIMIT:?}")).wait();
    assert_eq!(status.unwrap().code(), Some(3), "{arguments}");
    started.elapsed().saturating_sub(LIMIT)
}

fn delay_after_interrupt(arguments: &str) -> Duration {
    let mut child = start(arguments);
    std::thread::sleep(LIMIT);
    let sent = Instant::now();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(!child.wait().unwrap().success(), "{arguments}");
    sent.elapsed()
}

fn within_target(delay: Duration) -> Duration {
    assert!(delay < TARGET, "it went on for {delay:?}");
    delay
}
