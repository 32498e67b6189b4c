//! Splits a sweep's file into fields, whichever its encoding, without yet asking what they mean.

use std::io::BufRead;

use serde_json::{Map, Value};

use super::encoding::{Encoding, TEXT_GUARD};
use crate::files::text::json;

pub struct StoredFile<'a> {
    pub encoding: Encoding,
    /// The names of the columns. There are none if no line gives them.
    pub names: Vec<String>,
    /// The lines that should be rows, which are read as they are asked for.
    pub lines: Box<dyn Iterator<Item = StoredLine> + 'a>,
}

pub struct StoredLine {
    /// The line's number from 1, not counting blank lines.
    pub number: usize,
    /// There are none if the line is not well formed.
    pub fields: Vec<String>,
}

impl<'a> StoredFile<'a> {
    /// A failure to read is the end of the lines, so the caller must watch for one.
    pub fn parse(mut text: impl BufRead + 'a) -> Self {
        let start = text.fill_buf().unwrap_or_default();
        if start.trim_ascii_start().starts_with(b"{") {
            Self::parse_jsonl(text)
        } else {
            // A spreadsheet may have saved the file again with its own delimiter. No column's name
            // has one in it.
            let mut delimiters = start.iter().copied().filter(|it| b",;\t".contains(it));
            let delimiter = delimiters.next().unwrap_or(b',');
            Self::parse_csv(text, delimiter)
        }
    }

    fn parse_csv(text: impl BufRead + 'a, delimiter: u8) -> Self {
        // One reader serves all the lines, since making one is slow.
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text);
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
            lines: Box::new(lines),
        }
    }

    /// The first object gives the names. The others must have the same, in the same order.
    fn parse_jsonl(text: impl BufRead + 'a) -> Self {
        let filled_lines = text
            .lines()
            .map_while(Result::ok)
            .filter(|line| !line.trim().is_empty());
        let mut objects = filled_lines.map(|line| parse_object(&line)).peekable();
        let mut faulty_lines = 0;
        while objects.next_if(Option::is_none).is_some() {
            faulty_lines += 1;
        }
        let first = objects.peek().into_iter().flatten();
        let names: Vec<_> = first.flat_map(Map::keys).cloned().collect();

        let expected = names.clone();
        let objects = std::iter::repeat_n(None, faulty_lines).chain(objects);
        let lines = (1..).zip(objects).map(move |(number, object)| {
            let object = object.filter(|object| object.keys().eq(&expected));
            let fields = object
                .iter()
                .flat_map(Map::values)
                .map(json_field)
                .collect();
            StoredLine { number, fields }
        });
        Self {
            encoding: Encoding::Jsonl,
            names,
            lines: Box::new(lines),
        }
    }
}

fn parse_object(line: &str) -> Option<Map<String, Value>> {
    let mut object = serde_json::from_str(line).ok()?;
    json::remove_exact_fields(&mut object);
    Some(object)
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
