//! A signal to stop ends the program at once, unless there is a checkpoint to save first.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{self, SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::Monitor;
use crate::files::unfinished;

/// Beside the first two, these come from a terminal that closes, and from schedulers as a limit
/// draws near.
#[cfg(unix)]
const SIGNALS_TO_STOP: &[c_int] = &[
    SIGINT,
    SIGTERM,
    consts::SIGHUP,
    consts::SIGXCPU,
    consts::SIGUSR1,
    consts::SIGUSR2,
    consts::SIGALRM,
];
#[cfg(not(unix))]
const SIGNALS_TO_STOP: &[c_int] = &[SIGINT, SIGTERM];

/// What the handlers share with the rest of the program.
#[derive(Default)]
struct Shared {
    /// Whether the next signal ends the program.
    exits_at_once: Arc<AtomicBool>,
    /// Any signal raises this flag.
    stop: Arc<AtomicBool>,
    /// The number of the latest signal, or 0 before the first.
    signal: Arc<AtomicUsize>,
}

static SHARED: LazyLock<Shared> = LazyLock::new(Shared::default);

/// Gives the code that a shell reports for a process that this signal killed.
fn exit_code_of(signal: c_int) -> c_int {
    128 + signal
}

/// Sets the handlers, which run in the order given here. Failures are ignored: without its
/// handlers, a signal still ends the program.
pub fn install() {
    SHARED.exits_at_once.store(true, SeqCst);
    // A shell starts a background job with SIGINT ignored, so that Ctrl-C is not for it.
    for &signal in SIGNALS_TO_STOP.iter().filter(|&&it| !is_ignored(it)) {
        // SAFETY: The handler only reads an atomic and removes files, both of which one may do.
        let _ = unsafe { low_level::register(signal, tidy_up_if_ending) };
        let code = exit_code_of(signal);
        let at_once = SHARED.exits_at_once.clone();
        let _ = if should_die_by(signal) {
            flag::register_conditional_default(signal, at_once)
        } else {
            flag::register_conditional_shutdown(signal, code, at_once)
        };
        let _ = flag::register_usize(signal, SHARED.signal.clone(), signal as usize);
        let _ = flag::register(signal, SHARED.stop.clone());
        // A second Ctrl-C does not wait. Schedulers may send theirs twice, so the others
        // always do.
        if signal == SIGINT {
            let _ = flag::register(signal, SHARED.exits_at_once.clone());
        }
    }
    // Passing the limit on file size should be a failed write, not the end of the count.
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
}

fn tidy_up_if_ending() {
    if SHARED.exits_at_once.load(SeqCst) {
        unfinished::remove_all();
    }
}

/// From now on a signal does not end the program, but stops the run that has this monitor.
pub(super) fn stopping_monitor() -> Monitor {
    if !have_asked_to_stop() {
        SHARED.exits_at_once.store(false, SeqCst);
    }
    Monitor::with_stop_flag(SHARED.stop.clone())
}

pub(super) fn have_asked_to_stop() -> bool {
    SHARED.stop.load(SeqCst)
}

/// Ends the program as the signal that stopped its run would have.
pub fn exit() -> ! {
    let signal = match SHARED.signal.load(SeqCst) {
        0 => SIGINT,
        signal => signal as c_int,
    };
    if should_die_by(signal) {
        let _ = low_level::emulate_default_handler(signal);
    }
    low_level::exit(exit_code_of(signal))
}

/// A shell breaks off its loop at Ctrl-C only if the program died by the signal. Other callers get
/// an exit code.
fn should_die_by(signal: c_int) -> bool {
    signal == SIGINT && is_in_foreground()
}

#[cfg(unix)]
fn is_in_foreground() -> bool {
    let terminal = std::fs::File::open("/dev/tty");
    terminal.is_ok_and(|terminal| {
        rustix::termios::tcgetpgrp(terminal) == Ok(rustix::process::getpgrp())
    })
}

#[cfg(not(unix))]
fn is_in_foreground() -> bool {
    false
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: All zeros is a valid `sigaction`. With no new action, the call only fills that in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current);
        current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
