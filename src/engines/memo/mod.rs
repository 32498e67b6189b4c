//! The broken-profile DP in hash tables, a row at a time.

mod alike;
mod index;
mod queue;
mod repeat;
mod row;
mod row_graphs;
mod scan;
mod states;
mod table;
mod viable;

pub(crate) use alike::likely_repeat_bytes;
pub(crate) use row_graphs::RowGraphs;
pub(crate) use scan::Memo;
