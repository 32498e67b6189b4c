//! The fast engine: the transition planned on halves of states, and replayed with SIMD on all
//! threads. `docs/split.md` works it through on a tiny board.
//!
//! `plan` never sees a count, and `replay` never sees a move.

mod both_ends;
mod cost;
mod engine;
mod magnitude;
mod plan;
mod replay;
mod scan;
mod survey;
mod tables;
mod turn;

pub(crate) use both_ends::BothEndsScan;
pub(crate) use cost::{Cost, Costs};
pub(crate) use engine::{LEAST_LIMB_BITS, Split};
pub(crate) use plan::{Ending, Scheme};
pub(crate) use replay::{Counts, DiskNeed};
#[cfg(test)]
pub(crate) use replay::{Disk, Medium};
pub(crate) use scan::SplitScan;
pub(crate) use survey::TableUse;
pub(crate) use tables::AllTables;
