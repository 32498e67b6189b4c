//! The bitboard and what is done on it directly: lattices, symmetries, boards and floods.

mod bitboard;
mod bits;
mod board;
mod cell;
mod cell_set;
mod chart;
mod columns;
pub(crate) mod flood;
mod geometry;
mod lattice;
mod motion;
mod named;
mod paths;
mod runs;
mod symmetry;
mod waves;

pub use bitboard::Bitboard;
pub(crate) use bits::{WORD_BITS, column_bit, ones, window};
pub use board::{Board, Size};
pub use cell::{Cell, Point};
pub(crate) use cell::{Vector, neighbours};
pub(crate) use cell_set::{CellSet, Stacks, bounds};
pub(crate) use chart::{Chart, Drawn, OutOfStep};
pub(crate) use columns::Columns;
pub use lattice::Lattice;
pub(crate) use motion::Motion;
pub use paths::{distances, flood, nearest, shortest_path};
pub(crate) use runs::{Line, Run, running_sums};
pub(crate) use symmetry::Symmetry;
pub(crate) use waves::waves;
