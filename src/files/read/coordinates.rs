//! Lists of cells, each as `ROW,COL` or `LAYER,ROW,COL`.

use std::collections::BTreeSet;

use super::cell::fields;
use super::form::{Block, BlockKind};
use super::reader::{ReadAs, Reader};
use super::text::{Line, excerpt};
use crate::error::Result;
use crate::grid::{Board, Vector};
use crate::message::message;
use crate::model::Shape;
use crate::setting::Setting;

/// Fewer tuples of 0 and 1 than this are as likely the rows of a matrix.
const LEAST_TELLING_TUPLES: usize = 3;

/// Rows that are all pairs or all triples of whole numbers.
pub(super) struct List<'a> {
    cells: Vec<(Vector, Line<'a>)>,
    kind: BlockKind,
    /// Whether a line such as `x,y` names its columns.
    has_header: bool,
}

/// Gives the list that is a file's one grid, if it could be one.
pub(super) fn of_one_grid<'a>(blocks: &[Block<'a>], reader: &Reader) -> Option<List<'a>> {
    let mut lists = blocks.iter().filter(|block| block.kind != BlockKind::Text);
    let (None, Some(block)) = (lists.clone().nth(1), lists.next().or(blocks.first())) else {
        return None;
    };
    let is_wordy = |line: &Line| line.is_empty() || line.text.contains(char::is_alphabetic);
    let mut others = blocks.iter().filter(|other| other.kind != block.kind);
    let is_alone = others.all(|other| other.lines.iter().all(is_wordy));
    List::of(&block.lines, block.kind, reader).filter(|_| is_alone && reader.free.is_none())
}

impl<'a> List<'a> {
    pub fn of(lines: &[Line<'a>], kind: BlockKind, reader: &Reader) -> Option<Self> {
        let lattice = reader.lattice;
        let mut rows = lines.iter().filter(|line| !line.is_empty()).peekable();
        let is_header = |line: &&Line| fields(line.text).all(is_name_of_axis);
        let has_header = rows.next_if(is_header).is_some();
        let length = fields(rows.peek()?.text).take(4).count();
        let cell = |line: &Line<'a>| {
            let numbers = fields(line.text).map(|it| it.parse::<i64>().ok().map(i128::from));
            match numbers.collect::<Option<Vec<_>>>()?[..] {
                [layer, row, col] if length == 3 => Some(([layer, row, col], *line)),
                [row, col] if length == 2 => Some(([0, row, col], *line)),
                _ => None,
            }
        };
        let suits_lattice = length == 2 && !lattice.is_slanted() || lattice.has_layers();
        Some(Self {
            cells: suits_lattice.then(|| rows.map(cell).collect::<Option<_>>())??,
            kind,
            has_header,
        })
    }

    /// Makes the shape. Unless the user has said that these are coordinates, it must be connected.
    pub fn shape(&self, reader: &Reader) -> Result<Shape> {
        let (lattice, first) = (reader.lattice, self.cells[0].1);
        if let Some(again) = self.repeat() {
            return Err(again.fault(format!("the cell {} is listed twice", excerpt(again.text))));
        }
        if lattice.has_leaning_layers() && self.may_be_centres() {
            return Err(first.fault(
                "these may be the centres of balls in space; give each as LAYER,ROW,COL of a \
                 drawing, or a flat piece as ROW,COL",
            ));
        }
        let stored = |&(position, _): &(Vector, Line)| lattice.geometry().drawn_at(position);
        let shape = Shape::of_cells(lattice, self.cells.iter().filter_map(stored))?;
        if reader.read_as.is_none() && !shape.0.is_connected() {
            return Err(first.fault(message!(
                "the cells of this list are not connected; if that is meant, give {} coordinates",
                Setting::ReadAs
            )));
        }
        Ok(shape)
    }

    pub fn board(&self, reader: &Reader) -> Result<Board> {
        self.shape(reader).map(Board::from)
    }

    fn repeat(&self) -> Option<&Line<'a>> {
        let mut seen = BTreeSet::new();
        let again = self.cells.iter().find(|(cell, _)| !seen.insert(cell));
        again.map(|(_, line)| line)
    }

    /// Whether it has just 0 and 1, and nothing that a list of cells would have.
    fn is_plainly_a_matrix(&self) -> bool {
        let has_origin = self.cells.iter().any(|(cell, _)| *cell == [0; 3]);
        let is_like_cells = match self.kind {
            BlockKind::Text => self.has_header,
            BlockKind::Tuples => has_origin || self.cells.len() >= LEAST_TELLING_TUPLES,
            _ => has_origin,
        };
        !is_like_cells && self.is_binary()
    }

    /// Whether the sums of its triples are all even or all odd, which few drawings' are.
    fn may_be_centres(&self) -> bool {
        let parities = self
            .cells
            .iter()
            .map(|(cell, _)| cell.iter().sum::<i128>() & 1);
        self.cells.len() > 1 && BTreeSet::from_iter(parities).len() == 1
    }

    fn is_binary(&self) -> bool {
        let mut numbers = self.cells.iter().flat_map(|(cell, _)| cell);
        numbers.all(|number| (0..=1).contains(number))
    }
}

fn is_name_of_axis(word: &str) -> bool {
    let mut names = "x y z r c i j k row col column layer".split(' ');
    names.any(|name| name.eq_ignore_ascii_case(word))
}

/// Takes the one reading of these lists that holds, or the one that the user has named.
pub(super) fn settle<T>(
    lists: &[List],
    reader: &Reader,
    as_matrix: impl FnOnce() -> Result<T>,
    as_coordinates: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if reader.read_as == Some(ReadAs::Coordinates) {
        return as_coordinates();
    }
    if reader.read_as.is_some() || lists.iter().all(List::is_plainly_a_matrix) {
        return as_matrix();
    }
    let has_repeat = || lists.iter().any(|list| list.repeat().is_some());
    match (as_matrix(), as_coordinates()) {
        (Err(error), Ok(_)) if lists.iter().all(|it| it.is_binary() && !it.has_header) => {
            Err(error.and(message!(
                "if these are coordinates, give {} coordinates",
                Setting::ReadAs
            )))
        }
        (Ok(only), Err(_)) | (Err(_), Ok(only)) => Ok(only),
        (Err(error), Err(_)) if has_repeat() => Err(error),
        (Err(error), Err(other)) => Err(error.and(message!("as coordinates, {}", other))),
        (Ok(_), Ok(_)) => Err(lists[0].cells[0].1.fault(message!(
            "this may be a list of coordinates or a matrix; give {} coordinates or {} matrix",
            Setting::ReadAs,
            Setting::ReadAs
        ))),
    }
}
