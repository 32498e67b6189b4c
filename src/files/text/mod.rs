//! Small forms of text that several outputs share.
//!
//! `table` lines up columns, `units` rounds times, `json` keeps large numbers exact, and `inert`
//! keeps a terminal from obeying a user's text.

mod inert;
pub(crate) mod json;
pub(crate) mod table;
pub(crate) mod units;

pub(crate) use inert::Inert;
