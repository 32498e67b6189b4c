//! The one grid of a board or a maze, found among its titles, its size line and its empty lines.

use super::cell::{QUOTES, fields};
use super::cutting::Cutting;
use super::form::{self, Block, BlockKind};
use super::frame::{Frame, Framing, SizeLine, skipped_title};
use super::free::names_blanks;
use super::grid::Grid;
use super::layers::{self, Layers};
use super::reader::Reader;
use super::text::{Line, excerpt, sample};
use super::titles::{Titles, is_one_word};
use crate::error::{Error, Result};
use crate::grid::Lattice;
use crate::message::{Message, message};
use crate::setting::Setting;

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
        let (lines, lists) = form::lines_and_lists(blocks);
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
            let mut cells = self
                .grid
                .cutting
                .cells(line.text)
                .filter(|it| !it.is_empty());
            let has_cells = self.grid.cutting.is_table() && cells.nth(1).is_some();
            let is_heading = !self.grid.is_matrix
                && !has_cells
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
