//! Drawings on slanted lattices, in which a cell's column says where in its row it lies.

use super::cell::{characters, is_filler, mark_of};
use super::frame::Frame;
use super::reader::{Meaning, WantedMarks};
use super::reading::Reading;
use super::role::Role;
use super::text::{Line, excerpt};
use super::text_grid::Notation;
use super::titles::is_title;
use crate::error::{Error, Result};
use crate::grid::{
    Board, CellSet, DrawingMap, DrawnCell, Lattice, OutOfStep, POINTERS, POINTS_UP, Point,
};
use crate::message::{Message, message};
use crate::model::Shape;
use crate::setting::Setting;

/// The marks are listed, at 32 bytes each, before their coordinates are known.
const MOST_MARKS: usize = 1 << 24;
/// No line of just these is a title.
const MARKS: &str = "^vV.#Xx*";

/// The marks of one drawing. Each list is in reading order.
struct Sketch<'a> {
    frame: Frame<'a>,
    inside: Vec<DrawnCell>,
    others: Vec<Point>,
}

pub(super) fn read_board(
    lines: &[Line],
    lattice: Lattice,
    wanted: WantedMarks,
) -> Result<Reading<Board>> {
    if lattice.has_pointed_cells() && wanted.named().is_some() {
        return Err(Error::input(message!(
            "{} and {} {lattice} cannot be combined; draw free cells as '^' and 'v'",
            Setting::Free,
            Setting::Lattice
        )));
    }
    let sketch = Sketch::of(lines, lattice, wanted)?;
    // With no free cell, the first covered one sets the step.
    let first_covered = sketch.others.first().map(|&position| DrawnCell {
        position,
        points_up: false,
    });
    let map = match &sketch.inside[..] {
        [] => DrawingMap::of_drawing(lattice, first_covered.as_slice()),
        free => DrawingMap::of_drawing(lattice, free),
    };
    let map = map.map_err(|stray| out_of_step(&sketch.frame.rows, lattice, stray))?;
    let free = sketch
        .inside
        .iter()
        .filter_map(|cell| map.cell_at(cell.position));
    // Marks may fill the gaps between hexagons. One that stands alone is meant as a cell.
    let is_stray =
        |&&position: &&Point| map.cell_at(position).is_none() && sketch.is_alone(position);
    if let Some(&stray) = sketch.others.iter().find(is_stray) {
        return Err(out_of_step(&sketch.frame.rows, lattice, OutOfStep(stray)));
    }
    let covered = sketch
        .others
        .iter()
        .filter_map(|&position| map.cell_at(position));
    let (outline, corner) = CellSet::of_cells(lattice, free.clone().chain(covered))?;
    let within_outline = free.map(|cell| std::array::from_fn(|axis| cell[axis] - corner[axis]));
    let free = outline.with_cells(within_outline)?;
    let board = Board::within(outline, free);
    Ok(Reading::new(board, sketch.frame.notes()))
}

pub(super) fn read_shape(lines: &[Line], lattice: Lattice) -> Result<Reading<Shape>> {
    let sketch = Sketch::of(lines, lattice, WantedMarks::Shape)?;
    let rows = &sketch.frame.rows;
    let shape = Shape::of_drawn(lattice, &sketch.inside, |stray| {
        out_of_step(rows, lattice, stray)
    })?;
    Ok(Reading::new(shape, sketch.frame.notes()))
}

/// Makes the error for a cell that is out of step in the drawing with these `rows`.
pub(super) fn out_of_step(rows: &[Line], lattice: Lattice, stray: OutOfStep) -> Error {
    let OutOfStep((_, row, col)) = stray;
    let cause = OutOfStep::cause(lattice);
    rows[row].fault(format!("the cell at character {} {cause}", col + 1))
}

/// Whether the line has nothing but the marks of a drawing, and those that the user named.
pub(super) fn is_all_marks(line: &Line, named: &str) -> bool {
    let is_known = |mark| MARKS.contains(mark) || named.contains(mark) || is_filler(mark);
    line.text.chars().all(is_known)
}

impl<'a> Sketch<'a> {
    fn is_alone(&self, (layer, row, col): Point) -> bool {
        let has_mark = |col| {
            let position = (layer, row, col);
            let inside = self
                .inside
                .binary_search_by_key(&position, |cell| cell.position);
            inside.is_ok() || self.others.binary_search(&position).is_ok()
        };
        !has_mark(col.wrapping_sub(1)) && !has_mark(col + 1)
    }

    fn of(lines: &'a [Line<'a>], lattice: Lattice, wanted: WantedMarks) -> Result<Self> {
        let named = wanted.named().unwrap_or_default();
        let is_title = |line: &Line| is_title(line) && !is_all_marks(line, named);
        let frame = Frame::with_no_size_line(lines, is_title);
        let role = match wanted {
            WantedMarks::Shape => Role::Shape,
            WantedMarks::Board | WantedMarks::Named(_) => Role::Board,
        };
        frame.check_is_one_grid(role, is_title)?;
        frame.size(|line| characters(line.text.trim_end()).count())?;

        let mut inside = Vec::new();
        let mut others = Vec::new();
        for (row, line) in frame.rows.iter().enumerate() {
            for (col, cell) in characters(line.text.trim_end()).enumerate() {
                let position = (0, row, col);
                match meaning(cell, lattice, wanted) {
                    Meaning::Inside => inside.push(DrawnCell {
                        position,
                        points_up: cell.starts_with(POINTS_UP),
                    }),
                    Meaning::Outside if mark_of(cell) == Some(' ') => {}
                    Meaning::Outside => others.push(position),
                    Meaning::Unknown(cause) => {
                        return Err(line.fault(message!("{} {}", excerpt(cell), cause)));
                    }
                }
                if inside.len() + others.len() > MOST_MARKS {
                    return Err(Error::size(format!(
                        "a drawing on the {lattice} lattice is past the limit of 2^24 cells"
                    )));
                }
            }
        }
        Ok(Self {
            frame,
            inside,
            others,
        })
    }
}

fn meaning(cell: &str, lattice: Lattice, wanted: WantedMarks) -> Meaning {
    let mark = mark_of(cell).unwrap_or(char::REPLACEMENT_CHARACTER);
    match (wanted, mark) {
        (_, ' ') => Meaning::Outside,
        (_, '\t' | ',' | ';') => Meaning::Unknown(NO_TABLE.into()),
        _ if lattice.has_pointed_cells() => meaning_among_pointers(mark, lattice, wanted),
        (WantedMarks::Named(free), _) if free.contains(mark) => Meaning::Inside,
        (_, '0' | '1') => wanted.meaning(cell, Notation::Matrix),
        _ => wanted.meaning(cell, Notation::Drawing),
    }
}

fn meaning_among_pointers(mark: char, lattice: Lattice, wanted: WantedMarks) -> Meaning {
    match (wanted, mark) {
        _ if POINTERS.contains(mark) => Meaning::Inside,
        (WantedMarks::Shape, '.') | (WantedMarks::Board, '#' | 'X' | 'x') => Meaning::Outside,
        _ => Meaning::Unknown(no_pointer(lattice)),
    }
}

/// Ends a sentence that starts with a delimiter.
pub(super) const NO_TABLE: &str =
    "hides where the cells lie; on this lattice, draw them with blanks between, not as a table";

/// Ends a sentence that starts with a mark which does not show the way that its cell points.
pub(super) fn no_pointer(lattice: Lattice) -> Message {
    message!("is no cell of the {lattice} lattice; draw those as '^' and 'v'")
}
