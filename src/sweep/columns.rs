//! A row as fields of text, and back:
//!
//! ```text
//! PARAMETER... [k] count status engine seconds job [shard]
//! ```
//!
//! The parameters and `k` are the row's *key*.

use super::row::Row;
use super::tag::Tag;
use crate::Result;
use crate::console::errors::bad_input;
use crate::record::{Effort, Record, Status};

const K_COLUMN: &str = "k";
pub const SECONDS_COLUMN: &str = "seconds";
const RESULT_COLUMNS: [&str; 5] = ["count", "status", "engine", SECONDS_COLUMN, "job"];
pub const TAG_COLUMN: &str = "shard";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    pub parameters: Vec<String>,
    pub has_k: bool,
    pub has_tag: bool,
}

impl Columns {
    /// The columns of a shard, from their names and the fields of one of its rows.
    pub fn of_shard(names: &[String], fields: &[String]) -> Option<Self> {
        let (_, parameter_count) = Tag::parse(fields.last()?)?;
        let (parameters, others) = names.split_at_checked(parameter_count)?;
        let columns = Self {
            parameters: parameters.to_vec(),
            has_k: others.first()? == K_COLUMN,
            has_tag: true,
        };
        (columns.names() == names).then_some(columns)
    }

    /// Refuses a parameter that is called as a column of the results is.
    pub fn check_names(&self) -> Result<()> {
        let is_taken = |name: &&String| match name.as_str() {
            K_COLUMN => self.has_k,
            // Even with no --shard, so that any sweep can be sharded later.
            TAG_COLUMN => true,
            name => RESULT_COLUMNS.contains(&name),
        };
        match self.parameters.iter().find(is_taken) {
            Some(name) => Err(bad_input(format!(
                "-p {name}: that is the name of a result column; choose another"
            ))),
            None => Ok(()),
        }
    }

    pub fn key_names(&self) -> Vec<String> {
        let mut names = self.parameters.clone();
        if self.has_k {
            names.push(K_COLUMN.into());
        }
        names
    }

    pub fn names(&self) -> Vec<String> {
        let mut names = self.key_names();
        names.extend(RESULT_COLUMNS.map(String::from));
        if self.has_tag {
            names.push(TAG_COLUMN.into());
        }
        names
    }

    pub fn key_fields(&self, row: &Row) -> Vec<String> {
        let mut fields = row.values.clone();
        if self.has_k {
            fields.push(row.k.map(|k| k.to_string()).unwrap_or_default());
        }
        fields
    }

    /// What a row lacks is an empty field.
    pub fn fields(&self, row: &Row) -> Vec<String> {
        let record = &row.record;
        let mut fields = self.key_fields(row);
        fields.extend([
            record.count.clone().unwrap_or_default(),
            record.status.name().into(),
            record.engine.clone(),
            format!("{:.6}", record.seconds),
            row.job.clone(),
        ]);
        if self.has_tag
            && let Some(tag) = row.tag
        {
            fields.push(tag.to_field(self.parameters.len(), &self.names(), &fields));
        }
        fields
    }

    /// The inverse of [`Self::fields`]. `None` if the fields are no row, or fail their checksum.
    pub fn parse_row(&self, fields: &[String]) -> Option<Row> {
        if !self.has_tag {
            return self.parse_untagged_row(fields);
        }
        let (tag_field, other_fields) = fields.split_last()?;
        let (tag, _) = Tag::parse(tag_field)?;
        let mut row = self.parse_untagged_row(other_fields)?;
        row.tag = Some(tag);
        let is_intact = self.fields(&row).last() == Some(tag_field);
        is_intact.then_some(row)
    }

    fn parse_untagged_row(&self, fields: &[String]) -> Option<Row> {
        let (key, [count, status, engine, seconds, job]) = fields.split_last_chunk()?;
        let (values, rest_of_key) = key.split_at_checked(self.parameters.len())?;
        let k = match rest_of_key {
            [] if !self.has_k => None,
            [k] if self.has_k && k.is_empty() => None,
            [k] if self.has_k => Some(k.parse().ok()?),
            _ => return None,
        };
        Some(Row {
            values: values.to_vec(),
            k,
            record: parse_record(count, status, engine, seconds)?,
            job: job.clone(),
            tag: None,
        })
    }
}

fn parse_record(count: &str, status: &str, engine: &str, seconds: &str) -> Option<Record> {
    let status = Status::from_name(status)?;
    let count = match status {
        Status::Ok if is_decimal(count) => Some(count.into()),
        Status::Timeout | Status::Memory | Status::Size if count.is_empty() => None,
        _ => return None,
    };
    let seconds: f64 = seconds.parse().ok()?;
    if !seconds.is_finite() {
        return None;
    }
    Some(Record {
        status,
        count,
        by: None,
        engine: engine.into(),
        seconds,
        effort: Effort::default(),
    })
}

fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
