//! The tokeniser. It makes a grid of marks from the blocks of any form.

use super::cell::{QUOTES, fields, is_filler, mark_of, value_of};
use super::cutting::{self, Cutting, is_blank};
use super::form::{Block, BlockKind};
use super::frame::{Frame, Framing, SizeLine, skipped_title};
use super::free::names_blanks;
use super::layers::{self, Layers};
use super::reader::{ReadAs, Reader};
use super::text::{Line, SAMPLE, excerpt, sample};
use super::titles::{Titles, is_one_word};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Cell, CellSet, Lattice, Point};
use crate::message::{Message, message};
use crate::setting::Setting;

/// Fewer numbers than this are no header, since `0,1` is a row like any other.
const LEAST_NUMBERING: usize = 3;

/// Some rows, and how they are cut into cells. A [`Cell`] of it counts its rows through all layers.
pub(super) struct Grid<'a> {
    pub rows: Vec<Line<'a>>,
    /// The row with which each layer starts.
    pub tops: Vec<usize>,
    pub cutting: Cutting,
    /// Whether most cells are values, such as 0 and 1.
    pub is_matrix: bool,
    /// Whether a value is 0. Then a blank is no gap, but a value that is missing.
    pub has_zero: bool,
    /// Whether the cells are words, such as `wall` and `floor`.
    pub has_words: bool,
}

/// The one grid of a file, with what stood around it.
pub(super) struct FramedGrid<'a> {
    pub grid: Grid<'a>,
    frame: Frame<'a>,
    titles: Titles,
}

