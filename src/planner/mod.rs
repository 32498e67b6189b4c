//! From an instance to its answer.
//!
//! The [`Solver`] reduces an instance to regions. For each, the `router` chooses a route, and the
//! `driver` steps the scan of the engine that the route names.

mod attempts;
mod bumps;
mod count;
mod dimer_cost;
mod driver;
mod first_release;
mod follow;
mod forecast;
mod forecast_search;
mod given;
mod lengths;
mod lines;
mod links;
mod long_scans;
mod orientation;
mod parts;
mod prepared;
mod race;
mod regions;
mod resume;
mod rewrite;
mod rough;
mod route;
mod router;
mod solutions;
mod solver;
#[cfg(test)]
mod tests;
mod tilings;
mod trial;
mod tuning;
pub(crate) mod verify;
mod years;

pub(crate) use forecast::Forecast;
pub(crate) use router::not_a_strip;
pub(crate) use solutions::Solutions;
pub(crate) use solver::{Report, Solver};
