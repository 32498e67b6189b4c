//! A box of puzzle pieces: the connected parts of a drawing, named by their letters or labels.

use super::cell::{has_several_marks, is_digits, mark_of, value_of};
use super::cutting::Cutting;
use super::drawing_doubts::MOST_DIGITS_IN_A_NUMBER;
use super::drawings::{self, Drawing};
use super::form::{Block, BlockKind};
use super::frame::skipped_title;
use super::grid::Grid;
use super::label::Label;
use super::legend::{NO_TABLE, is_gap, no_pointer, no_single_cell};
use super::parts::{self, Part};
use super::piece_marks::{Found, check_marks_are_names, check_may_touch, is_letter};
use super::reader::{ReadAs, Reader};
use super::reading::Reading;
use super::titles::is_missing_value;
use crate::error::Result;
use crate::grid::{Lattice, POINTERS};
use crate::message::{Message, message};
use crate::model::NamedShape;
use crate::setting::Setting;

/// Each of these is a cell of a piece that has no letter.
const SYMBOLS: &str = "#*@%&$+█▓■◼●⬛";
pub(super) fn read(blocks: &[Block], reader: &Reader) -> Result<Reading<Vec<NamedShape>>> {
    drawings::read(blocks, reader, |mut drawings, notes| {
        let found = drawings
            .iter_mut()
            .map(|it| pieces_by_one_cutting(it, reader));
        let found: Vec<_> = found.collect::<Result<_>>()?;
        check_marks_are_names(&Vec::from_iter(found.iter().flatten()), reader)?;
        let has_names = has_several_letters(found.iter().flatten(), reader.lattice);
        let mut pieces = Vec::new();
        for (drawing, found) in drawings.iter().zip(found) {
            let parts: Vec<_> = found.into_iter().map(|it| it.part).collect();
            pieces.extend(named(drawing, &parts, has_names, reader.lattice, notes)?);
        }
        match pieces.is_empty() {
            true => Err(drawings[0].grid.rows[0].fault("the file holds no piece")),
            false => Ok(pieces),
        }
    })
}

/// One letter throughout is just a way to draw.
fn has_several_letters<'f>(found: impl Iterator<Item = &'f Found<'f>>, lattice: Lattice) -> bool {
    let mut letters = found.map(Found::mark).filter(|mark| is_letter(mark));
    let first = letters.next();
    !lattice.has_pointed_cells() && letters.any(|other| Some(other) != first)
}

/// Gives the pieces of a drawing their labels, or else their letters if those are names.
fn named(
    Drawing { labels, grid, .. }: &Drawing,
    parts: &[Part],
    has_names: bool,
    lattice: Lattice,
    notes: &mut Vec<Message>,
) -> Result<Vec<NamedShape>> {
    let letter =
        |part: &'_ Part| Some(part.first().1.to_owned()).filter(|it| has_names && is_letter(it));
    let has_own_names = parts.len() > 1 && parts.iter().all(|part| letter(part).is_some());
    if labels.is_empty() || labels.len() == 1 && has_own_names {
        notes.extend(drawings::heading(labels)?.as_ref().map(skipped_title));
        let piece = |part| {
            let shape = parts::shape_of(&[part], grid, lattice)?;
            Ok(NamedShape::new(letter(part).as_deref(), shape))
        };
        return parts.iter().map(piece).collect();
    }
    let piece = |(label, group): (&Label, Vec<&Part>)| {
        if group.len() > 1 && !label.is_of_loose_tile(lattice) {
            return Err(label.line.fault(message!(
                "{} unconnected parts follow this label; give each its own label or none, or for \
                 one tile give the file to {}, or for coordinates give {}",
                group.len().to_string(),
                Setting::TileFile,
                Setting::ReadAs
            )));
        }
        Ok(Label::put_on(
            Some(label),
            parts::shape_of(&group, grid, lattice)?,
        ))
    };
    let groups = parts::under_labels(labels, parts, grid)?;
    labels.iter().zip(groups).map(piece).collect()
}

