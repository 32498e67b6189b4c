//! Depth-first search on a bitboard, which remembers nothing.
//!
//! It takes its placements from the model and uses no [`Cover`](crate::cover::Cover), so that it
//! can check the engines that do.

mod candidates;
mod scans;
mod search;

pub(crate) use scans::{Counting, Listing};
pub(crate) use search::Search;
