//! Writes a sweep's rows in any format, as they become known.

use std::io::{self, Write};

use super::columns::Columns;
use super::encoding::Encoding;
use super::row::Row;
use super::sequence::{Indices, Sequence, SequenceTerms};
use super::table::TextTable;

/// A format, with all that it needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowLayout {
    /// This layout can be read back, to resume or to merge.
    Lines(Encoding),
    Table,
    Sequence(SequenceTerms, Indices),
}

impl RowLayout {
    pub fn encoding(self) -> Option<Encoding> {
        match self {
            Self::Lines(encoding) => Some(encoding),
            Self::Table | Self::Sequence(..) => None,
        }
    }

    /// Says whether each case is a row of a triangle.
    pub fn is_triangle(self) -> bool {
        matches!(self, Self::Sequence(SequenceTerms::CountForEachK, _))
    }
}

pub struct RowWriter {
    columns: Columns,
    state: WriterState,
    out: Box<dyn Write>,
}

/// A layout, with what it remembers of the rows so far.
enum WriterState {
    Lines(Encoding),
    Table(TextTable),
    Sequence(Sequence),
}

impl RowWriter {
    pub fn new(columns: Columns, layout: RowLayout, out: impl Write + 'static) -> Self {
        let state = match layout {
            RowLayout::Lines(encoding) => WriterState::Lines(encoding),
            RowLayout::Table => WriterState::Table(TextTable::new(&columns)),
            RowLayout::Sequence(terms, indices) => {
                WriterState::Sequence(Sequence::new(terms, indices))
            }
        };
        let out = Box::new(out);
        Self {
            columns,
            state,
            out,
        }
    }

    pub fn write_header(&mut self) -> io::Result<()> {
        if let WriterState::Lines(encoding) = self.state {
            let header = encoding.header(&self.columns);
            self.out.write_all(header.as_bytes())?;
        }
        self.flush()
    }

    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        match &mut self.state {
            WriterState::Lines(encoding) => {
                let line = encoding.line(&self.columns, row);
                self.out.write_all(line.as_bytes())
            }
            WriterState::Table(table) => table.add(&self.columns, row),
            WriterState::Sequence(sequence) => sequence.add(row, &mut self.out),
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Completes the output. It gives remarks on what the OEIS would refuse in it.
    pub fn finish(&mut self) -> io::Result<Vec<String>> {
        let mut remarks = Vec::new();
        match &mut self.state {
            WriterState::Lines(_) => {}
            WriterState::Table(table) => table.write(&mut self.out)?,
            WriterState::Sequence(sequence) => remarks = sequence.finish(&mut self.out)?,
        }
        self.flush()?;
        Ok(remarks)
    }
}
