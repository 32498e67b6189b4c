//! A box of puzzle pieces: the connected parts of a drawing, named by their letters or labels.

use std::collections::BTreeSet;

use super::cell::{characters, is_filler, mark_of, value_of};
use super::matrix::{NOT_ONE_CELL, note_on_numbering};
use super::parts::Lettered;
use super::piece_layout::{Block, blocks, spacing_of};
use super::reading::Reading;
use super::shapes::note_on_single_rows;
use super::spacing::Spacing;
use super::text::{self, Line, excerpt};
use super::{lists, picture};
use crate::error::{Error, Result};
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
        let pieces = if picture::is_png(bytes) {
            Reading::without_notes(read_picture(bytes)?)
        } else {
            read(&lists::lines(&text::decode(bytes)?)?)?
        };
        if pieces.value.is_empty() {
            let skipped = pieces.notes.first().map(|note| format!(" ({note})"));
            let skipped = skipped.unwrap_or_default();
            return Err(Error::input(format!("the file holds no piece{skipped}")));
        }
        Ok(pieces)
    }
}

fn read_picture(bytes: &[u8]) -> Result<Vec<NamedShape>> {
    let mut cells = Lettered::default();
    for cell in picture::read_dark(bytes)?.cells() {
        cells.insert(cell, None)?;
    }
    let unnamed = |piece: &Lettered| Ok(NamedShape::new(None, piece.shape()?));
    cells.into_pieces().iter().map(unnamed).collect()
}

pub(super) fn read(lines: &[Line]) -> Result<Reading<Vec<NamedShape>>> {
    let mut notes = Vec::new();
    let blocks = blocks(lines, &mut notes)?;
    let rows: Vec<Line> = blocks
        .iter()
        .flat_map(|block| block.rows)
        .copied()
        .collect();
    let (spacing, doubt) = spacing_of(&blocks, &rows);
    notes.extend(doubt);
    if let Spacing::Separated(table) = spacing {
        notes.extend(note_on_numbering(&rows, table));
    }
    let marks = marks_in(&rows, spacing)?;
    notes.extend(spacing.doubt(&rows, '.'));
    notes.extend(note_on_marks(&marks));
    notes.extend(note_on_single_rows(lines));

    // One letter throughout is just a way to draw.
    let has_names = marks.iter().filter(|mark| is_letter(mark)).count() > 1;
    let mut pieces = Vec::new();
    for block in &blocks {
        let mut parts = block.cells(spacing)?.into_pieces();
        let mut labels = block.labels(&mut parts, &mut notes)?.into_iter();
        for part in parts {
            let name = labels.next().or(part.letter().filter(|_| has_names));
            pieces.push(NamedShape::new(name, part.shape()?));
        }
    }
    Ok(Reading {
        value: pieces,
        notes,
    })
}

impl<'a> Block<'a> {
    fn cells(&self, spacing: Spacing) -> Result<Lettered> {
        let mut cells = Lettered::default();
        for (row, line) in self.rows.iter().enumerate() {
            for (col, cell) in spacing.cells(line.text).enumerate() {
                if let Some(mark) = mark_in(cell) {
                    cells.insert((row, col), Some(mark).filter(|mark| is_letter(mark)))?;
                }
            }
        }
        Ok(cells)
    }

    /// The names that the label gives to the first of the pieces, which it puts from left to right.
    fn labels(&self, pieces: &mut [Lettered], notes: &mut Vec<String>) -> Result<Vec<&'a str>> {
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

/// The distinct marks of the pieces' cells. Fails on one that cannot be meant as a cell.
fn marks_in(rows: &[Line], spacing: Spacing) -> Result<BTreeSet<String>> {
    let mut marks = BTreeSet::new();
    for line in rows {
        for mark in spacing.cells(line.text).filter_map(mark_in) {
            if let Some(cause) = fault_in(&mark) {
                return Err(line.fault(format!("{} {cause}", excerpt(&mark))));
            }
            marks.insert(mark);
        }
    }
    Ok(marks)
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

/// `None` for a gap.
fn mark_in(cell: &str) -> Option<String> {
    match mark_of(cell) {
        Some('.' | ' ' | '0') => None,
        Some(mark) => Some(mark.into()),
        // So that `10.0` is `10`.
        None => Some(value_of(cell).map_or(cell.into(), |value| value.to_string())),
    }
}

/// Numbers count as letters.
fn is_letter(mark: &str) -> bool {
    mark.starts_with(char::is_alphanumeric)
}

/// Where a symbol is not the only mark, it may be meant as a gap, or the others as names.
fn note_on_marks(marks: &BTreeSet<String>) -> Option<String> {
    /// Enough to see the odd one out.
    const MOST_LISTED: usize = 6;
    let has_symbol = marks.iter().any(|mark| !is_letter(mark));
    (has_symbol && marks.len() > 1).then(|| {
        let listed: Vec<_> = marks
            .iter()
            .take(MOST_LISTED)
            .map(|mark| excerpt(mark))
            .collect();
        format!(
            "took all marks as cells ({}); draw a gap with '.', and end a label with ':'",
            listed.join(", ")
        )
    })
}
