//! The bitboard and what is done on it directly: symmetries, boards and floods.

mod bitboard;
mod bits;
mod board;
mod cell;
mod columns;
pub(crate) mod flood;
mod geometry;
mod symmetry;
mod waves;

pub use bitboard::Bitboard;
pub(crate) use bits::{WORD_BITS, column_bit, ones, window};
pub use board::Board;
pub use cell::Cell;
pub(crate) use cell::neighbours;
pub(crate) use columns::Columns;
pub(crate) use symmetry::Symmetry;
pub(crate) use waves::waves;
