//! The machinery of `tilecount sweep`. See `docs/sweeps.md` and `docs/clusters.md`.
//!
//! A *case* is one combination of the parameters' values, and so one count. Cases are numbered with
//! the last parameter varying fastest. They may be counted in any order, but their *rows* are
//! always written in order of number.

// Each module imports only from those above it.

// Rows, and how they are written and read.
mod place;

mod check;

mod tag;

mod row;
mod spool;

mod columns;

mod encoding;
mod kept;
mod version;

mod sequence;
mod stored;
mod table;

mod format;

mod writer;

// What is to be counted.
mod braces;
mod dealing;
mod triangle;

mod value_list;

mod parameters;

mod fingerprint;
mod template;

mod definition;

// Counting it.
mod title;

mod case;
mod chart;
mod failures;
mod resume;
mod tasks;

mod runner;

mod collector;
mod recheck;
mod upgrade;

mod driver;
mod merge;
mod visit;

pub use chart::Chart;
pub use definition::{Sweep, SweepArgs};
pub use driver::{Destination, run};
pub use format::{Format, SequenceArgs};
pub use merge::merge;
pub use row::Row;
pub use runner::Runner;
pub use visit::visit_rows;
