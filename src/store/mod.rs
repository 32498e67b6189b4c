//! What is kept in files between runs.

pub(crate) mod atomic;
