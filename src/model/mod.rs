//! Shapes, the catalogue, tile sets, and their placements on a board.

mod catalogue;
mod instance;
mod parse;
mod set;
mod shape;
mod tile;

pub(crate) use instance::Instance;
pub use set::TileSet;
pub use shape::{Orient, Shape};
pub(crate) use tile::{Supply, Tile};
