//! A shape drawn on one line, in which `/` ends a row and `//` a layer.

use super::Shape;
use crate::error::{Error, Result};
use crate::grid::{
    Bitboard, Board, DrawingMap, DrawnCell, Lattice, OutOfStep, POINTERS, POINTS_UP, Point,
};

/// Each of these marks a cell, unless the lattice's cells point up and down.
const CELL_MARKS: &str = "#*Xx";
const GAP: char = '.';

/// Finds the lattice that the text is a drawing for, which is the `expected` one if it can be.
pub(super) fn lattice_of_drawing(text: &str, expected: Lattice) -> Option<Lattice> {
    let is_made_of = |marks: &str| {
        let is_known = |mark| marks.contains(mark) || mark == GAP || mark == '/';
        text.chars().all(is_known)
    };
    // A lone X or V is more likely to mean a pentomino than one cell.
    let has_plain_marks = is_made_of(CELL_MARKS) && !text.eq_ignore_ascii_case("x");
    let may_mean_pointers = expected.has_pointed_cells() || text.contains(POINTS_UP);
    let has_pointers = is_made_of(POINTERS) && may_mean_pointers;
    let has_its_marks = |lattice: &Lattice| {
        if lattice.has_pointed_cells() {
            has_pointers
        } else {
            has_plain_marks
        }
    };
    let mut candidates = [expected].into_iter().chain(Lattice::ALL);
    candidates.find(has_its_marks)
}

/// Lists the cells of a drawing, in which every mark but `.` is a cell.
fn cells_of_drawing(lattice: Lattice, text: &str) -> Vec<DrawnCell> {
    let mut layers = vec![text];
    if lattice.has_layers() {
        layers = text.split("//").collect();
    }
    let mut cells = Vec::new();
    for (layer, rows) in layers.into_iter().enumerate() {
        for (row, marks) in rows.split('/').enumerate() {
            let marks = marks.chars().enumerate().filter(|&(_, mark)| mark != GAP);
            cells.extend(marks.map(|(col, mark)| DrawnCell {
                position: (layer, row, col),
                points_up: mark == POINTS_UP,
            }));
        }
    }
    cells
}

/// Counts the empty layers, rows and columns that a tile's text starts with. A name or a size has
/// none.
pub(crate) fn margin_of_drawing(lattice: Lattice, text: &str) -> Point {
    let cells = cells_of_drawing(lattice, text).into_iter();
    let least = |a: Point, b: Point| (a.0.min(b.0), a.1.min(b.1), a.2.min(b.2));
    let corner = cells.map(|cell| cell.position).reduce(least);
    corner.unwrap_or_default()
}

impl Shape {
    pub(super) fn from_drawing(lattice: Lattice, text: &str) -> Result<Self> {
        let cells = cells_of_drawing(lattice, text);
        let out_of_step = |OutOfStep((_, row, col))| {
            let cause = OutOfStep::cause(lattice);
            Error::input(format!("the cell {row},{col} {cause}"))
        };
        let shape = Self::of_drawn(lattice, &cells, out_of_step);
        shape.map_err(|error| error.within(format!("'{text}'")))
    }

    pub(crate) fn of_drawn(
        lattice: Lattice,
        cells: &[DrawnCell],
        out_of_step: impl FnOnce(OutOfStep) -> Error,
    ) -> Result<Self> {
        let map = DrawingMap::of_drawing(lattice, cells).map_err(out_of_step)?;
        let cells = cells.iter().filter_map(|cell| map.cell_at(cell.position));
        Self::of_cells(lattice, cells)
    }

    /// Draws the shape on one line, as [`Self::parse_on`] reads it. Fails past
    /// [`Bitboard::MAX_CELLS`].
    ///
    /// ```
    /// use tilecount::{Lattice, Shape};
    /// assert_eq!(Shape::parse_on(Lattice::Cube, "2x1x2")?.drawing()?, "##//##");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn drawing(&self) -> Result<String> {
        Bitboard::check_size(self.rows() as usize, self.cols() as usize)?;
        let board = Board::from(self.clone());
        let mark_at = |position| match board.mark_at(position) {
            Some('.') => '#',
            Some(pointer) if POINTERS.contains(pointer) => pointer,
            _ => GAP,
        };
        let row = |layer, row| -> String {
            let cols = 0..board.cols() as usize;
            cols.map(|col| mark_at((layer, row, col))).collect()
        };
        let layer = |layer| {
            let rows = (0..board.rows() as usize).map(|number| row(layer, number));
            rows.collect::<Vec<_>>().join("/")
        };
        let layers: Vec<_> = (0..board.layers() as usize).map(layer).collect();
        Ok(layers.join("//"))
    }
}
