//! Drawings of hexagons and of triangles, in which a cell's column says where in its row it lies.

use super::cell::{characters, is_filler, mark_of};
use super::frame::Frame;
use super::reader::{Legend, Meaning};
use super::reading::Reading;
use super::role::Role;
use super::text::{Line, excerpt};
use super::text_grid::Notation;
use super::titles::is_title;
use crate::error::{Error, Result};
use crate::grid::{Board, CellSet, Chart, Drawn, Lattice, OutOfStep, Point};
use crate::model::Shape;

/// The marks are listed, at 32 bytes each, before their lattice is known.
const MOST_MARKS: usize = 1 << 24;
/// No line of just these is a title.
const MARKS: &str = "^vV.#Xx*";

/// The marks of one drawing, each list in reading order.
struct Sketch<'a> {
    frame: Frame<'a>,
    wanted: Vec<Drawn>,
    others: Vec<Point>,
}

pub(super) fn read_board(
    lines: &[Line],
    lattice: Lattice,
    legend: Legend,
) -> Result<Reading<Board>> {
    if lattice == Lattice::Triangle && legend.named().is_some() {
        return Err(Error::input(
            "`free` and `lattice` triangle cannot be combined; draw free cells as '^' and 'v'",
        ));
    }
    let sketch = Sketch::of(lines, lattice, legend)?;
    // With no free cell, the first covered one sets the step.
    let first_covered = sketch.others.first().map(|&position| Drawn {
        position,
        points_up: false,
    });
    let chart = match &sketch.wanted[..] {
        [] => Chart::of_drawing(lattice, first_covered.as_slice()),
        free => Chart::of_drawing(lattice, free),
    };
    let chart = chart.map_err(|stray| out_of_step(&sketch.frame.rows, lattice, stray))?;
    let free = sketch
        .wanted
        .iter()
        .filter_map(|cell| chart.cell_at(cell.position));
    // Marks may fill the gaps between hexagons. One that stands alone is meant as a cell.
    let is_stray =
        |&&position: &&Point| chart.cell_at(position).is_none() && sketch.is_alone(position);
    if let Some(&stray) = sketch.others.iter().find(is_stray) {
        return Err(out_of_step(&sketch.frame.rows, lattice, OutOfStep(stray)));
    }
    let covered = sketch
        .others
        .iter()
        .filter_map(|&position| chart.cell_at(position));
    let (outline, corner) = CellSet::of_cells(lattice, free.clone().chain(covered))?;
    let within_outline = free.map(|cell| std::array::from_fn(|axis| cell[axis] - corner[axis]));
    let free = outline.with_cells(within_outline)?;
    Ok(Reading {
        value: Board::within(outline, free),
        notes: sketch.frame.notes(),
    })
}

pub(super) fn read_shape(lines: &[Line], lattice: Lattice) -> Result<Reading<Shape>> {
    let sketch = Sketch::of(lines, lattice, Legend::Shape)?;
    let rows = &sketch.frame.rows;
    Ok(Reading {
        value: Shape::of_drawn(lattice, &sketch.wanted, |stray| {
            out_of_step(rows, lattice, stray)
        })?,
        notes: sketch.frame.notes(),
    })
}

/// `rows` are those of the drawing.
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
            let wanted = self
                .wanted
                .binary_search_by_key(&position, |cell| cell.position);
            wanted.is_ok() || self.others.binary_search(&position).is_ok()
        };
        !has_mark(col.wrapping_sub(1)) && !has_mark(col + 1)
    }

    fn of(lines: &'a [Line<'a>], lattice: Lattice, legend: Legend) -> Result<Self> {
        let named = legend.named().unwrap_or_default();
        let is_title = |line: &Line| is_title(line) && !is_all_marks(line, named);
        let frame = Frame::with_no_size_line(lines, is_title);
        let role = match legend {
            Legend::Shape => Role::Shape,
            Legend::Board | Legend::Named(_) => Role::Board,
        };
        frame.check_is_one_grid(role, is_title)?;
        frame.size(|line| characters(line.text.trim_end()).count())?;

        let mut wanted = Vec::new();
        let mut others = Vec::new();
        for (row, line) in frame.rows.iter().enumerate() {
            for (col, cell) in characters(line.text.trim_end()).enumerate() {
                let position = (0, row, col);
                match meaning(cell, lattice, legend) {
                    Meaning::Inside => wanted.push(Drawn {
                        position,
                        points_up: cell == "^",
                    }),
                    Meaning::Outside if mark_of(cell) == Some(' ') => {}
                    Meaning::Outside => others.push(position),
                    Meaning::Unknown(cause) => {
                        return Err(line.fault(format!("{} {cause}", excerpt(cell))));
                    }
                }
                if wanted.len() + others.len() > MOST_MARKS {
                    return Err(Error::size(format!(
                        "a drawing on the {lattice} lattice is past the limit of 2^24 cells"
                    )));
                }
            }
        }
        Ok(Self {
            frame,
            wanted,
            others,
        })
    }
}

fn meaning(cell: &str, lattice: Lattice, legend: Legend) -> Meaning {
    let mark = mark_of(cell).unwrap_or(char::REPLACEMENT_CHARACTER);
    match (lattice, legend, mark) {
        (_, _, ' ') => Meaning::Outside,
        (_, _, '\t' | ',' | ';') => Meaning::Unknown(NO_TABLE),
        (Lattice::Triangle, _, '^' | 'v' | 'V') => Meaning::Inside,
        (Lattice::Triangle, Legend::Shape, '.') => Meaning::Outside,
        (Lattice::Triangle, Legend::Board, '#' | 'X' | 'x') => Meaning::Outside,
        (Lattice::Triangle, ..) => Meaning::Unknown(NO_TRIANGLE),
        (_, Legend::Named(free), _) if free.contains(mark) => Meaning::Inside,
        (_, _, '0' | '1') => legend.meaning(cell, Notation::Matrix),
        _ => legend.meaning(cell, Notation::Drawing),
    }
}

pub(super) const NO_TABLE: &str =
    "hides where the cells lie; on this lattice, draw them with blanks between, not as a table";
pub(super) const NO_TRIANGLE: &str =
    "is no cell of the triangle lattice; draw those as '^' and 'v'";
