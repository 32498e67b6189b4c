//! Checkpoints and the shards of a count. `docs/clusters.md` has the formats.

mod checkpoint;
mod pace;
mod part;
mod shard;
mod version1;

pub(crate) use checkpoint::{Begun, Checkpoint};
#[cfg(feature = "cli")]
pub(crate) use pace::Pace;
pub(crate) use part::{Part, Purpose};
pub(crate) use shard::ShardBody;
pub(crate) use version1::Version1Work;
