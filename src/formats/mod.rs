//! Reading grids, and the contest formats.

mod contest;
mod layout;
mod maze;
mod picture;
mod reader;
mod text;

pub use contest::Contest;
pub use maze::Maze;
pub use reader::Reading;
