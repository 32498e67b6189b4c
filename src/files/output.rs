//! Writes a file in one step, and words the error if that fails.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use super::atomic::OutputFile;
use crate::error::{Error, ErrorKind, Result};

pub fn to_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut file = claim(path)?;
    // A picture is made again in less time than syncing it would take.
    file.is_synced = false;
    let replaced = file.replace(|out| write(out));
    replaced.map_err(cannot_write(path.display()))?;
    Ok(())
}

pub fn claim(path: &Path) -> Result<OutputFile> {
    OutputFile::claim(path).map_err(cannot_write(path.display()))
}

/// Words a failed write, for `map_err`. A wrong path is the user's mistake, and so is bad input.
pub fn cannot_write(place: impl Display) -> impl Fn(io::Error) -> Error {
    move |error| {
        let kind = match error.kind() {
            io::ErrorKind::NotFound
            | io::ErrorKind::ResourceBusy
            | io::ErrorKind::IsADirectory
            | io::ErrorKind::NotADirectory => ErrorKind::Input,
            _ => ErrorKind::Io,
        };
        Error::new(kind, format!("cannot write {place}: {error}"))
    }
}
