//! The rows of some cases, kept to be put in order or plotted.

use std::collections::BTreeMap;
use std::io;

use super::columns::Columns;
use super::record::K;
use super::row::{self, Row};
use super::spool::{Slot, Spool};

pub struct KeptRows {
    columns: Columns,
    spool: Spool,
    /// The cases by number, each with its rows in order of K.
    cases: BTreeMap<usize, KeptCase>,
}

/// It has at least one row.
type KeptCase = Vec<KeptRow>;

struct KeptRow {
    k: Option<K>,
    /// The number of rows that it says its case has.
    claimed_rows: usize,
    slot: Slot,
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

    /// A case has one row for each K, and only one if that has no K.
    pub fn may_add(&self, case: usize, row: &Row) -> bool {
        self.cases.get(&case).is_none_or(|kept| {
            let is_new = kept.binary_search_by(|other| other.k.cmp(&row.k)).is_err();
            is_new && row.k.is_some() && kept[0].k.is_some()
        })
    }

    pub fn add(&mut self, case: usize, row: &Row) -> io::Result<()> {
        let added = KeptRow {
            k: row.k.clone(),
            claimed_rows: row.check.row.total,
            slot: self.spool.put(&self.columns.fields(row))?,
        };
        let kept = self.cases.entry(case).or_default();
        // Most cases have one row, and a list would otherwise start with room for four.
        kept.reserve_exact(usize::from(kept.is_empty()));
        kept.insert(kept.partition_point(|other| other.k < row.k), added);
        Ok(())
    }

    /// Gives the cases that have another number of rows than their rows say.
    pub fn cases_with_rows_missing(&self) -> impl Iterator<Item = usize> {
        let lacks_rows = |rows: &KeptCase| rows.iter().any(|row| row.claimed_rows != rows.len());
        let cases = self.cases.iter();
        cases.filter_map(move |(&case, rows)| lacks_rows(rows).then_some(case))
    }

    pub fn remove(&mut self, case: usize) {
        self.cases.remove(&case);
    }

    /// Sets the greatest K in the rows of a case, which must be here.
    pub fn set_greatest_k(&mut self, case: usize, k: u64) -> io::Result<()> {
        let rows = self.rows_of(case)?;
        self.remove(case);
        for mut row in rows {
            row.greatest_k = Some(k);
            self.add(case, &row)?;
        }
        Ok(())
    }

    /// Reads back the rows of a case, which must be here.
    pub fn rows_of(&mut self, case: usize) -> io::Result<Vec<Row>> {
        let read = |kept: &KeptRow| {
            let row = self.columns.parse_row(&self.spool.get(&kept.slot)?);
            row.ok_or_else(|| io::Error::other("a temporary file was damaged"))
        };
        let rows: io::Result<Vec<_>> = self.cases[&case].iter().map(read).collect();
        let mut rows = rows?;
        row::number(&mut rows);
        Ok(rows)
    }

    /// Visits the rows of each case, in order of number.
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
