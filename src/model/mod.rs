//! Shapes, the catalogue, tile sets, and their placements on a board.

mod catalogue;
mod instance;
mod parse;
mod set;
mod shape;

pub(crate) use instance::Instance;
pub use set::TileSet;
pub(crate) use set::{Supply, Tile};
pub use shape::{Orient, Shape};
