//! Pictures of tilings, compositions and mazes on the terminal, as SVG and as PNG; and plots.

mod picture;
pub mod plot;
mod png;
mod scenes;
mod svg;
mod terminal;

pub use picture::Picture;
