//! A depth-first search that is built for speed, for boxes of pieces that are each used a few
//! times. Two partial tilings then seldom leave the same pieces, so a DP would merge next to
//! nothing.
//!
//! The `tree` has a node for each partial tiling. At its first open cell, a few lookups in `fits`
//! test 64 moves at once, against the board and the `stock`. A node that has walled in a cell is
//! dropped (`pockets`). A `branch` is the part of the tree below some moves; by `symmetry`, one may
//! stand for several. The `scan` deals branches to the threads, each of which makes a `descent`.
//!
//! The `listing` gives the tilings themselves, and `size` guesses how large a tree is.

mod branch;
mod descent;
mod fits;
mod listing;
mod offer;
mod pockets;
mod scan;
mod size;
mod stock;
mod symmetry;
mod tree;

pub(crate) use offer::{SearchBidder, SearchMethod, nodes_if_worth_a_search};
