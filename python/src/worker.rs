//! The threads that jobs run on.
//!
//! Starting a thread, or even waking one, takes longer than a small count. So a worker stays awake
//! for a moment after its task, and in a loop of counts the next one finds it there.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{hint, io, process, thread};

/// A worker has as large a stack as the program's main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;
/// After this long, the cost of falling asleep no longer matters.
const MOMENT: Duration = Duration::from_millis(1);
/// So many pauses last a microsecond or two, in which a thread on the same core has all of it.
const PAUSES_PER_LOOK: usize = 64;

type Task = Box<dyn FnOnce() + Send>;

struct Worker {
    tasks: Sender<Task>,
    /// Whoever lowers this decides: its owner to give it a task, or the worker itself to end.
    is_idle: Arc<AtomicBool>,
    /// A fork copies this record, but not the thread.
    process: u32,
}

thread_local! {
    static LAST_WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
}

/// Runs the task on another thread.
pub fn start(task: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let worker = match LAST_WORKER.take() {
        Some(last) if last.process == process::id() && last.is_idle.swap(false, SeqCst) => last,
        _ => Worker::new()?,
    };
    let sent = worker.tasks.send(Box::new(task));
    sent.expect("a worker that is not idle waits for its task");
    LAST_WORKER.set(Some(worker));
    Ok(())
}

/// Gives the next message if it comes in a moment, for which this thread stays awake.
pub fn receive_soon<T>(messages: &Receiver<T>) -> Option<T> {
    let started = Instant::now();
    while started.elapsed() < MOMENT {
        if let Ok(message) = messages.try_recv() {
            return Some(message);
        }
        (0..PAUSES_PER_LOOK).for_each(|_| hint::spin_loop());
        thread::yield_now();
    }
    None
}

impl Worker {
    fn new() -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let worker = Self {
            tasks: sender,
            is_idle: Arc::default(),
            process: process::id(),
        };
        let is_idle = worker.is_idle.clone();
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        builder.spawn(move || work(&receiver, &is_idle))?;
        Ok(worker)
    }
}

fn work(tasks: &Receiver<Task>, is_idle: &AtomicBool) {
    let mut next = tasks.recv().ok();
    while let Some(task) = next {
        task();
        is_idle.store(true, SeqCst);
        next = receive_soon(tasks);
        if next.is_none() && !is_idle.swap(false, SeqCst) {
            // A task was promised at the last instant.
            next = tasks.recv().ok();
        }
    }
}
