//! The marks of a box that may not be the names of pieces, but gaps, pivots, headings or counts.

use std::collections::BTreeMap;

use super::cell::{has_several_marks, is_digits};
use super::grid::Grid;
use super::parts::Part;
use super::reader::Reader;
use super::text::{Line, excerpt};
use crate::error::Result;
use crate::message::message;
use crate::setting::Setting;

/// The connected cells of one mark.
pub(super) struct Found<'a> {
    pub part: Part,
    pub line: Line<'a>,
    /// Whether it lies against cells of another letter.
    pub touches_others: bool,
}

impl Found<'_> {
    pub fn mark(&self) -> &str {
        self.part.first().1
    }

    pub fn is_monomino(&self) -> bool {
        self.part.cells.len() == 1
    }
}

/// Whether the mark can name a piece. Numbers and squares of colour count as letters.
pub(super) fn is_letter(mark: &str) -> bool {
    mark.starts_with(|mark: char| mark.is_alphanumeric() || ('🟥'..='🟫').contains(&mark))
}

/// Fails if some parts that touch are not all letters, or are just X and O.
pub(super) fn check_may_touch(parts: &[Part], grid: &Grid, reader: &Reader) -> Result<()> {
    let firsts = || parts.iter().map(Part::first);
    let is_nought = |mark: &str| mark.eq_ignore_ascii_case("o");
    let is_cross = |mark: &str| mark.eq_ignore_ascii_case("x");
    let odd = match firsts().find(|(_, mark)| !is_letter(mark)) {
        Some((_, symbol)) => firsts().find(|&(_, mark)| mark != symbol),
        None if reader.takes_rows_as_they_are() => None,
        None if firsts().all(|(_, it)| is_nought(it) || is_cross(it)) => {
            firsts().find(|(_, it)| is_nought(it))
        }
        None => None,
    };
    match odd {
        Some((point, mark)) => Err(grid.line_of(point).fault(format!(
            "{} may be a gap, a cell of the piece beside it, or another piece; draw gaps as '.', \
             and each piece with one letter of its own",
            excerpt(mark)
        ))),
        None => Ok(()),
    }
}

/// Fails if some letters are more likely a heading or a count, or if a letter is in several places
/// that may be one piece.
pub(super) fn check_marks_are_names(found: &[&Found], reader: &Reader) -> Result<()> {
    if reader.lattice.has_pointed_cells() {
        return Ok(());
    }
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for piece in found {
        *uses.entry(piece.mark()).or_default() += 1;
    }
    let wordy = first_wordy_line(found).filter(|_| uses.len() > 1);
    let mut touching = found.iter().filter(|piece| piece.touches_others);
    let repeated = touching.clone().find(|piece| uses[piece.mark()] > 1);
    if let Some(piece) = repeated {
        let other = touching.find(|other| other.mark() != piece.mark());
        return Err(piece.line.fault(format!(
            "{} is in several places and lies against {}, but a name is one connected piece; remove \
             any heading, and draw each piece with one mark of its own",
            excerpt(piece.mark()),
            excerpt(other.unwrap_or(piece).mark())
        )));
    }
    match first_stray_line(found, &uses).or(wordy) {
        Some(line) if !reader.takes_rows_as_they_are() => Err(line.fault(message!(
            "{} may be pieces, or a heading or a count; remove it, write a count as in 'L3 (2):', \
             or if it is pieces, give {} drawing",
            excerpt(line.text.trim()),
            Setting::ReadAs
        ))),
        _ => Ok(()),
    }
}

/// Finds a number or a lone letter among pieces that have no names, as in `##  x2`, or a lone word
/// among pieces that have letters.
fn first_stray_line<'a>(found: &[&Found<'a>], uses: &BTreeMap<&str, usize>) -> Option<Line<'a>> {
    let is_unnamed =
        |mark: &str| !is_letter(mark) || ["1", "X", "x"].contains(&mark) && uses[mark] > 1;
    let is_word = |mark: &str| has_several_marks(mark) && !is_digits(mark);
    let has_unnamed = uses.keys().any(|mark| is_unnamed(mark));
    let has_letters = !uses.keys().all(|mark| is_word(mark));
    let is_stray = |piece: &Found| {
        let (mark, is_lone) = (piece.mark(), piece.is_monomino());
        has_unnamed && !is_unnamed(mark) && (is_lone || is_digits(mark) && mark != "1")
            || has_letters && is_word(mark) && is_lone
    };
    found
        .iter()
        .find(|piece| is_stray(piece))
        .map(|piece| piece.line)
}

/// Finds a row in which most letters, and at least two, are pieces by themselves.
fn first_wordy_line<'a>(found: &[&Found<'a>]) -> Option<Line<'a>> {
    let mut rows: BTreeMap<usize, (Line, usize, usize)> = BTreeMap::new();
    for piece in found.iter().filter(|piece| is_letter(piece.mark())) {
        let ((layer, row, _), _) = piece.part.first();
        let in_first_row = piece.part.cells.range(..(layer, row + 1, 0)).count();
        let (_, alone, all) = rows.entry(piece.line.offset).or_insert((piece.line, 0, 0));
        *alone += usize::from(piece.is_monomino());
        *all += in_first_row;
    }
    let mut rows = rows.into_values();
    let wordy = rows.find(|&(_, alone, all)| alone > 1 && 2 * alone > all);
    wordy.map(|(line, ..)| line)
}
