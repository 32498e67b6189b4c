//! Something small that is done now and then, beside long work.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Ticks this far apart make a progress bar look alive.
const INTERVAL: Duration = Duration::from_millis(200);

/// Runs `work`. From `delay` on, and until that ends, another thread keeps calling `tick`.
pub fn ticking<T>(delay: Duration, tick: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    // Nothing is ever sent: hanging up is what tells the other thread to stop.
    let (working, hang_up) = mpsc::channel::<()>();
    let keep_ticking = move || {
        let mut wait = delay;
        while hang_up.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            tick();
            wait = INTERVAL;
        }
    };
    std::thread::scope(|scope| {
        // If no thread can be had, the work does without.
        let _ = std::thread::Builder::new().spawn_scoped(scope, keep_ticking);
        let result = work();
        drop(working);
        result
    })
}
