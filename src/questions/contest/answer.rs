//! The output of a contest's answers.

use std::fmt::Display;
use std::io::{self, Write};

use crate::error::{Error, ErrorKind, Result};

/// Writes an answer on a line of its own.
pub(super) fn write_answer(answer: impl Display, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{answer}").map_err(unwritten)
}

pub(super) fn unwritten(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot write the answer: {error}"))
}
