//! Text in columns that line up.

use std::io::{self, Write};

use crate::message::inert;

pub fn write_table(rows: &[Vec<String>], out: &mut dyn Write) -> io::Result<()> {
    let mut widths = Widths::default();
    for row in rows {
        widths.fit(row);
    }
    rows.iter().try_for_each(|row| widths.write(row, out))
}

/// The widths of a table's columns. Its rows may differ in length.
#[derive(Default)]
pub struct Widths(Vec<usize>);

impl Widths {
    pub fn fit(&mut self, row: &[String]) {
        self.0.resize(self.0.len().max(row.len()), 0);
        for (width, text) in self.0.iter_mut().zip(row) {
            *width = inert(text).chars().count().max(*width);
        }
    }

    /// Gives the widths of these columns, in this order.
    pub fn in_order(&self, columns: &[usize]) -> Self {
        Self(columns.iter().map(|&column| self.0[column]).collect())
    }

    /// Writes a row that has been fitted: the first column flush left, and the others flush right.
    pub fn write(&self, row: &[String], out: &mut dyn Write) -> io::Result<()> {
        let mut line = String::new();
        for (column, text) in row.iter().map(|text| inert(text)).enumerate() {
            // `format!` cannot pad to the width of a very long count.
            let padding = " ".repeat(self.0[column] - text.chars().count());
            if column == 0 {
                line += &format!("{text}{padding}");
            } else {
                line += &format!("  {padding}{text}");
            }
        }
        writeln!(out, "{}", line.trim_end())
    }
}
