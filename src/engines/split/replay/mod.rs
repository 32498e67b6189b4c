//! Replay: runs the planned tapes on a table of counts.
//!
//! All the crate's `unsafe` code is here, behind interfaces that safe code cannot misuse:
//!
//! | File | What is unsafe | What it rests on, besides its own private fields |
//! |---|---|---|
//! | `blocks` | Reading and writing a block | |
//! | `feed` | Writing over a block that has been read | `Link::patch` and `Format::place` never give one number twice; `Table::new` checks the lanes |
//! | `kernel` | Sums whose slots are not checked | `Sums::new` checks them once |

mod blocks;
mod counts;
mod disk;
mod feed;
mod format;
mod halfway;
mod inner_product;
mod kernel;
mod mirror;
mod products;
mod replayer;
mod table;
mod timing;

pub(crate) use counts::Counts;
#[cfg(test)]
pub(crate) use disk::Medium;
pub(crate) use disk::{Disk, DiskNeed, DiskTable};
pub(super) use format::Format;
pub(super) use inner_product::inner_product;
pub(super) use replayer::Replayer;
pub(super) use table::{State, Table};
pub(super) use timing::seconds_per_sum;
