//! What each command asks, apart from how its answer is printed.
//!
//! `count` needs no more than [`CountArgs`](crate::args::CountArgs), and `sweep` has its own module.

mod comparison;
mod composition;
mod maze;
mod maze_ends;
mod maze_solution;
mod race;
mod show;
mod solve;
mod strip;

pub use comparison::Comparison;
pub use composition::{ComposeArgs, Cover};
pub use maze::MazeArgs;
pub use maze_solution::Solution;
pub use race::RaceArgs;
pub use show::{ShowArgs, Tilings};
pub use solve::SolveArgs;
pub use strip::StripArgs;
