//! The ways to count. Each offers a [`Scan`], and leaves stepping it to the solver's driver. Those
//! that can find a tiling with no count offer a [`Finder`].
//!
//! No engine chooses another, looks at the options, or touches a file.

pub(crate) mod backtrack;
pub(crate) mod beam;
pub(crate) mod dimers;
mod finder;
mod judge;
mod lightest;
pub(crate) mod memo;
mod ranking;
mod scan;
pub(crate) mod search;
mod snapshot;
pub(crate) mod split;
pub(crate) mod strip;

pub(crate) use finder::{Finder, Look};
pub(crate) use ranking::Ranking;
pub(crate) use scan::{Effort, RowByRow, Scan, Status};
pub(crate) use snapshot::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};