/// Finds the pieces. In `10 11`, either each number or each digit may be a cell, so just one of the
/// two must give a sound box.
fn pieces_by_one_cutting<'a>(drawing: &mut Drawing<'a>, reader: &Reader) -> Result<Vec<Found<'a>>> {
    let grid = &mut drawing.grid;
    let is_run = |(_, cell)| is_digits(cell) && has_several_marks(cell);
    let has_words = drawing.kind == BlockKind::Text && grid.cutting == Cutting::Words;
    if !has_words || !grid.cells().any(is_run) || reader.read_as == Some(ReadAs::Matrix) {
        return pieces_in(grid, reader);
    }
    let sound = |grid: &Grid<'a>| {
        let found = pieces_in(grid, reader)?;
        check_marks_are_names(&Vec::from_iter(&found), reader).map(|()| found)
    };
    let is_name = |(_, cell): (_, &str)| cell.len() <= MOST_DIGITS_IN_A_NUMBER;
    let may_be_numbers = grid.cells().all(is_name) && reader.read_as != Some(ReadAs::Drawing);
    let by_numbers = sound(grid).ok().filter(|_| may_be_numbers);
    grid.cutting = Cutting::drawn(&grid.rows);
    match (by_numbers, sound(grid)) {
        (None, by_digits) => by_digits,
        (Some(by_numbers), Err(_)) => {
            grid.cutting = Cutting::Words;
            Ok(by_numbers)
        }
        (Some(_), Ok(_)) => Err(grid.rows[0].fault(message!(
            "each number may be a cell, or each digit; put commas between the cells, or give {} \
             matrix or {} drawing",
            Setting::ReadAs,
            Setting::ReadAs
        ))),
    }
}

fn pieces_in<'a>(grid: &Grid<'a>, reader: &Reader) -> Result<Vec<Found<'a>>> {
    let lattice = reader.lattice;
    let marked = |(cell, text)| match mark_in(text, grid.cutting, lattice) {
        Ok(mark) => Ok((grid.point_of(cell), mark)),
        Err(cause) => Err(grid.fault(cell, text, cause)),
    };
    let cells = grid.cells().filter(|(_, text)| !is_gap(text));
    let is_one_piece = |mark: &str, other: &str| mark == other || lattice.has_pointed_cells();
    let mut found = Vec::new();
    for clump in Part::of(lattice, cells.map(marked))?.divided(|_, _| true) {
        let parts = clump.divided(is_one_piece);
        let touches_others = parts.len() > 1;
        if touches_others {
            check_may_touch(&parts, grid, reader)?;
        }
        found.extend(parts.into_iter().map(|part| Found {
            line: *grid.line_of(part.first().0),
            part,
            touches_others,
        }));
    }
    if found.iter().any(Found::is_monomino) {
        grid.check_has_no_numbering(reader)?;
    }
    if grid.has_zero && !grid.has_blank_column() {
        grid.check_is_rectangle()?;
    }
    Ok(found)
}

/// Gives the mark of a cell that is no gap, or else the end of a sentence that starts with it.
fn mark_in(text: &str, cutting: Cutting, lattice: Lattice) -> std::result::Result<String, Message> {
    match mark_of(text) {
        Some('\t' | ',' | ';') if lattice.is_slanted() => Err(NO_TABLE.into()),
        Some(':') => Err("is no cell; put a label on a line of its own, above its piece".into()),
        Some(mark) if lattice.has_pointed_cells() && POINTERS.contains(mark) => Ok(mark.into()),
        _ if lattice.has_pointed_cells() => Err(no_pointer(lattice)),
        Some(mark) if SYMBOLS.contains(mark) || is_letter(text) => Ok(mark.into()),
        Some(_) => Err("is neither a cell ('#', a letter or a number) nor a gap ('.')".into()),
        None => match value_of(text) {
            // A number is spelled anew, so that `10.0` is `10`.
            Some(value) if value.fract() == 0.0 && value > 0.0 => Ok(value.to_string()),
            Some(_) => Err("names no piece; write a gap as 0".into()),
            None if text.chars().all(char::is_alphanumeric) && !is_missing_value(text) => {
                Ok(text.into())
            }
            _ => Err(no_single_cell(cutting)),
        },
    }
}
