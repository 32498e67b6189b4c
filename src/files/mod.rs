//! All that is read from a file or written to one.

pub(crate) mod atomic;
#[cfg(feature = "cli")]
pub(crate) mod pictures;
pub(crate) mod read;
pub(crate) mod stored;
pub(crate) mod unfinished;
