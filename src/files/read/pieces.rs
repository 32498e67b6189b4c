//! A box of puzzle pieces: the connected parts of a drawing, named by their letters or labels.

use std::collections::BTreeSet;

use super::cell::{characters, is_filler, mark_of, value_of};
use super::matrix::{NOT_ONE_CELL, note_on_numbering};
use super::parts::{CellMark, Lettered};
use super::piece_layout::{PieceBlock, blocks, spacing_of};
use super::reader::check_is_no_picture;
use super::reading::Reading;
use super::shapes::note_on_single_rows;
use super::spacing::Spacing;
use super::text::{self, Line, excerpt};
use super::{layers, lists, picture, slanted};
use crate::error::{Error, Result};
use crate::grid::{Lattice, POINTERS, POINTS_UP};
use crate::message::{Message, message};
use crate::model::{NamedShape, Shape};

impl Shape {
    /// Reads a box of puzzle pieces: the connected parts of a drawing, wherever they lie. Any mark
    /// but `.`, space and `0` is a cell, and in a PNG any dark pixel. Cells of different letters or
    /// numbers belong to different pieces, which take those as names. So does a piece below a label
    /// (`name:`).
    ///
    /// ```
    /// let pieces = tilecount::Shape::read_pieces(b"AAB\nA.B\n")?.value;
    /// let [corner, domino] = ["##/#.", "2x1"].map(str::parse::<tilecount::Shape>);
    /// assert_eq!(pieces, [corner?.named("A"), domino?.named("B")]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read_pieces(bytes: &[u8]) -> Result<Reading<Vec<NamedShape>>> {
        Self::read_pieces_on(Lattice::Square, bytes)
    }

    /// Reads a box of pieces on any lattice, drawn as for [`Self::read_all_on`]. Triangles are `^`
    /// and `v`, and so have no letters.
    pub fn read_pieces_on(lattice: Lattice, bytes: &[u8]) -> Result<Reading<Vec<NamedShape>>> {
        check_is_no_picture(bytes, lattice)?;
        let pieces = if picture::is_png(bytes) {
            Reading::without_notes(read_picture(bytes, lattice)?)
        } else {
            read(
                &lists::lines_of_tiles(&text::decode(bytes)?, lattice)?,
                lattice,
            )?
        };
        if pieces.value.is_empty() {
            return Err(Error::input(match pieces.remarks().first() {
                Some(skipped) => message!("the file holds no piece ({})", skipped),
                None => "the file holds no piece".into(),
            }));
        }
        Ok(pieces)
    }
}

fn read_picture(bytes: &[u8], lattice: Lattice) -> Result<Vec<NamedShape>> {
    let mut cells = Lettered::on(lattice);
    for (row, col) in picture::read_dark(bytes)?.cells() {
        cells.insert((0, row, col), CellMark::default())?;
    }
    let unnamed = |piece: &Lettered| {
        let shape = piece.shape(|_| unreachable!("pixels are always in step"))?;
        Ok(NamedShape::new(None, shape))
    };
    cells.into_pieces().iter().map(unnamed).collect()
}

pub(super) fn read(lines: &[Line], lattice: Lattice) -> Result<Reading<Vec<NamedShape>>> {
    let mut notes = Vec::new();
    let blocks = blocks(lines, lattice, &mut notes)?;
    let layers = blocks.iter().flat_map(|block| block.layers(lattice));
    let rows: Vec<Line> = layers.flatten().copied().collect();
    let spacing = if lattice.is_slanted() {
        Spacing::AS_IT_STANDS
    } else {
        spacing_with_notes(&blocks, &rows, &mut notes)
    };
    let marks = marks_in(&rows, spacing, lattice)?;
    if !lattice.is_slanted() {
        notes.extend(spacing.doubt(&rows, '.'));
    }
    notes.extend(note_on_marks(&marks));
    notes.extend(note_on_single_rows(lines, lattice));

    // One letter throughout is just a way to draw.
    let has_names = marks.iter().filter(|mark| is_letter(mark)).count() > 1;
    let mut pieces = Vec::new();
    for block in &blocks {
        let mut parts = block.cells(spacing, lattice)?.into_pieces();
        let mut labels = block.labels(&mut parts, &mut notes)?.into_iter();
        for part in parts {
            let name = labels.next().or(part.letter().filter(|_| has_names));
            let shape = part.shape(|stray| slanted::out_of_step(block.rows, lattice, stray))?;
            pieces.push(NamedShape::new(name, shape));
        }
    }
    Ok(Reading::new(pieces, notes))
}

fn spacing_with_notes(blocks: &[PieceBlock], rows: &[Line], notes: &mut Vec<Message>) -> Spacing {
    let (spacing, doubt) = spacing_of(blocks, rows);
    notes.extend(doubt);
    if let Spacing::Separated(table) = spacing {
        notes.extend(note_on_numbering(rows, table));
    }
    spacing
}

