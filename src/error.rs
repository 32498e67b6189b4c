//! The one error type.

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer. The message names the cause and, where it can, the remedy. It names a
/// setting as this API does, in backticks.
///
/// ```
/// use tilecount::{ErrorKind, TileSet};
/// assert_eq!(TileSet::parse("Q9").unwrap_err().kind(), ErrorKind::Input);
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Malformed input, options that do not combine, or a damaged or foreign file.
    Input,
    /// A read or a write failed.
    Io,
    /// Two routes to one count disagree.
    Mismatch,
    /// The work does not fit the memory budget, or the room in the scratch folder.
    Memory,
    /// The time limit passed.
    Timeout,
    /// The input is past a fixed limit of size.
    Size,
    /// The flag given to [`Monitor::with_stop_flag`](crate::Monitor::with_stop_flag) was raised.
    Cancelled,
}

impl Error {
    /// An error of this kind with this message.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn size(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Size, message)
    }

    pub(crate) fn at_line(line: usize, cause: impl std::fmt::Display) -> Self {
        Self::input(format!("line {line}: {cause}"))
    }
}
