//! Shapes, the catalogue, tile sets, and their placements on a board.

mod area;
mod catalogue;
mod family;
mod instance;
mod parse;
mod placement;
mod set;
mod shape;
mod shortcut;
mod tile;

pub(crate) use family::OpenFamily;
pub(crate) use instance::Instance;
pub(crate) use placement::{Placed, Placement};
pub use set::TileSet;
pub use shape::{Orient, Shape};
pub(crate) use shortcut::Shortcut;
pub(crate) use tile::{Supply, Tile};
