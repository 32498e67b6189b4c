//! Tables that lie in a file, and pass through memory a band at a time.
//!
//! A *band* is a run of batches on one side of a frontier, whose counts fit the memory. A pass
//! reads a table by its passive side, and writes the next by its active side. So a table is kept as
//! one *sequence* of blocks for each band of its active side, with the blocks of each in the order
//! of the passive side. Any band of the passive side is then the next stretch of every sequence:
//!
//! ```text
//!                     read and freed │ in memory │ still to be read
//! before   sequence 0 . . . . . . . .│▓▓▓▓▓▓▓▓▓▓▓│▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒
//!          sequence 1 . . . . . . . .│▓▓▓▓▓▓▓▓▓▓▓│▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒
//!          sequence 2 . . . . . . . .│▓▓▓▓▓▓▓▓▓▓▓│▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒
//!                            │             │ replay
//! after    sequence 0 ◄──────┘             │
//!          sequence 1 ◄────────────────────┘
//! ```
//!
//! A sequence is stored in *segments*: pieces of the file, each of which is free again once it has
//! been read. So the file is about as large as one table.
//!
//! | File | Job |
//! |---|---|
//! | `table` | The table on disk, and its passes, joins and snapshots |
//! | `sequence` | The writing and reading of blocks in order |
//! | `file` | The scratch file, its segments and their checksums |
//! | `pipeline` | The threads that read and write while a band is replayed |
//! | `need` | The sizes of bands and segments, and the disk and memory that they take |

mod file;
mod need;
mod pipeline;
mod sequence;
mod table;

#[cfg(test)]
pub(crate) use file::Medium;
pub(crate) use need::{Disk, DiskNeed};
pub(crate) use table::DiskTable;
