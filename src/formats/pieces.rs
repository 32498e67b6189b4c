//! A box of puzzle pieces: the connected parts of a drawing, named by their letters or labels.

use std::collections::BTreeSet;

use super::cell::{
    characters, fields, has_several_marks, is_binary, is_digits, is_filler, mark_of,
};
use super::frame::{SizeLine, is_empty, skipped_title};
use super::matrix::NOT_ONE_CELL;
use super::parts::Lettered;
use super::reading::Reading;
use super::shapes::note_on_single_rows;
use super::spacing::Spacing;
use super::table::Table;
use super::text::{self, Line, excerpt};
use super::titles::is_title;
use super::{lists, picture};
use crate::error::{Error, Result};
use crate::model::{NamedShape, Shape};

/// A shorter run of capitals, such as `ABC`, is more likely single cells than a word.
const SHORTEST_TITLE_IN_CAPITALS: usize = 5;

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
    let spacing = spacing_of(&rows);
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

/// Rows with no empty line or label between them.
struct Block<'a> {
    label: Option<&'a Line<'a>>,
    rows: &'a [Line<'a>],
}

fn blocks<'a>(lines: &'a [Line<'a>], notes: &mut Vec<String>) -> Result<Vec<Block<'a>>> {
    let is_row = |line: &Line| !is_empty(line) && !is_label(line);
    let mut blocks = Vec::new();
    let mut label = None;
    for mut rows in lines.chunk_by(|above, below| is_row(above) && is_row(below)) {
        if is_label(&rows[0]) {
            // Of two labels in a row, the first is a heading.
            notes.extend(label.replace(&rows[0]).map(skipped_title));
        }
        if !is_row(&rows[0]) {
            continue;
        }
        while let [first, rest @ ..] = rows {
            if is_heading(first, rest) {
                notes.push(skipped_title(first));
            } else if !is_size_of(first, rest) {
                break;
            }
            rows = rest;
        }
        if !rows.is_empty() {
            let label = label.take();
            blocks.push(Block { label, rows });
        }
    }
    match label {
        Some(label) => Err(label.fault("no piece follows this label")),
        None => Ok(blocks),
    }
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

fn is_label(line: &Line) -> bool {
    line.text.trim_end_matches(is_filler).ends_with(':')
}

/// Whether the line is words, and no row of the pieces `below` it.
fn is_heading(line: &Line, below: &[Line]) -> bool {
    let has_letters = |line: &Line| line.text.contains(char::is_alphanumeric);
    let is_name = fields(line.text).all(|word| word.chars().all(char::is_alphanumeric));
    let is_above_plain_marks = below.first().is_some_and(|next| !has_letters(next));
    if is_name && is_above_plain_marks && below.iter().all(|row| !has_letters(row)) {
        let is_plain_cell = |mark| mark != '.' && !is_filler(mark);
        return below[0].text.contains(is_plain_cell) && !is_size_of(line, below);
    }
    is_title(line) && has_lonely_letters(line, below.first())
}

/// Most letters of a word differ from their neighbours, as those of a piece do not.
fn has_lonely_letters(line: &Line, below: Option<&Line>) -> bool {
    let marks: Vec<char> = line.text.chars().collect();
    let marks_below: Vec<char> = below.iter().flat_map(|row| row.text.chars()).collect();
    let letters: Vec<usize> = (0..marks.len())
        .filter(|&col| marks[col].is_alphabetic())
        .collect();
    let is_lonely = |&&col: &&usize| {
        let neighbours = [
            marks.get(col.wrapping_sub(1)),
            marks.get(col + 1),
            marks_below.get(col),
        ];
        !neighbours.contains(&marks.get(col))
    };
    let may_be_a_word =
        letters.len() >= SHORTEST_TITLE_IN_CAPITALS || line.text.contains(char::is_lowercase);
    may_be_a_word && 2 * letters.iter().filter(is_lonely).count() > letters.len()
}

fn is_size_of(line: &Line, rows: &[Line]) -> bool {
    SizeLine::parse(line, rows).is_some_and(|size| {
        let spacing = spacing_of(rows);
        let widths = rows
            .iter()
            .map(|row| spacing.cells(row.text.trim_end()).count());
        size.rows == rows.len() as u64 && Some(size.cols as usize) == widths.max()
    })
}

/// Blanks separate a table's cells only where some cell is wider than one character.
fn spacing_of(rows: &[Line]) -> Spacing {
    let table = Table::of(rows);
    let cells = || rows.iter().flat_map(|line| fields(line.text));
    let is_spelled_out = |cell: &str| has_several_marks(cell) && !cell.ends_with('.');
    let is_of_values = cells().all(is_binary)
        && rows.iter().any(|line| fields(line.text).nth(1).is_some())
        && cells().any(has_several_marks)
        && (cells().any(is_spelled_out) || cells().all(|cell| cell.ends_with('.')));
    let counts_past_nine = cells().all(|cell| cell.len() <= 2 && (is_digits(cell) || cell == "."))
        && ["9", "10"]
            .iter()
            .all(|number| cells().any(|cell| cell == *number));
    if table.delimiter.is_some() || is_of_values || counts_past_nine {
        Spacing::Separated(table)
    } else {
        Spacing::of_drawing(rows)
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
        None => Some(cell.into()),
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
