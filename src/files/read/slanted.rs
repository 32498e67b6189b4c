//! Drawings on slanted lattices, in which a cell's column says where in its row it lies.

use super::grid::Grid;
use super::legend::Sketch;
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board, Cell, CellSet, DrawingMap, DrawnCell, Lattice, OutOfStep};
use crate::model::Shape;

/// The marks are listed, at 32 bytes each, before their coordinates are known.
const MOST_MARKS: u64 = 1 << 24;

/// Makes the board. On a lattice of pointed cells, only those that `points` holds for show which
/// way they point.
pub(super) fn board(
    grid: &Grid,
    sketch: &Sketch,
    lattice: Lattice,
    points: impl Fn(Cell) -> bool,
) -> Result<Board> {
    let mut telling = drawn_cells(sketch, lattice)?;
    telling
        .retain(|cell| !lattice.has_pointed_cells() || points((cell.position.1, cell.position.2)));
    if telling.is_empty() {
        if let Some((row, _)) = sketch.inside.cells().next() {
            return Err(grid.rows[row].fault("no cell shows which way it points, as '^' does"));
        }
        // With no free cell, the first covered one sets the step.
        telling.extend(
            sketch
                .outside
                .cells()
                .next()
                .map(|cell| drawn(cell, sketch)),
        );
    }
    let map = DrawingMap::of_drawing(lattice, &telling);
    let map = map.map_err(|stray| out_of_step(grid, lattice, stray))?;
    let cell_at = |(row, col): Cell| map.cell_at((0, row, col));

    // Marks may fill the gaps between hexagons. One that stands alone is meant as a cell.
    let has_mark = |cell| sketch.inside.contains(cell) || sketch.outside.contains(cell);
    let is_alone =
        |(row, col): Cell| !has_mark((row, col.wrapping_sub(1))) && !has_mark((row, col + 1));
    let mut covered = sketch.outside.cells();
    if let Some((row, col)) = covered.find(|&cell| cell_at(cell).is_none() && is_alone(cell)) {
        return Err(out_of_step(grid, lattice, OutOfStep((0, row, col))));
    }
    let marks = sketch.inside.cells().chain(sketch.outside.cells());
    let (outline, corner) = CellSet::of_cells(lattice, marks.filter_map(cell_at))?;
    let within_outline = |cells: &Bitboard, left_out: &Bitboard| {
        let cells = cells.cells().filter(|&cell| !left_out.contains(cell));
        let cells = cells.filter_map(cell_at);
        outline.with_cells(cells.map(|cell| std::array::from_fn(|axis| cell[axis] - corner[axis])))
    };
    let free = within_outline(&sketch.inside, &sketch.outside)?;
    let required = within_outline(&sketch.inside, &sketch.optional)?;
    Ok(Board::within(outline, free).requiring(required))
}

pub(super) fn shape(grid: &Grid, sketch: &Sketch, lattice: Lattice) -> Result<Shape> {
    let cells = drawn_cells(sketch, lattice)?;
    Shape::of_drawn(lattice, &cells, |stray| out_of_step(grid, lattice, stray))
}

/// Makes the error for a cell of the grid that is out of step.
pub(super) fn out_of_step(grid: &Grid, lattice: Lattice, OutOfStep(point): OutOfStep) -> Error {
    let (cause, character) = (OutOfStep::cause(lattice), point.2 + 1);
    (grid.line_of(point)).fault(format!("the cell at character {character} {cause}"))
}

fn drawn_cells(sketch: &Sketch, lattice: Lattice) -> Result<Vec<DrawnCell>> {
    if sketch.inside.len() + sketch.outside.len() > MOST_MARKS {
        return Err(Error::size(format!(
            "a drawing on the {lattice} lattice is past the limit of 2^24 cells"
        )));
    }
    Ok(sketch.inside.cells().map(|it| drawn(it, sketch)).collect())
}

fn drawn(cell @ (row, col): Cell, sketch: &Sketch) -> DrawnCell {
    DrawnCell {
        position: (0, row, col),
        points_up: sketch.pointing_up.contains(cell),
    }
}
