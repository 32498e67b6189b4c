//! The readers of boards, shapes and mazes.
//!
//! A PNG goes straight to a bitboard ([`picture`]). Anything else takes these steps:
//!
//! 1. [`text`] turns the bytes into numbered lines, and [`lists`] takes them out of any brackets.
//! 2. [`frame`] strips what people put around a grid: [`titles`], a size line, empty lines.
//! 3. [`text_grid`] decides whether the rows are a [`matrix`], another [`table`] or a drawing, and
//!    finds their [`spacing`].
//! 4. [`reader`], [`pieces`] or [`maze`] gives each [`cell`] its meaning.
//!
//! Solids come in [`layers`] of such a grid. Hexagons and triangles are always [`slanted`]
//! drawings, and skip step 3.
//!
//! A file of tiles is read by [`shapes`], and a box of pieces also needs [`piece_layout`] and
//! [`parts`]. A maze has [`maze_text`], [`maze_rows`] with its loops in [`ascii`], [`moving_ai`]
//! and [`outer_wall`]. A board in a PNG goes through [`board_picture`]. All readers share [`free`],
//! [`role`] and [`reading`].
//!
//! A list of items and options in Knuth's format is read by [`dlx`].
//!
//! Where two readings are possible, a note or an error names the one taken.

mod ascii;
mod board_picture;
mod cell;
pub(crate) mod dlx;
mod frame;
pub(crate) mod free;
mod layers;
mod lists;
mod matrix;
mod maze;
pub(crate) mod maze_rows;
mod maze_text;
mod moving_ai;
mod outer_wall;
mod parts;
mod picture;
mod piece_layout;
mod pieces;
mod reader;
mod reading;
mod role;
mod shapes;
mod slanted;
pub(crate) mod spacing;
mod table;
pub(crate) mod text;
mod text_grid;
mod titles;

pub use maze::Maze;
pub use reading::Reading;
