//! Files of tiles: shapes one below another, with empty lines between them.

use super::cell::{is_filler, mark_of};
use super::frame::is_empty;
use super::reader::{Legend, read_lines};
use super::reading::Reading;
use super::text::{self, Line, excerpt};
use super::titles::is_title;
use super::{lists, picture, pieces};
use crate::error::{Error, ErrorKind, Result};
use crate::grid::Bitboard;
use crate::maze::flood;
use crate::model::{NamedShape, Shape};

const IN_PARTS: &str = "this shape is not connected, and its parts were taken as one tile; \
                        `Shape::read_pieces` takes each part as a piece";
const NAMED_PIECES: &str = "`Shape::read_pieces` reads a box of pieces with letters or labels";

impl Shape {
    /// Reads shapes separated by blank lines, each as for [`Bitboard::read`]. A PNG is one shape.
    /// One that is not connected gets a note.
    ///
    /// ```
    /// let shapes = tilecount::Shape::read_all(b"##\n\n#.\n##\n")?.value;
    /// assert_eq!(shapes, ["domino".parse()?, "L3".parse()?]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read_all(bytes: &[u8]) -> Result<Reading<Vec<Self>>> {
        if picture::is_png(bytes) {
            let cells = picture::read_dark(bytes)?;
            return Ok(Reading {
                value: vec![Self::new(&cells)?],
                notes: Vec::from_iter((!is_connected(&cells)).then(|| IN_PARTS.into())),
            });
        }
        let text = text::decode(bytes)?;
        let lines = lists::lines(&text)?;
        read_shapes(&lines).map_err(|error| point_to_pieces(error, &lines))
    }
}

fn read_shapes(lines: &[Line]) -> Result<Reading<Vec<Shape>>> {
    let mut shapes = Reading::without_notes(Vec::new());
    let mut start = 0;
    for (index, line) in lines.iter().enumerate() {
        let ends_shape = match lines.get(index + 1) {
            // A title, like an empty line, goes with the shape that follows it.
            Some(next) => is_empty(next) && !is_empty(line) && !is_title(line),
            // A file with no shape is read as one, for the error that says what it holds.
            None => !is_empty(line) || shapes.value.is_empty(),
        };
        if ends_shape {
            let cells = read_lines(&lines[start..=index], Legend::Shape)?;
            let shape = Shape::new(&cells.value).map_err(|error| line.fault(error))?;
            shapes.value.push(shape);
            shapes.notes.extend(cells.notes);
            if !is_connected(&cells.value) {
                shapes.notes.push(line.remark(IN_PARTS));
            }
            start = index + 1;
        }
    }

    if let Some(title) = lines[start..].iter().find(|line| !is_empty(line)) {
        return Err(title.fault(format!(
            "{} is no row of a shape, and none follows",
            excerpt(title.text)
        )));
    }
    if shapes.value.is_empty() {
        return Err(Error::input("the file holds no shape"));
    }
    shapes.notes.extend(note_on_single_rows(lines));
    Ok(shapes)
}

fn is_connected(cells: &Bitboard) -> bool {
    let first = Vec::from_iter(cells.cells().next());
    flood(cells, &first).len() == cells.len()
}

/// A note if the lines may be one drawing with an empty line after each row. A bar needs no
/// padding.
pub(super) fn note_on_single_rows(lines: &[Line]) -> Option<String> {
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

/// Adds to the error, if the lines are plainly pieces with names. X, O and 1 may be mere marks.
fn point_to_pieces(error: Error, lines: &[Line]) -> Error {
    let has_name = |piece: &NamedShape| {
        let name = piece.name.as_deref();
        name.is_some_and(|name| !matches!(name, "X" | "x" | "O" | "o" | "1"))
    };
    let are_named_pieces = error.kind() == ErrorKind::Input
        && pieces::read(lines)
            .is_ok_and(|read| read.notes.is_empty() && read.value.iter().any(has_name));
    if are_named_pieces {
        return Error::input(format!("{error}; {NAMED_PIECES}"));
    }
    error
}
