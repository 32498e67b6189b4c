//! The bitboard, and what is done on it directly: lattices, symmetries, boards and floods.
//!
//! A [`Bitboard`] is a rectangle of bits. A [`CellSet`] holds cells of any [`Lattice`] in one, and
//! a [`Board`] adds the positions at which a user sees those cells.

mod bitboard;
mod bits;
mod board;
mod cell;
mod cell_set;
mod columns;
mod drawing_map;
pub(crate) mod flood;
mod lattice;
mod motion;
mod named;
mod parts;
mod paths;
mod runs;
mod steps;
mod symmetry;
mod transform;
mod waves;

pub use bitboard::Bitboard;
pub(crate) use bits::{WORD_BITS, column_bit, ones, window};
pub use board::{Board, Size};
pub use cell::{Cell, Point};
pub(crate) use cell::{Vector, neighbours};
pub(crate) use cell_set::{CellSet, Stacks, bounds};
use columns::WordColumns;
pub(crate) use drawing_map::{DrawingMap, DrawnCell, OutOfStep, POINTERS, POINTS_UP};
pub use lattice::Lattice;
pub(crate) use lattice::NamedBoard;
pub(crate) use motion::Motion;
pub(crate) use parts::connected_parts;
pub use paths::{distances, flood, nearest, shortest_path};
pub(crate) use runs::{Run, running_sums};
pub(crate) use steps::Steps;
pub(crate) use symmetry::Symmetry;
pub(crate) use waves::waves;
#[cfg(feature = "cli")]
pub(crate) use {
    board::OPTIONAL,
    drawing_map::POINTS_DOWN,
    lattice::{Corner, Slant},
};
