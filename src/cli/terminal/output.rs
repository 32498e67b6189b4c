//! Writes to standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use super::watchdog;
use crate::files::output::cannot_write;
use crate::files::pictures::TextStyle;
use crate::files::text::Inert;
use crate::{Message, Result, Setting};

/// What messages call standard output.
pub const STDOUT_NAME: &str = "the output";
/// The buffer holds as much as a pipe does on Linux.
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

/// Gives standard output, buffered. A terminal is sent no control characters, but files and pipes
/// get every byte. The caller must flush it to learn of a failed write.
pub fn stdout() -> Buffered {
    if io::stdout().is_terminal() {
        buffered(Inert::new(stdout_for_colours()))
    } else {
        stdout_for_colours()
    }
}

/// Gives standard output such that even a terminal gets every byte. So the caller must make a
/// user's text inert.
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

/// Says something on standard error, with each setting as its flag.
pub fn note(message: impl Into<Message>) {
    let text = message.into().spelled(flag);
    // If this fails, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "tilecount: {text}");
}

fn flag(setting: Setting) -> String {
    match setting {
        Setting::Parameter => "-p".into(),
        _ => format!("--{}", setting.name()),
    }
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
