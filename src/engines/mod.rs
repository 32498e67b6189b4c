//! The ways to count. Each offers a [`Scan`], and leaves stepping it to the solver's driver.
//!
//! No engine chooses another, looks at the options, or touches a file.

pub(crate) mod backtrack;
pub(crate) mod dimers;
mod judge;
pub(crate) mod memo;
mod ranking;
mod scan;
pub(crate) mod search;
pub(crate) mod split;
pub(crate) mod strip;

pub(crate) use ranking::Ranking;
pub(crate) use scan::{Effort, RowByRow, Scan, Status};
