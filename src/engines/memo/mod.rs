//! The broken-profile DP in hash tables, a row at a time.

mod alike;
mod forecast;
mod index;
mod offer;
mod queue;
mod repeat;
mod row;
mod row_graphs;
mod scan;
mod states;
mod table;
mod viable;

pub(crate) use offer::{FEW_STATES, MemoBidder, MemoMethod, has_at_most};
