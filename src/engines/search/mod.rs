//! A depth-first search that is built for speed. It wins where partial tilings are few or seldom
//! merge, so that a DP would gain little: on boxes of pieces, in solids, and with large tiles.
//!
//! A `tree` has a node for each partial tiling. There are three kinds, which branch on the first
//! open cell (`rows`), on the item with the fewest options (`items`), or on the corner of a
//! `skyline`. All else is common to them.
//!
//! | Files | Job |
//! |---|---|
//! | `scan`, `score` | Deals the branches of a tree to the threads, and adds up their tilings |
//! | `listing` | Gives the tilings themselves |
//! | `size`, `quote` | Guesses the time of a tree, and takes the fastest |
//! | `probe` | Finds the fewest tiles that a tiling has |
//! | `offer`, `method` | Contends with the other engines, and follows a route |

mod items;
mod listing;
mod method;
mod offer;
mod probe;
mod quote;
mod rows;
mod scan;
mod score;
mod size;
mod skyline;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use method::SearchMethod;
pub(crate) use offer::{SearchBidder, nanos_if_feasible};
