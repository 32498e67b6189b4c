//! The broken-profile DP in hash tables, a row at a time.
//!
//! | Files | Job |
//! |---|---|
//! | `offer`, `forecast` | When it is chosen, and what it would take |
//! | `scan`, `row` | Its state between two rows, and the step through one row |
//! | `table`, `states`, `index`, `queue` | A hash table: its records, its buckets, and the counts that wait for memory |
//! | `alike`, `repeat` | Runs of rows that are alike, and that lead back to the same states |
//! | `leap` | A long run of such rows at once, as the power of a matrix |
//! | `viable` | The states from which the board can be finished |
//! | `columns/` | The scan that keeps a list of counts for each state, by several columns |
//! | `row_graphs` | Ranks the tilings, for draws |
//! | `heat` | Counts the tilings that have each placement |

mod alike;
mod columns;
mod forecast;
mod heat;
mod index;
mod leap;
mod offer;
mod queue;
mod repeat;
mod row;
mod row_graphs;
mod scan;
mod states;
mod table;
mod viable;

pub(crate) use heat::heat_counts;
pub(crate) use offer::{FEW_STATES, MemoBidder, MemoMethod, has_at_most, seconds_by_trial};
