//! The options that several commands share, and how they become the library's types.
//!
//! Most values stay text until they are used, so that a sweep can put its parameters in them.

mod choice;
mod empty_ranges;
pub mod formula;
mod limits;
mod loader;
mod own_names;
mod problem;
mod removal;
mod shard;
pub mod values;

pub use choice::{ChoiceArgs, seed_or_random};
pub use empty_ranges::has_empty_range;
pub use limits::Limits;
pub use loader::Loader;
pub use problem::{
    BoardArgs, CountArgs, LatticeArg, PlaceArgs, ProblemArgs, RuleArgs, SetupArgs, TileArgs,
};
pub use shard::ShardArg;
