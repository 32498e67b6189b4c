//! Writes a sweep's rows in any format, as they become known.

use std::io::{self, Write};

use hashbrown::HashMap;

use super::columns::Columns;
use super::encoding::Encoding;
use super::format::Format;
use super::row::Row;
use crate::console::table::write_table;
use crate::console::units::describe_seconds;

const TABLE_HEADINGS: [&str; 4] = ["count", "status", "engine", "time"];

pub struct RowWriter {
    columns: Columns,
    format: Format,
    out: Box<dyn Write>,
    /// A table must see every row before it can line them up.
    held: Vec<Row>,
}

impl RowWriter {
    pub fn new(columns: Columns, format: Format, out: impl Write + 'static) -> Self {
        Self {
            columns,
            format,
            out: Box::new(out),
            held: Vec::new(),
        }
    }

    pub fn write_header(&mut self) -> io::Result<()> {
        if let Some(encoding) = self.format.encoding() {
            let header = encoding.header(&self.columns);
            self.out.write_all(header.as_bytes())?;
        }
        self.flush()
    }

    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        let line = match self.format {
            Format::Csv => Encoding::Csv.line(&self.columns, row),
            Format::Jsonl => Encoding::Jsonl.line(&self.columns, row),
            Format::Bfile => bfile_line(row),
            Format::Table => {
                self.held.push(row.clone());
                return Ok(());
            }
        };
        self.out.write_all(line.as_bytes())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn finish(&mut self) -> io::Result<()> {
        if self.format == Format::Table {
            let is_two_dimensional = self.columns.parameters.len() == 2 && !self.columns.has_k;
            let table = if is_two_dimensional {
                grid(&self.columns, &self.held)
            } else {
                list(&self.columns, &self.held)
            };
            write_table(&table, &mut self.out)?;
        }
        self.flush()
    }
}

/// A case that hit a limit is a comment.
fn bfile_line(row: &Row) -> String {
    let n = &row.values[0];
    match &row.record.count {
        Some(count) => format!("{n} {count}\n"),
        None => format!("# {n} {}\n", row.record.status.name()),
    }
}

/// A line for each row.
fn list(columns: &Columns, rows: &[Row]) -> Vec<Vec<String>> {
    let mut headings = columns.key_names();
    headings.extend(TABLE_HEADINGS.map(String::from));
    let mut table = vec![headings];
    for row in rows {
        let record = &row.record;
        let mut line = columns.key_fields(row);
        line.extend([
            record.count.clone().unwrap_or_default(),
            record.status.name().into(),
            record.engine.clone(),
            describe_seconds(record.seconds),
        ]);
        table.push(line);
    }
    table
}

/// The counts alone, with the first parameter going down and the second across.
fn grid(columns: &Columns, rows: &[Row]) -> Vec<Vec<String>> {
    let mut headings = vec![columns.parameters.join("\\")];
    let mut column_of_value = HashMap::new();
    for row in rows {
        let across = &row.values[1];
        if !column_of_value.contains_key(across) {
            column_of_value.insert(across.clone(), headings.len());
            headings.push(across.clone());
        }
    }

    let width = headings.len();
    let mut table = vec![headings];
    for rows_of_line in rows.chunk_by(|a, b| a.values[0] == b.values[0]) {
        let mut line = vec![String::new(); width];
        line[0] = rows_of_line[0].values[0].clone();
        for row in rows_of_line {
            line[column_of_value[&row.values[1]]] = count_or_status(row);
        }
        table.push(line);
    }
    table
}

fn count_or_status(row: &Row) -> String {
    match &row.record.count {
        Some(count) => count.clone(),
        None => row.record.status.name().into(),
    }
}
