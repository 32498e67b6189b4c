//! Writes a sweep's rows in any format, as they become known.

use std::io::{self, Write};

use super::columns::Columns;
use super::encoding::Encoding;
use super::format::Layout;
use super::row::Row;
use super::sequence::Sequence;
use super::table::Table;

pub struct RowWriter {
    columns: Columns,
    form: Form,
    out: Box<dyn Write>,
}

/// A layout, with what it remembers of the rows so far.
enum Form {
    Lines(Encoding),
    Table(Table),
    Sequence(Sequence),
}

impl RowWriter {
    pub fn new(columns: Columns, layout: Layout, out: impl Write + 'static) -> Self {
        let form = match layout {
            Layout::Lines(encoding) => Form::Lines(encoding),
            Layout::Table => Form::Table(Table::new(&columns)),
            Layout::Sequence(terms, indices) => Form::Sequence(Sequence::new(terms, indices)),
        };
        let out = Box::new(out);
        Self { columns, form, out }
    }

    pub fn write_header(&mut self) -> io::Result<()> {
        if let Form::Lines(encoding) = self.form {
            let header = encoding.header(&self.columns);
            self.out.write_all(header.as_bytes())?;
        }
        self.flush()
    }

    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        match &mut self.form {
            Form::Lines(encoding) => {
                let line = encoding.line(&self.columns, row);
                self.out.write_all(line.as_bytes())
            }
            Form::Table(table) => table.add(&self.columns, row),
            Form::Sequence(sequence) => sequence.add(row, &mut self.out),
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn finish(&mut self) -> io::Result<()> {
        match &mut self.form {
            Form::Lines(_) => {}
            Form::Table(table) => table.write(&mut self.out)?,
            Form::Sequence(sequence) => sequence.finish(&mut self.out)?,
        }
        self.flush()
    }
}
