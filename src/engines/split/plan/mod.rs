//! Planning: finds the additions that each pass takes, from the halves of states alone. It never
//! sees a count. `docs/split.md` works it through on a tiny board.
//!
//! - A *half* is the bits of a state on one side of the cut.
//! - A *pass* scans one span. It advances the *active* halves, and leaves the *passive* ones as
//!   they are. Then the sides swap roles.
//! - A *claim* is the bits that a pass sets outside its own side: cells across the cut, and
//!   counters. It is ORed into the other half, or *applied*, when that half next becomes active.
//! - Two halves *occur with* each other if together they make a state.
//! - A *group* is some halves that occur with just the same halves and claims. They are its
//!   *members*, and while they are passive they all need the same additions.
//! - A *tape* is those additions, as a straight-line program.
//! - A *link* says that every member of one active group, under one claim, occurs with every member
//!   of one passive group. The *frontier* is the set of states between two passes, as links.
//!
//! The `planner` hands out the passes, in the order that a `scheme` fixes. `builder` makes each
//! by these steps:
//!
//! | Files | Step |
//! |---|---|
//! | `inputs` | Apply the claims to the active halves. The cover unrolls those keys into a graph. |
//! | `exits` | Separate the graph's exits into new halves and claims, and drop the dead ones. |
//! | `recorder`, `symbols`, `multiples` | Record the sums that each passive group needs. |
//! | `locality`, `slots` | Order those sums for the cache, and give them slots. |
//! | `grouping`, `linking` | Group the new halves, and link them into the next frontier. |
//!
//! `pass`, `tape` and `frontier` hold the result. Three more files serve particular scans:
//! `reverse` runs a pass backwards, `complement_index` pairs the states of a scan that meets
//! halfway, and `band` divides a frontier for a table on disk.

mod band;
mod builder;
mod classes;
mod complement_index;
mod crossings;
mod exits;
mod frontier;
mod fusion;
mod grouping;
mod inputs;
mod linking;
mod locality;
mod multiples;
mod occupancy;
mod pass;
mod pending;
mod planner;
mod recorder;
mod reverse;
mod runs;
mod scheme;
mod slots;
mod sums;
mod sweep;
mod symbols;
mod tape;

pub(super) use band::TableBand;
pub(super) use complement_index::{ComplementIndex, MatrixRow};
pub(super) use frontier::{Frontier, HalfGroup, Link};
pub(super) use pass::Pass;
pub(super) use planner::PassPlanner;
pub(crate) use scheme::{ScanEnding, Scheme};
pub(super) use sums::MOST_TERMS;
pub(super) use tape::{FIRST_SLOT, Load, Tape, ZERO_SLOT};
