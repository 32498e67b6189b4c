//! A call on a thread of its own. Python's thread only waits, so it can always see a signal.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use tilecount::{Monitor, Result};

use crate::allocator::{self, Watch};
use crate::answer::Answer;
use crate::caller::PythonCaller;
use crate::{failure, locked, worker};

/// The work waits when it is this many answers ahead of Python.
const MOST_QUEUED: usize = 64;

/// Python's end of a call.
#[pyclass(frozen, module = "tilecount._native")]
pub struct Job {
    caller: PythonCaller,
    stop: Arc<AtomicBool>,
    watch: Watch,
    events: Mutex<Receiver<Event>>,
    /// A fork copies the job, but not its thread.
    process: u32,
}

/// The worker's end of a call.
pub struct Worksite {
    pub caller: PythonCaller,
    events: SyncSender<Event>,
}

enum Event {
    /// It comes before the first tiling is looked for.
    InputIsRead,
    Answer(Answer),
    End(Result<()>),
}

impl Worksite {
    /// Hands over an answer, and says whether Python is still listening.
    pub fn give(&self, answer: Answer) -> bool {
        self.events.send(Event::Answer(answer)).is_ok()
    }

    pub fn say_input_is_read(&self) {
        let _ = self.events.send(Event::InputIsRead);
    }
}

impl Job {
    pub fn start(work: impl FnOnce(&Worksite) -> Result<()> + Send + 'static) -> PyResult<Self> {
        let stop = Arc::<AtomicBool>::default();
        let watch = Watch::new(&stop)?;
        let caller = PythonCaller::new(Monitor::with_stop_flag(stop.clone()));
        let (sender, receiver) = mpsc::sync_channel(MOST_QUEUED);
        let site = Worksite {
            caller: caller.clone(),
            events: sender,
        };
        let job = Self {
            caller,
            stop,
            watch,
            events: Mutex::new(receiver),
            process: process::id(),
        };
        let work = move || _ = site.events.send(Event::End(work(&site)));
        worker::start(work).map_err(|_| allocator::shortage())?;
        // The worker's stack has had the first claim on what is left.
        allocator::keep_back(allocator::BYTES_KEPT_BACK)?;
        Ok(job)
    }
}

#[pymethods]
impl Job {
    /// Gives the name of what happens within so many seconds, and any answer that comes with it.
    fn wait(&self, py: Python, seconds: f64) -> PyResult<(&str, Option<Py<PyAny>>)> {
        if self.process != process::id() {
            return Err(PyRuntimeError::new_err(
                "this call belongs to the process that made it",
            ));
        }
        let event = py.detach(|| {
            let events = locked(&self.events);
            let wait = || events.recv_timeout(Duration::from_secs_f64(seconds));
            worker::receive_soon(&events).map_or_else(wait, Ok)
        });
        match event {
            Ok(Event::InputIsRead) => Ok(("read", None)),
            Ok(Event::Answer(answer)) => Ok(("answer", Some(answer.into_python(py)?))),
            // The call has been stopped, and may never get to say so.
            Ok(Event::End(Err(_))) | Err(_) if self.watch.has_seen_shortage() => {
                Err(allocator::shortage())
            }
            Ok(Event::End(result)) => result.map(|()| ("end", None)).map_err(failure),
            Err(RecvTimeoutError::Timeout) => Ok(("none", None)),
            Err(RecvTimeoutError::Disconnected) => Err(PyRuntimeError::new_err(
                "the call ended with no answer, which is a fault of tilecount",
            )),
        }
    }

    fn take_notes(&self) -> Vec<String> {
        self.caller.take_notes()
    }

    fn progress(&self) -> f64 {
        self.caller.progress()
    }

    fn has_unsaved_work(&self) -> bool {
        self.caller.monitor.has_unsaved_work()
    }

    fn stop(&self) {
        self.stop.store(true, Relaxed);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}