impl<'a> FramedGrid<'a> {
    /// Finds the grid, without yet asking whether it is sound. `letters` are cells, and no title.
    pub fn find(blocks: &[Block<'a>], reader: &Reader, letters: &str) -> Result<Self> {
        let lattice = reader.lattice;
        let (texts, lists): (Vec<_>, Vec<_>) =
            blocks.iter().partition(|it| it.kind == BlockKind::Text);
        let lines: Vec<_> = texts.iter().flat_map(|it| &it.lines).copied().collect();
        let has_words = blocks.iter().any(|it| has_named_word(&it.lines, reader));
        let pointers = if lattice.has_pointed_cells() {
            "vV"
        } else {
            ""
        };
        let free = reader.free.as_deref().filter(|_| !has_words);
        let titles = Titles::new(&lines, &format!("{letters}{pointers}"), free);
        let mut framing = Framing {
            is_empty: |line| line.is_empty(),
            is_title: &|line, below| is_title(&titles, has_words, line, below),
            may_have_size_line: !lattice.is_slanted(),
            may_be_double_spaced: !lattice.has_layers(),
        };
        let mut frame = framing.frame(&lines);
        if free.is_some_and(names_blanks) && lists.is_empty() {
            let is_table = frame.rows.is_empty() || Cutting::delimited(&frame.rows).is_some();
            framing.is_empty = match is_table && Cutting::delimited(&lines).is_some() {
                true => |line| line.text.trim_matches(' ').is_empty(),
                false => |line| line.text.is_empty(),
            };
            frame = framing.frame(&lines);
        }
        let (layers, kind) = match lists.first() {
            Some(first) => (listed_layers(&lists, &frame, lattice)?, first.kind),
            None if !lattice.has_layers() => (vec![frame.rows.clone()], BlockKind::Text),
            None if has_words => (layers::separated(&frame.rows)?, BlockKind::Text),
            None => (layers::of_board(&frame.rows, reader)?, BlockKind::Text),
        };
        let grid = Grid::cut(layers, kind, reader, has_words);
        Ok(Self {
            grid,
            frame,
            titles,
        })
    }

    pub fn has_title(&self) -> bool {
        !self.frame.titles.is_empty()
    }

    /// Fails unless the rows are one sound grid. Also gives a note for each title.
    pub fn checked(self, reader: &Reader) -> Result<(Grid<'a>, Vec<Message>)> {
        let Self { grid, frame, .. } = &self;
        let Some(first) = grid.rows.first().filter(|_| grid.cols() > 0) else {
            return Err(no_grid(frame.titles.first()));
        };
        let could_be_row = |it: &&Line| self.titles.could_be_row(it, first, grid.cutting);
        if let Some(title) = frame.titles.iter().find(could_be_row) {
            return Err(title.fault(format!(
                "{} may be a title or a row with words in it; remove it, or write just its cells",
                excerpt(title.text)
            )));
        }
        self.check_is_one_grid(reader)?;
        if let Some(size_line) = &frame.size_line {
            size_line.check(&grid.rows, grid.cols())?;
        }
        grid.check_has_no_numbering(reader)?;
        let notes = frame.titles.iter().map(skipped_title).collect();
        Ok((self.grid, notes))
    }

    /// Fails at a line among the rows that may be the start of another grid.
    fn check_is_one_grid(&self, reader: &Reader) -> Result<()> {
        let Grid { rows, .. } = &self.grid;
        let may_be_blank = reader.free.as_deref().is_some_and(names_blanks);
        for (index, line) in rows.iter().enumerate().skip(1) {
            let rest = &rows[index + 1..];
            let is_size = SizeLine::parse(line, rest).is_some_and(|size| size.heads(rest));
            let is_heading = !self.grid.is_matrix
                && is_title(&self.titles, self.grid.has_words, line, rest.first());
            if is_size && !reader.lattice.is_slanted() || is_heading {
                let text = excerpt(line.text);
                return Err(line.fault(message!("{text} is a heading; {}", one_grid_to_a_file())));
            }
            if line.is_blank() && !line.text.contains('\t') && !may_be_blank {
                return Err(line.fault(message!(
                    "more follows this empty line; write an empty row out in full; {}",
                    one_grid_to_a_file()
                )));
            }
        }
        Ok(())
    }
}

/// Among words, only a line of one word is a title.
fn is_title(titles: &Titles, has_words: bool, line: &Line, below: Option<&Line>) -> bool {
    titles.has(line, below) && !(has_words && fields(line.text).nth(1).is_some())
}

/// Whether one of the first rows has several cells, of which one is a word that was named as free.
fn has_named_word(lines: &[Line], reader: &Reader) -> bool {
    let named = || fields(reader.free.as_deref().unwrap_or_default());
    let is_named = |cell: &str| {
        let word = cell.trim_matches(QUOTES);
        is_one_word(word) && named().any(|it| it.eq_ignore_ascii_case(word))
    };
    let has_one = |it: &Line| fields(it.text).nth(1).is_some() && fields(it.text).any(is_named);
    named().any(is_one_word) && sample(lines).iter().any(has_one)
}

/// Gives the grids of a list as layers. `around` has the lines that are in no list.
pub(super) fn listed_layers<'a>(
    lists: &[&Block<'a>],
    around: &Frame,
    lattice: Lattice,
) -> Result<Layers<'a>> {
    if let Some(stray) = around.rows.first() {
        let text = excerpt(stray.text);
        return Err(stray.fault(format!("{text} is no row of the list; keep just the list")));
    }
    let is_another = |block: &&&Block| !(block.follows && lattice.has_layers());
    let others = lists.iter().skip(1).filter(is_another);
    if let Some(row) = others.flat_map(|block| &block.lines).next() {
        return Err(row.fault(message!(
            "another grid starts here; {}",
            one_grid_to_a_file()
        )));
    }
    Ok(lists.iter().map(|block| block.lines.clone()).collect())
}

fn one_grid_to_a_file() -> Message {
    message!(
        "a file holds one board or maze, below just its title or size, and the layers of a solid \
         need {} and have no headings",
        Setting::Lattice
    )
}

