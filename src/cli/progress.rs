//! The progress bar, which shows on a terminal once work has taken a second.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output::describe_seconds;

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(200);
const LENGTH: u64 = 1000;

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

pub fn is_wanted(quiet: bool) -> bool {
    !quiet && io::stderr().is_terminal()
}

/// Runs `work` while the bar follows `done`, from 0 to 1.
pub fn during<T>(quiet: bool, done: impl Fn() -> f64 + Send, work: impl FnOnce() -> T) -> T {
    if !is_wanted(quiet) {
        return work();
    }
    let (started, (working, finished)) = (Instant::now(), mpsc::channel::<()>());
    let shown = || SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut wait = DELAY;
            while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let (done, spent) = (done().clamp(0.0, 1.0), started.elapsed().as_secs_f64());
                let left = if done > 0.0 {
                    describe_seconds((spent / done - spent).ceil())
                } else {
                    "?".into()
                };
                let mut shown = shown();
                let bar = shown.get_or_insert_with(new_bar);
                bar.set_position((done * LENGTH as f64) as u64);
                bar.set_message(format!("{} gone, {left} left", describe_seconds(spent)));
                wait = TICK;
            }
            shown().take().inspect(|bar| bar.finish_and_clear());
        });
        let result = work();
        drop(working);
        result
    })
}

/// Runs `print` with the bar out of its way.
pub fn aside<T>(print: impl FnOnce() -> T) -> T {
    match &*SHOWN.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:32} {percent:>3}%  {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(LENGTH).with_style(style)
}
