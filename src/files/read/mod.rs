//! The readers of boards, tiles and mazes.
//!
//! Every character has a known meaning, or the file is refused with its line and the option or the
//! edit that settles it. So is a file with two plausible readings. No note excuses a reading.
//!
//! ```text
//! bytes ─► lines ─► blocks ─► grid of marks ─► board, tiles, pieces or maze
//!          text     form      grid             the roles
//! ```
//!
//! | Files | Job |
//! |---|---|
//! | [`reader`], [`shorthands`], [`reading`] | The public functions, their options, and what they return |
//! | [`text`], [`form`] | Numbered lines; and the trait by which each format finds its rows |
//! | [`json`], [`brackets`], [`tokens`], [`lists`], [`keys`], [`moving_ai`] | The formats, beside plain lines |
//! | [`grid`], [`cutting`], [`cell`] | Which characters of a row are its cells |
//! | [`framed`], [`frame`], [`titles`], [`layers`] | Which lines are rows |
//! | [`legend`], [`free`] | What the marks of a board or a tile mean |
//! | [`board`], [`slanted`], [`start`], [`words`] | Boards: also of hexagons and triangles, with pieces laid, and with named cells |
//! | [`drawings`], [`drawing_doubts`], [`label`], [`tiles`], [`pieces`], [`piece_marks`], [`parts`] | Files of several shapes |
//! | [`coordinates`] | Lists of cells, for boards and shapes |
//! | [`maze`], [`maze_grid`], [`maze_text`], [`walls`], [`maze_rows`], [`ascii`], [`outer_wall`] | Mazes |
//! | [`picture`], [`scale`], [`board_picture`], [`piece_picture`] | PNG |
//! | [`dlx`], [`burrtools`] | Files that hold a whole problem |

mod ascii;
mod board;
pub(crate) mod board_picture;
mod brackets;
pub(crate) mod burrtools;
mod cell;
mod coordinates;
pub(crate) mod cutting;
pub(crate) mod dlx;
mod drawing_doubts;
mod drawings;
mod form;
mod frame;
mod framed;
pub(crate) mod free;
mod grid;
mod json;
mod keys;
mod label;
mod layers;
mod legend;
mod lists;
mod maze;
mod maze_grid;
pub(crate) mod maze_rows;
mod maze_text;
mod moving_ai;
mod outer_wall;
mod parts;
mod picture;
mod piece_marks;
mod piece_picture;
mod pieces;
mod reader;
mod reading;
mod scale;
mod shorthands;
mod slanted;
mod start;
pub(crate) mod text;
mod tiles;
mod titles;
mod tokens;
mod walls;
mod words;

pub use maze::Maze;
pub use reader::{ReadAs, Reader};
pub use reading::Reading;
#[cfg(feature = "cli")]
pub(crate) use start::PieceBox;
pub use start::StartPosition;
