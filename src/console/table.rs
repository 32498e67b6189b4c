//! Text in columns that line up.

use std::io::{self, Write};

/// Writes the first column flush left, and the others flush right. Rows may differ in length.
pub fn write_table(rows: &[Vec<String>], out: &mut dyn Write) -> io::Result<()> {
    let widths = column_widths(rows);
    for row in rows {
        let mut line = String::new();
        for (column, text) in row.iter().enumerate() {
            // `format!` cannot pad to the width of a very long count.
            let padding = " ".repeat(widths[column] - text.chars().count());
            if column == 0 {
                line += &format!("{text}{padding}");
            } else {
                line += &format!("  {padding}{text}");
            }
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

fn column_widths(rows: &[Vec<String>]) -> Vec<usize> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; columns];
    for row in rows {
        for (width, text) in widths.iter_mut().zip(row) {
            *width = text.chars().count().max(*width);
        }
    }
    widths
}
