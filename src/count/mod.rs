//! The recurrence, the engines, and the choice among them. `docs/architecture.md` has the map.

mod backtrack;
mod estimate;
mod graph;
mod hopeless;
mod keys;
mod layout;
mod memo;
mod ranking;
mod recurrence;
mod regions;
mod repeat;
mod solver;
mod split;
pub(crate) mod strip;
mod trail;
mod viable;
mod view;

pub(crate) use backtrack::Search;
pub(crate) use estimate::{Forecast, estimate};
pub(crate) use ranking::Ranking;
pub(crate) use regions::regions;
pub(crate) use solver::{Solver, count_each_length};
pub(crate) use view::views;
