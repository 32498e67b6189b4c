//! The host of a [`Call`](super::Call), which shares its process with other calls.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::console::input::Bytes;
use crate::console::output::plain_words;
use crate::host::Host;
use crate::{Monitor, Options};

#[derive(Debug)]
pub struct Caller {
    pub monitor: Monitor,
    files: BTreeMap<String, Arc<[u8]>>,
    notes: Mutex<Vec<String>>,
}

impl Caller {
    pub fn new(monitor: Monitor, files: BTreeMap<String, Arc<[u8]>>) -> Self {
        Self {
            monitor,
            files,
            notes: Mutex::default(),
        }
    }

    pub fn notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Host for Caller {
    fn note(&self, remark: &str) {
        self.notes().push(plain_words(remark));
    }

    fn given(&self, name: &str) -> Option<Bytes> {
        Some(Box::new(self.files.get(name)?.clone()))
    }

    fn adopt(&self, options: &mut Options) {
        options.monitor = self.monitor.clone();
        options.share_memory();
    }

    /// A run that is stopped through its monitor saves by itself.
    fn save_before_stopping(&self, _: &mut Options) {}

    /// The process's own memory is the caller's business.
    fn bytes_held(&self) -> u64 {
        0
    }
}
