use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};

use crate::shell::Shell;

const DONE: &str = "tilecount count 12x12 --squares 1,2 --checkpoint saved";

#[test]
fn a_count_killed_at_random_moments_ends_right() {
    let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(7);
    for work in [
        "150x22 --squares 1,2",
        "120x22 --squares 1,2 --memory 4MiB",
        "200x14 --squares 1..3 --engine memo --mod 1000000007",
    ] {
        let (shell, started) = (Shell::new(), Instant::now());
        let expected = shell.ok(&format!("tilecount count {work}"));
        // Lives grow longer, so the count ends even if saves are rare.
        let (mut life, mut kills) = (started.elapsed() / 20, 0);
        let output = loop {
            let mut child = shell.start(&format!(
                "count {work} --checkpoint saved --threads {}",
                1 + kills % 3
            ));
            sleep(life.mul_f64(random.random_range(0.2..1.0)));
            child.kill().unwrap();
            let output = child.wait_with_output().unwrap();
            if output.status.code().is_some() {
                break output;
            }
            (life, kills) = (life.mul_f64(1.3), kills + 1);
        };
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            expected,
            "{work}: {output:?}"
        );
        assert!(kills > 0);
    }
}

fn signal_once_begun(shell: &Shell, signal: &str, child: Child) -> Option<i32> {
    while !shell.path("saved").exists() {
        sleep(Duration::from_millis(2));
    }
    shell.ok(&format!("kill -{signal} {}", child.id()));
    child.wait_with_output().unwrap().status.code()
}

#[test]
fn signals_leave_a_checkpoint_and_their_exit_codes() {
    let work = "count 1500x18 --squares 1,2 --engine split --mod 998244353 --verify";
    let expected = Shell::new().ok(&format!("tilecount {work}"));
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let (shell, endless) = (
            Shell::new(),
            "count 9000x26 --squares 1,2 --engine split --mod 7 --checkpoint saved",
        );
        assert_eq!(
            signal_once_begun(&shell, signal, shell.start(endless)),
            Some(code)
        );
        shell.ok("rm saved");
        signal_once_begun(
            &shell,
            signal,
            shell.start(&format!("{work} --checkpoint saved")),
        );
        assert_eq!(
            shell.ok(&format!("tilecount {work} --checkpoint saved")),
            expected
        );
    }
}

#[test]
fn a_finished_checkpoint_holds_the_answer() {
    let shell = Shell::new();
    let count = shell.ok(DONE);
    let again = shell.json(&format!("{DONE} --json"));
    assert_eq!(
        (&again["count"], &again["peak_states"]),
        (&count.trim().into(), &0.into())
    );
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
    let (shell, count) = (
        Shell::new(),
        "tilecount count 100x20 --squares 1,2 --checkpoint saved",
    );
    shell.refuses(&format!("{count} --timeout 0"), 3, &["goes on from saved"]);
    let good = shell.read("saved");
    let full = shell.run(&format!("ulimit -f 0; {count}"));
    assert!(
        full.code == Some(1) && full.err.contains("cannot save"),
        "{full:?}"
    );
    assert_eq!(
        (shell.read("saved"), shell.ok("ls")),
        (good, "saved\n".into())
    );
    assert_eq!(full.out, shell.ok(count));
}
