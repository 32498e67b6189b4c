//! A board's drawing with the numbers of its layers, rows and columns, for the eye alone.

use std::io::{self, Write};

use crate::Board;

/// Between two layers, a drawing has a line of its own.
const LINES_BETWEEN_LAYERS: usize = 1;

pub fn write_with_rulers(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    let drawing = board.to_string();
    if [board.layers(), board.rows(), board.cols()].contains(&0) {
        return write!(out, "{drawing}");
    }
    let rows = board.rows() as usize;
    let margin = (rows - 1).to_string().len();
    let lines: Vec<_> = drawing.lines().collect();
    for (layer, lines) in lines.chunks(rows + LINES_BETWEEN_LAYERS).enumerate() {
        if board.lattice().has_layers() {
            writeln!(out, "layer {layer}")?;
        }
        for digits in numbers_of_columns(board.cols()) {
            writeln!(out, "{:margin$} {digits}", "")?;
        }
        for (row, line) in lines.iter().take(rows).enumerate() {
            writeln!(out, "{row:margin$} {line}")?;
        }
    }
    Ok(())
}

/// Gives lines in which numbers read downwards. Only every tenth has more than its last digit.
fn numbers_of_columns(cols: u64) -> impl Iterator<Item = String> {
    let highest_place = (cols - 1).checked_ilog10().unwrap_or(0);
    (0..=highest_place).rev().map(move |place| {
        let unit = 10_u64.pow(place);
        let digit = |col: u64| match place == 0 || col >= unit && col.is_multiple_of(10) {
            true => char::from(b'0' + (col / unit % 10) as u8),
            false => ' ',
        };
        let digits: String = (0..cols).map(digit).collect();
        digits.trim_end().into()
    })
}
