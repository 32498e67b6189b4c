//! How a box of pieces is laid out: its labels and titles, and what separates its cells.
//!
//! Any letter or number may be a cell here, so a board's tests for titles and matrices do not hold.

use super::cell::{
    USUAL_MARKS, fields, has_several_marks, is_delimiter, is_digits, is_filler, value_of,
};
use super::frame::{Frame, SizeLine, is_empty, skipped_title};
use super::role::Role;
use super::slanted;
use super::spacing::Spacing;
use super::table::TableCutting;
use super::text::Line;
use super::titles::is_title;
use crate::error::Result;
use crate::grid::Lattice;
use crate::message::Message;

/// A shorter run of capitals, such as `ABC`, is more likely single cells than a word.
const SHORTEST_TITLE_IN_CAPITALS: usize = 5;
/// A longer run of digits is a row of a drawing, and no piece's number.
const MOST_DIGITS_IN_A_NUMBER: usize = 2;

/// Rows with no empty line or label between them.
pub(super) struct PieceBlock<'a> {
    pub label: Option<&'a Line<'a>>,
    pub rows: &'a [Line<'a>],
}

pub(super) fn blocks<'a>(
    lines: &'a [Line<'a>],
    lattice: Lattice,
    notes: &mut Vec<Message>,
) -> Result<Vec<PieceBlock<'a>>> {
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
            if is_plainly_a_row(first, lattice) {
                break;
            }
            if let Some(size) = size_line_of(first, rest) {
                notes.extend(size.doubt(rest));
            } else if is_name_above(first, rest) || is_prose_above(first, rest) {
                notes.push(skipped_title(first));
            } else {
                break;
            }
            rows = rest;
        }
        if !rows.is_empty() {
            if !lattice.is_slanted() {
                Frame::bare(rows).check_no_heading_within(Role::Pieces, |_| false)?;
            }
            let label = label.take();
            blocks.push(PieceBlock { label, rows });
        }
    }
    match label {
        Some(label) => Err(label.fault("no piece follows this label")),
        None => Ok(blocks),
    }
}

/// Whether the line is a row, though it looks like a size or a name: `2 2` is two hexagons, and `v`
/// is a triangle.
fn is_plainly_a_row(line: &Line, lattice: Lattice) -> bool {
    let cells = || fields(line.text);
    if lattice.has_pointed_cells() {
        return slanted::is_all_marks(line, "");
    }
    lattice.has_spaced_cells() && cells().count() > 1 && !cells().any(has_several_marks)
}

fn is_label(line: &Line) -> bool {
    line.text.trim_end_matches(is_filler).ends_with(':')
}

/// Whether the line is a name or a number with no colon, above rows in the usual marks.
fn is_name_above(line: &Line, below: &[Line]) -> bool {
    let marks = |line: &Line| -> Vec<char> { fields(line.text).flat_map(str::chars).collect() };
    let own = marks(line);
    // A size may come between the name and the rows.
    let rows = below
        .iter()
        .skip_while(|row| SizeLine::parse(row, &[]).is_some());
    let rows: Vec<_> = rows.take(2).map(marks).collect();
    let is_plain = |mark: &char| USUAL_MARKS.contains(*mark) || !mark.is_alphanumeric();
    let is_above_plain_rows = !rows.is_empty() && rows.iter().flatten().all(is_plain);
    let is_drawn_below = |mark: &char| rows.iter().flatten().any(|other| other == mark);
    let is_short_of_a_matrix = is_drawn_below(&'0') && rows.iter().all(|row| row.len() > own.len());
    own.iter().all(|mark| mark.is_alphanumeric())
        && is_above_plain_rows
        && (is_short_of_a_matrix || !own.iter().any(is_drawn_below))
        && !line.text.contains(is_delimiter)
}

/// Whether the line is words, and no row of lettered pieces.
fn is_prose_above(line: &Line, below: &[Line]) -> bool {
    is_title(line) && has_lonely_letters(line, below.first())
}

/// Whether most of the line's letters differ from their neighbours, as those of a word do and those
/// of a piece do not.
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

/// Reads the line as a size, if it is that of the rows.
fn size_line_of<'a>(line: &Line<'a>, rows: &[Line]) -> Option<SizeLine<'a>> {
    let size = SizeLine::parse(line, rows)?;
    let table = TableCutting::of(rows);
    let widths = rows.iter().map(|row| table.cells(row.text).count() as u64);
    (size.rows == rows.len() as u64 && Some(size.cols) == widths.max()).then_some(size)
}

/// Finds the spacing of the `rows` of all the blocks, with a note if it is in doubt.
pub(super) fn spacing_of(blocks: &[PieceBlock], rows: &[Line]) -> (Spacing, Option<Message>) {
    let table = TableCutting::of(rows);
    let separated = Spacing::Separated(table);
    if table.delimiter.is_some() {
        return (separated, None);
    }
    let drawn = Spacing::of_drawing(rows);
    let cells = || rows.iter().flat_map(|line| fields(line.text));
    let is_whole_number = |cell| value_of(cell).is_some_and(|value| value.fract() == 0.0);
    let are_numbers = cells().all(|cell| cell == "." || is_whole_number(cell));
    let has_several_columns = rows.iter().any(|line| fields(line.text).nth(1).is_some());
    if !are_numbers || !has_several_columns || !blocks.iter().all(has_even_rows) {
        return (drawn, None);
    }

    if cells().all(|cell| has_several_marks(cell) && !is_digits(cell)) {
        // The cells are spelled out, as `1.0` and `True` are.
        return (separated, None);
    }
    if !cells().any(has_several_marks) {
        // One digit throughout is a mark like any other, between which blanks may be gaps.
        let is_one_mark = cells().all(|cell| Some(cell) == cells().next());
        return (if is_one_mark { drawn } else { separated }, None);
    }
    let is_short =
        |cell: &str| cell.len() <= MOST_DIGITS_IN_A_NUMBER && (is_digits(cell) || cell == ".");
    if !cells().all(is_short) {
        return (drawn, None);
    }
    let has_unlike_digits = |cell: &str| matches!(cell.as_bytes(), [tens, units] if tens != units);
    let is_binary = cells()
        .flat_map(str::chars)
        .all(|mark| "01.".contains(mark));
    if cells().any(has_unlike_digits) && !is_binary {
        let note = "took each number as one cell; in a drawing, fill the gaps with '.'";
        (separated, Some(rows[0].remark(note)))
    } else {
        let note = "took each digit as a cell; if the numbers are cells, put commas between them";
        (drawn, Some(rows[0].remark(note)))
    }
}

fn has_even_rows(block: &PieceBlock) -> bool {
    let width = |line: &Line| fields(line.text).count();
    let first = width(&block.rows[0]);
    block.rows.iter().all(|line| width(line) == first)
}
