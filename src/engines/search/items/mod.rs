//! Branches on the item that has the fewest options left, as Knuth's Algorithm X does. A node costs
//! more than by rows, but in a solid, or among large pieces, there are far fewer.
//!
//! The `matrix` is the explicit cover, made ready for this. The options that clash with none that
//! is chosen are *live*. A `node` holds them as bits, on the `pages` of a numbering that the
//! `descent` renews as they thin out. By the board's symmetries, one root of the `tree` may stand
//! for several (`orbits`).

mod descent;
mod matrix;
mod node;
mod orbits;
mod pages;
mod tree;

pub(super) use matrix::{Matrix, bits_of_matrix};
pub(super) use orbits::Symmetries;
pub(super) use tree::ItemTree;