pub(super) fn no_grid(title: Option<&Line>) -> Error {
    match title {
        Some(title) => title.fault(message!(
            "{} is no row of a grid, and none follows; if it is a row, name its free marks with {}",
            excerpt(title.text),
            Setting::Free
        )),
        None => Error::input(message!(
            "the file holds no grid; if its empty cells are free, give {} ''",
            Setting::Free
        )),
    }
}

impl<'a> Grid<'a> {
    /// Finds how the rows of these layers are cut.
    pub fn cut(layers: Layers<'a>, kind: BlockKind, reader: &Reader, has_words: bool) -> Self {
        let mut grid = Self::cut_by(Cutting::AS_IT_STANDS, layers);
        grid.has_words = has_words;
        if reader.lattice.is_slanted() || kind == BlockKind::Map {
            return grid;
        }
        let free = reader.free.as_deref();
        let keeps_blanks = free.is_some_and(names_blanks);
        let names_values = free.is_some_and(|it| it.contains(char::is_alphanumeric));
        let are_values = || cutting::are_values(&grid.rows) && (!keeps_blanks || names_values);
        let are_lists = matches!(kind, BlockKind::Lists | BlockKind::Tuples);
        grid.cutting = match Cutting::delimited(&grid.rows).filter(|it| !is_free(*it, free)) {
            Some(whole) if keeps_blanks => whole,
            Some(whole) => whole.without_margins(&grid.rows),
            None if are_lists || has_words || are_values() => Cutting::Words,
            None if keeps_blanks => return grid,
            None => Cutting::drawn(&grid.rows),
        };
        let marks = grid.first_cells().filter(|cell| !is_blank(cell));
        let (values, others): (Vec<_>, Vec<_>) = marks.partition(|it| value_of(it).is_some());
        grid.is_matrix = values.len() > others.len();
        grid.has_zero = grid.is_matrix && grid.cells().any(|(_, it)| mark_of(it) == Some('0'));
        if !grid.cutting.is_table() {
            grid.trim_rows();
        }
        grid
    }

    pub fn cut_by(cutting: Cutting, layers: Layers<'a>) -> Self {
        let mut tops = Vec::new();
        let mut rows = Vec::new();
        for layer in layers {
            tops.push(rows.len());
            rows.extend(layer);
        }
        Self {
            rows,
            tops,
            cutting,
            is_matrix: false,
            has_zero: false,
            has_words: false,
        }
    }

    /// Drops the blanks that end a row. A matrix has no gaps, so its rows may be indented anyhow.
    fn trim_rows(&mut self) {
        let is_one_run = |line: &Line| !line.text.trim_matches(is_filler).contains(is_filler);
        let are_runs = self.has_zero && self.rows.iter().all(is_one_run);
        for line in &mut self.rows {
            *line = line.narrowed_to(match are_runs {
                true => line.text.trim_matches(is_filler),
                false => line.text.trim_end(),
            });
        }
        if are_runs {
            self.cutting = Cutting::AS_IT_STANDS;
        }
    }

    pub fn cols(&self) -> usize {
        let widths = self.rows.iter().map(|line| self.cutting.width(line));
        widths.max().unwrap_or(0)
    }

