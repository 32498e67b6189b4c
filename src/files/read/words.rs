//! A board that is a table of words, as a calendar is.

use std::collections::BTreeMap;

use super::cell::is_filler;
use super::cutting::Cutting;
use super::form::{Block, BlockKind};
use super::frame::{Framing, single_spaced, skipped_title};
use super::grid::{Grid, listed_layers, no_grid};
use super::reader::Reader;
use super::reading::Reading;
use super::text::{Line, offset_in};
use super::titles::{is_comment, is_missing_value, is_prose};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board, Cell};
use crate::message::message;
use crate::setting::Setting;

/// A calendar has some fifty cells, and each word is kept.
const MOST_WORDS: usize = 1 << 20;

const NO_WORD: &str = "is no word, nor '#' (covered) or '+' (optional); unless the board is a table \
                       of words, give each cell as ROW,COL";

pub(super) fn read(blocks: &[Block], reader: &Reader) -> Result<Reading<Board>> {
    if !reader.lattice.is_drawn_as_stored() || reader.free.is_some() {
        return Err(Error::input(message!(
            "cells have names only in a table of words, which is of squares and takes no {}; give \
             each cell by its position",
            Setting::Free
        )));
    }
    let (texts, lists): (Vec<_>, Vec<_>) = blocks.iter().partition(|it| it.kind == BlockKind::Text);
    let lines: Vec<_> = texts.iter().flat_map(|it| &it.lines).copied().collect();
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
    let words = |line: &Line<'_>| {
        grid.cutting
            .cells(line.text)
            .filter(|it| !it.is_empty())
            .count()
    };
    match &grid.rows[..] {
        [] => Err(no_grid(title)),
        [first, second, ..] if is_prose(first, None) && 2 * words(first) < words(second) => {
            Err(first.fault(
                "this short row may be a title; put an empty line below it, or fill it with '#'",
            ))
        }
        _ => Ok(()),
    }
}

/// Gives the words that stand one below another the same column. If they are not lined up, each row
/// starts at the left.
fn cells_by_alignment<'a>(grid: &Grid<'a>) -> Result<Vec<(Cell, &'a str)>> {
    let mut spans = Vec::new();
    let (mut counted, mut end) = (0, 0);
    for ((row, col), word) in grid.cells() {
        let text = grid.rows[row].text;
        (counted, end) = if col == 0 { (0, 0) } else { (counted, end) };
        let blanks = text[counted..offset_in(text, word)].chars().count();
        counted = offset_in(text, word) + word.len();
        let start = end + blanks;
        end = start + word.chars().count();
        spans.push((start..end, blanks + usize::from(col == 0), (row, col), word));
    }
    spans.sort_by_key(|(span, ..)| span.start);

    let mut aligned = BTreeMap::new();
    let (mut columns, mut end_of_column) = (0, 0);
    for (span, _, (row, _), word) in &spans {
        columns += usize::from(columns == 0 || span.start > end_of_column);
        end_of_column = end_of_column.max(span.end);
        aligned.insert((*row, columns - 1), *word);
    }
    if aligned.len() == spans.len() {
        return Ok(aligned.into_iter().collect());
    }
    let indent = spans.first().map_or(0, |(span, ..)| span.start);
    let longest = spans.iter().map(|(span, ..)| span.len()).max().unwrap_or(0);
    let room = |blanks: usize, col| if col == 0 { blanks - indent } else { blanks };
    match spans
        .iter()
        .find(|&&(_, blanks, (_, col), _)| room(blanks, col) > longest + 1)
    {
        Some(&(_, _, cell, word)) => Err(grid.fault(
            cell,
            word,
            "may have a missing cell before it; line the columns up, or write such a cell as '#'"
                .into(),
        )),
        None => Ok(grid.cells().collect()),
    }
}

fn board_of(grid: &Grid, cells: &[(Cell, &str)]) -> Result<Board> {
    let cols = cells
        .iter()
        .map(|&((_, col), _)| col + 1)
        .max()
        .unwrap_or(0);
    let mut free = Bitboard::new(grid.rows.len(), cols)?;
    let mut required = free.clone();
    let mut words = BTreeMap::new();
    let is_run_of = |marks: &str, text: &str| text.chars().all(|mark| marks.contains(mark));
    // In a table of single letters, X is one of them.
    let is_other_letter =
        |text: &str| text.parse().is_ok_and(char::is_alphabetic) && !is_run_of("Xx", text);
    let covers = if cells.iter().any(|(_, text)| is_other_letter(text)) {
        "#"
    } else {
        "#Xx"
    };
    for &(cell @ (row, col), text) in cells {
        if is_run_of(covers, text.trim_matches(is_filler)) || is_missing_value(text) {
            continue;
        }
        free.insert(cell);
        if text == "+" {
            continue;
        }
        if !text.contains(char::is_alphanumeric) || text.contains(char::is_control) {
            return Err(grid.fault(cell, text, NO_WORD.into()));
        }
        required.insert(cell);
        words.insert((0, row, col), text.into());
    }
    Ok(Board::from(free)
        .requiring(required.into())
        .with_words(words))
}
