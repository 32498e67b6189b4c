//! A picture of hexagons or triangles as polygons and lines, which SVG and PNG both draw.
//!
//! The unit is two columns: the width of a cell.

use super::canvas::Cells;
use super::colour::Colour;
use super::picture::{PAPER, Picture};
use crate::Cell;

/// Half the root of 3.
pub(super) const ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;

/// `[x, y]`, from the top left.
pub(super) type Vertex = [f64; 2];

/// A corner, in columns and in thirds of a row from the top left of its cell. With it is the step
/// to the neighbour across the side that follows it clockwise.
type Corner = ([u8; 2], (isize, isize));

const HEXAGON: [Corner; 6] = [
    ([1, 0], (-1, 1)),
    ([2, 1], (0, 2)),
    ([2, 3], (1, 1)),
    ([1, 4], (1, -1)),
    ([0, 3], (0, -2)),
    ([0, 1], (-1, -1)),
];
const POINT_UP: [Corner; 3] = [([1, 0], (0, 1)), ([2, 3], (1, 0)), ([0, 3], (0, -1))];
const POINT_DOWN: [Corner; 3] = [([0, 0], (-1, 0)), ([2, 0], (0, 1)), ([1, 3], (0, -1))];

/// What is drawn for one row of cells.
#[derive(Default)]
pub(super) struct Band {
    /// Each is convex. The paper has none.
    pub polygons: Vec<(Vec<Vertex>, Colour)>,
    /// The sides between regions. Each is in just one band.
    pub outlines: Vec<[Vertex; 2]>,
}

impl Picture {
    /// The width and the height of all the polygons.
    pub(super) fn extent(&self) -> [f64; 2] {
        let (rows, cols) = (self.rows() as f64, self.cols() as f64);
        match self.kind_of_cells() {
            Cells::Hexagons { .. } => [cols / 2.0, (rows + 1.0 / 3.0) * ROW_HEIGHT],
            _ => [(cols + 1.0) / 2.0, rows * ROW_HEIGHT],
        }
    }

    /// Empty for a row outside the picture.
    pub(super) fn band(&self, row: usize) -> Band {
        let mut band = Band::default();
        for col in 0..self.cols() {
            let id = self.id_at((row, col));
            if id == PAPER {
                continue;
            }
            let Some(corners) = self.corners((row, col)) else {
                continue;
            };
            let vertex = |&([across, thirds], _): &Corner| {
                let x = (col + usize::from(across)) as f64 / 2.0;
                let y = (3 * row + usize::from(thirds)) as f64 / 3.0 * ROW_HEIGHT;
                [x, y]
            };
            let polygon: Vec<_> = corners.iter().map(vertex).collect();
            for (side, &(_, (down, across))) in corners.iter().enumerate() {
                let beyond = (
                    row.wrapping_add_signed(down),
                    col.wrapping_add_signed(across),
                );
                if self.id_at(beyond) < id {
                    band.outlines
                        .push([polygon[side], polygon[(side + 1) % polygon.len()]]);
                }
            }
            band.polygons
                .push((polygon, self.region_at((row, col)).colour));
        }
        band
    }

    /// The second column of a hexagon has none.
    fn corners(&self, cell: Cell) -> Option<&'static [Corner]> {
        let cells = self.kind_of_cells();
        match (cells, cells.is_leading(cell)) {
            (Cells::Hexagons { .. }, true) => Some(&HEXAGON),
            (Cells::Hexagons { .. }, false) => None,
            (_, true) => Some(&POINT_UP),
            (_, false) => Some(&POINT_DOWN),
        }
    }
}
