//! The rows of a maze that is text, and which of its marks are floor.

use super::cell::mark_of;
use super::cutting::{Cutting, is_blank, marked_columns};
use super::form::{Block, BlockKind};
use super::frame::{SizeLine, single_spaced, skipped_title};
use super::framed::{FramedGrid, no_grid};
use super::free::names_blanks;
use super::grid::Grid;
use super::legend::{empty_cell, is_one_cell, missing_value, no_single_cell};
use super::moving_ai;
use super::reader::{ReadAs, Reader};
use super::reading::Reading;
use super::text::{Line, sample};
use super::titles::Titles;
use crate::error::Result;
use crate::message::message;
use crate::setting::Setting;

/// These letters are cells of any maze.
const ENDS: &str = "SE";
const DRAWN_FLOOR: &str = " .";

/// Finds the grid, and the marks that are floor unless the user names others.
pub(super) fn find<'a>(
    blocks: &[Block<'a>],
    reader: &Reader,
) -> Result<Reading<(Grid<'a>, &'static str)>> {
    if let Some(map) = blocks.iter().find(|it| it.kind == BlockKind::Map) {
        let grid = Grid::cut_by(Cutting::AS_IT_STANDS, vec![map.lines.clone()]);
        return Ok(Reading::without_notes((grid, moving_ai::PASSABLE)));
    }
    let found = FramedGrid::find(blocks, reader, ENDS)?;
    let grid = &found.grid;
    let rows = sample(&grid.rows);
    let has_cells = |line: &&Line| grid.cutting.cells(line.text).nth(1).is_some();
    let is_table =
        grid.cutting.is_table() && 2 * rows.iter().filter(has_cells).count() >= rows.len();
    match blocks {
        _ if is_table => table(found, blocks, reader),
        [text] if text.kind == BlockKind::Text && !grid.has_zero => drawing(&text.lines, reader),
        _ if grid.has_zero => table(found, blocks, reader),
        _ => {
            // The blanks in a list of strings are cells.
            let mut verbatim = reader.clone();
            verbatim.free = Some(reader.free.clone().unwrap_or(DRAWN_FLOOR.into()));
            table(
                FramedGrid::find(blocks, &verbatim, ENDS)?,
                blocks,
                &verbatim,
            )
        }
    }
}

fn table<'a>(
    mut found: FramedGrid<'a>,
    blocks: &[Block<'a>],
    reader: &Reader,
) -> Result<Reading<(Grid<'a>, &'static str)>> {
    let cells = || found.grid.first_cells();
    let is_floor = |cell: &str| !cell.is_empty() && matches!(mark_of(cell), Some('.' | ' ' | '0'));
    let is_all_wall = cells().map(mark_of).min() == cells().map(mark_of).max();
    let has_empty_floor = reader.free.is_none() && !cells().any(is_floor) && !is_all_wall;
    if has_empty_floor {
        // Then its empty rows and columns are floor too.
        let mut with_blanks = reader.clone();
        with_blanks.free = Some(" ".into());
        found = FramedGrid::find(blocks, &with_blanks, ENDS)?;
    }
    let (grid, notes) = found.checked(reader)?;
    for (cell, text) in grid.cells() {
        let cause = match (mark_of(text), reader.free.as_deref()) {
            (_, Some(free)) if is_blank(text) && names_blanks(free) => continue,
            (Some(' '), _) if grid.has_zero => missing_value(),
            (Some(' '), None) if text.is_empty() && !has_empty_floor => empty_cell(),
            (Some(_), _) => continue,
            (None, Some(free)) if is_one_cell(text, &grid) || free.contains(text) => continue,
            (None, _) => no_single_cell(grid.cutting),
        };
        return Err(grid.fault(cell, text, cause));
    }
    grid.check_is_rectangle()?;
    if reader.free.is_none() && !grid.has_zero {
        check_margins_are_shut_out(&grid)?;
    }
    let floor = if grid.has_zero { "0" } else { DRAWN_FLOOR };
    Ok(Reading::new((grid, floor), notes))
}

