//! One scan of a planned board, in one arithmetic.

use std::io;
use std::sync::Arc;

use dashu_int::UBig;

use super::engine::Split;
use super::plan::{ComplementIndex, Frontier, Pass, ScanEnding};
use super::replay::{Counts, Disk, DiskTable, ShelfSize, Table};
use super::survey::WIDE;
use crate::arith::vector::Arithmetic;
use crate::arith::{Ring, Tally, Track};
use crate::cover::{Complements, RowsDone, Span};
use crate::engines::scan::{Effort, RowByRow, Scan, Status};
use crate::engines::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::Result;
use crate::runtime::{Budget, Limits};

/// The scan of `split`. A step is one pass. If the scan ends in a join, the last step is all that
/// comes after the middle.
pub(crate) struct SplitScan<'a, T = Table> {
    pub(super) split: &'a mut Split,
    ring: Ring,
    /// It is `None` only after a pass has failed, having used it up.
    table: Option<T>,
    done: RowsDone,
    passes_done: usize,
    work_done: f64,
    /// The count, once the scan has finished.
    result: Option<Tally>,
    effort: Effort,
}

impl<'a> SplitScan<'a> {
    /// The arithmetic must be one that gives counts in `ring`.
    pub fn new(
        split: &'a mut Split,
        arithmetic: Arithmetic,
        ring: Ring,
        budget: &Budget,
    ) -> Result<Self> {
        let shelves = split.shelf_size(arithmetic, budget);
        Self::on_shelves(split, arithmetic, ring, shelves, budget)
    }

    /// Works as [`Self::new`] does, with the blocks on shelves of this size.
    pub fn on_shelves(
        split: &'a mut Split,
        arithmetic: Arithmetic,
        ring: Ring,
        shelves: ShelfSize,
        budget: &Budget,
    ) -> Result<Self> {
        let track = match arithmetic {
            // A bound on the count is one on the count of each weight too.
            Arithmetic::Float => Track::Plain,
            _ => split.planner.cover().track(),
        };
        let start = split.planner.start();
        let table = split
            .replayer
            .start(start, arithmetic, track, shelves, budget)?;
        Ok(Self {
            effort: Effort {
                peak_states: split.survey().most_states,
                work: 0,
            },
            split,
            ring,
            table: Some(table),
            done: RowsDone::level(0),
            passes_done: 0,
            work_done: 0.0,
            result: None,
        })
    }

    /// Gives the same scan, with its tables in a file from now on.
    pub fn on_disk(self, disk: Disk, budget: &Budget) -> Result<SplitScan<'a, DiskTable>> {
        let moved = self.table.map(|table| DiskTable::new(table, disk, budget));
        Ok(SplitScan {
            table: moved.transpose()?,
            split: self.split,
            ring: self.ring,
            done: self.done,
            passes_done: self.passes_done,
            work_done: self.work_done,
            result: self.result,
            effort: self.effort,
        })
    }
}

