//! The public face of counting, and the questions built on it.

mod distinct;
mod estimate;
mod lengths;
mod problem;
mod shard;
mod tilings;

pub use estimate::Estimate;
pub use lengths::{Recurrence, Side};
pub use problem::{By, Outcome, Problem, Wrap};
pub use shard::Shard;
pub use tilings::Piece;
