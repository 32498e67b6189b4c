//! A board in a PNG: a pixel for each cell, unless the picture's text says how many cells it has.

use std::io::Cursor;

use super::picture::{self, Threshold};
use super::reading::Reading;
use crate::error::{Error, Result};
use crate::grid::Bitboard;

/// The keyword of a `tEXt` chunk such as `6x8 in 242x322`, which `tilecount board` writes.
const SIZE_KEYWORD: &str = "tilecount board";

type RowsAndCols = (usize, usize);

/// Reads the free cells.
pub(super) fn read(bytes: &[u8], threshold: Threshold) -> Result<Reading<Bitboard>> {
    let mut reading = picture::read_light(bytes, threshold)?;
    let Some(statement) = statement(bytes) else {
        return Ok(reading);
    };
    let Some(((rows, cols), pixels)) = stated_sizes(&statement) else {
        return Err(Error::input(
            "this is a picture of a board of another lattice, which is read only from text",
        ));
    };
    let light = &reading.value;
    if pixels != (light.rows(), light.cols()) || rows > light.rows() || cols > light.cols() {
        return Err(Error::input(format!(
            "this picture of a {rows}x{cols} board has been cropped or scaled; draw the board again"
        )));
    }
    let middle = |cell: usize, cells: usize, length: usize| (2 * cell + 1) * length / (2 * cells);
    let is_free = |row, col| {
        let y = middle(row, rows, light.rows());
        let x = middle(col, cols, light.cols());
        light.contains((y, x))
    };
    reading.value = Bitboard::from_fn(rows, cols, is_free)?;
    Ok(reading)
}

fn statement(bytes: &[u8]) -> Option<String> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let texts = &reader.info().uncompressed_latin1_text;
    let stated = texts.iter().find(|text| text.keyword == SIZE_KEYWORD)?;
    Some(stated.text.clone())
}

/// Reads the size in cells and the size in pixels. A picture of other cells than squares states
/// none.
fn stated_sizes(statement: &str) -> Option<(RowsAndCols, RowsAndCols)> {
    let (cells, pixels) = statement.split_once(" in ")?;
    Some((parse_size(cells)?, parse_size(pixels)?))
}

fn parse_size(text: &str) -> Option<RowsAndCols> {
    let (rows, cols) = text.split_once('x')?;
    Some((rows.parse().ok()?, cols.parse().ok()?))
}
