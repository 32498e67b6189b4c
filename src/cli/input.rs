//! Files and standard input, and arguments that may be either a file or a literal.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tilecount::{Error, ErrorKind, Options, Reading, Result};

use super::output::note;
use super::{bad_input, within};

/// A matrix of 2^32 cells with a separator after each is a little smaller.
const MOST_BYTES: u64 = 10 << 30;
/// A stream's length cannot be known before it is read, so one that never ends must be cut off sooner.
const MOST_STREAMED_BYTES: u64 = 1 << 30;
const SMALL_FILE: u64 = 32 << 20;
const HUGE_PAGE: u64 = 2 << 20;

pub fn name(path: &str) -> &str {
    if path == "-" { "standard input" } else { path }
}

pub type Bytes = Box<dyn Deref<Target = [u8]>>;

/// Faulting in small pages would take longer than the reading itself.
fn read_into_huge_pages(path: &str, length: u64) -> io::Result<Bytes> {
    let mut bytes = memmap2::MmapMut::map_anon(length as usize)?;
    #[cfg(target_os = "linux")]
    let _ = bytes.advise(memmap2::Advice::HugePage);
    File::open(path)?.read_exact(&mut bytes)?;
    Ok(Box::new(bytes))
}

pub fn read(path: &str) -> Result<Bytes> {
    static HAS_READ_STDIN: AtomicBool = AtomicBool::new(false);
    let failed = |error: io::Error| {
        let kind = match error.kind() {
            io::ErrorKind::NotFound
            | io::ErrorKind::IsADirectory
            | io::ErrorKind::NotADirectory => ErrorKind::Input,
            io::ErrorKind::InvalidFilename | io::ErrorKind::InvalidInput => ErrorKind::Input,
            io::ErrorKind::OutOfMemory => ErrorKind::Memory,
            _ => ErrorKind::Io,
        };
        Error::new(kind, format!("cannot read {}: {error}", name(path)))
    };
    let too_large = |limit: &str| {
        Error::new(
            ErrorKind::Size,
            format!("{} is past the limit of {limit}", name(path)),
        )
    };
    let stream: Box<dyn Read> = if path == "-" {
        if HAS_READ_STDIN.swap(true, Relaxed) {
            return Err(bad_input(
                "standard input ('-') can stand for only one file",
            ));
        }
        Box::new(io::stdin())
    } else {
        match std::fs::metadata(path).map_err(failed)? {
            stream if !stream.is_file() => Box::new(File::open(path).map_err(failed)?),
            file if file.len() > MOST_BYTES => return Err(too_large("10 GiB")),
            file if file.len() > SMALL_FILE
                && file.len() > Options::default().memory_limit() / 3 * 2 =>
            {
                return Err(too_large("two thirds of the memory"));
            }
            file if file.len() > HUGE_PAGE => {
                return read_into_huge_pages(path, file.len()).map_err(failed);
            }
            _ => return Ok(Box::new(std::fs::read(path).map_err(failed)?)),
        }
    };
    let mut bytes = Vec::new();
    stream
        .take(MOST_STREAMED_BYTES)
        .read_to_end(&mut bytes)
        .map_err(failed)?;
    if bytes.len() as u64 == MOST_STREAMED_BYTES {
        Err(too_large("1 GiB for a stream; give a file"))
    } else {
        Ok(Box::new(bytes))
    }
}

/// What a reader made of a file, with its notes shown and the file named in any error.
pub fn understood<T>(path: &str, reading: Result<Reading<T>>) -> Result<T> {
    let reading = reading.map_err(within(name(path)))?;
    reading
        .notes
        .iter()
        .for_each(|remark| note(format!("{}: {remark}", name(path))));
    Ok(reading.value)
}

/// The literal that the argument spells, or `None` if it names a file. `kind` says what a literal is.
pub fn literal<T: FromStr<Err = Error>>(argument: &str, kind: &str) -> Result<Option<T>> {
    let path = Path::new(argument);
    match argument.parse() {
        Ok(_) if path.is_file() => Err(bad_input(format!(
            "'{argument}' is both {kind} and a file; for the file, write \"$PWD/{argument}\""
        ))),
        Ok(literal) => Ok(Some(literal)),
        Err(_) if argument == "-" || path.exists() => Ok(None),
        Err(error) if error.kind() != ErrorKind::Input => Err(error),
        Err(error) => Err(bad_input(format!(
            "there is no file '{argument}', and {error}"
        ))),
    }
}
