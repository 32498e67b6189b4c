//! The folder in which a table may lie when it does not fit the memory.

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use fs4::FileExt;

use super::budget::describe_bytes;
use crate::error::{Error, ErrorKind, Result, Shortage};
use crate::message::{Message, message};
use crate::setting::Setting;

#[derive(Clone)]
pub(crate) struct Scratch(Arc<Path>);

impl Scratch {
    pub fn new(folder: &Path) -> Self {
        Self(folder.into())
    }

    /// Fails unless a file can be made there on a disk, so that a bad path shows before any work.
    pub fn check(&self) -> Result<()> {
        let folder = self.0.display();
        let refusal =
            |cause: &dyn Display| Error::input(message!("{} {folder}: {cause}", Setting::Scratch));
        let file = self.empty_file().map_err(|error| refusal(&error))?;
        if is_held_in_memory(&file) {
            let cause = "this folder is held in memory, so it would save none; name one on a disk";
            return Err(refusal(&cause));
        }
        Ok(())
    }

    pub fn free_bytes(&self) -> Result<u64> {
        fs4::available_space(&self.0).map_err(|error| self.fault("cannot find room for", error))
    }

    pub fn ensure_room_for(&self, bytes: u64) -> Result<()> {
        let free = self.free_bytes()?;
        if bytes <= free {
            return Ok(());
        }
        let free = describe_bytes(free as f64);
        let cause = message!("{free} is free; give {} a larger disk", Setting::Scratch);
        Err(self.refusal(bytes, cause))
    }

    /// Makes a file and sets this much room aside for it, so that no other count can take the room.
    pub fn file(&self, bytes: u64) -> Result<File> {
        self.ensure_room_for(bytes)?;
        let file = self.empty_file();
        let file = file.map_err(|error| self.fault("cannot make", error))?;
        match file.allocate(bytes) {
            // Not every file system can set room aside.
            Err(error) if error.kind() != io::ErrorKind::Unsupported => {
                let cause = format!("the system refuses such a file: {error}");
                Err(self.refusal(bytes, cause))
            }
            _ => Ok(file),
        }
    }

    /// Makes a file that has no name, so that the system frees it however the process ends.
    fn empty_file(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.0)
    }

    /// Makes the error for a failed use of the disk. `failure` is a phrase such as "cannot make".
    pub fn fault(&self, failure: &str, cause: io::Error) -> Error {
        let folder = self.0.display();
        let message = message!(
            "{folder}: {failure} the table in {}: {cause}",
            Setting::Scratch
        );
        Error::with_message(ErrorKind::Io, message)
    }

    fn refusal(&self, bytes: u64, cause: impl Into<Message>) -> Error {
        let (need, folder) = (describe_bytes(bytes as f64), self.0.display());
        let message = message!(
            "this needs at least {need} of disk in {folder}, but {}",
            cause
        );
        Error::memory(message).for_want_of(Shortage::Disk)
    }
}

#[cfg(target_os = "linux")]
fn is_held_in_memory(file: &File) -> bool {
    /// These are the numbers by which `statfs` names tmpfs and ramfs.
    const KINDS_IN_MEMORY: [u32; 2] = [0x0102_1994, 0x8584_58f6];

    let system = rustix::fs::fstatfs(file);
    system.is_ok_and(|system| KINDS_IN_MEMORY.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_held_in_memory(_: &File) -> bool {
    false
}
