//! The step that finds the grid in a text: its rows, and how their cells are written.
//!
//! `free` is always what the user named as free, if anything. Naming it turns off the guesses that
//! could mistake those characters for something else.

use super::cell::{
    QUOTES, USUAL_MARKS, characters, fields, is_delimiter, is_digits, is_filler, mark_of,
};
use super::frame::Frame;
use super::matrix::{EMPTY_CELL, MatrixRows, NOT_ONE_CELL};
use super::role::Role;
use super::spacing::Spacing;
use super::table::TableCutting;
use super::text::{Line, SAMPLE, excerpt, sample};
use super::titles::{PlainRows, is_one_word, is_title, is_title_among_values};
use crate::error::Result;
use crate::message::Message;

/// With more faults than this, the delimiters are more likely marks of a drawing.
const LEAST_MARKS_PER_FAULT: usize = 2;

/// The rows of a grid, and how to read them.
pub(super) struct TextGrid<'a> {
    pub frame: Frame<'a>,
    pub spacing: Spacing,
    pub notation: Notation,
    /// A note on a reading that is in doubt.
    pub note: Option<Message>,
}

/// What the cells of a grid are written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    /// The cells are marks, such as `#` and `.`.
    Drawing,
    /// The cells are values, such as 0 and 1.
    Matrix,
}

impl<'a> TextGrid<'a> {
    pub fn of_board(lines: &'a [Line<'a>], free: Option<&'a str>) -> Result<Self> {
        if let Some(table) = Self::table(lines, Role::Board, free)? {
            return Ok(table);
        }
        match free {
            Some(free) => Self::drawn_in_any_marks(lines, free),
            None => Self::drawn_in_usual_marks(lines, Role::Board),
        }
    }

    pub fn of_shape(lines: &'a [Line<'a>]) -> Result<Self> {
        match Self::table(lines, Role::Shape, None)? {
            Some(table) => Ok(table),
            None => Self::drawn_in_usual_marks(lines, Role::Shape),
        }
    }

    /// Finds the matrix, or the drawing with delimiters, that the lines hold. Fails if it is a
    /// faulty one.
    pub fn table(lines: &'a [Line<'a>], role: Role, free: Option<&'a str>) -> Result<Option<Self>> {
        if free.is_some_and(|free| is_table_of_words(lines, free)) {
            return Self::of_words(lines, role).map(Some);
        }
        let mut frame = Frame::trimmed(lines, is_title);
        let mut table = TableCutting::of(&frame.rows);
        let matrix = MatrixRows {
            rows: &frame.rows,
            table,
            role,
            free,
        };
        let (notation, note) = if matrix.is_meant() {
            frame.check_is_one_grid(role, is_title_among_values)?;
            (Notation::Matrix, matrix.check()?)
        } else if is_delimited_drawing(&frame.rows, table, free) {
            if role == Role::Maze && has_empty_floor(&frame.rows, table) {
                // Then its empty rows and columns are floor too.
                frame = Frame::trimmed_of(
                    |line| line.text.trim_matches(' ').is_empty(),
                    lines,
                    is_title,
                );
                table = TableCutting::with_margins(&frame.rows);
            }
            frame.check_is_one_grid(role, is_title)?;
            table.check(&frame.rows, |cell| fault_in_mark(cell, role))?;
            (Notation::Drawing, None)
        } else {
            return Ok(None);
        };
        let grid = Self {
            frame,
            spacing: Spacing::Separated(table),
            notation,
            note,
        };
        grid.check_titles()?;
        Ok(Some(grid))
    }

    pub fn drawing(frame: Frame<'a>, spacing: Spacing) -> Self {
        Self {
            frame,
            spacing,
            notation: Notation::Drawing,
            note: None,
        }
    }

    pub fn notes(&self) -> Vec<Message> {
        let mut notes = self.frame.notes();
        notes.extend(self.note.clone());
        notes
    }

    /// Reads a table whose cells are words, such as `wall` and `floor`.
    fn of_words(lines: &'a [Line<'a>], role: Role) -> Result<Self> {
        let has_one_field = |line: &Line| is_title(line) && fields(line.text).nth(1).is_none();
        let frame = Frame::trimmed(lines, has_one_field);
        frame.check_is_one_grid(role, has_one_field)?;
        let table = TableCutting::of(&frame.rows);
        table.check(&frame.rows, |cell| {
            cell.is_empty().then(|| EMPTY_CELL.into())
        })?;
        Ok(Self::drawing(frame, Spacing::Separated(table)))
    }

    fn drawn_in_usual_marks(lines: &'a [Line<'a>], role: Role) -> Result<Self> {
        let frame = Frame::trimmed(lines, is_title);
        frame.check_is_one_grid(role, is_title)?;
        // The first row decides, so that an error points to the row that differs from it.
        if let Some(first) = frame.rows.first()
            && fields(first.text).all(is_digits)
        {
            let matrix = MatrixRows {
                rows: &frame.rows,
                table: TableCutting::of(&frame.rows),
                role,
                free: None,
            };
            matrix.check()?;
        }
        let spacing = Spacing::of_drawing(&frame.rows);
        let grid = Self::drawing(frame, spacing);
        grid.check_titles()?;
        Ok(grid)
    }

    fn drawn_in_any_marks(lines: &'a [Line<'a>], free: &str) -> Result<Self> {
        let role = Role::Board;
        let plain_rows = PlainRows::of(lines, free);
        let is_title = |line: &Line| plain_rows.is_title(line);
        let mut grid = if free.contains(is_filler) {
            // Blank lines and the gaps between marks may then be cells.
            let frame = Frame::verbatim_below(lines, is_title);
            frame.check_no_heading_within(role, is_title)?;
            Self::drawing(frame, Spacing::AS_IT_STANDS)
        } else {
            let frame = Frame::trimmed(lines, is_title);
            frame.check_is_one_grid(role, is_title)?;
            let spacing = Spacing::of_drawing(&frame.rows);
            Self::drawing(frame, spacing)
        };
        let first_row = grid.frame.rows.first();
        grid.note = first_row
            .filter(|line| plain_rows.is_doubtful(line))
            .map(|line| {
                let text = excerpt(line.text);
                line.remark(format!("took {text} as a row; remove it if it is a title"))
            });
        Ok(grid)
    }

    /// Fails on a title that has as many cells as the rows, and most of them valid.
    fn check_titles(&self) -> Result<()> {
        let Some(first) = self.frame.rows.first() else {
            return Ok(());
        };
        let trimmed = first.narrowed_to(first.text.trim_end());
        let width = self.spacing.width(&trimmed);
        let is_valid = |cell: &str| mark_of(cell).is_some_and(|mark| USUAL_MARKS.contains(mark));
        let is_whole_row =
            |run: &str| width > 1 && run.len() == width && characters(run).all(is_valid);
        self.frame.check_titles(|title| {
            let cells = match self.spacing {
                Spacing::Separated(table) if table.delimiter.is_some() => table.cells(title.text),
                _ => Box::new(fields(title.text)),
            };
            let cells: Vec<_> = cells.collect();
            let valid = cells.iter().filter(|cell| is_valid(cell)).count();
            let is_mostly_cells = cells.len() >= width && 2 * valid > cells.len();
            is_mostly_cells || fields(title.text).any(is_whole_row)
        })
    }
}

