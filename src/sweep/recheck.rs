//! `--resume --verify`: counts again the cases that a file has only inherited.
//!
//! A stored row stays until its case has been counted, so a run that is stopped loses none.

use std::io;
use std::time::Instant;

use super::definition::{Attempt, Sweep};
use super::encoding::Encoding;
use super::failures::Failures;
use super::kept::KeptRows;
use super::resume::{self, Resumed};
use super::row::Row;
use super::runner::Runner;
use crate::Result;
use crate::console::output::cannot_write;
use crate::console::progress::{self, Progress};
use crate::files::atomic::OutputFile;
use crate::files::stored::Pace;

pub struct Recheck<'a> {
    pub sweep: &'a Sweep,
    pub file: &'a mut OutputFile,
    pub file_name: &'a str,
    pub encoding: Encoding,
    pub failures: &'a mut Failures,
}

impl Recheck<'_> {
    /// The file may lack the last results, so the caller must write it again.
    pub fn run(mut self, stored: &mut Resumed, progress: Progress) -> Result<()> {
        let mut cases = self.sweep.cases.clone();
        cases.retain(|case| stored.inherited.contains(&case.number));
        if cases.is_empty() {
            return Ok(());
        }
        let runner = Runner::new(self.sweep, &cases);
        let mut pace = Pace::new();
        let mut receive = |batch: Vec<Attempt>| {
            for attempt in batch {
                self.replace(attempt, &mut stored.rows)?;
            }
            if pace.is_due(0) {
                let started = Instant::now();
                resume::rewrite(
                    self.file,
                    self.encoding,
                    &self.sweep.columns,
                    &mut stored.rows,
                )
                .map_err(cannot_write(self.file_name))?;
                pace.record_save(0, started.elapsed());
            }
            Ok(())
        };
        let run = || runner.run(|batch| progress::aside(|| receive(batch)));
        progress.follow(|| runner.fraction_done(), run)
    }

    fn replace(&mut self, attempt: Attempt, stored: &mut KeptRows) -> Result<()> {
        let in_case = self.sweep.parameters.in_case(attempt.case);
        let rows = self.sweep.rows(&attempt).map_err(&in_case)?;
        match attempt.result {
            Ok(_) => {
                let replaced = self.replace_rows(attempt.case, &rows, stored);
                replaced.map_err(cannot_write(self.file_name))?;
            }
            Err(limit) => {
                let limit = limit.and("its stored count stays, unchecked");
                self.failures.add(in_case(limit));
            }
        }
        Ok(())
    }

    fn replace_rows(&self, case: usize, rows: &[Row], stored: &mut KeptRows) -> io::Result<()> {
        let old_rows = stored.rows_of(case)?;
        let answer = |row: &Row| (row.k, row.record.count.clone());
        if !old_rows.iter().map(answer).eq(rows.iter().map(answer)) {
            let case = self.sweep.parameters.describe(case);
            let remark = format!("{case}: the stored count was wrong, and is replaced");
            self.sweep.host.note(&remark);
        }
        stored.remove(case);
        rows.iter().try_for_each(|row| stored.add(case, row))
    }
}
