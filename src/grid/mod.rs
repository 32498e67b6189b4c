//! The bitboard and what is done on it directly: symmetries, boards and floods.

mod bitboard;
mod board;
pub(crate) mod flood;
mod symmetry;

pub use bitboard::{Bitboard, Cell};
pub(crate) use bitboard::{ones, window};
pub use board::Board;
pub(crate) use symmetry::Symmetry;
