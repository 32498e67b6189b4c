//! A picture of a slanted lattice as polygons and lines, which SVG and PNG both draw.
//!
//! The unit of length is two columns, which is the width of a cell.

use super::colour::Colour;
use super::picture::{PAPER, Picture};
use crate::grid::Corner;

/// The height of a row is that of an equilateral triangle: half the root of 3.
pub(super) const ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;

/// A point as `[x, y]`, from the top left.
pub(super) type Vertex = [f64; 2];

/// What is drawn for one row of cells.
#[derive(Default)]
pub(super) struct PolygonRow {
    /// Each polygon is convex. The paper has none.
    pub polygons: Vec<(Vec<Vertex>, Colour)>,
    /// The sides that lie between regions. Each is listed in just one row.
    pub outlines: Vec<[Vertex; 2]>,
}

impl Picture {
    /// Gives the width and the height of all the polygons together.
    pub(super) fn extent(&self) -> [f64; 2] {
        let (rows, cols) = (self.rows() as f64, self.cols() as f64);
        let [across, down] = self.cell_style().overhang();
        [(cols + across) / 2.0, (rows + down) * ROW_HEIGHT]
    }

    /// Gives what is drawn for a row, which is nothing for a row outside the picture.
    pub(super) fn polygon_row(&self, row: usize) -> PolygonRow {
        let mut drawn = PolygonRow::default();
        for col in 0..self.cols() {
            let id = self.id_at((row, col));
            if id == PAPER {
                continue;
            }
            let corners = self.cell_style().corners((row, col));
            if corners.is_empty() {
                continue;
            }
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
                if self.id_at(beyond) < id.min(self.first_shade) {
                    drawn
                        .outlines
                        .push([polygon[side], polygon[(side + 1) % polygon.len()]]);
                }
            }
            drawn
                .polygons
                .push((polygon, self.region_at((row, col)).colour));
        }
        drawn
    }
}
