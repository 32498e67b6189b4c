//! All that passes between the program and its user: files, streams, messages and signals.

pub mod destination;
pub mod errors;
mod flags;
pub mod input;
pub mod output;
pub mod progress;
pub mod signals;
pub mod table;
pub mod units;
