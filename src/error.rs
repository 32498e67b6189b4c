//! The one error type.

use crate::message::{Message, message};

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer. The message names the cause and, where it can, the remedy. It displays a
/// setting as this crate names it, in backticks.
///
/// ```
/// use tilecount::{ErrorKind, TileSet};
/// assert_eq!(TileSet::parse("Q9").unwrap_err().kind(), ErrorKind::Input);
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: Message,
    shortage: Option<Shortage>,
}

/// What an error of [`ErrorKind::Memory`] had no room for, where that decides what comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortage {
    /// A table had no room, and a disk might hold it.
    Table,
    /// The table's file had no room. No leaner route is tried, since its refusal would hide this
    /// one.
    Disk,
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
        Self::with_message(kind, message.into())
    }

    pub(crate) fn with_message(kind: ErrorKind, message: impl Into<Message>) -> Self {
        Self {
            kind,
            message: message.into(),
            shortage: None,
        }
    }

    /// The message, for a front end that has its own names for the settings.
    pub fn message(&self) -> &Message {
        &self.message
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn shortage(&self) -> Option<Shortage> {
        self.shortage
    }

    /// Records what there was no room for. An error of another kind stays as it is.
    pub(crate) fn for_want_of(mut self, shortage: Shortage) -> Self {
        if self.kind == ErrorKind::Memory {
            self.shortage = Some(shortage);
        }
        self
    }

    /// Says whether the work hit a limit of time, memory or size. Whatever makes many counts
    /// reports that as a result, and goes on.
    #[cfg(feature = "cli")]
    pub(crate) fn is_limit(&self) -> bool {
        self.kind == ErrorKind::Timeout || self.is_for_size()
    }

    /// Says whether the work was refused as too large, so that another way may still succeed.
    pub(crate) fn is_for_size(&self) -> bool {
        matches!(self.kind, ErrorKind::Memory | ErrorKind::Size)
    }

    /// Says whether the work was stopped from outside, and could go on.
    pub(crate) fn is_stop(&self) -> bool {
        matches!(self.kind, ErrorKind::Cancelled | ErrorKind::Timeout)
    }

    /// Says that the run which this stopped has added nothing to its checkpoint.
    pub(crate) fn with_nothing_saved_in(self, checkpoint: &std::path::Path) -> Self {
        let path = checkpoint.display();
        self.and(format!(
            "nothing new was saved in {path}, so give the next run more time"
        ))
    }

    /// Adds a clause to the end of the message.
    pub(crate) fn and(mut self, clause: impl Into<Message>) -> Self {
        self.message = message!("{}; {}", self.message, clause);
        self
    }

    /// Says where the error arose, such as in which file or which setting.
    pub(crate) fn within(mut self, place: impl Into<Message>) -> Self {
        self.message = message!("{}: {}", place, self.message);
        self
    }

    pub(crate) fn input(message: impl Into<Message>) -> Self {
        Self::with_message(ErrorKind::Input, message)
    }

    pub(crate) fn size(message: impl Into<Message>) -> Self {
        Self::with_message(ErrorKind::Size, message)
    }

    pub(crate) fn memory(message: impl Into<Message>) -> Self {
        Self::with_message(ErrorKind::Memory, message)
    }

    pub(crate) fn at_line(line: usize, cause: impl Into<Message>) -> Self {
        Self::input(cause).within(format!("line {line}"))
    }
}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        error.message
    }
}

impl From<&Error> for Message {
    fn from(error: &Error) -> Self {
        error.message.clone()
    }
}
