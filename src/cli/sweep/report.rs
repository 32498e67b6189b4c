//! Writes a sweep's rows in any format, as they become known.

use std::io::{self, Write};

use hashbrown::HashMap;

use super::Format;
use super::rows::{Columns, Row};
use crate::cli::bad_input;
use crate::cli::output::{describe_seconds, write_table};

pub struct Report {
    columns: Columns,
    format: Format,
    out: Box<dyn Write + Send>,
    /// A table must see every row before it can line them up.
    held: Vec<Row>,
}

/// A b-file is `n value` and nothing else.
pub fn check_bfile(
    columns: &Columns,
    mut values: impl Iterator<Item = impl AsRef<str>>,
) -> tilecount::Result<()> {
    if columns.has_k {
        Err(bad_input(
            "--format bfile cannot be combined with --by or --fewest: a b-file has one number per line",
        ))
    } else if columns.parameters.len() != 1
        || values.any(|value| value.as_ref().parse::<i128>().is_err())
    {
        Err(bad_input(
            "--format bfile needs exactly one parameter, whose values are whole numbers",
        ))
    } else {
        Ok(())
    }
}

impl Report {
    pub fn new(columns: Columns, format: Format, out: Box<dyn Write + Send>) -> Self {
        Self {
            columns,
            format,
            out,
            held: Vec::new(),
        }
    }

    pub fn begin(&mut self) -> io::Result<()> {
        self.out
            .write_all(self.columns.header(self.format).as_bytes())
    }

    pub fn add(&mut self, row: &Row) -> io::Result<()> {
        match (self.format, &row.count) {
            (Format::Csv | Format::Jsonl, _) => self
                .out
                .write_all(self.columns.line(row, self.format).as_bytes()),
            (Format::Bfile, Some(count)) => writeln!(self.out, "{} {count}", row.values[0]),
            (Format::Bfile, None) => writeln!(self.out, "# {} {}", row.values[0], row.status),
            (Format::Table, _) => {
                self.held.push(row.clone());
                Ok(())
            }
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn finish(&mut self) -> io::Result<()> {
        if self.format == Format::Table {
            let table = if self.columns.parameters.len() == 2 && !self.columns.has_k {
                self.grid()
            } else {
                self.list()
            };
            write_table(&table, &mut self.out)?;
        }
        self.flush()
    }

    fn list(&self) -> Vec<Vec<String>> {
        let kept = self.columns.parameters.len() + usize::from(self.columns.has_k) + 3;
        let line = |fields: Vec<String>, time: String| {
            fields.into_iter().take(kept).chain([time]).collect()
        };
        let rows = self
            .held
            .iter()
            .map(|row| line(self.columns.fields(row), describe_seconds(row.seconds)));
        [line(self.columns.names(), "time".into())]
            .into_iter()
            .chain(rows)
            .collect()
    }

    fn grid(&self) -> Vec<Vec<String>> {
        let mut table = vec![vec![self.columns.parameters.join("\\")]];
        let mut columns = HashMap::new();
        for line in self.held.chunk_by(|a, b| a.values[0] == b.values[0]) {
            let mut cells = vec![line[0].values[0].clone()];
            for row in line {
                let column = *columns.entry(&row.values[1]).or_insert_with(|| {
                    table[0].push(row.values[1].clone());
                    table[0].len() - 1
                });
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = row.count.clone().unwrap_or_else(|| row.status.clone());
            }
            table.push(cells);
        }
        table
    }
}
