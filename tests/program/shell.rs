//! Runs bash in a temporary folder, with the program under test as `tilecount`.
//!
//! A test must pass on a machine of any speed. So it never sleeps in the hope that something has
//! happened, but waits for the event with [`wait_for`]. If it needs enough time, or work that lasts
//! long enough, it finds how much that is with [`doubling`].

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tilecount");

/// A temporary folder, in which scripts are run.
pub struct Shell(tempfile::TempDir);

/// The exit code of a script, and what it printed to each stream.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Says whether `text` is `pattern`, in which `...` stands for anything.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once("...") else {
        return pattern == text;
    };
    let Some(rest) = text.strip_prefix(head) else {
        return false;
    };
    (0..=rest.len())
        .filter_map(|skipped| rest.get(skipped..))
        .any(|ending| matches(tail, ending))
}

/// Returns the lines of a sweep's CSV up to the status. That leaves out what may differ between
/// runs: the engine, the seconds, the job and the check.
pub fn results(csv: &str) -> Vec<&str> {
    csv.lines()
        .map(|line| line.rsplitn(5, ',').last().unwrap())
        .collect()
}

/// Waits until an event has happened or the child has ended, and says whether the child still runs.
#[track_caller]
pub fn wait_for(child: &mut Child, mut has_happened: impl FnMut() -> bool) -> bool {
    /// This only guards against a hang. The events take a second or less.
    const PATIENCE: Duration = Duration::from_secs(600);
    /// A look this often catches most saves while they are under way.
    const NAP: Duration = Duration::from_millis(1);

    let started = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if has_happened() {
            return true;
        }
        if started.elapsed() > PATIENCE {
            child.kill().unwrap();
            panic!("the event never came");
        }
        thread::sleep(NAP);
    }
    false
}

/// Calls `attempt` with `first`, and then with twice as much each time, until it gives a result.
#[track_caller]
pub fn doubling<T>(first: u64, attempt: impl FnMut(u64) -> Option<T>) -> T {
    /// If a thousand times as much is not enough, the machine's speed is not the cause.
    const MOST_DOUBLINGS: u32 = 10;

    let mut amounts = (0..=MOST_DOUBLINGS).map(|doublings| first << doublings);
    amounts.find_map(attempt).expect("no amount was enough")
}

/// Restores the default actions of the signals that a test inherits as ignored if it runs in the
/// background. The program would go on ignoring them.
fn heed_interrupts() -> std::io::Result<()> {
    for signal in [libc::SIGINT, libc::SIGHUP] {
        // SAFETY: The default action runs none of our code.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    Ok(())
}

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn command(&self, script: &str) -> Command {
        let program_folder = Path::new(PROGRAM).parent().unwrap().display();
        let usual_path = std::env::var("PATH").unwrap();
        let mut command = Command::new("bash");
        command
            .args(["-o", "pipefail", "-c", script])
            .env("PATH", format!("{program_folder}:{usual_path}"))
            .current_dir(&self.0)
            .stdin(Stdio::null());
        // SAFETY: `signal` may be called between fork and exec.
        unsafe { command.pre_exec(heed_interrupts) };
        command
    }

    pub fn run(&self, script: &str) -> Run {
        let output = self.command(script).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            code: output.status.code(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// Starts the program itself, so that signals reach it.
    pub fn start(&self, arguments: &str) -> Child {
        let mut command = self.command(&format!("exec tilecount {arguments}"));
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Sends a signal, such as `TERM`, to a running child, and returns the child's exit code.
    pub fn stop(&self, child: Child, signal: &str) -> Option<i32> {
        self.ok(&format!("kill -{signal} {}", child.id()));
        child.wait_with_output().unwrap().status.code()
    }

    /// Returns the output of a script that must succeed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let run = self.run(script);
        assert_eq!(run.code, Some(0), "{script}: {run:?}");
        run.out
    }

    #[track_caller]
    pub fn json(&self, script: &str) -> Value {
        serde_json::from_str(&self.ok(script)).unwrap()
    }

    /// Checks that a script prints no result, exits with `code`, and says each of `words`.
    #[track_caller]
    pub fn refuses(&self, script: &str, code: i32, words: &[&str]) {
        let run = self.run(script);
        assert_eq!(run.code, Some(code), "{script}: {run:?}");
        assert_eq!(run.out, "", "{script}: {run:?}");
        for word in words {
            assert!(run.err.contains(word), "{script}: no {word:?} in {run:?}");
        }
    }
}
