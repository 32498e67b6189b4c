//! Lists of cells, each as `ROW,COL` or `LAYER,ROW,COL`.

use std::collections::BTreeSet;

use super::cell::{fields, is_filler};
use super::form::{self, Block, BlockKind};
use super::frame::skipped_title;
use super::keys::Key;
use super::reader::{ReadAs, Reader};
use super::reading::Reading;
use super::text::{Line, excerpt};
use super::titles::{is_comment, is_prose};
use crate::error::{Error, Result};
use crate::grid::{Lattice, Vector, bounds};
use crate::message::message;
use crate::model::Shape;
use crate::setting::Setting;

const AXES: &str = "x y z r c row col column layer";
pub(super) const NO_LIST: &str =
    "coordinates are all pairs of whole numbers, or on a lattice with layers all triples";
/// Two cells far apart could otherwise ask for any amount of memory.
const MOST_CELLS_IN_BOX: u64 = 1 << 22;
/// Fewer tuples of 0 and 1 than this are as likely the rows of a matrix.
const LEAST_TELLING_TUPLES: usize = 3;

/// Rows that are all pairs or all triples of whole numbers.
pub(super) struct List<'a> {
    cells: Vec<(Vector, Line<'a>)>,
    kind: BlockKind,
    /// Whether a line such as `x,y` names its columns.
    has_header: bool,
}

/// Reads the one grid of a file: as it stands, or as a shape if it is a list of cells.
pub(super) fn or_grid<T>(
    blocks: &[Block],
    reader: &Reader,
    as_grid: impl FnOnce() -> Result<Reading<T>>,
    of_shape: impl FnOnce(Shape) -> Result<T>,
) -> Result<Reading<T>> {
    let (mut lines, lists) = form::lines_and_lists(blocks);
    let is_title = |line: &Line| !is_header(line) && (is_comment(line) || is_prose(line, None));
    let top = lines
        .iter()
        .take_while(|it| it.is_empty() || is_title(it))
        .count();
    let titles = Vec::from_iter(lines.drain(..top).filter(|it| !it.is_empty()));
    let list = match lists[..] {
        _ if reader.free.is_some() && reader.read_as != Some(ReadAs::Coordinates) => None,
        [] => List::of(&lines, BlockKind::Text, reader.lattice),
        [only] if lines.is_empty() => List::of(&only.lines, only.kind, reader.lattice),
        _ => None,
    };
    let Some(list) = list else {
        return as_grid().map_err(|error| match reader.read_as {
            Some(ReadAs::Coordinates) => error.and(NO_LIST),
            _ => error,
        });
    };
    settle(std::slice::from_ref(&list), reader, as_grid, || {
        let shape = list.shape(reader)?;
        if reader.read_as != Some(ReadAs::Coordinates) {
            list.check_is_whole_board(lists.first().and_then(|it| it.key.as_deref()))?;
        }
        Ok(Reading::new(
            of_shape(shape)?,
            titles.iter().map(skipped_title).collect(),
        ))
    })
}

/// Whether the line names the columns of a list, as `x,y` does.
pub(super) fn is_header(line: &Line) -> bool {
    let is_axis = |word: &str| AXES.split(' ').any(|name| name.eq_ignore_ascii_case(word));
    fields(line.text).all(is_axis) && fields(line.text).nth(1).is_some()
}

impl<'a> List<'a> {
    pub fn of(lines: &[Line<'a>], kind: BlockKind, lattice: Lattice) -> Option<Self> {
        let mut rows = lines.iter().filter(|line| !line.is_empty()).peekable();
        let header = rows.next_if(|line| is_header(line));
        let starts_with_column =
            header.is_some_and(|it| it.text.trim_matches(is_filler).starts_with(['c', 'C']));
        let length = fields(rows.peek()?.text).take(4).count();
        if lattice.is_slanted() || length == 3 && !lattice.has_layers() {
            return None;
        }
        let number = |field: &str| {
            field
                .trim_end_matches(".0")
                .parse::<i64>()
                .ok()
                .map(i128::from)
        };
        let cell = |line: &Line<'a>| {
            let numbers: Vec<_> = fields(line.text)
                .take(4)
                .map(number)
                .collect::<Option<_>>()?;
            match numbers[..] {
                _ if numbers.len() != length => None,
                [layer, row, col] => Some(([layer, row, col], *line)),
                [col, row] if starts_with_column => Some(([0, row, col], *line)),
                [row, col] => Some(([0, row, col], *line)),
                _ => None,
            }
        };
        Some(Self {
            cells: rows.map(cell).collect::<Option<_>>()?,
            kind,
            has_header: header.is_some(),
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
        let cells = self.cells.iter().filter_map(stored);
        let (_, sides) = bounds(lattice, cells.clone());
        if sides.into_iter().fold(1, u64::saturating_mul) > MOST_CELLS_IN_BOX {
            return Err(Error::size(first.remark(
                "the box around these coordinates is past the limit of 2^22 cells",
            )));
        }
        let shape = Shape::of_cells(lattice, cells)?;
        if reader.read_as != Some(ReadAs::Coordinates) && !shape.0.is_connected() {
            return Err(first.fault(message!(
                "the cells of this list are not connected; if that is meant, give {} coordinates",
                Setting::ReadAs
            )));
        }
        Ok(shape)
    }

    /// Fails if its key may mean the holes of a board, or its first row may be the board's size.
    fn check_is_whole_board(&self, key: Option<&str>) -> Result<()> {
        let (far_corner, first) = self.cells[0];
        let is_within = |cell: &Vector| (0..3).all(|axis| cell[axis] <= far_corner[axis]);
        let doubt = match key {
            Some(key) if !key.is_empty() && Key::of(key) != Key::Board => {
                format!("{} may be the free cells or the covered ones", excerpt(key))
            }
            None if self.kind == BlockKind::Text
                && self.cells.iter().all(|it| is_within(&it.0)) =>
            {
                "the first row may be a size or a cell".into()
            }
            _ => return Ok(()),
        };
        let advice = message!(
            "if all these are the cells, give {} coordinates",
            Setting::ReadAs
        );
        Err(first.fault(message!("{doubt}; {}", advice)))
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
    if reader.takes_rows_as_they_are() || lists.iter().all(List::is_plainly_a_matrix) {
        return as_matrix();
    }
    let are_binary = lists.iter().all(|it| it.is_binary() && !it.has_header);
    match (as_matrix(), as_coordinates()) {
        (Err(error), Ok(_)) if are_binary => Err(error.and(message!(
            "if these are coordinates, give {} coordinates",
            Setting::ReadAs
        ))),
        (Ok(only), Err(_)) | (Err(_), Ok(only)) => Ok(only),
        (Err(error), Err(_)) if are_binary => Err(error),
        (Err(error), Err(other)) => Err(error.and(message!("as coordinates, {}", other))),
        (Ok(_), Ok(_)) => Err(lists[0].cells[0].1.fault(message!(
            "this may be a list of coordinates or a matrix; give {} coordinates or {} matrix",
            Setting::ReadAs,
            Setting::ReadAs
        ))),
    }
}
