//! The lines and blanks in a file of shapes that have two readings.

use std::collections::BTreeSet;

use super::cell::{fields, is_digits, is_filler, mark_of};
use super::cutting::{Cutting, is_blank};
use super::drawings::Drawing;
use super::form::BlockKind;
use super::frame::SizeLine;
use super::grid::Grid;
use super::label;
use super::legend::{is_gap, is_plain};
use super::reader::{ReadAs, Reader};
use super::text::{Line, excerpt};
use crate::error::Result;
use crate::message::message;
use crate::setting::Setting;

/// A longer run of digits is a row, and no piece's number, height or count.
pub(super) const MOST_DIGITS_IN_A_NUMBER: usize = 2;
/// Fewer drawings than this may all have a lone cell at the top left by chance.
const LEAST_HEADED_DRAWINGS: usize = 3;

/// Gives the rows without their size line. Fails at any other line of numbers that is no row.
pub(super) fn below_size<'b, 'a>(rows: &'b [Line<'a>], reader: &Reader) -> Result<&'b [Line<'a>]> {
    let [first, below @ ..] = rows else {
        return Ok(rows);
    };
    let text = first.text.trim_matches(is_filler);
    if fields(text).any(|field| label::is_size(field.split(':').next().unwrap_or(field))) {
        let text = excerpt(text);
        return Err(first.fault(message!(
            "{text} is no drawing; sizes belong to {}",
            Setting::Tiles
        )));
    }
    if reader.lattice.is_slanted() {
        return Ok(rows);
    }
    let size = SizeLine::parse(first, below).filter(|size| size.fits(below));
    let rows = match size {
        Some(size) => size.check_is_no_row(below).map(|()| below)?,
        None => rows,
    };
    for (index, line) in rows.iter().enumerate() {
        let below = &rows[index + 1..];
        let is_size = SizeLine::parse(line, below).is_some_and(|size| size.heads(below));
        let is_number = index == 0 && is_number_above(line, below);
        if (is_size || is_number) && is_plain(&below[0]) && !reader.takes_rows_as_they_are() {
            return Err(line.fault(message!(
                "{} may be a row, a size or a count; remove it, write a count as in 'L3 (2):', or \
                 if it is a row, give {} drawing",
                excerpt(line.text),
                Setting::ReadAs
            )));
        }
    }
    Ok(rows)
}

/// Whether the line is a number that is shorter than the next row, and is no run of cells or else
/// the height of the rows.
fn is_number_above(line: &Line, below: &[Line]) -> bool {
    let text = line.text.trim_matches(is_filler);
    let is_short = |next: &Line| text.len() < next.text.trim_matches(is_filler).len();
    let is_height = text.parse() == Ok(below.len());
    is_digits(text)
        && text.len() <= MOST_DIGITS_IN_A_NUMBER
        && below.first().is_some_and(is_short)
        && (is_height || !is_plain(line))
}

/// Says whether the blanks of `# #` separate two cells or are a gap. The rest of the file must show
/// which, or else the user must say.
pub(super) fn settle_blanks(drawings: &mut [Drawing], reader: &Reader) -> Result<()> {
    let is_spaced = |grid: &Grid| matches!(grid.cutting, Cutting::Spaced { .. });
    let has_one_mark = |grid: &Grid| {
        let mut marks = grid.first_cells().filter(|cell| !is_blank(cell));
        marks
            .next()
            .is_some_and(|first| marks.all(|it| it == first))
    };
    let grids = || drawings.iter().map(|drawing| &drawing.grid);
    let shows_spacing =
        |grid: &Grid| is_spaced(grid) && (grid.rows.len() > 1 || !has_one_mark(grid));
    let is_tight = |grid: &Grid| matches!(grid.cutting, Cutting::Drawn { .. }) && grid.cols() > 1;
    if grids().any(shows_spacing) && !grids().any(is_tight) {
        return Ok(());
    }
    for Drawing { grid, .. } in drawings {
        let (Cutting::Spaced { indent }, true) = (grid.cutting, has_one_mark(grid)) else {
            continue;
        };
        match reader.read_as {
            Some(ReadAs::Matrix) => {}
            Some(ReadAs::Drawing) => grid.cutting = Cutting::Drawn { indent },
            _ => {
                return Err(grid.rows[0].fault(message!(
                    "these blanks may be gaps or only separate the cells; draw a gap as '.', or \
                     give {} drawing or {} matrix",
                    Setting::ReadAs,
                    Setting::ReadAs
                )));
            }
        }
    }
    Ok(())
}

/// Fails if the drawings may be the rows of one, with an empty line after each. A bar would need no
/// padding.
pub(super) fn check_is_not_double_spaced(drawings: &[Drawing]) -> Result<()> {
    let is_bare_row = |it: &Drawing| it.grid.rows.len() == 1 && it.labels.is_empty();
    let is_padded = |Drawing { grid, kind, .. }: &Drawing| {
        let mut cells = grid.first_cells().filter(|cell| mark_of(cell) != Some(' '));
        let ends = [cells.next(), cells.last()];
        *kind == BlockKind::Text && ends.into_iter().flatten().any(is_gap)
    };
    match drawings {
        [_, second, ..] if drawings.iter().all(is_bare_row) && drawings.iter().any(is_padded) => {
            Err(second.grid.rows[0].fault(
                "each row may be a shape, or they may belong together; remove the empty lines \
                 within a shape, or the gaps at the ends of the rows",
            ))
        }
        _ => Ok(()),
    }
}

/// Fails if every drawing starts with a lone letter of its own, which may be its name.
pub(super) fn check_has_no_headings(drawings: &[Drawing]) -> Result<()> {
    let heading = |Drawing { labels, grid, .. }: &Drawing| {
        let letter = mark_of(grid.rows[0].text).filter(|it| it.is_alphabetic());
        letter.filter(|_| labels.is_empty() && grid.rows.len() > 1)
    };
    match drawings
        .iter()
        .map(heading)
        .collect::<Option<BTreeSet<_>>>()
    {
        Some(letters) if letters.len() >= LEAST_HEADED_DRAWINGS => Err(drawings[0].grid.rows[0]
            .fault(message!(
                "this letter may be a name or a cell; end each name with ':', or give {} drawing",
                Setting::ReadAs
            ))),
        _ => Ok(()),
    }
}
