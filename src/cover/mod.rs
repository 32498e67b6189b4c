//! An instance compiled to plain data, which is all that a DP sees of it.
//!
//! A [`Cover`] says what the bits of a key mean, and gives a [`Layer`] of sites and moves for each
//! stretch of the scan. The one transition is [`Layer::expand`]. Every DP in the crate is that
//! transition, with some way of storing its states.

mod anchor;
mod compiled;
mod compiler;
mod counter;
mod counterpart;
mod goal;
mod graph;
mod hopeless;
mod key_set;
mod keys;
mod layer;
mod marks;
mod outlook;
mod sites;
mod span;
mod successors;
mod unroll;
mod walk;
mod window;

pub(crate) use anchor::{Anchors, rows_to_halfway};
pub(crate) use compiled::{Cover, Placing};
pub(crate) use counter::{MANY_COUNTER_VALUES, has_many_counters, most_to_count};
pub(crate) use counterpart::Counterparts;
pub(crate) use graph::{DEAD, Edge, Graph};
pub(crate) use hopeless::{GrowthWatch, refuse_if_wide_and_hopeless};
pub(crate) use key_set::KeySet;
pub(crate) use keys::{ANY_LENGTH, Key, has_bit, length, overlap, union, with_key_length};
pub(crate) use layer::Layer;
pub(crate) use span::{CutSide, RowsDone, Span};
pub(crate) use unroll::{Growth, upcoming};
pub(crate) use walk::SiteOrder;
pub(crate) use window::{MOST_COLS, MOST_ROWS};