/// Fails if an empty column at the side of a table has been dropped, though a way leads into it.
fn check_margins_are_shut_out(grid: &Grid) -> Result<()> {
    let (Cutting::Delimited { first, end, .. }, Some(whole)) =
        (grid.cutting, Cutting::delimited(&grid.rows))
    else {
        return Ok(());
    };
    for (row, line) in grid.rows.iter().enumerate() {
        let cells = Vec::from_iter(whole.cells(line.text));
        for (margin, edge) in [(first.wrapping_sub(1), first), (end, end.wrapping_sub(1))] {
            if margin < cells.len()
                && cells
                    .get(edge)
                    .is_some_and(|it| [".", "S", "E", "*"].contains(it))
            {
                return Err(grid.fault((row, margin), "", empty_cell()));
            }
        }
    }
    Ok(())
}

/// Takes every line as a row, since a blank is floor. Titles stay as empty rows, so that each cell
/// keeps its place.
fn drawing<'a>(lines: &[Line<'a>], reader: &Reader) -> Result<Reading<(Grid<'a>, &'static str)>> {
    let free = reader.free.as_deref();
    let size = lines
        .first()
        .and_then(|it| SizeLine::parse(it, &lines[1..]));
    let lines = &lines[usize::from(size.is_some())..];
    let mut rows =
        single_spaced(lines, |line| line.text.is_empty()).unwrap_or_else(|| lines.to_vec());

    let titles = Titles::new(&rows, ENDS, free);
    let is_row = |line: &Line| !line.is_blank() && !titles.has(line, None);
    let top = rows.iter().position(is_row).unwrap_or(0);
    let bottom = rows.iter().rposition(is_row).unwrap_or(rows.len());
    let mut notes = Vec::new();
    for row in (0..top).chain(bottom + 1..rows.len()) {
        if !rows[row].is_blank() {
            notes.push(skipped_title(&rows[row]));
            rows[row] = rows[row].emptied();
        }
    }
    let grid = Grid::cut_by(cutting_of_drawing(&rows, reader)?, vec![rows]);
    if grid.cols() == 0 {
        return Err(no_grid(None));
    }
    if let Some(size) = size {
        size.check(&grid.rows, grid.cols())?;
    }
    let floor = if has_only_a_margin_of_blanks(&grid.rows) {
        "."
    } else {
        DRAWN_FLOOR
    };
    Ok(Reading::new((grid, floor), notes))
}

/// Whether the floor is dots, and the blanks only indent all the rows alike or trail them.
fn has_only_a_margin_of_blanks(rows: &[Line]) -> bool {
    let drawn = || rows.iter().filter(|line| !line.is_blank());
    let indents = || drawn().map(|line| line.text.len() - line.text.trim_start().len());
    drawn().any(|line| line.text.starts_with(' ') || line.text.ends_with(' '))
        && indents().min() == indents().max()
        && drawn().all(|line| !line.text.trim().contains(' '))
        && drawn().any(|line| line.text.contains('.'))
}

/// Finds whether a blank follows each cell. That takes dots for the floor, or a wall along the top.
fn cutting_of_drawing(rows: &[Line], reader: &Reader) -> Result<Cutting> {
    let has_dots = sample(rows).iter().any(|line| line.text.contains('.'));
    let is_verbatim =
        reader.free.as_deref().is_some_and(names_blanks) || reader.read_as == Some(ReadAs::Drawing);
    let spaced @ Cutting::Spaced { .. } = Cutting::drawn(rows) else {
        return Ok(Cutting::AS_IT_STANDS);
    };
    let Some(top) = rows
        .iter()
        .find(|line| !line.is_blank())
        .filter(|_| !is_verbatim && (rows.len() > 1 || has_dots))
    else {
        return Ok(Cutting::AS_IT_STANDS);
    };
    let has_wall = 2 * marked_columns(top).count() > spaced.width(top) + 1;
    if has_dots || has_wall || reader.free.is_some() || reader.takes_rows_as_they_are() {
        return Ok(spaced);
    }
    Err(top.fault(message!(
        "the blanks may all be floor, or every other one may just separate two cells; give {} \
         drawing or {} matrix",
        Setting::ReadAs,
        Setting::ReadAs
    )))
}
