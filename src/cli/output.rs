//! Standard output, standard error, and result files.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use tilecount::{Error, ErrorKind, Result};

use super::bad_input;
use crate::render::Picture;

/// Ends the program quietly when no one is reading any more.
struct Stdout(io::Stdout);

fn unless_closed<T>(result: io::Result<T>) -> io::Result<T> {
    if result
        .as_ref()
        .is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        std::process::exit(0);
    }
    result
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

pub fn stdout() -> impl Write + Send {
    BufWriter::with_capacity(1 << 16, Stdout(io::stdout()))
}

pub fn unwritten(place: impl Display) -> impl Fn(io::Error) -> Error {
    move |error| {
        let is_usage = matches!(
            error.kind(),
            io::ErrorKind::NotFound | io::ErrorKind::IsADirectory | io::ErrorKind::NotADirectory
        );
        Error::new(
            if is_usage {
                ErrorKind::Input
            } else {
                ErrorKind::Io
            },
            format!("cannot write {place}: {error}"),
        )
    }
}

pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = stdout();
    write(&mut out)
        .and_then(|()| out.flush())
        .map_err(unwritten("the output"))
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    to_stdout(|out| {
        serde_json::to_writer(&mut *out, value)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out))
    })
}

pub fn to_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = File::create(path)
        .map(BufWriter::new)
        .and_then(|mut out| write(&mut out).and_then(|()| out.flush()));
    written.map_err(unwritten(path.display()))
}

pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "tilecount: {message}");
}

pub fn has_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Refuses, before any work, a file of an unknown kind, in no folder, or that is one of the inputs.
pub fn check_destination(path: &Path, extensions: &[&str], inputs: &[&str]) -> Result<()> {
    let refuse = |cause: &str| Err(bad_input(format!("{}: {cause}", path.display())));
    let existing = fs::canonicalize(path).ok();
    if !extensions.is_empty()
        && !extensions
            .iter()
            .any(|extension| has_extension(path, extension))
    {
        refuse(&format!(
            "the name must end in .{}",
            extensions.join(" or .")
        ))
    } else if path
        .parent()
        .is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
    {
        refuse("there is no such folder")
    } else if existing.is_some()
        && inputs
            .iter()
            .any(|input| fs::canonicalize(input).ok() == existing)
    {
        refuse("this is an input; write to another file")
    } else {
        Ok(())
    }
}

/// Writes SVG or PNG, by the file's extension.
pub fn save_picture(path: &Path, picture: &Picture) -> Result<()> {
    let is_svg = has_extension(path, "svg");
    if is_svg {
        picture.check_svg_size()?;
    }
    to_file(path, |out| {
        if is_svg {
            picture.write_svg(out)
        } else {
            picture.write_png(out)
        }
    })
}

/// Three digits and a unit.
pub fn describe_seconds(seconds: f64) -> String {
    let units = [
        (3.156e7, "years"),
        (86400.0, "days"),
        (3600.0, "h"),
        (60.0, "min"),
        (1.0, "s"),
        (1e-3, "ms"),
    ];
    let (size, unit) = units
        .into_iter()
        .find(|&(size, _)| seconds >= size * if size > 1.0 { 2.0 } else { 1.0 })
        .unwrap_or((1e-6, "µs"));
    format!("{} {unit}", three_digits(seconds / size))
}

pub fn three_digits(value: f64) -> String {
    match value {
        1e7.. => format!("{value:.1e}"),
        99.95.. => format!("{value:.0}"),
        9.995.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}

/// Writes rows as columns that line up. The first is flush left, and the others flush right.
pub fn write_table(rows: &[Vec<String>], out: &mut dyn Write) -> io::Result<()> {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        widths
            .iter_mut()
            .zip(row)
            .for_each(|(width, cell)| *width = cell.chars().count().max(*width));
    }
    for row in rows {
        let pad = |(column, cell): (usize, &String)| {
            let blanks = " ".repeat(widths[column] - cell.chars().count());
            if column == 0 {
                format!("{cell}{blanks}")
            } else {
                format!("  {blanks}{cell}")
            }
        };
        writeln!(
            out,
            "{}",
            row.iter()
                .enumerate()
                .map(pad)
                .collect::<String>()
                .trim_end()
        )?;
    }
    Ok(())
}
