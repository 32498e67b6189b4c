//! Tables that lie in a file, and pass through memory a band at a time.
//!
//! A pass reads a table by its passive side, and writes the next by its active side. So a table is
//! kept as one stream for each band of its active side, with the blocks of each in the order of the
//! passive side. Any band of the passive side is then the next stretch of every stream:
//!
//! ```text
//!                   read and freed │ in memory │ still to be read
//! before   stream 0 . . . . . . . .│▓▓▓▓▓▓▓▓▓▓▓│▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒
//!          stream 1 . . . . . . . .│▓▓▓▓▓▓▓▓▓▓▓│▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒
//!          stream 2 . . . . . . . .│▓▓▓▓▓▓▓▓▓▓▓│▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒
//!                          │             │ replay
//! after    stream 0 ◄──────┘             │
//!          stream 1 ◄────────────────────┘
//! ```

mod file;
mod need;
mod relay;
mod stream;
mod table;

#[cfg(test)]
pub(crate) use file::Medium;
pub(crate) use need::{Disk, DiskNeed};
pub(crate) use table::DiskTable;
