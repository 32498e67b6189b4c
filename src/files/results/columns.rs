//! A row as fields of text, and back:
//!
//! ```text
//! PARAMETER... [k] count status engine seconds job _check [shard]
//! ```
//!
//! The parameters and `k` are the row's *key*.

use super::check::Check;
use super::record::spell_k;
use super::row::Row;
use super::tag::TagField;
use crate::files::results::{Completion, Record, Resources};
use crate::{Error, Result};

const K_COLUMN: &str = "k";
pub const SECONDS_COLUMN: &str = "seconds";
const RESULT_COLUMNS: [&str; 5] = ["count", "status", "engine", SECONDS_COLUMN, "job"];
/// No parameter can have this name, since none starts with `_`.
pub const CHECK_COLUMN: &str = "_check";
pub const TAG_COLUMN: &str = "shard";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    pub parameters: Vec<String>,
    pub has_k: bool,
    pub has_tag: bool,
}

impl Columns {
    /// Gives the columns of a shard whose names begin with those of this many parameters.
    pub fn of_shard(names: &[String], parameter_count: usize) -> Option<Self> {
        let (parameters, others) = names.split_at_checked(parameter_count)?;
        Some(Self {
            parameters: parameters.to_vec(),
            has_k: others.first()? == K_COLUMN,
            has_tag: true,
        })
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
            Some(name) => Err(Error::input(format!(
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
        names.push(CHECK_COLUMN.into());
        if self.has_tag {
            names.push(TAG_COLUMN.into());
        }
        names
    }

    pub fn key_fields(&self, row: &Row) -> Vec<String> {
        let mut fields = row.values.clone();
        if self.has_k {
            fields.push(row.k.as_ref().map(spell_k).unwrap_or_default());
        }
        fields
    }

    /// Writes a row as fields. Whatever it lacks is an empty field.
    pub fn fields(&self, row: &Row) -> Vec<String> {
        let record = &row.record;
        let key = self.key_fields(row);
        let count = record.count.clone().unwrap_or_default();
        let answer = vec![count, record.status.name().into()];
        let resources = vec![record.engine.clone(), format!("{:.6}", record.seconds)];
        let job = vec![row.job.clone()];
        // The engine and the time are no results, and a spreadsheet may write the time anew.
        let check = row.check.to_field(key.iter().chain(&answer).chain(&job));
        let parts = [key, answer, resources, job, vec![check]];
        let mut fields: Vec<_> = parts.into_iter().flatten().collect();
        if let Some(tag) = row.tag.filter(|_| self.has_tag) {
            let field = TagField {
                tag,
                parameters: self.parameters.len(),
                greatest_k: row.greatest_k,
            };
            fields.push(field.to_text(&[self.names(), fields.clone()].concat()));
        }
        fields
    }

    /// Undoes [`Self::fields`]. It gives `None` if the fields are no row, or fail a checksum.
    pub fn parse_row(&self, fields: &[String]) -> Option<Row> {
        let checked_from = fields.len().checked_sub(1 + usize::from(self.has_tag))?;
        let (results, checks) = fields.split_at(checked_from);
        let mut row = self.parse_results(results)?;
        row.check = Check::parse(&checks[0])?;
        if let Some(field) = checks.get(1) {
            let field = TagField::parse(field)?;
            row.tag = Some(field.tag);
            row.greatest_k = field.greatest_k;
        }
        self.fields(&row).ends_with(checks).then_some(row)
    }

    /// Gives the parameters' values and the job, which say whose row it is even if the rest is
    /// damaged.
    pub fn owner_of<'a>(&self, fields: &'a [String]) -> Option<(&'a [String], &'a str)> {
        let job = fields.get(self.key_names().len() + RESULT_COLUMNS.len() - 1)?;
        Some((&fields[..self.parameters.len()], job))
    }

    /// Reads the fields up to the job.
    pub fn parse_results(&self, fields: &[String]) -> Option<Row> {
        let (key, [count, status, engine, seconds, job]) = fields.split_last_chunk()?;
        let (values, rest_of_key) = key.split_at_checked(self.parameters.len())?;
        let k = match rest_of_key {
            [] if !self.has_k => None,
            [k] if self.has_k && k.is_empty() => None,
            [k] if self.has_k => {
                let numbers = k.split(' ').map(|number| digits_of(number)?.parse().ok());
                Some(numbers.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        let record = parse_record(count, status, engine, seconds)?;
        Some(Row {
            k,
            ..Row::new(values.to_vec(), record, job)
        })
    }
}

fn parse_record(count: &str, status: &str, engine: &str, seconds: &str) -> Option<Record> {
    let status = Completion::from_name(status)?;
    let count = match status {
        Completion::Ok => Some(digits_of(count)?.into()),
        Completion::Timeout | Completion::Memory | Completion::Size if count.is_empty() => None,
        _ => return None,
    };
    // A spreadsheet that puts semicolons between fields writes a decimal comma.
    let seconds: f64 = seconds.replace(',', ".").parse().ok()?;
    if !seconds.is_finite() {
        return None;
    }
    Some(Record {
        status,
        count,
        by: None,
        subgroups: None,
        engine: engine.into(),
        seconds,
        resources: Resources::default(),
    })
}

/// Gives the digits of a whole number. pandas writes `7.0` for 7 in a column that has an empty
/// field.
fn digits_of(number: &str) -> Option<&str> {
    let of_float = number.strip_suffix(".0");
    let exact = of_float.filter(|digits| digits.len() <= f64::DIGITS as usize);
    let digits = exact.unwrap_or(number);
    let is_decimal = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_decimal.then_some(digits)
}
