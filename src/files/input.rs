//! Gets the bytes of files and of standard input.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{Error, ErrorKind, Options, Result};

/// The path that stands for standard input.
pub const STDIN: &str = "-";
/// A matrix of 2^32 cells with a separator after each is a little smaller.
const MOST_FILE_BYTES: u64 = 10 << 30;
/// A stream's length cannot be known before it is read, so one that never ends must be cut off
/// sooner.
const MOST_STREAM_BYTES: u64 = 1 << 30;
/// A file up to this size is read without asking the system how much memory there is.
const SMALL_FILE_BYTES: u64 = 32 << 20;
/// A file that does not fill one huge page has no use for them.
const HUGE_PAGE_BYTES: u64 = 2 << 20;

/// The contents of a file, in whichever kind of memory they were read into.
pub type Bytes = Box<dyn Deref<Target = [u8]> + Send>;

/// A file that has been read as text.
pub struct TextFile<'a> {
    /// What messages call it.
    pub name: &'a str,
    pub text: String,
}

/// Gives what messages call the file at `path`.
pub fn name(path: &str) -> &str {
    if path == STDIN {
        "standard input"
    } else {
        path
    }
}

pub fn read(path: &str) -> Result<Bytes> {
    if path == STDIN {
        claim_stdin()?;
        return read_stream(path, io::stdin());
    }
    let metadata = fs::metadata(path).map_err(cannot_read(path))?;
    if metadata.is_file() {
        read_file(path, metadata.len())
    } else {
        let stream = File::open(path).map_err(cannot_read(path))?;
        read_stream(path, stream)
    }
}

/// Reads a file that the program once wrote. An editor may since have added a byte order mark.
pub fn read_text(path: &str) -> Result<TextFile<'_>> {
    let bytes = read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(TextFile {
        name: name(path),
        text: text.into_owned(),
    })
}

/// A second reader would find standard input empty, and take that for its contents.
fn claim_stdin() -> Result<()> {
    static IS_CLAIMED: AtomicBool = AtomicBool::new(false);
    let was_claimed = IS_CLAIMED.swap(true, Relaxed);
    if was_claimed {
        return Err(Error::input(
            "standard input ('-') can stand for only one file",
        ));
    }
    Ok(())
}

fn read_stream(path: &str, stream: impl Read) -> Result<Bytes> {
    let mut bytes = Vec::new();
    stream
        .take(MOST_STREAM_BYTES)
        .read_to_end(&mut bytes)
        .map_err(cannot_read(path))?;
    if bytes.len() as u64 == MOST_STREAM_BYTES {
        return Err(past_limit(path, "1 GiB for a stream; give a file"));
    }
    Ok(Box::new(bytes))
}

fn read_file(path: &str, length: u64) -> Result<Bytes> {
    if length > MOST_FILE_BYTES {
        return Err(past_limit(path, "10 GiB"));
    }
    if length > SMALL_FILE_BYTES && length > two_thirds_of_memory() {
        return Err(past_limit(path, "two thirds of the memory"));
    }
    if length > HUGE_PAGE_BYTES {
        return read_into_huge_pages(path, length).map_err(cannot_read(path));
    }
    let bytes = fs::read(path).map_err(cannot_read(path))?;
    Ok(Box::new(bytes))
}

/// The last third is left for what is made of the file.
fn two_thirds_of_memory() -> u64 {
    Options::default().memory_limit() / 3 * 2
}

/// Faulting in small pages would take longer than the reading itself.
fn read_into_huge_pages(path: &str, length: u64) -> io::Result<Bytes> {
    let mut bytes = crate::runtime::huge_pages::map(length as usize)?;
    File::open(path)?.read_exact(&mut bytes)?;
    Ok(Box::new(bytes))
}

/// Words a failed read, for `map_err`. A wrong path is the user's mistake, and so is bad input.
pub fn cannot_read(path: &str) -> impl Fn(io::Error) -> Error {
    move |error| {
        let kind = match error.kind() {
            io::ErrorKind::NotFound
            | io::ErrorKind::IsADirectory
            | io::ErrorKind::NotADirectory
            | io::ErrorKind::InvalidFilename
            | io::ErrorKind::InvalidInput => ErrorKind::Input,
            io::ErrorKind::OutOfMemory => ErrorKind::Memory,
            _ => ErrorKind::Io,
        };
        Error::new(kind, format!("cannot read {}: {error}", name(path)))
    }
}

fn past_limit(path: &str, limit: &str) -> Error {
    Error::size(format!("{} is past the limit of {limit}", name(path)))
}
