//! Boards from text.

use std::collections::BTreeSet;

use super::cell::mark_of;
use super::cutting::{Cutting, are_loose};
use super::form::Block;
use super::framed::FramedGrid;
use super::free::Free;
use super::grid::Grid;
use super::legend::{Role, Sketch, empty_cell};
use super::reader::{ReadAs, Reader};
use super::reading::Reading;
use super::start::{CROSSES, Laying, PieceBox, StartPosition};
use super::text::excerpt;
use super::{coordinates, slanted};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board, Cell, Lattice};
use crate::message::message;
use crate::setting::Setting;

/// Reads a board, on which some of the pieces may be laid.
pub(super) fn read(
    blocks: &[Block],
    reader: &Reader,
    pieces: &PieceBox,
) -> Result<Reading<StartPosition>> {
    let lattice = reader.lattice;
    if lattice.has_pointed_cells() && reader.free.is_some() {
        return Err(Error::input(message!(
            "{} and {} {lattice} cannot be combined; draw free cells as '^' and 'v'",
            Setting::Free,
            Setting::Lattice
        )));
    }
    let as_grid = || read_grid(blocks, reader, pieces);
    coordinates::or_grid(blocks, reader, as_grid, |shape| {
        Ok(Board::from(shape).into())
    })
}

fn read_grid(
    blocks: &[Block],
    reader: &Reader,
    pieces: &PieceBox,
) -> Result<Reading<StartPosition>> {
    let found = FramedGrid::find(blocks, reader, &pieces.names())?;
    if !pieces.may_have_any_letter() || reader.free.is_some() {
        return position_in(found, blocks, reader, pieces);
    }
    // A line of letters is a title only if it draws no pieces.
    let alphabet = String::from_iter(('A'..='Z').chain('a'..='z'));
    let untitled = FramedGrid::find(blocks, reader, &alphabet);
    match untitled.and_then(|it| position_in(it, blocks, reader, pieces)) {
        Err(_) if found.has_title() => position_in(found, blocks, reader, pieces),
        position => position,
    }
}

fn position_in(
    found: FramedGrid,
    blocks: &[Block],
    reader: &Reader,
    pieces: &PieceBox,
) -> Result<Reading<StartPosition>> {
    let (mut grid, notes) = found.checked(reader)?;
    let lattice = reader.lattice;
    let free = reader.free.as_deref();
    let free = free.map(|named| Free::named(named, grid.cutting, &grid.rows));
    let mut lettered = pieces.lettered_cells(&grid, lattice, free.as_ref());
    if !grid.has_zero && !lettered.is_empty() {
        // Its digits are the names of pieces.
        grid.is_matrix = false;
    }
    // Once the free marks are named, any other is covered unless it is a piece's whole name.
    let may_cover = |it| CROSSES.contains(&it) || free.is_some() && !pieces.names().contains(it);
    let position = loop {
        let laid = &String::from_iter(BTreeSet::from_iter(lettered.values()));
        let sketch = Role::Board {
            free: free.as_ref(),
            laid,
        }
        .sketch(&grid, lattice)?;
        let first_free = sketch.inside.cells().next();
        if first_free.is_none() {
            check_is_meant_to_be_covered(blocks, &grid, reader)?;
        }
        let board = board_of(&grid, sketch, lattice, |it| lettered.contains_key(&it))?;
        match pieces.lay(
            board,
            &grid,
            &lettered,
            first_free.unwrap_or_default(),
            may_cover,
        )? {
            Laying::Done(position) => break position,
            Laying::Covered(letters) => lettered.retain(|_, it| !letters.contains(it)),
        }
    };
    if !free.is_some_and(|free| free.has(" ")) {
        check_blanks_are_gaps(&grid, reader)?;
    }
    Ok(Reading::new(position, notes))
}

fn board_of(
    grid: &Grid,
    sketch: Sketch,
    lattice: Lattice,
    is_lettered: impl Fn(Cell) -> bool,
) -> Result<Board> {
    if lattice.is_slanted() {
        let points = |cell| !sketch.optional.contains(cell) && !is_lettered(cell);
        return slanted::board(grid, &sketch, lattice, points);
    }
    let required = (!sketch.optional.is_empty()).then(|| without(&sketch.inside, &sketch.optional));
    let board = Board::of(grid.cell_set(lattice, sketch.inside)?);
    Ok(match required {
        Some(required) => board.requiring(grid.cell_set(lattice, required)?),
        None => board,
    })
}

fn without(cells: &Bitboard, some: &Bitboard) -> Bitboard {
    let mut rest = cells.clone();
    rest.toggle(some, (0, 0));
    rest
}

/// Fails if a board that has no free cell more likely draws them in a way that was not named.
fn check_is_meant_to_be_covered(blocks: &[Block], grid: &Grid, reader: &Reader) -> Result<()> {
    if let Some(named) = &reader.free {
        let is_unusual =
            |(_, text): &(Cell, &str)| !mark_of(text).is_some_and(|it| "#Xx1 ".contains(it));
        return match grid.cells().find(is_unusual) {
            Some((cell, text)) => {
                let named = excerpt(named);
                let cause = message!("is not free, nor is any cell, by {} {named}", Setting::Free);
                Err(grid.fault(cell, text, cause))
            }
            None => Ok(()),
        };
    }
    let lines: Vec<_> = blocks.iter().flat_map(|it| &it.lines).copied().collect();
    let Some(whole) = Cutting::delimited(&lines).filter(|_| grid.cutting.is_table()) else {
        return Ok(());
    };
    let table = Grid::cut_by(whole, vec![lines]);
    let is_empty =
        |&((row, _), text): &(Cell, &str)| text.is_empty() && !table.rows[row].text.is_empty();
    match table.cells().find(is_empty) {
        Some((cell, text)) => Err(table.fault(cell, text, empty_cell())),
        None => Ok(()),
    }
}

/// Fails if the blanks of a drawing may be meant to separate its cells or its layers.
fn check_blanks_are_gaps(grid: &Grid, reader: &Reader) -> Result<()> {
    let is_drawn = matches!(grid.cutting, Cutting::Drawn { .. }) && !reader.lattice.is_slanted();
    if !is_drawn || reader.read_as == Some(ReadAs::Drawing) {
        return Ok(());
    }
    let doubt = if are_loose(&grid.rows) {
        message!(
            "blanks part all the cells; for hexagons set {}, or else put just one blank between \
             all cells",
            Setting::Lattice
        )
    } else if reader.lattice.has_layers() && grid.tops.len() == 1 && grid.has_blank_column() {
        "these may be layers side by side; put them one below another, with a line '--' between"
            .into()
    } else {
        return Ok(());
    };
    let advice = message!("if the blanks are gaps, give {} drawing", Setting::ReadAs);
    Err(grid.rows[0].fault(message!("{}; {}", doubt, advice)))
}
