//! Writes a sweep's rows in any format, as they become known.

use std::io::{self, Write};

use super::columns::Columns;
use super::encoding::Encoding;
use super::format::Format;
use super::row::Row;
use super::table::Table;

pub struct RowWriter {
    columns: Columns,
    format: Format,
    out: Box<dyn Write>,
    /// `None` unless that is the format.
    table: Option<Table>,
}

impl RowWriter {
    pub fn new(columns: Columns, format: Format, out: impl Write + 'static) -> Self {
        Self {
            table: (format == Format::Table).then(|| Table::new(&columns)),
            columns,
            format,
            out: Box::new(out),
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
                let add = |table: &mut Table| table.add(&self.columns, row);
                return self.table.as_mut().map_or(Ok(()), add);
            }
        };
        self.out.write_all(line.as_bytes())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn finish(&mut self) -> io::Result<()> {
        if let Some(table) = self.table.take() {
            table.write(&mut self.out)?;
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
