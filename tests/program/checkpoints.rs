//! Counts that are killed, signalled, or cannot save.

use std::fs;

use serde_json::Value;

use crate::shell::{Shell, doubling, wait_for};

/// This count ends at once.
const DONE: &str = "tilecount count 12x12 --squares 1,2 --checkpoint saved";

/// Returns the bytes of the checkpoint, or none if there is no checkpoint yet.
fn checkpoint(shell: &Shell) -> Vec<u8> {
    fs::read(shell.path("saved")).unwrap_or_default()
}

/// Returns the checkpoint's header, or null if there is no checkpoint yet.
fn header(shell: &Shell) -> Value {
    let bytes = checkpoint(shell);
    let line = bytes.split(|&byte| byte == b'\n').nth(1);
    line.map_or(Value::Null, |line| serde_json::from_slice(line).unwrap())
}

fn has_saved_a_scan(shell: &Shell) -> bool {
    header(shell)["scan"].is_string()
}

fn has_saved_work(shell: &Shell) -> bool {
    let header = header(shell);
    let finished = header["finished"].as_object();
    header["scan"].is_string() || finished.is_some_and(|parts| !parts.is_empty())
}

/// Starts a count again and again, and kills it by turns just after a save and in the middle of
/// one. Returns the number of kills, which is low if the count ends early.
fn kill_repeatedly(shell: &Shell, count: &str) -> usize {
    /// Both kinds of kill then come with each of three numbers of threads.
    const MOST_KILLS: usize = 6;

    for kills in 0..MOST_KILLS {
        let before = checkpoint(shell);
        let has_saved = || has_saved_work(shell) && checkpoint(shell) != before;
        let is_saving = || shell.path("saved.tilecount-partial").exists();
        let mut child = shell.start(&format!("{count} --threads {} > out", 1 + kills % 3));
        if !wait_for(&mut child, || kills % 2 == 1 && is_saving() || has_saved()) {
            assert!(child.wait().unwrap().success(), "{count}");
            return kills;
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    MOST_KILLS
}

#[test]
fn a_count_that_is_killed_again_and_again_ends_right() {
    // These counts go by limbs, by primes and by hashing. Their tables are small, so saves fall due
    // often.
    for (rows, rest) in [
        (6000, "12 --squares 1,2 --engine split"),
        (120, "22 --squares 1,2 --memory 4MiB"),
        (600, "14 --squares 1..3 --engine memo --mod 1000000007"),
    ] {
        doubling(rows, |rows| {
            let shell = Shell::new();
            let count = format!("count {rows}x{rest}");
            let resumable = format!("{count} --checkpoint saved");
            let kills = kill_repeatedly(&shell, &resumable);
            assert_eq!(
                shell.ok(&format!("tilecount {resumable}")),
                shell.ok(&format!("tilecount {count}")),
                "{count}"
            );
            (kills >= 2).then_some(())
        });
    }
}

/// Signals an endless count once its process `is_ready`, and returns its exit code. The
/// checkpoint is deleted first, so the count must save again to leave one.
fn stop_when(
    shell: &Shell,
    count: &str,
    signal: &str,
    is_ready: impl Fn(u32) -> bool,
) -> Option<i32> {
    let mut child = shell.start(&format!("{count} --checkpoint saved"));
    let process = child.id();
    let is_running = wait_for(&mut child, || is_ready(process));
    assert!(is_running, "{:?}", child.wait_with_output());
    fs::remove_file(shell.path("saved")).unwrap();
    shell.stop(child, signal)
}

#[test]
fn a_signal_leaves_the_scan_in_the_checkpoint_and_gives_its_exit_code() {
    let endless = "count 900000x24 --squares 1,2 --engine split --mod 7";
    for (signal, number) in [
        ("INT", libc::SIGINT),
        ("TERM", libc::SIGTERM),
        ("HUP", libc::SIGHUP),
        ("XCPU", libc::SIGXCPU),
        ("USR1", libc::SIGUSR1),
    ] {
        let shell = Shell::new();
        let code = stop_when(&shell, endless, signal, |_| has_saved_a_scan(&shell));
        assert_eq!(code, Some(128 + number), "{signal}");
        assert!(has_saved_a_scan(&shell), "{signal}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_product_is_finished_and_saved_before_a_stop() {
    /// Once the count holds this much, one product takes longer than the watchdog's usual grace.
    const LARGE_KIB: u64 = 48 << 10;

    let has_long_numbers = |process: u32| {
        let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let peak = peak.map_or("0", |peak| peak.trim_end_matches("kB").trim());
        peak.parse::<u64>().unwrap() > LARGE_KIB
    };
    let shell = Shell::new();
    let is_ready = |process| shell.path("saved").exists() && has_long_numbers(process);
    let endless = "count 400000000x1 --tiles 1x1,domino";
    let code = stop_when(&shell, endless, "TERM", is_ready);
    assert_eq!(code, Some(128 + libc::SIGTERM));
    assert!(has_saved_a_scan(&shell));
    assert!(checkpoint(&shell).len() > 100_000);
}

#[test]
fn a_signalled_count_goes_on_to_the_same_answer() {
    doubling(1500, |rows| {
        let shell = Shell::new();
        let work = format!("count {rows}x18 --squares 1,2 --engine split --mod 998244353 --verify");
        let resumable = format!("{work} --checkpoint saved");
        let mut child = shell.start(&resumable);
        let is_running = wait_for(&mut child, || shell.path("saved").exists());
        let was_stopped = is_running && shell.stop(child, "INT") != Some(0);
        assert_eq!(
            shell.ok(&format!("tilecount {resumable}")),
            shell.ok(&format!("tilecount {work}"))
        );
        was_stopped.then_some(())
    });
}

#[test]
fn a_finished_checkpoint_holds_the_answer() {
    let shell = Shell::new();
    let count = shell.ok(DONE);
    let again = shell.json(&format!("{DONE} --json"));
    assert_eq!(again["count"], count.trim());
    assert_eq!(again["peak_states"], 0);
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_named_and_left_alone() {
    let shell = Shell::new();
    shell.ok(DONE);
    let whole = shell.read("saved");
    shell.refuses(&DONE.replace("1,2", "1,3"), 2, &["saved", "another job"]);
    assert_eq!(shell.read("saved"), whole);
    for at in (0..whole.len()).step_by(5) {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&flipped[..], &whole[..at]] {
            shell.write("saved", damaged);
            shell.refuses(DONE, 2, &["saved"]);
            assert_eq!(shell.read("saved"), damaged);
        }
    }
}

#[test]
fn a_save_that_fails_keeps_the_last_good_checkpoint_and_the_answer() {
    let shell = Shell::new();
    let count = "tilecount count 26x26 --squares 1,2 --checkpoint saved";
    // A refusal leaves a checkpoint that holds no answer.
    shell.refuses(&format!("{count} --memory 1MiB"), 3, &["--memory"]);
    let good = shell.read("saved");
    let full = shell.run(&format!("ulimit -f 0; {count}"));
    assert_eq!(full.code, Some(1), "{full:?}");
    assert!(full.err.contains("cannot save"), "{full:?}");
    assert_eq!(shell.read("saved"), good);
    assert_eq!(shell.ok("ls"), "saved\n");
    assert_eq!(full.out, shell.ok(count));
}

#[test]
fn a_saved_table_that_does_not_fit_is_refused_and_kept() {
    // The counts grow as the scan goes. An early table would fit, and the run would go on from it.
    let shell = Shell::new();
    let count = "count 3000x22 --squares 1,2 --engine split --checkpoint saved";
    let saved = doubling(250, |millis| {
        shell.run(&format!("tilecount {count} --timeout {millis}ms"));
        Some(checkpoint(&shell)).filter(|saved| saved.len() > 2 << 20)
    });
    shell.refuses(
        &format!("tilecount {count} --memory 2MiB"),
        3,
        &["--memory"],
    );
    assert!(shell.read("saved") == saved);
}

#[test]
fn a_route_that_ran_out_of_memory_does_not_bind_the_next_run() {
    let shell = Shell::new();
    // The small region finishes, so that the file is saved, and the large one does not fit.
    let room = ".".repeat(26);
    let rows = [
        format!("{room}#..\n").repeat(2),
        format!("{room}###\n").repeat(24),
    ];
    shell.write("board", rows.concat());
    let count = "tilecount count board --squares 1,2 --checkpoint saved";
    for mebibytes in 1..=3 {
        shell.refuses(
            &format!("{count} --memory {mebibytes}MiB"),
            3,
            &["--memory"],
        );
        // On a slow machine a save falls due within a scan, and that work is worth going on from.
        let header = header(&shell);
        if header["scan"].is_null() {
            assert_eq!(header["routes"], serde_json::json!({}));
        }
    }
}

#[test]
fn a_checkpoint_is_written_through_a_link() {
    let shell = Shell::new();
    shell.ok("mkdir links scratch && ln -s ../scratch/real links/saved");
    shell.ok(&DONE.replace("saved", "links/saved"));
    shell.ok("test -L links/saved && test -s scratch/real");
}

#[test]
fn a_run_that_has_saved_nothing_says_so() {
    let shell = Shell::new();
    for work in [
        "300x300 --tiles domino --mod 1000003",
        "30x30 --squares 1,2",
    ] {
        let run = shell.run(&format!(
            "rm -f saved; tilecount count {work} --checkpoint saved --timeout 0"
        ));
        assert_eq!(run.code, Some(3), "{run:?}");
        // On a stalled machine the program may be ended before it has made the checkpoint.
        let says_so = run.err.contains("nothing new was saved in saved");
        assert!(says_so || !shell.path("saved").exists(), "{run:?}");
        assert!(!run.err.contains("goes on"), "{run:?}");
    }
}
