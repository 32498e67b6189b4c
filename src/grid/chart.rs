//! Between the cells of a figure and their positions in its drawing.

use super::lattice::POINT_UP;
use super::{CellSet, Lattice, Point, Vector};

/// Where a drawing has each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Chart {
    lattice: Lattice,
    /// The column, as the lattice numbers them, that is the drawing's first.
    left: i128,
}

/// A cell of a drawing.
#[derive(Clone, Copy)]
pub(crate) struct Drawn {
    pub position: Point,
    /// Only a triangle may.
    pub points_up: bool,
}

/// The position of a cell that cannot be on one lattice with most others.
pub(crate) struct OutOfStep(pub Point);

impl OutOfStep {
    /// The end of a sentence that starts with the cell.
    pub fn cause(lattice: Lattice) -> &'static str {
        match lattice {
            Lattice::Triangle => {
                "is out of step: '^' and 'v' alternate, along each row and down each column"
            }
            _ => {
                "is out of step: hexagons stand in every other column, and each row has its cells \
                 between those of the last"
            }
        }
    }
}

impl Chart {
    /// The chart of a drawing of these cells. On a slanted lattice there are two, a column apart.
    pub fn of_drawing(lattice: Lattice, cells: &[Drawn]) -> Result<Self, OutOfStep> {
        let [unshifted, shifted] = [0, 1].map(|left| Self { lattice, left });
        if !lattice.is_slanted() {
            return Ok(unshifted);
        }
        let in_step = cells
            .iter()
            .filter(|cell| unshifted.agrees_with(cell))
            .count();
        // On a tie, the first cell is taken to be right.
        let first_agrees = cells
            .first()
            .is_some_and(|cell| unshifted.agrees_with(cell));
        let is_unshifted = (2 * in_step, first_agrees) > (cells.len(), false);
        let chart = if is_unshifted { unshifted } else { shifted };
        match cells.iter().find(|cell| !chart.agrees_with(cell)) {
            Some(stray) => Err(OutOfStep(stray.position)),
            None => Ok(chart),
        }
    }

    /// The chart of a figure's drawing, and that drawing's layers, rows and columns. A slanted one
    /// starts at its leftmost cell.
    pub fn of_figure(figure: &CellSet) -> (Self, [u64; 3]) {
        let lattice = figure.lattice();
        let [rows, width, depth] = figure.sides();
        let (left, size) = match lattice {
            Lattice::Square => (0, [1, rows, width]),
            Lattice::Cube => (0, [rows, width, depth]),
            Lattice::Hex | Lattice::Triangle => {
                let (left, cols) = match figure.pattern() {
                    Some(_) => columns(lattice, figure.ends_of_lines()),
                    None => columns(lattice, figure.corners()),
                };
                (left, [1, rows, cols])
            }
        };
        (Self { lattice, left }, size)
    }

    fn agrees_with(self, drawn: &Drawn) -> bool {
        let cell = self.cell_at(drawn.position);
        cell.is_some_and(|[.., place]| (place == POINT_UP) == drawn.points_up)
    }

    pub fn cell_at(self, (layer, row, col): Point) -> Option<Vector> {
        let position = [layer as i128, row as i128, col as i128 + self.left];
        self.lattice.geometry().drawn_at(position)
    }

    /// The cell must be within the drawing.
    pub fn position(self, cell: Vector) -> Point {
        let [layer, row, col] = self.lattice.geometry().drawn(cell);
        (layer as usize, row as usize, (col - self.left) as usize)
    }

    /// `^` or `v` for a triangle.
    pub fn mark_of_triangle(self, [.., place]: Vector) -> Option<char> {
        let mark = if place == POINT_UP { '^' } else { 'v' };
        (self.lattice == Lattice::Triangle).then_some(mark)
    }
}

/// The first column in which any of the cells is drawn, and how many there are through the last.
fn columns(lattice: Lattice, cells: impl Iterator<Item = Vector>) -> (i128, u64) {
    let cols = cells.map(|cell| lattice.geometry().drawn(cell)[2]);
    let widened = |(left, right): (i128, i128), (col, _)| (left.min(col), right.max(col));
    match cols.map(|col| (col, col)).reduce(widened) {
        Some((left, right)) => (left, (right - left + 1).try_into().unwrap_or(u64::MAX)),
        None => (0, 0),
    }
}