impl<'a> PieceBlock<'a> {
    fn layers(&self, lattice: Lattice) -> impl Iterator<Item = &'a [Line<'a>]> + use<'a> {
        let ends_layer = move |line: &Line| lattice.has_layers() && layers::is_separator(line);
        self.rows.split(ends_layer)
    }

    fn cells(&self, spacing: Spacing, lattice: Lattice) -> Result<Lettered> {
        let has_letters = !lattice.has_pointed_cells();
        let mut cells = Lettered::on(lattice);
        for (layer, rows) in self.layers(lattice).enumerate() {
            for (row, line) in rows.iter().enumerate() {
                for (col, cell) in spacing.cells(line.text).enumerate() {
                    let Some(mark) = mark_in(cell) else { continue };
                    let mark = CellMark {
                        points_up: !has_letters && mark.starts_with(POINTS_UP),
                        letter: (has_letters && is_letter(&mark)).then_some(mark),
                    };
                    cells.insert((layer, row, col), mark)?;
                }
            }
        }
        Ok(cells)
    }

    /// Gives the names that the label has for the pieces, and sorts the pieces from left to right
    /// to match them.
    fn labels(&self, pieces: &mut [Lettered], notes: &mut Vec<Message>) -> Result<Vec<&'a str>> {
        let Some(label) = self.label else {
            return Ok(Vec::new());
        };
        let names = label
            .text
            .split(':')
            .map(|name| name.trim_matches(is_filler));
        let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        if names.iter().any(|name| name.contains(char::is_control)) {
            return Err(label.fault("a name cannot have a control character"));
        }
        if names.len() == pieces.len() {
            pieces.sort_by_cached_key(Lettered::left);
            return Ok(names);
        }
        let found = pieces.len();
        if names.len() > 1 || found == 0 {
            let named = names.len();
            return Err(label.fault(format!("this names {named} pieces, but {found} follow")));
        }
        notes.push(label.remark(format!(
            "{found} unconnected parts follow this label, and each was taken as a piece"
        )));
        Ok(Vec::new())
    }
}

/// Collects the distinct marks of the pieces' cells, unless those only say which way they point.
/// Fails on one that cannot be meant as a cell.
fn marks_in(rows: &[Line], spacing: Spacing, lattice: Lattice) -> Result<BTreeSet<String>> {
    let mut marks = BTreeSet::new();
    for line in rows {
        for mark in spacing.cells(line.text).filter_map(mark_in) {
            if let Some(cause) =
                fault_on(lattice, &mark).or_else(|| fault_in(&mark).map(Into::into))
            {
                return Err(line.fault(message!("{} {}", excerpt(&mark), cause)));
            }
            if !lattice.has_pointed_cells() {
                marks.insert(mark);
            }
        }
    }
    Ok(marks)
}

/// Says why a mark is no cell on this lattice, though it might be one on another.
fn fault_on(lattice: Lattice, mark: &str) -> Option<Message> {
    let is_pointer = mark.len() == 1 && POINTERS.contains(mark);
    if lattice.is_slanted() && matches!(mark, "," | ";") {
        Some(slanted::NO_TABLE.into())
    } else if lattice.has_pointed_cells() && !is_pointer {
        Some(slanted::no_pointer(lattice))
    } else if lattice.has_layers() && mark == "-" {
        Some("is no cell; put '--' on a line of its own, between layers".into())
    } else {
        None
    }
}

fn fault_in(mark: &str) -> Option<&'static str> {
    let is_name = || mark.chars().all(char::is_alphanumeric) && !mark.eq_ignore_ascii_case("nan");
    if mark == ":" {
        Some("is no cell; put a label on a line of its own, above its piece")
    } else if mark.contains(char::is_control) {
        Some("is no cell; draw a gap with '.'")
    } else {
        (characters(mark).nth(1).is_some() && !is_name()).then_some(NOT_ONE_CELL)
    }
}

/// Gives the mark of a cell, unless it is a gap.
fn mark_in(cell: &str) -> Option<String> {
    match mark_of(cell) {
        Some('.' | ' ' | '0') => None,
        Some(mark) => Some(mark.into()),
        // A number is spelled anew, so that `10.0` is `10`.
        None => Some(value_of(cell).map_or(cell.into(), |value| value.to_string())),
    }
}

/// Whether the mark can name a piece. Numbers count as letters.
fn is_letter(mark: &str) -> bool {
    mark.starts_with(char::is_alphanumeric)
}

/// Gives a note where a symbol is not the only mark. It may be meant as a gap, or the others as
/// names.
fn note_on_marks(marks: &BTreeSet<String>) -> Option<Message> {
    /// This many marks are enough to see the odd one out.
    const MOST_LISTED: usize = 6;
    let has_symbol = marks.iter().any(|mark| !is_letter(mark));
    (has_symbol && marks.len() > 1).then(|| {
        let listed: Vec<_> = marks
            .iter()
            .take(MOST_LISTED)
            .map(|mark| excerpt(mark))
            .collect();
        message!(
            "took all marks as cells ({}); draw a gap with '.', and end a label with ':'",
            listed.join(", ")
        )
    })
}
