//! The public face of counting, and the questions built on it.

mod count;
mod distinct;
mod estimate;
mod lengths;
mod outcome;
mod problem;
mod shard;
mod tilings;

pub use estimate::Estimate;
pub use lengths::{Recurrence, Side};
pub use outcome::Outcome;
pub use problem::{By, Problem, Wrap};
pub use shard::Shard;
pub use tilings::Piece;
