//! One line of a sweep's result.

use super::tag::Tag;
use crate::record::Record;

#[derive(Clone, Debug)]
pub struct Row {
    /// The case's value of each parameter.
    pub values: Vec<String>,
    /// With `--by` or `--fewest`, the number of copies in the tilings that this row counts.
    pub k: Option<u64>,
    pub record: Record,
    /// The sweep's fingerprint.
    pub job: String,
    /// Only a shard's rows have one.
    pub tag: Option<Tag>,
}

impl Row {
    /// The rows of a case: one for each K. A case with no K still has a row, so that it can be told
    /// from one that was never counted.
    pub fn all_of_case(values: Vec<String>, mut record: Record, job: &str) -> Vec<Self> {
        let counts_by_k = record.by.take().unwrap_or_default();
        let whole = Self {
            values,
            k: None,
            record,
            job: job.into(),
            tag: None,
        };
        if counts_by_k.is_empty() {
            return vec![whole];
        }
        let mut rows = Vec::new();
        for (k, count) in counts_by_k {
            let mut row = whole.clone();
            row.k = Some(k);
            row.record.count = Some(count);
            rows.push(row);
        }
        rows
    }
}
