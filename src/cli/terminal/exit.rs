//! How the program ends after an error.

use signal_hook::low_level;

use super::output::note;
use super::signals;
use crate::files::unfinished;
use crate::{Error, ErrorKind};

const FAILURE: i32 = 1;
/// This is also the code with which clap refuses bad usage.
pub const BAD_INPUT: i32 = 2;
pub const LIMIT: i32 = 3;

/// Says the error and ends at once, whatever other threads are doing.
pub fn with(error: &Error) -> ! {
    unfinished::remove_all();
    note(error);
    low_level::exit(match error.kind() {
        ErrorKind::Input => BAD_INPUT,
        ErrorKind::Cancelled => signals::exit(),
        _ if error.is_limit() => LIMIT,
        _ => FAILURE,
    })
}
