//! A sweep whose rows go to a function, and not to a file.

use super::definition::{Attempt, Sweep};
use super::failures::Failures;
use super::row::Row;
use super::runner::Runner;
use crate::Result;

/// `visit` gets each row with the number of its case, in the order in which the cases finish. The
/// cases that hit a limit are owned up to in a note.
pub fn visit_rows(sweep: &Sweep, runner: &Runner, mut visit: impl FnMut(usize, Row)) -> Result<()> {
    let mut failures = Failures::default();
    let mut receive = |attempt: Attempt| {
        let in_case = sweep.parameters.in_case(attempt.case);
        for row in sweep.rows(&attempt).map_err(&in_case)? {
            visit(attempt.case, row);
        }
        if let Err(limit) = attempt.result {
            failures.add(in_case(limit));
        }
        Ok(())
    };
    // A fatal error must not cost the finished cases that came with it.
    runner.run(|batch| {
        batch
            .into_iter()
            .map(&mut receive)
            .fold(Ok(()), Result::and)
    })?;
    if let Err(summary) = failures.into_result() {
        sweep.host.note(&summary.to_string());
    }
    Ok(())
}
