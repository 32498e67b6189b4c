//! Solids, as layers one below another. A line `--` parts them, or in a board an empty line.
//!
//! All the rows are read as one grid, so that the layers share their spacing and indentation.

use super::cell::{is_delimiter, is_filler, mark_of};
use super::frame::{is_empty, skipped_title};
use super::reader::{WantedMarks, read_lines};
use super::reading::Reading;
use super::text::Line;
use super::titles::is_title;
use crate::error::Result;
use crate::grid::{Bitboard, CellSet, Lattice};

const ADVICE: &str = "put a line '--' between layers, and no empty line within one";

pub(super) fn is_separator(line: &Line) -> bool {
    let text = line.text.trim_matches(is_filler);
    text.len() >= 2 && text.bytes().all(|mark| mark == b'-')
}

/// Drops the empty lines that are next to a separator, and so part nothing more.
pub(super) fn closed_up<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut kept: Vec<Line> = Vec::new();
    for line in lines {
        if is_separator(line) {
            while kept.pop_if(|last| is_empty(last)).is_some() {}
        }
        if !is_empty(line) || !kept.last().is_some_and(is_separator) {
            kept.push(*line);
        }
    }
    kept
}

/// Reads the cells that are `wanted`, in the box of the whole drawing.
pub(super) fn read(
    lines: &[Line],
    lattice: Lattice,
    wanted: WantedMarks,
) -> Result<Reading<CellSet>> {
    let is_row = |line: &Line| !is_empty(line) && !is_separator(line);
    let is_heading = |line: &Line| !is_row(line) || wanted.named().is_none() && is_title(line);
    let start = lines.iter().position(|line| !is_heading(line)).unwrap_or(0);
    let end = lines.iter().rposition(is_row).map_or(0, |last| last + 1);
    let body = closed_up(&lines[start..end]);
    let layers = layers_of(&body)?;

    let rows = layers.concat();
    if let Some(heading) = rows.iter().find(|line| is_heading(line)) {
        return Err(heading.fault(format!("a layer has no heading; {ADVICE}")));
    }
    let grid = read_lines(&rows, wanted)?;
    let titles = lines[..start].iter().filter(|line| is_row(line));
    let mut notes: Vec<_> = titles.map(skipped_title).collect();
    notes.extend_from_slice(grid.remarks());

    let mut heights: Vec<_> = layers.iter().map(|layer| layer.len()).collect();
    // The grid may have a size line, or more titles, above it.
    let above_grid = rows.len() - grid.value.rows();
    heights[0] = heights[0].saturating_sub(above_grid);
    if heights[0] == 0 {
        return Err(rows[0].fault("this is no layer; remove it, or the line that follows it"));
    }
    if !body.iter().any(is_separator) {
        check_empty_lines_part_layers(&layers, &heights)?;
    }

    if layers.len() == 1 && has_layers_side_by_side(&rows[above_grid..], &grid.value) {
        return Err(rows[above_grid].fault(
            "these look like layers side by side; put them one below another, with a line '--' \
             between, or else fill the gaps with marks",
        ));
    }

    let places = (0..)
        .zip(&heights)
        .flat_map(|(layer, &height)| (0..height).map(move |row| (layer, row)));
    let places: Vec<(i128, usize)> = places.collect();
    let tallest = heights.iter().copied().max().unwrap_or(0);
    let sides = [heights.len(), tallest, grid.value.cols()].map(|side| side as u64);
    let cells = grid.value.cells().map(|(row, col)| {
        let (layer, row) = places[row];
        [layer, row as i128, col as i128]
    });
    let solid = CellSet::full(lattice, sides).with_cells(cells)?;
    Ok(Reading::new(solid, notes))
}

/// Divides the lines into layers, of which there is at least one. `body` starts and ends with a
/// row, unless it is empty.
fn layers_of<'b, 'a>(body: &'b [Line<'a>]) -> Result<Vec<&'b [Line<'a>]>> {
    if !body.iter().any(is_separator) {
        let mut layers: Vec<_> = body.split(is_empty).collect();
        layers.retain(|layer| !layer.is_empty() || body.is_empty());
        return Ok(layers);
    }
    if let Some(stray) = body.iter().find(|line| is_empty(line)) {
        return Err(stray.fault(format!(
            "this empty line may or may not end a layer; {ADVICE}"
        )));
    }
    if let Some([_, second]) = body
        .array_windows()
        .find(|pair| pair.iter().all(is_separator))
    {
        return Err(second.fault("the layer above has no row; write an empty layer out in full"));
    }
    Ok(body.split(is_separator).collect())
}

/// Whether blanks that are no mere separators leave a gap from top to bottom.
fn has_layers_side_by_side(rows: &[Line], cells: &Bitboard) -> bool {
    let has_gap = |row: &Line| {
        let mut runs = row.text.trim().split(' ');
        let is_no_single_cell = |run: &str| run.is_empty() || mark_of(run).is_none();
        runs.clone().count() > 1 && runs.any(is_no_single_cell) && !row.text.contains(is_delimiter)
    };
    let is_empty = |col| (0..cells.rows()).all(|row| !cells.contains((row, col)));
    let (_, mut cols) = cells.bounds();
    rows.iter().all(has_gap) && cols.any(is_empty)
}

/// Fails unless the empty lines plainly part layers. One may also be a stray, or follow every row.
fn check_empty_lines_part_layers(layers: &[&[Line]], heights: &[usize]) -> Result<()> {
    let Some(second) = layers.get(1) else {
        return Ok(());
    };
    if let Some(odd) = heights.iter().position(|&height| height != heights[0]) {
        return Err(layers[odd][0].fault(format!(
            "this layer has {} rows and the first has {}, so an empty line may be a stray; {ADVICE}",
            heights[odd], heights[0]
        )));
    }
    if heights[0] == 1 {
        return Err(second[0].fault(format!(
            "an empty line after every row may or may not part layers; {ADVICE}"
        )));
    }
    Ok(())
}
