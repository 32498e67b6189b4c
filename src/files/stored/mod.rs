//! Checkpoints and the shards of a count. `docs/clusters.md` has the formats.

mod checkpoint;
mod first_release;
mod pace;
mod part;
mod shard;
mod version1;

pub(crate) use checkpoint::Checkpoint;
#[cfg(feature = "cli")]
pub(crate) use pace::Pace;
pub(crate) use part::Part;
pub(crate) use shard::ShardBody;
#[cfg(test)]
pub(crate) use {first_release::implied_method, version1::Version1Work};