/// Whether the rows are single marks with delimiters between them, but for a few faults.
fn is_delimited_drawing(rows: &[Line], table: TableCutting, free: Option<&str>) -> bool {
    let Some(delimiter) = table.delimiter else {
        return false;
    };
    // In `.,o` the comma may be no more than the user's own separator.
    let is_free =
        |free: &str| free.contains(delimiter) && !free.trim_matches(is_filler).contains(delimiter);
    if free.is_some_and(is_free) {
        return false;
    }
    let rows_seen = sample(rows).iter().filter(|line| !line.is_blank());
    let (delimited, others): (Vec<&Line>, Vec<_>) =
        rows_seen.partition(|line| line.text.contains(delimiter));
    // Tabs in most rows of a drawing may be its floor.
    let may_have_strays = delimiter != '\t' && delimited.len() > others.len();
    if !others.is_empty() && !may_have_strays {
        // A comma may be a mark like any other.
        return table.check(rows, fault_if_wide).is_ok();
    }
    let cells = delimited
        .iter()
        .flat_map(|line| table.cells(line.text).take(SAMPLE));
    let (marks, others): (Vec<_>, Vec<_>) = cells
        .filter(|cell| !cell.is_empty())
        .partition(|cell| mark_of(cell).is_some());
    marks.len() > LEAST_MARKS_PER_FAULT * others.len()
}

/// Whether a maze has more than its walls, and yet no floor but its empty cells.
fn has_empty_floor(rows: &[Line], table: TableCutting) -> bool {
    let cells = || sample(rows).iter().flat_map(|line| table.cells(line.text));
    let first = cells().next();
    let has_other_floor = cells().any(|cell| matches!(cell, "." | " "));
    !has_other_floor && cells().any(|cell| Some(cell) != first)
}

fn fault_in_mark(cell: &str, role: Role) -> Option<Message> {
    if cell.is_empty() && !role.may_have_empty_cells() {
        Some(EMPTY_CELL.into())
    } else {
        fault_if_wide(cell)
    }
}

fn fault_if_wide(cell: &str) -> Option<Message> {
    mark_of(cell).is_none().then(|| NOT_ONE_CELL.into())
}

/// Whether the cells are words, to go by the first rows and by what the user named as free.
fn is_table_of_words(lines: &[Line], free: &str) -> bool {
    fn cells<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> {
        fields(line.text).map(|cell| cell.trim_matches(QUOTES))
    }
    let is_named = |cell: &str| fields(free).any(|word| word.eq_ignore_ascii_case(cell));
    let has_named_word = |line: &Line| cells(line).any(|cell| is_one_word(cell) && is_named(cell));
    let is_all_words = |line: &Line| cells(line).nth(1).is_some() && cells(line).all(is_one_word);
    let is_delimited = |line: &Line| line.text.trim().contains(is_delimiter);

    let rows: Vec<_> = sample(lines)
        .iter()
        .filter(|line| !line.is_blank())
        .collect();
    let most_are = |test: &dyn Fn(&Line) -> bool| {
        2 * rows.iter().filter(|line| test(line)).count() > rows.len()
    };
    if rows.iter().any(|line| has_named_word(line)) {
        most_are(&is_delimited) || most_are(&is_all_words)
    } else {
        most_are(&is_delimited) && most_are(&is_all_words)
    }
}
