//! The progress bar, which shows on a terminal once work has taken a second.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::ticker::ticking;
use crate::Monitor;
use crate::files::text::units::describe_seconds;
use crate::runtime::locked;

/// For shorter work, a bar would only flicker.
const FIRST_DRAW_DELAY: Duration = Duration::from_secs(1);
/// The bar counts in whole steps. These are finer than the percentage that it shows.
const STEPS: u64 = 1000;

static BAR_ON_SCREEN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Whether the user is told how work is going.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Shown,
    Hidden,
}

impl Progress {
    pub fn if_on_terminal() -> Self {
        if io::stderr().is_terminal() {
            Self::Shown
        } else {
            Self::Hidden
        }
    }

    /// Runs `work` while the bar follows its monitor.
    pub fn watch<T>(self, monitor: &Monitor, work: impl FnOnce() -> T) -> T {
        self.follow(|| monitor.progress(), work)
    }

    /// Runs `work` while the bar follows `fraction_done`, from 0 to 1.
    pub fn follow<T>(self, fraction_done: impl Fn() -> f64 + Send, work: impl FnOnce() -> T) -> T {
        let draw = move |seconds| draw_bar(fraction_done().clamp(0.0, 1.0), seconds);
        self.beside(draw, work)
    }

    /// Runs `work`, of which nothing tells how far it has got, while the time gone is shown.
    pub fn clock<T>(self, work: impl FnOnce() -> T) -> T {
        self.beside(draw_clock, work)
    }

    /// `draw` is given the seconds gone.
    fn beside<T>(self, draw: impl Fn(f64) + Send, work: impl FnOnce() -> T) -> T {
        if self == Self::Hidden {
            return work();
        }
        let started = Instant::now();
        let tick = move || draw(started.elapsed().as_secs_f64());
        let result = ticking(FIRST_DRAW_DELAY, tick, work);
        if let Some(bar) = bar_on_screen().take() {
            bar.finish_and_clear();
        }
        result
    }
}

/// Runs `print` with the bar out of its way.
pub fn aside<T>(print: impl FnOnce() -> T) -> T {
    match &*bar_on_screen() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Takes the bar off the screen, unless that would mean waiting. It is drawn again unless the
/// program ends.
pub fn clear() {
    if let Some(bar) = BAR_ON_SCREEN.try_lock().ok().and_then(|mut bar| bar.take()) {
        bar.finish_and_clear();
    }
}

fn bar_on_screen() -> MutexGuard<'static, Option<ProgressBar>> {
    locked(&BAR_ON_SCREEN)
}

fn draw_clock(seconds_gone: f64) {
    let mut on_screen = bar_on_screen();
    let spinner = on_screen.get_or_insert_with(ProgressBar::new_spinner);
    spinner.set_message(format!("{} gone", describe_seconds(seconds_gone)));
    spinner.tick();
}

fn draw_bar(done: f64, seconds_gone: f64) {
    let gone = describe_seconds(seconds_gone);
    let left = if done > 0.0 {
        describe_seconds((seconds_gone / done - seconds_gone).ceil())
    } else {
        "?".into()
    };
    let mut on_screen = bar_on_screen();
    let bar = on_screen.get_or_insert_with(new_bar);
    bar.set_position((done * STEPS as f64) as u64);
    bar.set_message(format!("{gone} gone, {left} left"));
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:32} {percent:>3}%  {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(STEPS).with_style(style)
}
