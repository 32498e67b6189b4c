//! SIGINT and SIGTERM end the program at once, unless there is a checkpoint to save first.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use tilecount::{Monitor, Options};

/// What the handlers share with the rest of the program.
#[derive(Default)]
struct Shared {
    /// Whether the next signal ends the program.
    exits_at_once: Arc<AtomicBool>,
    /// Raised by any signal.
    stop: Arc<AtomicBool>,
    /// That of the latest signal.
    exit_code: Arc<AtomicUsize>,
}

static SHARED: LazyLock<Shared> = LazyLock::new(Shared::default);

/// The code that a shell reports for a process that this signal killed.
fn exit_code_of(signal: c_int) -> c_int {
    128 + signal
}

/// Sets the handlers, which run in the order given here. Failures are ignored: without its
/// handlers, a signal still ends the program.
pub fn install() {
    SHARED.exits_at_once.store(true, SeqCst);
    for signal in [SIGINT, SIGTERM] {
        let code = exit_code_of(signal);
        let _ = flag::register_conditional_shutdown(signal, code, SHARED.exits_at_once.clone());
        let _ = flag::register_usize(signal, SHARED.exit_code.clone(), code as usize);
        let _ = flag::register(signal, SHARED.stop.clone());
    }
    // A second Ctrl-C does not wait. Schedulers may send SIGTERM twice, so that one always does.
    let _ = flag::register(SIGINT, SHARED.exits_at_once.clone());
    // Passing the limit on file size should be a failed write, not the end of the count.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// If the run has a checkpoint, a signal from now on asks it to save and stop.
pub fn save_on_signal(options: &mut Options) {
    if options.checkpoint.is_some() {
        SHARED.exits_at_once.store(false, SeqCst);
        options.monitor = Monitor::with_stop_flag(SHARED.stop.clone());
    }
}

/// The code to exit with after a run was stopped.
pub fn exit_code() -> u8 {
    match SHARED.exit_code.load(SeqCst) {
        0 => exit_code_of(SIGINT) as u8,
        code => code as u8,
    }
}
