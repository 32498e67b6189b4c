//! Replay: runs the planned tapes on a table of counts. It never sees a move.
//!
//! The halves of a passive group all share one tape, so the tape is run for many of them at once,
//! with one in each lane of a SIMD vector.
//!
//! - A *table* holds the counts of a frontier's states.
//! - A *batch* is as many members of one group as a vector has lanes, which is 8 or 16.
//! - A *patch* is the states of one active batch with one passive batch, within one link.
//! - A *plane* is one limb of every count. Residues and floats have a single plane.
//! - An *entry* is one of the values that a state has in a plane, such as its count for one weight.
//!   Their number is the *depth*.
//! - A *block* is the memory for one entry of one plane of one patch: a square of vectors.
//! - A *shelf* is some blocks that lie side by side, and belong to one passive batch.
//! - A *join* ends a scan early, by summing the products of the counts in two tables.
//!
//! | Files | Job |
//! |---|---|
//! | `counts` | What a scan needs of any table |
//! | `table`, `disk` | A table in memory, and a table in a file |
//! | `format`, `blocks` | What a table's blocks mean, and who owns them |
//! | `store`, `address` | The memory that blocks are cut from, and the ways to move them |
//! | `replayer`, `batches` | One pass on all threads, and the queue that shares it out |
//! | `kernel`, `timing` | The hot loops, and their speed on this machine |
//! | `mirror`, `halfway`, `inner_product` | The three joins |
//! | `products` | The sums of products that the joins share |
//!
//! Four of these files have `unsafe` code, behind interfaces that safe code cannot misuse:
//!
//! | File | What is unsafe | What it rests on, besides its own private fields |
//! |---|---|---|
//! | `address` | Reading a block, and writing one past the cache | The callers' promises |
//! | `blocks` | Reading and writing a block | |
//! | `batches` | Reading a block, and then writing over its shelf | `Link::patch` and `TableFormat::block_index` never give one number twice; each `Place` names the batch that reads it; `Table::new` checks the lanes |
//! | `kernel` | Sums whose slots are not checked | `SumsFromLast::finish` checks them once |

mod address;
mod batches;
mod blocks;
mod counts;
mod disk;
mod format;
mod halfway;
mod inner_product;
mod kernel;
mod mirror;
mod products;
mod replayer;
mod store;
mod table;
mod timing;

pub(crate) use counts::Counts;
#[cfg(test)]
pub(crate) use disk::Medium;
pub(crate) use disk::{Disk, DiskNeed, DiskTable};
pub(super) use format::TableFormat;
pub(super) use inner_product::inner_product;
pub(super) use replayer::Replayer;
pub(super) use store::MOST_WASTE;
pub(crate) use store::ShelfSize;
pub(super) use table::{State, Table};
pub(super) use timing::seconds_per_sum;
