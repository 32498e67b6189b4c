//! Planning: which additions each pass takes, found from the halves of states alone.
//!
//! `planner` hands out passes. To make one, it takes the files in this order: `inputs` lays the
//! claims on the active halves; the cover unrolls them into a graph; `exits` parts the graph's
//! exits into new halves and claims; `recorder` makes a tape for each passive group; and `linking`
//! groups the new halves into the next frontier.

mod band;
mod draft;
mod exits;
mod frontier;
mod grouping;
mod inputs;
mod linking;
mod locality;
mod matching;
mod multiples;
mod pass;
mod planner;
mod recorder;
mod reverse;
mod scheme;
mod slots;
mod symbols;
mod tape;

pub(super) use band::Band;
pub(super) use frontier::{Frontier, Group, Link};
pub(super) use matching::{Matching, Row};
pub(super) use pass::Pass;
pub(super) use planner::Planner;
pub(crate) use scheme::{Ending, Scheme};
pub(super) use tape::{FIRST_SLOT, Load, Sum, Tape, ZERO_SLOT};
