//! The files that are half written, so that a process that must end at once can remove them.

use std::ffi::CString;
use std::path::Path;
use std::sync::Mutex;

use crate::runtime::locked;

/// The paths of the half-written files. They are C strings, as the system takes them, since a
/// signal's handler may not allocate.
static PATHS: Mutex<Vec<CString>> = Mutex::new(Vec::new());

/// A guard that keeps a file on the list of half-written ones for as long as it lives.
pub(super) struct Unfinished(CString);

impl Unfinished {
    pub fn new(path: &Path) -> Self {
        let bytes = path.as_os_str().as_encoded_bytes();
        let path = CString::new(bytes).unwrap_or_default();
        locked(&PATHS).push(path.clone());
        Self(path)
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        locked(&PATHS).retain(|path| *path != self.0);
    }
}

/// Removes every half-written file. It neither waits nor allocates, so a signal's handler may call
/// it.
#[cfg(feature = "cli")]
pub(crate) fn remove_all() {
    #[cfg(unix)]
    if let Ok(paths) = PATHS.try_lock() {
        for path in paths.iter() {
            let _ = rustix::fs::unlink(path.as_c_str());
        }
    }
}
