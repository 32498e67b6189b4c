//! Shapes, the catalogue, tile sets, their placements on a board, rules, and easier instances with
//! the same counts.

mod area;
mod axis;
mod bands;
mod catalogue;
mod dimers;
mod drawing;
mod entry;
mod factor;
mod family;
mod instance;
mod joining;
mod laid;
mod likeness;
mod lines;
mod names;
mod obstacles;
mod open_ended;
mod open_family;
mod parse;
mod placement;
mod polyforms;
mod rule;
mod set;
mod shape;
mod shortcut;
mod thinning;
mod tile;
mod twist;
mod whole_family;

pub(crate) use drawing::margin_of_drawing;
pub use family::Family;
pub(crate) use instance::Instance;
pub(crate) use laid::Laid;
pub(crate) use likeness::Likeness;
pub(crate) use lines::Lines;
use open_family::OpenFamily;
pub(crate) use placement::{Placed, Placement};
pub use rule::Rule;
pub(crate) use rule::{Condition, Demand, Mark, Rules};
pub use set::{ListedTile, TileSet};
pub use shape::{NamedShape, Orient, Shape};
pub(crate) use shortcut::Shortcut;
pub(crate) use tile::{Supply, Tile};
pub(crate) use twist::Twist;
