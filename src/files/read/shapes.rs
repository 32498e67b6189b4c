//! Files of tiles: shapes one below another, with empty lines between them.

use std::collections::BTreeSet;

use super::cell::{is_filler, mark_of};
use super::frame::is_empty;
use super::reader::{WantedMarks, check_is_no_picture, read_lines};
use super::reading::Reading;
use super::text::{self, Line, excerpt};
use super::titles::is_title;
use super::{layers, lists, picture, pieces, slanted};
use crate::error::{Error, ErrorKind, Result};
use crate::grid::{Lattice, flood};
use crate::message::{Message, message};
use crate::model::{NamedShape, Shape};
use crate::setting::Setting;

impl Shape {
    /// Reads shapes separated by blank lines, each as for
    /// [`Bitboard::read`](crate::Bitboard::read). A PNG is one shape. A shape that is not connected
    /// gets a note.
    ///
    /// ```
    /// let shapes = tilecount::Shape::read_all(b"##\n\n#.\n##\n")?.value;
    /// assert_eq!(shapes, ["domino".parse()?, "L3".parse()?]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read_all(bytes: &[u8]) -> Result<Reading<Vec<Self>>> {
        Self::read_all_on(Lattice::Square, bytes)
    }

    /// Reads shapes on any lattice, drawn as for [`Board::read_on`](crate::Board::read_on). But
    /// only `--` parts the layers of a shape.
    pub fn read_all_on(lattice: Lattice, bytes: &[u8]) -> Result<Reading<Vec<Self>>> {
        check_is_no_picture(bytes, lattice)?;
        if picture::is_png(bytes) {
            let shape = Self::new(&picture::read_dark(bytes)?)?;
            let note = (!is_connected(&shape)).then(note_on_parts);
            return Ok(Reading::new(vec![shape], Vec::from_iter(note)));
        }
        let text = text::decode(bytes)?;
        let lines = lists::lines_of_tiles(&text, lattice)?;
        read_shapes(&lines, lattice).map_err(|error| point_to_pieces(error, &lines, lattice))
    }
}

fn read_shapes(lines: &[Line], lattice: Lattice) -> Result<Reading<Vec<Shape>>> {
    let mut shapes = Vec::new();
    let mut notes = Vec::new();
    let mut start = 0;
    for (index, line) in lines.iter().enumerate() {
        let ends_shape = match lines.get(index + 1) {
            // A title, like an empty line, goes with the shape that follows it.
            Some(next) => is_empty(next) && !is_empty(line) && !is_title(line),
            // A file with no shape is read as one, for the error that says what it holds.
            None => !is_empty(line) || shapes.is_empty(),
        };
        if ends_shape {
            let shape = read_shape(&lines[start..=index], lattice)?;
            notes.extend_from_slice(shape.remarks());
            if !is_connected(&shape.value) {
                notes.push(line.remark(note_on_parts()));
            }
            shapes.push(shape.value);
            start = index + 1;
        }
    }

    if let Some(title) = lines[start..].iter().find(|line| !is_empty(line)) {
        return Err(title.fault(format!(
            "{} is no row of a shape, and none follows",
            excerpt(title.text)
        )));
    }
    if shapes.is_empty() {
        return Err(Error::input("the file holds no shape"));
    }
    notes.extend(note_on_single_rows(lines, lattice));
    Ok(Reading::new(shapes, notes))
}

/// Reads one shape from at least one line.
fn read_shape(lines: &[Line], lattice: Lattice) -> Result<Reading<Shape>> {
    if lattice.is_slanted() {
        return slanted::read_shape(lines, lattice);
    }
    let shape = if lattice.has_layers() {
        let solid = layers::read(lines, lattice, WantedMarks::Shape)?;
        solid.try_map(|solid| Shape::of_cells(lattice, solid.cells()))
    } else {
        read_lines(lines, WantedMarks::Shape)?.try_map(|cells| Shape::new(&cells))
    };
    shape.map_err(|error| lines[lines.len() - 1].fault(error))
}

fn note_on_parts() -> Message {
    message!(
        "this shape is not connected, and its parts were taken as one tile; \
         {} takes each part as a piece",
        Setting::Pieces
    )
}

fn is_connected(shape: &Shape) -> bool {
    let Some(cells) = shape.0.pattern() else {
        return true;
    };
    if shape.lattice().is_drawn_as_stored() {
        let first = Vec::from_iter(cells.cells().next());
        return flood(cells, &first).len() == cells.len();
    }
    let mut unreached: BTreeSet<_> = shape.0.cells().collect();
    let mut found = Vec::from_iter(unreached.pop_first());
    while let Some(cell) = found.pop() {
        let neighbours = shape.lattice().neighbours(cell);
        found.extend(neighbours.filter_map(|next| unreached.take(&next)));
    }
    unreached.is_empty()
}

/// Gives a note if the lines may be one drawing with an empty line after each row. A bar needs no
/// padding, unless the lattice's cells have gaps between them.
pub(super) fn note_on_single_rows(lines: &[Line], lattice: Lattice) -> Option<Message> {
    if lattice.has_spaced_cells() {
        return None;
    }
    let blocks: Vec<_> = lines
        .split(is_empty)
        .filter(|block| !block.is_empty())
        .collect();
    let is_padded = |block: &&[Line]| {
        let mut cells = block[0].text.matches(|mark| !is_filler(mark));
        cells.any(|cell| matches!(mark_of(cell), Some('.' | '0')))
    };
    let are_single_rows = blocks.len() > 1 && blocks.iter().all(|block| block.len() == 1);
    let is_repeated = || {
        blocks
            .windows(2)
            .any(|pair| pair[0][0].text == pair[1][0].text)
    };
    (are_single_rows && (blocks.iter().any(is_padded) || is_repeated())).then(|| {
        blocks[1][0].remark(
            "each row was taken on its own; if the rows belong together, remove the empty lines",
        )
    })
}

/// Adds advice to the error, if the lines are plainly pieces with names. X, O and 1 may be mere
/// marks.
fn point_to_pieces(error: Error, lines: &[Line], lattice: Lattice) -> Error {
    let has_name = |piece: &NamedShape| {
        let name = piece.name.as_deref();
        name.is_some_and(|name| !matches!(name, "X" | "x" | "O" | "o" | "1"))
    };
    let are_named_pieces = error.kind() == ErrorKind::Input
        && pieces::read(lines, lattice)
            .is_ok_and(|read| read.notes.is_empty() && read.value.iter().any(has_name));
    if are_named_pieces {
        return error.and(message!(
            "{} reads a box of pieces with letters or labels",
            Setting::Pieces
        ));
    }
    error
}
