//! `--resume --verify`: counts again the cases that a file has only inherited.
//!
//! A stored row stays until its case has been counted, so a run that is stopped loses none.

use std::io;
use std::time::Instant;

use super::report::SweepReport;
use super::resume::{self, Resumed};
use crate::CaseResult;
use crate::Result;
use crate::cli::terminal::progress::{self, Progress};
use crate::files::atomic::OutputFile;
use crate::files::output::cannot_write;
use crate::files::results::Encoding;
use crate::files::results::KeptRows;
use crate::files::results::Row;
use crate::files::stored::Pace;
use crate::questions::sweep::Failures;

pub struct Recheck<'a> {
    pub report: &'a SweepReport,
    pub file: &'a mut OutputFile,
    pub file_name: &'a str,
    pub encoding: Encoding,
    pub failures: &'a mut Failures,
}

impl Recheck<'_> {
    /// The file may lack the last results, so the caller must write it again.
    pub fn run(mut self, stored: &mut Resumed, progress: Progress) -> Result<()> {
        let mut cases = self.report.sweep.cases.clone();
        cases.retain(|case| stored.inherited.contains(&case.number));
        if cases.is_empty() {
            return Ok(());
        }
        let sweep = &self.report.sweep;
        let mut pace = Pace::new();
        let mut receive = |batch: Vec<CaseResult>| {
            for counted in batch {
                self.replace(counted, &mut stored.rows)?;
            }
            if pace.is_due(0) {
                let started = Instant::now();
                resume::rewrite(
                    self.file,
                    self.encoding,
                    &self.report.columns,
                    &mut stored.rows,
                )
                .map_err(cannot_write(self.file_name))?;
                pace.record_save(0, started.elapsed());
            }
            Ok(())
        };
        let run = || sweep.count(&cases, |batch| progress::aside(|| receive(batch)));
        progress.follow(|| sweep.fraction_done(), run)
    }

    fn replace(&mut self, counted: CaseResult, stored: &mut KeptRows) -> Result<()> {
        let in_case = self.report.sweep.parameters.in_case(counted.case);
        let rows = self.report.rows(&counted).map_err(&in_case)?;
        match counted.result {
            Ok(_) => {
                let replaced = self.replace_rows(counted.case, &rows, stored);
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
        let answer = |row: &Row| (row.k.clone(), row.record.count.clone());
        if !old_rows.iter().map(answer).eq(rows.iter().map(answer)) {
            let case = self.report.sweep.parameters.describe(case);
            let remark = format!("{case}: the stored count was wrong, and is replaced");
            self.report.sweep.note(remark);
        }
        stored.remove(case);
        rows.iter().try_for_each(|row| stored.add(case, row))
    }
}
