//! Small forms of text that several outputs share.

mod inert;
pub(crate) mod json;
pub(crate) mod table;
pub(crate) mod units;

pub(crate) use inert::Inert;
