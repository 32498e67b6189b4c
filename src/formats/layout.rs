//! Finds the grid in a text: its title, its size line, its rows, and how their cells are written.

use super::text::{Line, excerpt};
use crate::{Error, Result};

/// How the cells of a row are told from what stands between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spacing {
    /// Every `pitch`th character after `indent` is a cell.
    Drawn { indent: usize, pitch: usize },
    /// Every character is a cell, but for separators and quotes.
    Separated,
}

impl Spacing {
    pub const AS_IT_STANDS: Self = Self::Drawn {
        indent: 0,
        pitch: 1,
    };

    /// Each cell's offset in the line, and its mark. A no-break space is a space.
    pub fn cells(self, line: &str) -> impl Iterator<Item = (usize, char)> {
        let (indent, pitch) = if let Self::Drawn { indent, pitch } = self {
            (indent, pitch)
        } else {
            (0, 1)
        };
        let marks = line
            .char_indices()
            .map(|(at, mark)| (at, if is_space(mark) { ' ' } else { mark }));
        marks
            .skip(indent)
            .step_by(pitch)
            .filter(move |&(_, mark)| self != Self::Separated || !is_filler(mark))
    }
}

fn is_space(mark: char) -> bool {
    matches!(mark, ' ' | '\u{a0}' | '\u{2007}' | '\u{202f}')
}

fn is_delimiter(mark: char) -> bool {
    matches!(mark, ',' | ';' | '\t')
}

fn is_filler(mark: char) -> bool {
    is_delimiter(mark) || mark == '"' || mark.is_whitespace()
}

pub(super) fn is_empty(line: &Line) -> bool {
    line.text.chars().all(is_filler)
}

/// Whether most of the line is words. A run of one letter, or of X's, could be cells and is no word.
pub(super) fn is_title(line: &Line) -> bool {
    let is_word = |run: &&str| {
        let mut letters = run.chars().flat_map(char::to_lowercase);
        letters
            .next()
            .is_some_and(|first| letters.any(|letter| letter != first))
    };
    let in_words: usize = line
        .text
        .split(|mark: char| !mark.is_alphabetic())
        .filter(is_word)
        .map(|word| word.chars().count())
        .sum();
    in_words > 0 && 2 * in_words > line.text.chars().filter(|&mark| !is_filler(mark)).count()
}

/// The rows of a grid.
pub(super) struct Grid<'a, 'b> {
    pub rows: &'b [Line<'a>],
    pub spacing: Spacing,
    pub is_matrix: bool,
    pub titles: Vec<Line<'a>>,
    size: Option<(Line<'a>, [u64; 2])>,
}

