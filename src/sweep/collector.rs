//! Takes results in the order in which they finish, and writes them in order of case.

use std::collections::BTreeMap;

use super::case::Case;
use super::definition::{Attempt, Sweep};
use super::failures::Failures;
use super::kept::KeptRows;
use super::writer::RowWriter;
use crate::console::output::cannot_write;
use crate::record::is_limit;
use crate::{Error, Result};

pub struct Collector<'a> {
    sweep: &'a Sweep,
    writer: RowWriter,
    /// What messages call the writer's file.
    file_name: &'a str,
    /// The cases that are still to be written, in order.
    due: &'a [Case],
    /// Results that came before their turn, by case.
    early: BTreeMap<usize, Attempt>,
    failures: &'a mut Failures,
    /// Where rows go once they are written, if they will be needed again.
    kept: Option<&'a mut KeptRows>,
}

impl<'a> Collector<'a> {
    pub fn new(
        sweep: &'a Sweep,
        due: &'a [Case],
        writer: RowWriter,
        file_name: &'a str,
        failures: &'a mut Failures,
    ) -> Self {
        Self {
            sweep,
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
    pub fn receive(&mut self, batch: Vec<Attempt>) -> Result<()> {
        for attempt in batch {
            self.early.insert(attempt.case, attempt);
        }
        while let Some(attempt) = self.take_next_due() {
            self.write(attempt)?;
        }
        self.writer.flush().map_err(cannot_write(self.file_name))
    }

    /// Completes the output, even if the run was cut short.
    pub fn finish(mut self) -> Result<()> {
        let finished = self.writer.finish();
        if let Some(error) = self.early_fatal_error() {
            return Err(error.clone());
        }
        finished.map_err(cannot_write(self.file_name))
    }

    /// A fatal error may have come out of turn and stopped the cases before it, so that its own
    /// turn never came.
    fn early_fatal_error(&self) -> Option<&Error> {
        self.early
            .values()
            .filter_map(|attempt| attempt.result.as_ref().err())
            .find(|error| !is_limit(error))
    }

    fn take_next_due(&mut self) -> Option<Attempt> {
        let (next, later) = self.due.split_first()?;
        let attempt = self.early.remove(&next.number)?;
        self.due = later;
        Some(attempt)
    }

    fn write(&mut self, attempt: Attempt) -> Result<()> {
        let sweep = self.sweep;
        let case = attempt.case;
        let in_case = sweep.parameters.in_case(case);

        let rows = sweep.rows(&attempt).map_err(&in_case)?;
        if let Err(limit) = attempt.result {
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
