//! Splits a sweep's file into fields, whichever its encoding, without yet asking what they mean.

use serde_json::{Map, Value};

use super::encoding::{Encoding, TEXT_GUARD};
use crate::console::json;

pub struct StoredFile {
    pub encoding: Encoding,
    /// Of the columns. There are none if no line gives them.
    pub names: Vec<String>,
    /// The lines that should be rows.
    pub lines: Vec<StoredLine>,
}

pub struct StoredLine {
    /// From 1, and not counting blank lines.
    pub number: usize,
    /// There are none if the line is not well formed.
    pub fields: Vec<String>,
}

impl StoredFile {
    pub fn parse(text: &str) -> Self {
        if text.trim_start().starts_with('{') {
            Self::parse_jsonl(text)
        } else {
            Self::parse_csv(text)
        }
    }

    fn parse_csv(text: &str) -> Self {
        // One reader serves all the lines, since making one is slow.
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut lines = (1..)
            .zip(reader.into_records())
            .map(|(number, line)| StoredLine {
                number,
                fields: line.unwrap_or_default().iter().map(unguarded).collect(),
            });
        let header = lines.next();
        Self {
            encoding: Encoding::Csv,
            names: header.map(|line| line.fields).unwrap_or_default(),
            lines: lines.collect(),
        }
    }

    /// The first object gives the names. The others must have the same, in the same order.
    fn parse_jsonl(text: &str) -> Self {
        let mut names: Option<Vec<String>> = None;
        let mut lines = Vec::new();
        let filled_lines = text.lines().filter(|line| !line.trim().is_empty());
        for (number, line) in (1..).zip(filled_lines) {
            let mut fields = Vec::new();
            if let Ok(mut object) = serde_json::from_str::<Map<String, Value>>(line) {
                json::remove_exact_fields(&mut object);
                let names = names.get_or_insert_with(|| object.keys().cloned().collect());
                if object.keys().eq(names.iter()) {
                    fields = object.values().map(json_field).collect();
                }
            }
            lines.push(StoredLine { number, fields });
        }
        Self {
            encoding: Encoding::Jsonl,
            names: names.unwrap_or_default(),
            lines,
        }
    }
}

fn unguarded(field: &str) -> String {
    field.strip_prefix(TEXT_GUARD).unwrap_or(field).into()
}

fn json_field(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