impl<'a, 'b> Grid<'a, 'b> {
    /// Every line as it stands, but for a size line.
    pub fn verbatim(lines: &'b [Line<'a>]) -> Self {
        let mut grid = Self {
            rows: lines,
            spacing: Spacing::AS_IT_STANDS,
            is_matrix: false,
            titles: Vec::new(),
            size: None,
        };
        grid.take_size();
        grid
    }

    /// The lines less what people put around a grid.
    fn framed(lines: &'b [Line<'a>], may_have_title: bool) -> Self {
        let end = lines
            .iter()
            .rposition(|line| !is_empty(line))
            .map_or(0, |last| last + 1);
        let mut grid = Self {
            rows: &lines[..end],
            ..Self::verbatim(&[])
        };
        while let [first, rest @ ..] = grid.rows {
            if may_have_title && is_title(first) {
                grid.titles.push(*first);
            } else if grid.size.is_none() && grid.take_size() {
                continue;
            } else if !is_empty(first) {
                break;
            }
            grid.rows = rest;
        }
        grid
    }

    /// The matrix that the lines hold, if they are numbers. `markers` may stand among them.
    pub fn matrix(lines: &'b [Line<'a>], markers: &str) -> Result<Option<Self>> {
        let mut grid = Self {
            spacing: Spacing::Separated,
            is_matrix: true,
            ..Self::framed(lines, true)
        };
        let marks = || {
            grid.rows
                .iter()
                .flat_map(|line| line.text.chars())
                .filter(|&mark| !is_filler(mark))
        };
        if grid.rows.is_empty()
            || !marks().all(|mark| mark.is_ascii_digit() || markers.contains(mark))
        {
            return Ok(None);
        }
        // Digits and markers alone can also be a drawing whose walls are digits.
        let has_markers = !markers.is_empty() && marks().any(|mark| markers.contains(mark));
        if has_markers && !marks().any(|mark| mark == '0') {
            return Ok(None);
        }
        match grid.check_separated() {
            Err(_)
                if has_markers
                    && !grid
                        .rows
                        .iter()
                        .any(|line| line.text.contains(is_delimiter)) =>
            {
                Ok(None)
            }
            checked => checked.map(|()| {
                Some(Self {
                    titles: std::mem::take(&mut grid.titles),
                    ..grid
                })
            }),
        }
    }

    /// Fails if lines that are no matrix are mostly one, so that a stray line or `0.0` does not pass for a drawing.
    pub fn refuse_spoilt_matrix(lines: &'b [Line<'a>], markers: &str) -> Result<()> {
        let rows = Self::framed(lines, true).rows;
        let fields = |line: &Line<'a>| line.text.split(is_filler).filter(|field| !field.is_empty());
        let is_row = |line: &&Line<'a>| match fields(line).take(64).collect::<Vec<_>>()[..] {
            [together] => together
                .chars()
                .all(|mark| "01".contains(mark) || markers.contains(mark)),
            ref apart => {
                2 * apart
                    .iter()
                    .filter(|field| matches!(field.parse(), Ok(0.0 | 1.0)))
                    .count()
                    > apart.len()
            }
        };
        let sample = &rows[..rows.len().min(64)];
        let has = |digit| sample.iter().any(|line| line.text.contains(digit));
        if !(has('0') && has('1') && 2 * sample.iter().filter(is_row).count() > sample.len()) {
            return Ok(());
        }
        let is_stray = |field: &&str| {
            field.contains(|mark: char| !mark.is_ascii_digit() && !markers.contains(mark))
        };
        let Some((line, field)) = rows
            .iter()
            .find_map(|line| Some((line, fields(line).find(is_stray)?)))
        else {
            return Ok(());
        };
        Err(line.fault(format!(
            "{} is no cell of a matrix; write just 0 or 1, or remove the line",
            excerpt(field)
        )))
    }

    /// A board or a shape. `free` are the characters that the user named as free.
    pub fn find(lines: &'b [Line<'a>], free: Option<&str>) -> Result<Self> {
        if let Some(matrix) = Self::matrix(lines, "")? {
            return Ok(matrix);
        } else if free.is_some_and(|free| free.contains(is_filler)) {
            return Ok(Self::verbatim(lines));
        } else if free.is_none() {
            Self::refuse_spoilt_matrix(lines, "")?;
        }
        let mut grid = Self::framed(lines, free.is_none());
        if let Some(blank) = grid.rows.iter().find(|line| line.is_blank()) {
            return Err(blank
                .fault("a blank line inside the grid; remove it, or write the row out in full"));
        }
        let starts_as_matrix = grid.rows.first().is_some_and(|line| {
            line.text
                .chars()
                .all(|mark| is_filler(mark) || mark.is_ascii_digit())
        });
        grid.is_matrix = starts_as_matrix && free.is_none();
        let is_delimited = grid
            .rows
            .iter()
            .any(|line| line.text.trim().contains(is_delimiter));
        grid.spacing = match (is_delimited || grid.is_matrix).then(|| grid.check_separated()) {
            Some(Ok(())) => Spacing::Separated,
            // Under --free a comma may be a mark like any other, unless the rows are plainly lists.
            Some(Err(error)) if grid.is_matrix || grid.rows.iter().all(is_list) => {
                return Err(error);
            }
            _ => drawn(grid.rows),
        };
        Ok(grid)
    }

    /// Takes a first line of two numbers as the size, unless it can be a row of a matrix.
    fn take_size(&mut self) -> bool {
        let [first, rest @ ..] = self.rows else {
            return false;
        };
        let mut fields = first
            .text
            .split(is_filler)
            .filter(|field| !field.is_empty());
        let (Some(rows), Some(cols), None) = (fields.next(), fields.next(), fields.next()) else {
            return false;
        };
        let number = |field: &str| {
            field
                .parse::<u64>()
                .ok()
                .filter(|_| !field.starts_with('+'))
        };
        let (Some(height), Some(width)) = (number(rows), number(cols)) else {
            return false;
        };
        let is_pair = |line: &Line| {
            Spacing::Separated
                .cells(line.text)
                .map(|(_, mark)| mark.is_ascii_digit())
                .eq([true; 2])
        };
        if height.max(width) < 2
            && is_pair(first)
            && rest.iter().find(|line| !is_empty(line)).is_none_or(is_pair)
        {
            return false;
        }
        (self.size, self.rows) = (Some((*first, [height, width])), rest);
        true
    }

    /// Checks that each cell is one character, and that the rows are equally long.
    fn check_separated(&self) -> Result<()> {
        let mut width = None;
        for line in self.rows {
            let text = line
                .text
                .trim_matches(|mark: char| mark.is_whitespace() && mark != '\t');
            // Tabs at the end are trailing blanks; at the start they are empty cells, or all rows' indentation.
            let text = text.trim_end();
            let text = if self
                .rows
                .iter()
                .take(64)
                .all(|line| line.text.starts_with('\t'))
            {
                text.trim_start()
            } else {
                text
            };
            let is_delimited = text.contains(is_delimiter);
            let fields = text.split(|mark: char| {
                if is_delimited {
                    is_delimiter(mark)
                } else {
                    mark.is_whitespace()
                }
            });
            let fields = fields
                .filter(|field| is_delimited || !field.is_empty())
                .map(|field| field.trim_matches(is_filler));
            if fields.clone().nth(1).is_some() {
                for (column, field) in (1..).zip(fields) {
                    if field.is_empty() {
                        return Err(line.fault(format!(
                            "cell {column} is empty; every cell of a matrix needs a value"
                        )));
                    } else if field.chars().nth(1).is_some() {
                        return Err(line.fault(format!(
                            "{} is not a single cell such as 0 or 1",
                            excerpt(field)
                        )));
                    }
                }
            }
            let cells = Spacing::Separated.cells(text).count();
            let (first, expected) = *width.get_or_insert((line.number, cells));
            if cells != expected {
                return Err(line.fault(format!(
                    "{cells} cells, but line {first} has {expected}; rows must be equally long"
                )));
            }
        }
        Ok(())
    }

    /// The rows and columns, checked against the size line. `width` gives a line's cells.
    pub fn size(&self, width: impl Fn(&Line) -> usize) -> Result<[usize; 2]> {
        let found = [
            self.rows.len(),
            self.rows.iter().map(width).max().unwrap_or(0),
        ];
        let drawn_rows = self
            .rows
            .iter()
            .rposition(|line| !line.is_blank())
            .map_or(0, |last| last + 1);
        match self.size {
            Some((line, [rows, cols]))
                if !(drawn_rows as u64..=found[0] as u64).contains(&rows)
                    || cols != found[1] as u64 =>
            {
                Err(line.fault(format!(
                    "the size line says {rows}x{cols}, but the grid is {drawn_rows}x{}",
                    found[1]
                )))
            }
            _ if found[1] == 0 => Err(match self.titles.first() {
                Some(title) => title.fault(format!(
                    "{} is no row of a grid, and none follows",
                    excerpt(title.text)
                )),
                None => Error::input("the file holds no grid"),
            }),
            _ => Ok(found),
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.titles.iter().map(|title| {
            format!(
                "line {}: skipped the title {}",
                title.number,
                excerpt(title.text)
            )
        })
    }
}

/// Whether no two marks of the line stand side by side.
fn is_list(line: &Line) -> bool {
    line.text
        .split(is_filler)
        .all(|field| field.chars().nth(1).is_none())
        && line.text.contains(is_delimiter)
}

/// The indentation that all rows share, and the spacing that all marks keep.
fn drawn(rows: &[Line]) -> Spacing {
    let columns = |line| {
        <&Line>::clone(&line)
            .text
            .chars()
            .enumerate()
            .filter(|(_, mark)| !mark.is_whitespace())
            .map(|(at, _)| at)
    };
    let indent = rows
        .iter()
        .filter_map(|line| columns(line).next())
        .min()
        .unwrap_or(0);
    let mut pitch = 0;
    for column in rows.iter().flat_map(columns) {
        pitch = crate::arith::gcd(pitch, (column - indent) as u128);
        if pitch == 1 {
            break;
        }
    }
    Spacing::Drawn {
        indent,
        pitch: pitch.max(1) as usize,
    }
}
