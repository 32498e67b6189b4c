//! The scan of `memo` for an instance with several columns.
//!
//! A *line* is a weight for each column. Few of the lines that could be written down ever occur,
//! so a state has a list of those that do, each with its count.
//!
//! | Files | Job |
//! |---|---|
//! | `scan`, `row` | Its state between two rows, and the step through the graph of one row |
//! | `lines` | Numbers the lines, and remembers which a move turns into which |
//! | `lists` | A state's list, and the sum of several |
//! | `forecast` | What it would take |

mod forecast;
mod lines;
mod lists;
mod row;
mod scan;

pub(super) use scan::ColumnScan;
