//! Writing to standard output, standard error and files.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use super::flags::with_flags;
use super::terminal::{Inert, inert};
use super::watchdog;
use crate::files::atomic::OutputFile;
use crate::files::pictures::TextStyle;
use crate::{Error, ErrorKind, Result};

/// What messages call standard output.
pub const STDOUT_NAME: &str = "the output";
/// As much as a pipe holds on Linux.
const STDOUT_BUFFER_BYTES: usize = 64 << 10;

type Buffered = BufWriter<Box<dyn Write + Send>>;

/// Ends the program quietly when no one is reading any more, as in `tilecount ... | head`.
struct Stdout(io::Stdout);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        exit_if_closed(watchdog::allowing_for_reader(|| self.0.write(bytes)))
    }

    fn flush(&mut self) -> io::Result<()> {
        exit_if_closed(watchdog::allowing_for_reader(|| self.0.flush()))
    }
}

fn exit_if_closed<T>(result: io::Result<T>) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        result => result,
    }
}

/// Standard output, buffered. A terminal is sent no control characters, but files and pipes get
/// every byte. The caller must flush it to learn of a failed write.
pub fn stdout() -> Buffered {
    if io::stdout().is_terminal() {
        buffered(Inert::new(stdout_for_colours()))
    } else {
        stdout_for_colours()
    }
}

/// The same, but even a terminal gets every byte. So the caller must make a user's text inert.
pub fn stdout_for_colours() -> Buffered {
    buffered(Stdout(io::stdout()))
}

fn buffered(out: impl Write + Send + 'static) -> Buffered {
    BufWriter::with_capacity(STDOUT_BUFFER_BYTES, Box::new(out))
}

pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_and_flush(stdout(), write)
}

pub fn to_stdout_in_colour(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_and_flush(stdout_for_colours(), write)
}

fn write_and_flush(
    mut out: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let written = write(&mut out).and_then(|()| out.flush());
    written.map_err(cannot_write(STDOUT_NAME))
}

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

pub fn print_line(line: impl Display) -> Result<()> {
    to_stdout(|out| writeln!(out, "{line}"))
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    // Not through a `dyn Write`, which would cost a call for each number and each comma.
    let mut out = stdout();
    let mut write = || {
        serde_json::to_writer(&mut out, value)?;
        writeln!(out)?;
        out.flush()
    };
    write().map_err(cannot_write(STDOUT_NAME))
}

/// For `map_err`. A wrong path is the user's mistake, and not a failed write.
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

/// Says something on standard error.
pub fn note(message: impl Display) {
    // If this fails, there is nowhere left to say so.
    let _ = writeln!(
        io::stderr(),
        "tilecount: {}",
        plain_words(&message.to_string())
    );
}

/// Every error and remark goes through here, so this is where the library's settings become flags.
pub fn plain_words(message: &str) -> String {
    inert(&with_flags(message.into()))
}

/// Colour is for a terminal whose user has not set `NO_COLOR`.
pub fn text_style() -> TextStyle {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if io::stdout().is_terminal() && !is_refused {
        TextStyle::Coloured
    } else {
        TextStyle::Plain
    }
}
