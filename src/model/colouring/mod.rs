//! Proofs by colouring that there is no tiling.
//!
//! A `pattern` gives the cells a few colours, which repeat. A tiling would make the board's tally
//! of colours a sum of the tallies of placements. The `finder` asks whether it is any whole
//! combination of them (`combinations`). If it is not, the colours can be given numbers so that the
//! tiles add up to one thing and the board to another. That is the `proof`, and it is checked
//! before it is believed. A `board` whose tiles share a factor is coloured with that divided out.

mod board;
mod combinations;
mod finder;
mod pattern;
mod proof;
#[cfg(test)]
mod tests;

pub(crate) use board::ColouredBoard;
pub(crate) use finder::Patience;
