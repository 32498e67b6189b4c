//! Takes results in the order in which they finish, and writes them in order of case.

use std::collections::BTreeMap;

use super::report::SweepReport;
use crate::CaseResult;
use crate::cli::terminal::output::note;
use crate::files::output::cannot_write;
use crate::files::results::KeptRows;
use crate::files::results::RowWriter;
use crate::questions::sweep::Case;
use crate::questions::sweep::Failures;
use crate::{Error, Result};

pub struct Collector<'a> {
    report: &'a SweepReport,
    writer: RowWriter,
    /// What messages call the writer's file.
    file_name: &'a str,
    /// The cases that are still to be written, in order.
    due: &'a [Case],
    /// Results that came before their turn, by case.
    early: BTreeMap<usize, CaseResult>,
    failures: &'a mut Failures,
    /// Where rows go once they are written, if they will be needed again.
    kept: Option<&'a mut KeptRows>,
}

impl<'a> Collector<'a> {
    pub fn new(
        report: &'a SweepReport,
        due: &'a [Case],
        writer: RowWriter,
        file_name: &'a str,
        failures: &'a mut Failures,
    ) -> Self {
        Self {
            report,
            writer,
            file_name,
            due,
            early: BTreeMap::new(),
            failures,
            kept: None,
        }
    }

    pub fn keep_rows_in(&mut self, rows: &'a mut KeptRows) {
        self.kept = Some(rows);
    }

    /// Writes every case whose turn has come. Fails at one with a fatal error.
    pub fn receive(&mut self, batch: Vec<CaseResult>) -> Result<()> {
        for counted in batch {
            self.early.insert(counted.case, counted);
        }
        while let Some(counted) = self.take_next_due() {
            self.write(counted)?;
        }
        self.writer.flush().map_err(cannot_write(self.file_name))
    }

    /// Completes the output, even if the run was cut short.
    pub fn finish(mut self) -> Result<()> {
        let finished = self.writer.finish();
        if let Some(error) = self.early_fatal_error() {
            return Err(error.clone());
        }
        let remarks = finished.map_err(cannot_write(self.file_name))?;
        remarks.into_iter().for_each(note);
        Ok(())
    }

    /// A fatal error may have come out of turn and stopped the cases before it, so that its own
    /// turn never came.
    fn early_fatal_error(&self) -> Option<&Error> {
        self.early
            .values()
            .filter_map(|counted| counted.result.as_ref().err())
            .find(|error| !error.is_limit())
    }

    fn take_next_due(&mut self) -> Option<CaseResult> {
        let (next, later) = self.due.split_first()?;
        let counted = self.early.remove(&next.number)?;
        self.due = later;
        Some(counted)
    }

    fn write(&mut self, counted: CaseResult) -> Result<()> {
        let report = self.report;
        let case = counted.case;
        let in_case = report.sweep.parameters.in_case(case);

        let rows = report.rows(&counted).map_err(&in_case)?;
        if let Err(limit) = counted.result {
            self.failures.add(in_case(limit));
        }
        for row in &rows {
            let mut written = self.writer.write(row);
            if let Some(kept) = &mut self.kept {
                written = written.and_then(|()| kept.add(case, row));
            }
            written.map_err(cannot_write(self.file_name))?;
        }
        Ok(())
    }
}
