//! The last field of a shard's row, which says where the row belongs and shows any damage:
//!
//! ```text
//! v1:SHARD/SHARDS:CASE/CASES:ROW/ROWS:PARAMETERS:CHECKSUM
//! ```

use std::fmt;

const VERSION: &str = "v1";

/// One of `total` things, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub index: usize,
    pub total: usize,
}

impl Place {
    fn parse(text: &str) -> Option<Self> {
        let (index, total) = text.split_once('/')?;
        let index = index.parse().ok()?;
        let total = total.parse().ok()?;
        (index < total).then_some(Self { index, total })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.total)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub shard: Place,
    /// Among all the sweep's cases, not only the shard's.
    pub case: Place,
    /// Among the rows of its case.
    pub row: Place,
}

impl Tag {
    /// The tag as a field. Its checksum covers the names of the columns, the row's other fields and
    /// the rest of the tag.
    ///
    /// It holds the number of parameters because the names alone do not tell a last parameter `k`
    /// from the column `k` of `--by`.
    pub fn to_field(self, parameters: usize, names: &[String], other_fields: &[String]) -> String {
        let Self { shard, case, row } = self;
        let body = format!("{VERSION}:{shard}:{case}:{row}:{parameters}");
        let mut covered = [names, other_fields].concat();
        covered.push(body.clone());
        let checksum = crc32fast::hash(covered.join("\n").as_bytes());
        format!("{body}:{checksum:08x}")
    }

    /// The tag in a field, and the number of parameters. To check the checksum, write the field
    /// again and compare.
    pub fn parse(field: &str) -> Option<(Self, usize)> {
        let parts: Vec<_> = field.split(':').collect();
        let [VERSION, shard, case, row, parameters, _checksum] = parts[..] else {
            return None;
        };
        let tag = Self {
            shard: Place::parse(shard)?,
            case: Place::parse(case)?,
            row: Place::parse(row)?,
        };
        Some((tag, parameters.parse().ok()?))
    }
}
