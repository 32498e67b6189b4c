//! The way between the coordinates of cells and their positions in a drawing.

use super::{CellSet, Lattice, Point, Vector};

/// Cells that point up or down are drawn with these marks.
pub(crate) const POINTS_UP: char = '^';
pub(crate) const POINTS_DOWN: char = 'v';
/// A reader takes each of these marks as such a cell.
pub(crate) const POINTERS: &str = "^vV";

/// Says where one drawing has each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct DrawingMap {
    lattice: Lattice,
    /// The drawing starts at this column, as the lattice numbers them.
    left: i128,
}

/// A cell of a drawing.
#[derive(Clone, Copy)]
pub(crate) struct DrawnCell {
    pub position: Point,
    /// Whether it is drawn as `^`.
    pub points_up: bool,
}

/// The position of a cell that is drawn where the other cells of its drawing leave no place for
/// one.
pub(crate) struct OutOfStep(pub Point);

impl OutOfStep {
    /// Ends a sentence that starts with the cell.
    pub fn cause(lattice: Lattice) -> &'static str {
        let slant = lattice.slant();
        slant.map_or("is out of step", |slant| slant.out_of_step)
    }
}

impl DrawingMap {
    /// Finds the map that fits these drawn cells. A slanted lattice has two to choose from, a
    /// column apart, and the majority of the cells decides.
    pub fn of_drawing(lattice: Lattice, cells: &[DrawnCell]) -> Result<Self, OutOfStep> {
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
        let map = if is_unshifted { unshifted } else { shifted };
        match cells.iter().find(|cell| !map.agrees_with(cell)) {
            Some(stray) => Err(OutOfStep(stray.position)),
            None => Ok(map),
        }
    }

    /// Gives the map for drawing a cell set, and that drawing's layers, rows and columns. A slanted
    /// drawing starts at its leftmost cell.
    pub fn of_cell_set(cells: &CellSet) -> (Self, [u64; 3]) {
        let lattice = cells.lattice();
        let size = cells.size();
        let (left, cols) = if !lattice.is_slanted() {
            (0, size.cols)
        } else if cells.pattern().is_some() {
            columns(lattice, cells.ends_of_lines())
        } else {
            columns(lattice, cells.corners())
        };
        let extent = [size.layers.unwrap_or(1), size.rows, cols];
        (Self { lattice, left }, extent)
    }

    fn agrees_with(self, drawn: &DrawnCell) -> bool {
        let cell = self.cell_at(drawn.position);
        cell.is_some_and(|cell| self.lattice.geometry().points_up(cell) == drawn.points_up)
    }

    pub fn cell_at(self, (layer, row, col): Point) -> Option<Vector> {
        let position = [layer as i128, row as i128, col as i128 + self.left];
        self.lattice.geometry().drawn_at(position)
    }

    /// Gives the position of a cell, which must be within the drawing.
    pub fn position(self, cell: Vector) -> Point {
        let [layer, row, col] = self.lattice.geometry().drawn(cell);
        (layer as usize, row as usize, (col - self.left) as usize)
    }

    /// Gives the mark that shows which way the cell points, if the lattice's cells do point.
    pub fn pointer(self, cell: Vector) -> Option<char> {
        if !self.lattice.has_pointed_cells() {
            return None;
        }
        let points_up = self.lattice.geometry().points_up(cell);
        Some(if points_up { POINTS_UP } else { POINTS_DOWN })
    }
}

/// Finds the first column in which any of the cells is drawn, and the number of columns through the
/// last.
fn columns(lattice: Lattice, cells: impl Iterator<Item = Vector>) -> (i128, u64) {
    let cols = cells.map(|cell| lattice.geometry().drawn(cell)[2]);
    let widened = |(left, right): (i128, i128), (col, _)| (left.min(col), right.max(col));
    match cols.map(|col| (col, col)).reduce(widened) {
        Some((left, right)) => (left, (right - left + 1).try_into().unwrap_or(u64::MAX)),
        None => (0, 0),
    }
}
