//! All that passes between the program and its process: streams, progress, signals, the watchdog
//! and the allocator.
//!
//! `output` writes the streams, `progress` and `ticker` draw the bar, and `exit` ends the process.

pub mod allocator;
pub mod exit;
pub mod output;
pub mod progress;
pub mod signals;
mod ticker;
pub mod watchdog;

pub use progress::Progress;

use crate::{Caller, Message, Options, Request};

/// The program's user, as the caller of a question. The whole process is theirs.
pub struct User;

impl Caller for User {
    fn note(&self, note: Message) {
        output::note(note);
    }

    fn adopt(&self, options: &mut Options) {
        if let Some(bytes) = options.memory {
            watchdog::limit_memory(bytes);
        }
    }

    fn before_case(&self, options: &mut Options) {
        watchdog::save_before_stopping(options);
    }

    fn bytes_held(&self) -> u64 {
        allocator::resident_bytes()
    }
}

/// Gives the request's options, and makes their limits hold for the whole process from now on.
pub fn enforce_limits(request: &Request) -> Options {
    let options = request.options_for(&User);
    if let Some(timeout) = options.timeout {
        watchdog::limit_time(timeout);
    }
    options
}