    /// Gives the text of each cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, &'a str)> {
        self.rows.iter().enumerate().flat_map(|(row, line)| {
            let cells = self.cutting.cells(line.text).enumerate();
            cells.map(move |(col, text)| ((row, col), text))
        })
    }

    /// Gives the cells near the top left corner.
    pub fn first_cells(&self) -> impl Iterator<Item = &'a str> {
        let rows = sample(&self.rows).iter();
        rows.flat_map(|line| self.cutting.cells(line.text).take(SAMPLE))
    }

    pub fn point_of(&self, (row, col): Cell) -> Point {
        let layer = self.tops.partition_point(|&top| top <= row) - 1;
        (layer, row - self.tops[layer], col)
    }

    pub fn line_of(&self, (layer, row, _): Point) -> &Line<'a> {
        &self.rows[self.tops[layer] + row]
    }

    /// Makes the error for a cell. `cause` ends a sentence that starts with it.
    pub fn fault(&self, (row, col): Cell, text: &str, cause: Message) -> Error {
        let cell = match text.is_empty() {
            true => format!("cell {}", col + 1),
            false => excerpt(text),
        };
        self.rows[row].fault(message!("{cell} {}", cause))
    }

    /// Gives some of its cells as those of a lattice that is not slanted, in the box of the grid.
    pub fn cell_set(&self, lattice: Lattice, cells: Bitboard) -> Result<CellSet> {
        if lattice.is_drawn_as_stored() {
            return Ok(cells.into());
        }
        let bottoms = self.tops.iter().copied().skip(1).chain([self.rows.len()]);
        let heights = bottoms.zip(&self.tops).map(|(bottom, top)| bottom - top);
        let sides = [self.tops.len(), heights.max().unwrap_or(0), cells.cols()];
        let points = cells.cells().map(|cell| self.point_of(cell));
        let coordinates = points.map(|point| <[_; 3]>::from(point).map(|at| at as i128));
        CellSet::full(lattice, sides.map(|side| side as u64)).with_cells(coordinates)
    }

    /// Fails unless the rows of a table or a matrix are equally long.
    pub fn check_is_rectangle(&self) -> Result<()> {
        let [first, ..] = &self.rows[..] else {
            return Ok(());
        };
        let expected = self.cutting.width(first);
        let is_odd = |line: &&Line| self.cutting.width(line) != expected;
        match self.rows.iter().find(is_odd) {
            Some(odd) if self.is_matrix || self.cutting.is_table() => Err(odd.fault(format!(
                "{} cells, but line {} has {expected}; rows must be equally long",
                self.cutting.width(odd),
                first.number
            ))),
            _ => Ok(()),
        }
    }

    /// Fails if the first row or column of a table counts up, as a header or an index does.
    pub fn check_has_no_numbering(&self, reader: &Reader) -> Result<()> {
        if !self.cutting.is_table() || reader.read_as == Some(ReadAs::Matrix) {
            return Ok(());
        }
        let first_cell = |line: &Line<'a>| self.cutting.cells(line.text).next();
        let part = match self.rows.first() {
            Some(first) if counts_up(self.cutting.cells(first.text)) => "row numbers the columns",
            _ if counts_up(self.rows.iter().filter_map(first_cell)) => "column numbers the rows",
            _ => return Ok(()),
        };
        Err(self.rows[0].fault(message!(
            "the first {part}; save the table without these numbers, or if they are cells, give {} \
             matrix",
            Setting::ReadAs
        )))
    }

    /// Whether a column of blanks parts a drawing from top to bottom.
    pub fn has_blank_column(&self) -> bool {
        let mut is_marked = vec![false; self.cols()];
        for ((_, col), text) in self.cells() {
            is_marked[col] |= !is_blank(text);
        }
        is_marked
            .split(|&it| !it)
            .filter(|run| !run.is_empty())
            .nth(1)
            .is_some()
    }
}

/// Whether the user named the delimiter as a free mark. In `.,o` it is no more than a separator.
fn is_free(cutting: Cutting, free: Option<&str>) -> bool {
    let (Cutting::Delimited { delimiter, .. }, Some(free)) = (cutting, free) else {
        return false;
    };
    let delimiter = char::from(delimiter);
    free.contains(delimiter) && !free.trim_matches(is_filler).contains(delimiter)
}

/// Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..., after any empty corner.
fn counts_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut values = cells.skip_while(|cell| cell.is_empty()).map(value_of);
    let Some(Some(first @ (0.0 | 1.0))) = values.next() else {
        return false;
    };
    let mut length = 1;
    for value in values {
        if value != Some(first + length as f64) {
            return false;
        }
        length += 1;
    }
    length >= LEAST_NUMBERING
}
