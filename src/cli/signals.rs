//! SIGINT and SIGTERM end the program at once, unless there is a checkpoint to save first.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[derive(Default)]
struct Flags {
    exits_at_once: Arc<AtomicBool>,
    stop: Arc<AtomicBool>,
    exit_code: Arc<AtomicUsize>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(Flags::default);

/// If a handler cannot be set, the signal still ends the program.
pub fn install() {
    FLAGS.exits_at_once.store(true, SeqCst);
    for signal in [SIGINT, SIGTERM] {
        let _ =
            flag::register_conditional_shutdown(signal, 128 + signal, FLAGS.exits_at_once.clone());
        let _ = flag::register_usize(signal, FLAGS.exit_code.clone(), 128 + signal as usize);
        let _ = flag::register(signal, FLAGS.stop.clone());
    }
    // A second Ctrl-C does not wait. Schedulers may send SIGTERM twice, so that one always does.
    let _ = flag::register(SIGINT, FLAGS.exits_at_once.clone());
    // Passing the limit on file size should be a failed write, not the end of the count.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// From now on a signal only raises this flag.
pub fn defer() -> Arc<AtomicBool> {
    FLAGS.exits_at_once.store(false, SeqCst);
    FLAGS.stop.clone()
}

pub fn exit_code() -> u8 {
    FLAGS.exit_code.load(SeqCst).max(130) as u8
}
