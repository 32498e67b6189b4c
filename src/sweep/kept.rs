//! The rows of some cases, kept to be put in order or plotted.

use std::collections::BTreeMap;
use std::io;

use super::columns::Columns;
use super::row::Row;
use super::spool::{Slot, Spool};

pub struct KeptRows {
    columns: Columns,
    spool: Spool,
    /// By number.
    cases: BTreeMap<usize, KeptCase>,
}

#[derive(Default)]
struct KeptCase {
    /// At least one.
    rows: Vec<Slot>,
    last_k: Option<u64>,
}

impl KeptRows {
    pub fn new(columns: &Columns) -> Self {
        Self {
            columns: columns.clone(),
            spool: Spool::new(),
            cases: BTreeMap::new(),
        }
    }

    pub fn has_case(&self, case: usize) -> bool {
        self.cases.contains_key(&case)
    }

    pub fn last_case(&self) -> Option<usize> {
        self.cases.keys().next_back().copied()
    }

    /// The rows of a case have rising values of K, so one with no K has only one row.
    pub fn may_add(&self, case: usize, row: &Row) -> bool {
        self.cases.get(&case).is_none_or(|kept| kept.last_k < row.k)
    }

    pub fn add(&mut self, case: usize, row: &Row) -> io::Result<()> {
        let slot = self.spool.put(&self.columns.fields(row))?;
        let kept = self.cases.entry(case).or_default();
        // Most cases have one row, and a list would otherwise start with room for four.
        kept.rows.reserve_exact(usize::from(kept.rows.is_empty()));
        kept.rows.push(slot);
        kept.last_k = row.k;
        Ok(())
    }

    pub fn remove(&mut self, case: usize) {
        self.cases.remove(&case);
    }

    /// Of a case that is here.
    pub fn rows_of(&mut self, case: usize) -> io::Result<Vec<Row>> {
        let read = |slot| {
            let row = self.columns.parse_row(&self.spool.get(slot)?);
            row.ok_or_else(|| io::Error::other("a temporary file was damaged"))
        };
        self.cases[&case].rows.iter().map(read).collect()
    }

    /// In order of number.
    pub fn for_each_case(
        &mut self,
        mut visit: impl FnMut(&[Row]) -> io::Result<()>,
    ) -> io::Result<()> {
        let cases: Vec<_> = self.cases.keys().copied().collect();
        cases
            .into_iter()
            .try_for_each(|case| visit(&self.rows_of(case)?))
    }
}
