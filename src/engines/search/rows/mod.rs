//! Branches on the first open cell, in row-major order. A node is far cheaper than in the other
//! trees, so this one wins on flat, narrow boards.
//!
//! At the first open cell of a node of the `tree`, a few lookups in `fits` test 64 moves at once,
//! against the board and the `stock`. The `descent` drops a node that has walled in a cell
//! (`pockets`). By `symmetry`, one root may stand for several.

mod descent;
mod fits;
mod pockets;
mod stock;
mod symmetry;
mod tree;

pub(super) use tree::RowTree;
