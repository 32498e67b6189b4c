//! The versions of a sweep's file, and how the first is read.
//!
//! Version 1 has no column `_check`. The tag of its shards is:
//!
//! ```text
//! v1:SHARD/SHARDS:CASE/CASES:ROW/ROWS:PARAMETERS:CHECKSUM
//! ```

use super::check::with_checksum;
use super::columns::{CHECK_COLUMN, Columns};
use super::ordinal::Ordinal;
use super::row::Row;
use super::tag::{Tag, TagField};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    First,
    Current,
}

impl Version {
    /// Finds the version in which these columns have these names, if there is one.
    pub fn of(columns: &Columns, names: &[String]) -> Option<Self> {
        let all = [Self::Current, Self::First];
        all.into_iter().find(|it| it.names(columns) == names)
    }

    /// Finds the columns and the version of a shard, from its names and the fields of one of its
    /// rows.
    pub fn of_shard(names: &[String], fields: &[String]) -> Option<(Columns, Self)> {
        let tag = fields.last()?;
        let parameters = match TagField::parse(tag) {
            Some(field) => field.parameters,
            None => FirstTag::parse(tag)?.parameters,
        };
        let columns = Columns::of_shard(names, parameters)?;
        let version = Self::of(&columns, names)?;
        Some((columns, version))
    }

    fn names(self, columns: &Columns) -> Vec<String> {
        let mut names = columns.names();
        names.retain(|name| self == Self::Current || name != CHECK_COLUMN);
        names
    }

    /// Says whether a row says how many others its case has.
    pub fn numbers_rows(self, columns: &Columns) -> bool {
        self == Self::Current || columns.has_tag
    }

    /// Reads a row. It gives `None` if the fields are no row, or fail a checksum.
    pub fn parse_row(self, columns: &Columns, fields: &[String]) -> Option<Row> {
        if self == Self::Current {
            return columns.parse_row(fields);
        }
        let mut row = if columns.has_tag {
            parse_first_tagged_row(columns, fields)?
        } else {
            columns.parse_results(fields)?
        };
        row.check.is_inherited = true;
        Some(row)
    }
}

fn parse_first_tagged_row(columns: &Columns, fields: &[String]) -> Option<Row> {
    let (tag_field, results) = fields.split_last()?;
    let first_tag = FirstTag::parse(tag_field)?;
    let mut row = columns.parse_results(results)?;
    row.tag = Some(first_tag.tag);
    row.check.row = first_tag.row;

    // The checksum is of the fields as they were written, which JSON may spell otherwise.
    let mut covered = Version::First.names(columns);
    covered.extend(columns.fields(&row).into_iter().take(results.len()));
    let (body, _) = tag_field.rsplit_once(':')?;
    (with_checksum(body.into(), &covered) == *tag_field).then_some(row)
}

struct FirstTag {
    tag: Tag,
    row: Ordinal,
    parameters: usize,
}

impl FirstTag {
    fn parse(field: &str) -> Option<Self> {
        let ["v1", shard, case, row, parameters, _] = Vec::from_iter(field.split(':'))[..] else {
            return None;
        };
        let tag = Tag {
            shard: Ordinal::parse(shard)?,
            case: Ordinal::parse(case)?,
            k_values: None,
        };
        Some(Self {
            tag,
            row: Ordinal::parse(row)?,
            parameters: parameters.parse().ok()?,
        })
    }
}
