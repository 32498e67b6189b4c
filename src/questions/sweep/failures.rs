//! The cases that hit a limit. A sweep goes on past them, and owns up at its end.

use crate::files::results::Row;
use crate::message::message;
use crate::{Error, Result};

#[derive(Default)]
pub struct Failures {
    count: usize,
    /// Stored rows do not keep their errors, so this is the first among the cases just run.
    first: Option<Error>,
}

impl Failures {
    /// Adds the failures among stored rows. A case that failed has one row.
    pub fn add_stored<'a>(&mut self, rows: impl IntoIterator<Item = &'a Row>) {
        let failed = rows.into_iter().filter(|row| !row.record.has_finished());
        self.count += failed.count();
    }

    pub fn add(&mut self, error: Error) {
        self.count += 1;
        self.first.get_or_insert(error);
    }

    pub fn into_result(self) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        let summary = Error::size(format!("{} of the cases hit a limit", self.count));
        Err(match self.first {
            Some(first) => summary.and(message!("the first was {}", first)),
            None => summary,
        })
    }
}
