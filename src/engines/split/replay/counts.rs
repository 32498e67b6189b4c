//! What a scan needs of a table, whether that lies in memory or on disk.

use std::io;
use std::sync::Arc;

use dashu_int::UBig;

use super::format::TableFormat;
use super::replayer::Replayer;
use super::table::Table;
use crate::engines::split::plan::{Frontier, Pass};
use crate::engines::{SnapshotReader, SnapshotWriter};
use crate::error::Result;
use crate::runtime::{Budget, Limits};

/// A table of the counts of a frontier's states.
pub(crate) trait Counts: Sized {
    fn frontier(&self) -> &Arc<Frontier>;

    fn format(&self) -> &TableFormat;

    /// Returns the table after the pass, which is made in the memory of this one.
    fn replay(self, pass: &Pass, replayer: &mut Replayer, limits: &Limits) -> Result<Self>;

    /// Works as [`Self::replay`] does, but leaves this table as it is.
    fn replay_beside(&self, pass: &Pass, replayer: &mut Replayer, limits: &Limits) -> Result<Self>;

    /// Returns the sum, over the states of one frontier, of the product of their counts in the two
    /// tables. `loads` is a pass of no rows from that frontier.
    fn join_mirrored(
        tables: [&Self; 2],
        loads: &Pass,
        replayer: &mut Replayer,
        limits: &Limits,
    ) -> Result<UBig>;

    /// Calls `look` with the whole table in memory, for work that reads it in no order.
    fn in_memory<T>(&self, look: impl FnOnce(&Table) -> Result<T>) -> Result<T>;

    /// Writes the table to a snapshot. The bytes are the same wherever the table lies.
    fn save(&self, out: &mut SnapshotWriter) -> io::Result<()>;

    /// Reads the table of `frontier` that [`Self::save`] wrote, in the arithmetic and the store of
    /// this one.
    fn restore(
        &self,
        frontier: Arc<Frontier>,
        saved: &mut SnapshotReader,
        budget: &Budget,
    ) -> Result<Self>;

    fn bytes(&self) -> u64 {
        let format = self.format();
        self.frontier().patches(format.lanes()) as u64 * format.bytes_per_patch()
    }
}
