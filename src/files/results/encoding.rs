//! Rows as CSV and as JSON Lines, the two formats that can be read back.

use serde_json::{Map, Value};

use super::columns::{Columns, SECONDS_COLUMN};
use super::row::Row;
use crate::files::text::json;

/// Put before a field of CSV, this makes a spreadsheet take it as text.
pub const TEXT_GUARD: char = '\'';
/// A spreadsheet runs a field that starts with one of these as a formula.
const FORMULA_STARTS: [char; 5] = ['=', '+', '-', '@', '\t'];
/// Each line has a writer of its own, so its buffer is made to suit one line.
const CSV_BUFFER_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Csv,
    Jsonl,
}

impl Encoding {
    /// Gives all that comes before the first row.
    pub fn header(self, columns: &Columns) -> String {
        match self {
            Self::Csv => csv_line(&columns.names()),
            Self::Jsonl => String::new(),
        }
    }

    /// Gives the text with which every file with these columns begins.
    pub fn opening(self, columns: &Columns) -> String {
        match self {
            Self::Csv => self.header(columns),
            Self::Jsonl => format!("{{\"{}\":", columns.names()[0]),
        }
    }

    /// Writes the row, with its line break.
    pub fn line(self, columns: &Columns, row: &Row) -> String {
        let fields = columns.fields(row);
        match self {
            Self::Csv => {
                let fields: Vec<_> = fields.into_iter().map(guarded).collect();
                csv_line(&fields)
            }
            Self::Jsonl => json_line(columns, fields),
        }
    }
}

fn csv_line(fields: &[String]) -> String {
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(CSV_BUFFER_BYTES)
        .from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(fields);
    let bytes = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Keeps a spreadsheet from running the field. One that starts with the guard is guarded too, so
/// that guarding can be undone.
fn guarded(field: String) -> String {
    let start = field.trim_start_matches(' ');
    let is_risky = start.starts_with(FORMULA_STARTS) || start.starts_with(TEXT_GUARD);
    if is_risky && !is_integer(&field) {
        format!("{TEXT_GUARD}{field}")
    } else {
        field
    }
}

/// Whole numbers in the key, and the time, are JSON numbers. A count is a string, since many
/// readers would round it.
fn json_line(columns: &Columns, fields: Vec<String>) -> String {
    let key_length = columns.key_names().len();
    let mut object = Map::new();
    for (column, (name, field)) in columns.names().into_iter().zip(fields).enumerate() {
        let is_number = if column < key_length {
            is_integer(&field)
        } else {
            name == SECONDS_COLUMN
        };
        let value = if field.is_empty() {
            Value::Null
        } else if is_number {
            field.parse().map_or(Value::Null, Value::Number)
        } else {
            Value::String(field)
        };
        object.insert(name, value);
    }
    // A shard is for `merge` alone.
    if !columns.has_tag {
        json::add_exact_fields(&mut object);
    }
    format!("{}\n", Value::Object(object))
}

/// Says whether the text would come back unchanged from being a number, as `007` and `+1` would
/// not.
fn is_integer(text: &str) -> bool {
    text.parse::<i64>()
        .is_ok_and(|number| number.to_string() == text)
}