impl<T: Counts> SplitScan<'_, T> {
    /// Goes on from what [`Snapshot::write`] wrote. The file holds only the counts, so the passes
    /// are followed up to there to find their frontier.
    pub fn restore(&mut self, saved: &mut SnapshotReader, limits: &Limits) -> Result<()> {
        let [passes] = saved.sizes()?;
        let mut frontier = self.split.planner.start();
        for _ in 0..passes {
            if self.has_scanned_all() || self.is_at_middle() {
                return Err(unfit_checkpoint());
            }
            limits.control.check()?;
            frontier = self.next_pass(&frontier, limits)?.after.clone();
        }
        self.table = Some(self.table().restore(frontier, saved, &limits.budget)?);
        Ok(())
    }

    pub fn into_tally(self) -> Tally {
        let tally = self.result.expect("the scan has finished");
        tally.settled(self.ring, self.split.planner.cover().track())
    }

    pub(super) fn passes_done(&self) -> usize {
        self.passes_done
    }

    pub(super) fn work_done(&self) -> f64 {
        self.work_done
    }

    pub(super) fn table(&self) -> &T {
        self.table
            .as_ref()
            .expect("a scan that failed is not used again")
    }

    fn has_scanned_all(&self) -> bool {
        let board_rows = self.split.planner.cover().rows();
        self.done.base() >= self.split.scheme().rows_to_scan(board_rows)
    }

    fn is_at_middle(&self) -> bool {
        let board_rows = self.split.planner.cover().rows();
        self.split.scheme().middle(board_rows) == Some(self.done)
    }

    /// Whether the table itself has the count.
    fn has_last_table(&self) -> bool {
        let has_reached_end = self.has_scanned_all() && !self.is_at_middle();
        has_reached_end || self.table().frontier().is_empty()
    }

    /// The plan of the next pass, which from now on counts as done.
    fn next_pass(&mut self, before: &Arc<Frontier>, limits: &Limits) -> Result<Arc<Pass>> {
        let span = self.split.scheme().span_after(self.done);
        let pass = self.split.planner.pass(span, before, limits)?;
        self.done = span.done_after();
        self.passes_done += 1;
        self.work_done += pass.work(WIDE.lanes());
        Ok(pass)
    }

    /// Takes a table through the next pass, in its own memory.
    fn advance(&mut self, table: T, limits: &Limits) -> Result<T> {
        let pass = self.next_pass(table.frontier(), limits)?;
        self.effort.work += pass.after.states();
        table.replay(&pass, &mut self.split.replayer, limits)
    }

    /// The count of the whole board, from the table of its lesser half.
    fn meet_in_middle(&mut self, lesser: &T, limits: &Limits) -> Result<UBig> {
        let passes = self.split.planner.spans().count();
        if self.passes_done == passes {
            return self.join_mirrored([lesser, lesser], limits);
        }
        // A copy of the table takes the tiles that are centred between the halves.
        let pass = self.next_pass(lesser.frontier(), limits)?;
        let mut greater = lesser.replay_beside(&pass, &mut self.split.replayer, limits)?;
        while self.passes_done < passes {
            greater = self.advance(greater, limits)?;
        }
        if greater.frontier().is_empty() {
            return Ok(UBig::ZERO);
        }
        match self.split.scheme().ending {
            ScanEnding::Halfway(_) => lesser.in_memory(|lesser| {
                greater.in_memory(|greater| self.join_halfway([lesser, greater], limits))
            }),
            _ => self.join_mirrored([lesser, &greater], limits),
        }
    }

    fn join_halfway(&mut self, tables: [&Table; 2], limits: &Limits) -> Result<UBig> {
        let cover = self.split.planner.cover();
        let complements = Complements {
            cover,
            cut: self.split.scheme().cuts(),
            from_base: self.done.base(),
            to_base: cover.rows() / 2,
        };
        let [lesser, greater] = tables.map(Table::frontier);
        let index = ComplementIndex::new(
            lesser,
            greater,
            complements,
            self.split.replayer.cpu(),
            &limits.budget,
        )?;
        self.split.replayer.join_halfway(&index, tables, limits)
    }

    fn join_mirrored(&mut self, tables: [&T; 2], limits: &Limits) -> Result<UBig> {
        let no_rows = Span {
            rows: 0,
            ..self.split.scheme().span_after(self.done)
        };
        let loads = self
            .split
            .planner
            .pass(no_rows, tables[1].frontier(), limits)?;
        T::join_mirrored(tables, &loads, &mut self.split.replayer, limits)
    }
}

impl<T: Counts> Scan for SplitScan<'_, T> {
    fn step(&mut self, limits: &Limits) -> Result<Status> {
        // A checkpoint may have been saved after the last pass.
        if !self.has_last_table() {
            let table = self.table.take().expect("the table has just been read");
            if self.is_at_middle() {
                self.result = Some(Tally::weightless(self.meet_in_middle(&table, limits)?));
                self.table = Some(table);
                return Ok(Status::Finished);
            }
            self.table = Some(self.advance(table, limits)?);
        }
        if self.has_last_table() {
            let cover = self.split.planner.cover();
            self.result = Some(self.table().in_memory(|table| Ok(table.tally(cover)))?);
        }
        Ok(Status::finished_if(self.result.is_some()))
    }

    fn progress(&self) -> f64 {
        let work_done = (self.work_done / self.split.survey().work).min(1.0);
        // Limbs lengthen as the scan goes on, so their time grows as the square of the work done.
        if self.table().format().planes > 1 {
            work_done * work_done
        } else {
            work_done
        }
    }

    fn effort(&self) -> Effort {
        self.effort
    }

    fn snapshot(&self) -> Option<&dyn Snapshot> {
        Some(self)
    }
}

impl RowByRow for SplitScan<'_> {
    fn tally_of_rows_done(&self) -> Option<Tally> {
        let cover = self.split.planner.cover();
        let tally = self.done.is_level().then(|| self.table().tally(cover))?;
        Some(tally.settled(self.ring, cover.track()))
    }
}

impl<T: Counts> Snapshot for SplitScan<'_, T> {
    fn bytes(&self) -> u64 {
        self.table().bytes()
    }

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        out.sizes([self.passes_done])?;
        self.table().save(out)
    }
}
