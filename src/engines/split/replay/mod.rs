//! Replay: runs the planned tapes on a table of counts.
//!
//! All the crate's `unsafe` code is here, and no safe code outside its own file can break it:
//! `blocks` owns the table's memory, `feed` hands a table's blocks to the threads, and `kernel`
//! runs a tape's sums without checking their slots.

mod blocks;
mod feed;
mod format;
mod kernel;
mod mirror;
mod replayer;
mod table;
mod timing;

pub(super) use format::Format;
pub(super) use replayer::Replayer;
pub(super) use table::{State, Table};
pub(super) use timing::seconds_per_sum;
