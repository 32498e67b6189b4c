//! Reading boards, shapes and mazes, and the contest formats.
//!
//! A PNG goes straight to a bitboard ([`picture`]). Anything else takes these steps:
//!
//! 1. [`text`] turns the bytes into numbered lines.
//! 2. [`frame`] strips what people put around a grid: titles, a size line, empty lines.
//! 3. [`text_grid`] decides whether the rows are a [`matrix`] or a drawing, and finds their
//!    [`spacing`].
//! 4. [`reader`] or [`maze`] gives each mark its meaning.

mod ascii;
mod contest;
mod frame;
mod matrix;
mod maze;
mod maze_rows;
mod moving_ai;
mod picture;
mod reader;
mod reading;
mod spacing;
mod text;
mod text_grid;

pub use contest::Contest;
pub use maze::Maze;
pub use reading::Reading;
