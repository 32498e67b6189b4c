//! Telling a matrix of digits from a drawing, and checking its rows.
//!
//! `markers` are the characters other than digits that a matrix may hold, such as a maze's start.

use super::spacing::{Spacing, fields, has_several_marks, is_delimiter, is_filler};
use super::text::{Line, excerpt};
use crate::error::Result;

/// A guess at the kind of a file looks at this many rows, and fields of a row, so that it costs
/// little however large the grid is.
const SAMPLE: usize = 64;

/// Whether the rows are a matrix. Fails if they can only be one, but a faulty one.
pub(super) fn recognise(rows: &[Line], markers: &str) -> Result<bool> {
    let is_marker = |mark| markers.contains(mark);
    if rows.is_empty() || !marks(rows).all(|mark| mark.is_ascii_digit() || is_marker(mark)) {
        return Ok(false);
    }
    let has_markers = !markers.is_empty() && marks(rows).any(is_marker);
    if !has_markers {
        check_rows(rows)?;
        return Ok(true);
    }

    // Digits and markers alone can also be a drawing whose walls are digits and whose floor is
    // spaces. So a matrix must have a free cell, and only delimiters make a faulty one a matrix all
    // the same.
    if !marks(rows).any(|mark| mark == '0') {
        return Ok(false);
    }
    match check_rows(rows) {
        Ok(()) => Ok(true),
        Err(error) if rows.iter().any(|line| line.text.contains(is_delimiter)) => Err(error),
        Err(_) => Ok(false),
    }
}

/// All the characters of the rows but for filler.
fn marks(rows: &[Line]) -> impl Iterator<Item = char> {
    let characters = rows.iter().flat_map(|line| line.text.chars());
    characters.filter(|&mark| !is_filler(mark))
}

/// Fails if rows that are no matrix are mostly one, so that a stray line or `0.0` does not make it
/// pass for a drawing.
pub(super) fn refuse_spoilt(rows: &[Line], markers: &str) -> Result<()> {
    if !is_mostly_matrix(rows, markers) {
        return Ok(());
    }
    let is_stray = |mark: char| !mark.is_ascii_digit() && !markers.contains(mark);
    for line in rows {
        if let Some(field) = fields(line.text).find(|field| field.contains(is_stray)) {
            return Err(line.fault(format!(
                "{} is no cell of a matrix; write just 0 or 1, or remove the line",
                excerpt(field)
            )));
        }
    }
    Ok(())
}

fn is_mostly_matrix(rows: &[Line], markers: &str) -> bool {
    let sample = &rows[..rows.len().min(SAMPLE)];
    let has = |digit| sample.iter().any(|line| line.text.contains(digit));
    let binary_rows = sample.iter().filter(|line| is_mostly_binary(line, markers));
    has('0') && has('1') && 2 * binary_rows.count() > sample.len()
}

/// Whether the line is one run of 0, 1 and markers, or else most of its fields are worth 0 or 1.
fn is_mostly_binary(line: &Line, markers: &str) -> bool {
    let sample: Vec<_> = fields(line.text).take(SAMPLE).collect();
    if let [run] = sample[..] {
        return run
            .chars()
            .all(|mark| matches!(mark, '0' | '1') || markers.contains(mark));
    }
    let is_binary = |field: &&&str| matches!(field.parse::<f64>(), Ok(0.0 | 1.0));
    2 * sample.iter().filter(is_binary).count() > sample.len()
}

/// Checks that each cell is one character, and that the rows are equally long.
pub(super) fn check_rows(rows: &[Line]) -> Result<()> {
    let Some(first) = rows.first() else {
        return Ok(());
    };
    let expected = Spacing::Separated.width(first);
    let mut sample = rows.iter().take(SAMPLE);
    let is_indented = sample.all(|line| line.text.starts_with('\t'));

    for line in rows {
        // Tabs at the start are empty cells, unless they indent every row. At the end they are
        // blanks.
        let is_margin = |mark: char| mark.is_whitespace() && (is_indented || mark != '\t');
        let text = line.text.trim_start_matches(is_margin).trim_end();
        if text.contains(is_delimiter) {
            check_cells(line, text.split(is_delimiter))?;
        } else if text.contains(char::is_whitespace) {
            check_cells(line, text.split_whitespace())?;
        }

        let cells = Spacing::Separated.width(line);
        if cells != expected {
            return Err(line.fault(format!(
                "{cells} cells, but line {} has {expected}; rows must be equally long",
                first.number
            )));
        }
    }
    Ok(())
}

/// Checks the cells of a line that has something between them.
fn check_cells<'a>(line: &Line, cells: impl Iterator<Item = &'a str>) -> Result<()> {
    for (column, cell) in (1..).zip(cells) {
        let cell = cell.trim_matches(is_filler);
        if cell.is_empty() {
            return Err(line.fault(format!(
                "cell {column} is empty; every cell of a matrix needs a value"
            )));
        }
        if has_several_marks(cell) {
            return Err(line.fault(format!(
                "{} is not a single cell such as 0 or 1",
                excerpt(cell)
            )));
        }
    }
    Ok(())
}
