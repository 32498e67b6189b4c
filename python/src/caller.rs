//! What a job's thread shares with Python's thread, beside its answers.

use std::sync::{Arc, Mutex, OnceLock};

use tilecount::{Caller, Message, Monitor, Options};

use crate::keywords::with_keywords;
use crate::locked;

type Gauge = Box<dyn Fn() -> f64 + Send + Sync>;

/// Python, as the caller of a question. It shares its process with other calls. Clones share their
/// notes and their progress.
#[derive(Clone)]
pub struct PythonCaller {
    pub monitor: Monitor,
    notes: Arc<Mutex<Vec<String>>>,
    /// It tells the progress of work that has several runs, which the monitor does not see.
    gauge: Arc<OnceLock<Gauge>>,
}

impl PythonCaller {
    pub fn new(monitor: Monitor) -> Self {
        Self {
            monitor,
            notes: Arc::default(),
            gauge: Arc::default(),
        }
    }

    /// Gives the notes that have come since the last time, with any on a checkpoint that could not
    /// be saved.
    pub fn take_notes(&self) -> Vec<String> {
        if let Some(failed_save) = self.monitor.take_failed_save() {
            self.note(failed_save.into());
        }
        std::mem::take(&mut locked(&self.notes))
    }

    /// Takes the progress from this work, for as long as it lives.
    pub fn follow<T: Send + Sync + 'static>(&self, work: &Arc<T>, fraction_done: fn(&T) -> f64) {
        let work = Arc::downgrade(work);
        let gauge = move || work.upgrade().map_or(1.0, |work| fraction_done(&work));
        self.gauge.get_or_init(|| Box::new(gauge));
    }

    pub fn progress(&self) -> f64 {
        let gauge = self.gauge.get();
        gauge.map_or_else(|| self.monitor.progress(), |gauge| gauge())
    }
}

impl Caller for PythonCaller {
    fn note(&self, note: Message) {
        locked(&self.notes).push(with_keywords(&note));
    }

    fn adopt(&self, options: &mut Options) {
        options.monitor = self.monitor.clone();
        options.share_memory();
    }
}
