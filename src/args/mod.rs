//! The options that several commands share, and how they become the library's types.
//!
//! Most values stay text until they are used, so that a sweep can put its parameters in them.

mod formula;
mod limits;
mod loader;
mod problem;
mod shard;
pub mod values;

pub use limits::Limits;
pub use loader::Loader;
pub use problem::{CountArgs, ProblemArgs, SetupArgs, TileArgs};
pub use shard::ShardArg;
