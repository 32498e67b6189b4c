//! One line of a sweep's result.

use super::check::Check;
use super::ordinal::Ordinal;
use super::record::K;
use super::tag::Tag;
use crate::files::results::Record;

#[derive(Clone, Debug)]
pub struct Row {
    /// The case's value of each parameter.
    pub values: Vec<String>,
    /// The number of copies in the tilings that this row counts, if the sweep sorts them by that.
    pub k: Option<K>,
    /// The greatest K that has a tiling, if the count is by a modulus and a triangle may need it.
    pub greatest_k: Option<u64>,
    pub record: Record,
    /// The sweep's fingerprint.
    pub job: String,
    pub check: Check,
    /// Only a shard's rows have one.
    pub tag: Option<Tag>,
}

impl Row {
    /// Makes the only row of a case, with no K.
    pub fn new(values: Vec<String>, record: Record, job: &str) -> Self {
        Self {
            values,
            k: None,
            greatest_k: None,
            record,
            job: job.into(),
            check: Check {
                row: Ordinal::ONLY,
                is_inherited: false,
            },
            tag: None,
        }
    }

    /// Gives its K, or the first of several.
    pub fn first_k(&self) -> Option<u64> {
        self.k.as_ref()?.first().copied()
    }

    /// Makes a row for each K of its record. A case with no K still has a row, so that it can be
    /// told from one that was never counted.
    pub fn parted_by_k(mut self) -> Vec<Self> {
        let counts_by_k = self.record.by.take().unwrap_or_default();
        if counts_by_k.is_empty() {
            return vec![self];
        }
        let mut rows = Vec::new();
        for (k, count) in counts_by_k {
            let mut row = self.clone();
            row.k = Some(k).filter(|k| !k.is_empty());
            row.record.count = Some(count);
            rows.push(row);
        }
        number(&mut rows);
        rows
    }
}

/// Gives each of a case's rows its place among them.
pub fn number(rows: &mut [Row]) {
    let total = rows.len();
    for (index, row) in rows.iter_mut().enumerate() {
        row.check.row = Ordinal { index, total };
    }
}
