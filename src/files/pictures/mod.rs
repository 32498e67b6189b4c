//! Pictures of boards, tilings, compositions and mazes, as text, SVG and PNG; and plots.
//!
//! Each scene becomes a [`Picture`], and each output is made from one, so neither knows the other.

mod canvas;
mod colour;
mod labels;
mod picture;
pub mod plot;

// These modules make pictures of things.
mod board;
mod edges;
mod letters;
mod maze;
mod piece_colours;
mod pieces;
pub mod seal;
mod sheet;

// These modules write pictures out.
mod png;
mod polygons;
mod raster;
mod svg;
mod terminal;

pub use canvas::Canvas;
pub use letters::{Lettering, Letters};
pub use picture::Picture;
pub use sheet::Sheets;
pub use terminal::TextStyle;
