//! Depth-first search on a bitboard, which remembers nothing.
//!
//! It takes its placements from the model and uses no [`Cover`](crate::cover::Cover), so that it
//! can check the engines that do.
//!
//! The `backtracker` tries the `candidates` at each cell, for either of its two `scans`. A cover
//! that lies on no board has a search of its own, in `explicit`.

mod backtracker;
mod candidates;
mod explicit;
mod offer;
mod scans;

pub(crate) use explicit::CoverSearch;
pub(crate) use offer::{BacktrackBidder, BacktrackMethod};
