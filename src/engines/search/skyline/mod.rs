//! Branches on the rectangle in the corner of the narrowest valley. It takes tiles that are all
//! rectangles, of any size, on a flat board of squares.
//!
//! The covered part of the board hangs from its top edge, and is known by its `outline`. Each
//! rectangle is laid against the outline, so this is all that a node of the `descent` needs. The
//! `tree` may be cut off at a number of tiles, which the `rounds` raise until there is a tiling.
//! The `bounds` pass over most rectangles that lead nowhere.

mod bounds;
mod descent;
mod outline;
mod rounds;
mod tree;

pub(super) use rounds::Rounds;
pub(super) use tree::{
    FEW_TILES, MOST_TILES, SkylineTree, best_orientation, suits, wants_fewest_tiles,
};
