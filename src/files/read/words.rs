//! A board that is a table of words, as a calendar is.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::cutting::Cutting;
use super::form::{self, Block};
use super::frame::{Framing, single_spaced, skipped_title};
use super::framed::{listed_layers, no_grid};
use super::grid::Grid;
use super::reader::Reader;
use super::reading::Reading;
use super::text::{Line, offset_in};
use super::titles::{is_comment, is_prose};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board, Cell};
use crate::message::message;
use crate::setting::Setting;

/// A calendar has some fifty cells, and each word is kept.
const MOST_WORDS: usize = 1 << 20;

/// Programs write these for a cell that is not there.
const FILLERS: [&str; 5] = ["nan", "n/a", "true", "false", "-1"];

pub(super) fn read(blocks: &[Block], reader: &Reader) -> Result<Reading<Board>> {
    if !reader.lattice.is_drawn_as_stored() || reader.free.is_some() {
        return Err(Error::input(message!(
            "cells have names only in a table of words, which is of squares and takes no {}; give \
             each cell by its position",
            Setting::Free
        )));
    }
    let (lines, lists) = form::lines_and_lists(blocks);
    // A row is words too, so only an empty line below it shows a title.
    let may_have_title = single_spaced(&lines, |line| line.is_empty()).is_none();
    let stands_apart = |below: Option<&Line>| may_have_title && below.is_some_and(Line::is_empty);
    let framing = Framing {
        is_empty: |line| line.is_empty(),
        is_title: &|line, below| is_comment(line) || is_prose(line, None) && stands_apart(below),
        may_have_size_line: false,
        may_be_double_spaced: true,
    };
    let frame = framing.frame(&lines);
    let layers = match lists.is_empty() {
        true => vec![frame.rows.clone()],
        false => listed_layers(&lists, &frame, reader.lattice)?,
    };
    let rows = layers.concat();
    let delimited = Cutting::delimited(&rows).map(|whole| whole.without_margins(&rows));
    let grid = Grid::cut_by(delimited.unwrap_or(Cutting::Words), layers);
    check_rows(&grid, frame.titles.first())?;
    let cells = match delimited {
        Some(_) => grid.cells().collect(),
        None => cells_by_alignment(&grid)?,
    };
    let notes = frame.titles.iter().map(skipped_title).collect();
    Ok(Reading::new(board_of(&grid, &cells)?, notes))
}

fn check_rows(grid: &Grid, title: Option<&Line>) -> Result<()> {
    if grid.cells().nth(MOST_WORDS).is_some() {
        return Err(Error::size("the table is past the limit of 2^20 words"));
    }
    if let Some(empty) = grid.rows.iter().find(|line| line.is_blank()) {
        return Err(empty.fault("more follows this empty line; remove it, or fill it with '#'"));
    }
    let lengths = |line: &Line| -> Vec<_> {
        let words = grid.cutting.cells(line.text).filter(|it| !it.is_empty());
        words.map(|word| word.chars().count()).collect()
    };
    // The words of `Jan Feb` are equally long, and those of `My calendar` are not.
    let is_title = |first: &Line, second: &Line| {
        let (own, below) = (lengths(first), lengths(second).len());
        let is_uneven = own.iter().min() != own.iter().max();
        is_prose(first, None) && (2 * own.len() < below || own.len() < below && is_uneven)
    };
    match &grid.rows[..] {
        [] => Err(no_grid(title)),
        [first, second, ..] if is_title(first, second) => Err(first.fault(
            "this short row may be a title; put an empty line below it, or fill it with '#'",
        )),
        _ => Ok(()),
    }
}

/// A word, and the characters of its line that it takes.
struct Placed<'a> {
    word: &'a str,
    /// Its row, and its place among the words of that.
    cell: Cell,
    span: Range<usize>,
}

fn placed_words<'a>(grid: &Grid<'a>) -> Vec<Placed<'a>> {
    let mut placed = Vec::new();
    for (row, line) in grid.rows.iter().enumerate() {
        let (mut bytes, mut end) = (0, 0);
        for (col, word) in grid.cutting.cells(line.text).enumerate() {
            let offset = offset_in(line.text, word);
            let start = end + line.text[bytes..offset].chars().count();
            (bytes, end) = (offset + word.len(), start + word.chars().count());
            placed.push(Placed {
                word,
                cell: (row, col),
                span: start..end,
            });
        }
    }
    placed
}

/// Gives the words that stand one below another the same column. If they are not lined up, each row
/// starts at the left.
fn cells_by_alignment<'a>(grid: &Grid<'a>) -> Result<Vec<(Cell, &'a str)>> {
    let words = placed_words(grid);
    let mut from_left = Vec::from_iter(&words);
    from_left.sort_by_key(|it| it.span.start);
    let mut aligned = BTreeMap::new();
    let (mut columns, mut end_of_column) = (0, 0);
    for Placed { word, cell, span } in &from_left {
        columns += usize::from(columns == 0 || span.start > end_of_column);
        end_of_column = end_of_column.max(span.end);
        aligned.insert((cell.0, columns - 1), *word);
    }
    if aligned.len() == words.len() {
        return Ok(aligned.into_iter().collect());
    }

    let longest = words.iter().map(|it| it.span.len()).max().unwrap_or(0);
    let mut earliest_start = 0;
    for Placed { word, cell, span } in &words {
        if cell.1 == 0 {
            earliest_start = from_left[0].span.start;
        }
        if span.start > earliest_start + longest {
            let cause = "may have a missing cell before it; write such a cell as '#', or line up \
                         the columns of all the rows";
            return Err(grid.fault(*cell, word, cause.into()));
        }
        earliest_start = span.end + 1;
    }
    Ok(grid.cells().collect())
}

fn board_of(grid: &Grid, cells: &[(Cell, &str)]) -> Result<Board> {
    let last_col = cells.iter().map(|&((_, col), _)| col).max();
    let mut free = Bitboard::new(grid.rows.len(), last_col.map_or(0, |last| last + 1))?;
    let mut required = free.clone();
    let is_run_of = |marks: &str, text: &str| text.chars().all(|mark| marks.contains(mark));
    let is_letter = |text: &str| text.parse().is_ok_and(char::is_alphabetic);
    // In a table of single letters, X is one of them.
    let has_letters = cells
        .iter()
        .any(|(_, it)| is_letter(it) && !is_run_of("Xx", it));
    let covers = if has_letters { "#" } else { "#Xx" };

    let mut words = BTreeMap::new();
    let mut seen = BTreeSet::new();
    for &(cell @ (row, col), text) in cells {
        if is_run_of(covers, text) || matches!(text, "null" | "None") {
            continue;
        }
        free.insert(cell);
        if text == "+" {
            continue;
        }
        // The initials of the weekdays repeat.
        let is_repeated = !seen.insert(text) && !is_letter(text);
        let is_filler = FILLERS.iter().any(|it| it.eq_ignore_ascii_case(text));
        let is_word = text.contains(char::is_alphanumeric) && !text.contains(char::is_control);
        if is_repeated || is_filler || !is_word || text.ends_with(':') {
            let cause = "is no word that names one cell; write a covered cell as '#', or if \
                         this is no table of words, give each cell as ROW,COL";
            return Err(grid.fault(cell, text, cause.into()));
        }
        required.insert(cell);
        words.insert((0, row, col), text.into());
    }
    Ok(Board::from(free)
        .requiring(required.into())
        .with_words(words))
}
