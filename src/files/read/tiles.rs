//! Files of tiles, in which each drawing is one shape.

use super::drawing_doubts::settle_blanks;
use super::drawings::{self, Drawing};
use super::form::Block;
use super::framed::FramedGrid;
use super::grid::Grid;
use super::label::Label;
use super::legend::{Role, Sketch, is_gap};
use super::parts::{self, Part};
use super::reader::{ReadAs, Reader};
use super::reading::Reading;
use super::{coordinates, layers, pieces, slanted};
use crate::error::{Error, ErrorKind, Result};
use crate::grid::{Bitboard, Lattice};
use crate::message::{Message, message};
use crate::model::{NamedShape, Shape};
use crate::setting::Setting;

pub(super) fn read(blocks: &[Block], reader: &Reader) -> Result<Reading<Vec<NamedShape>>> {
    let tiles = drawings::read(blocks, reader, |drawings, notes| {
        let mut tiles = Vec::new();
        for drawing in &drawings {
            tiles.extend(tiles_in(drawing, reader, notes)?);
        }
        Ok(tiles)
    });
    tiles.map_err(|error| point_to_pieces(error, blocks, reader))
}

/// Reads a file of one shape of squares, and keeps its margins.
pub(super) fn read_one(blocks: &[Block], reader: &Reader) -> Result<Reading<Bitboard>> {
    let as_grid = || {
        let (grid, notes) = FramedGrid::find(blocks, reader, "")?.checked(reader)?;
        let mut drawings = [Drawing::bare(grid)];
        settle_blanks(&mut drawings, reader)?;
        let sketch = Role::Tile.sketch(&drawings[0].grid, Lattice::Square)?;
        Ok(Reading::new(sketch.inside, notes))
    };
    coordinates::or_grid(blocks, reader, as_grid, |shape| shape.to_bitboard())
}

fn tiles_in(
    drawing: &Drawing,
    reader: &Reader,
    notes: &mut Vec<Message>,
) -> Result<Vec<NamedShape>> {
    let (Drawing { labels, grid, .. }, lattice) = (drawing, reader.lattice);
    let sketch = Role::Tile.sketch(grid, lattice)?;
    let parts = || {
        let cells = grid.cells().filter(|(_, text)| !is_gap(text));
        let cells = cells.map(|(cell, text)| Ok((grid.point_of(cell), text.into())));
        Part::of(lattice, cells).map(|whole| whole.divided(|_, _| true))
    };
    if labels.len() > 1 {
        let parts = parts()?;
        let groups = parts::under_labels(labels, &parts, grid)?;
        let tile = |(label, group): (&Label, Vec<_>)| {
            Ok(Label::put_on(
                Some(label),
                parts::shape_of(&group, grid, lattice)?,
            ))
        };
        return labels.iter().zip(groups).map(tile).collect();
    }
    let shape = shape_of(grid, sketch, lattice)?;
    if !shape.0.is_connected() && !labels.iter().any(|it| it.is_of_loose_tile(lattice)) {
        let stands_apart = grid.has_blank_column() || grid.rows.iter().any(layers::is_separator);
        let has_large_part = || parts().map(|parts| parts.iter().any(|it| it.cells.len() > 1));
        if stands_apart && reader.read_as != Some(ReadAs::Drawing) && has_large_part()? {
            return Err(grid.rows[0].fault(message!(
                "these parts are not connected, and may be one tile or several; put empty lines \
                 between tiles, give the file to {}, or for one tile give {} drawing",
                Setting::Pieces,
                Setting::ReadAs
            )));
        }
        notes.push(grid.rows[0].remark(message!(
            "this tile is not connected; {} takes each part as a piece",
            Setting::Pieces
        )));
    }
    Ok(vec![Label::put_on(labels.first(), shape)])
}

fn shape_of(grid: &Grid, sketch: Sketch, lattice: Lattice) -> Result<Shape> {
    if sketch.inside.is_empty() {
        return Err(grid.rows[0].fault("the shape has no cell; draw its cells with '#'"));
    }
    if lattice.is_slanted() {
        return slanted::shape(grid, &sketch, lattice);
    }
    Ok(Shape(grid.cell_set(lattice, sketch.inside)?.trimmed()))
}

/// Adds advice to the error, if the file is a box of pieces with letters.
fn point_to_pieces(error: Error, blocks: &[Block], reader: &Reader) -> Error {
    let is_named = error.message().settings().any(|it| it == Setting::Pieces);
    if error.kind() != ErrorKind::Input || is_named || pieces::read(blocks, reader).is_err() {
        return error;
    }
    error.and(message!(
        "{} reads a box of pieces with letters",
        Setting::Pieces
    ))
}
