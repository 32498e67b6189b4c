//! Rows as regions. Where no tile spans two rows, a rectangle is so many copies of one row, and
//! likewise for columns. Unlike the search for regions, this takes no memory for each cell.
//!
//! A line is thicker than one row if all tiles are made of courses that are.

use super::axis::Axis;
use super::{Instance, Shape, Shortcut};
use crate::grid::{Figure, Lattice};

/// A rectangle, as several alike lines that no placement links.
pub(crate) struct Lines {
    pub one: Instance,
    pub copies: u64,
}

impl Instance {
    pub fn as_lines(&self) -> Option<Lines> {
        let is_rectangle_of_squares = self.is_rectangle() && self.lattice() == Lattice::Square;
        if !is_rectangle_of_squares || !self.grants(Shortcut::Regions) {
            return None;
        }
        Axis::BOTH.into_iter().find_map(|axis| self.lines(axis))
    }

    fn lines(&self, axis: Axis) -> Option<Lines> {
        let length = axis.length(&self.board);
        let thickness = self.factor_of_tiles(axis);
        let stays_in_a_line = |(_, image): (_, &Shape)| axis.length(&image.0) == thickness;
        let has_several_lines = length > thickness && length.is_multiple_of(thickness);
        if !has_several_lines || !self.images().all(stays_in_a_line) {
            return None;
        }
        let line = match axis {
            Axis::Rows => Figure::rectangle(thickness, self.board.cols()),
            Axis::Cols => Figure::rectangle(self.board.rows(), thickness),
        };
        Some(Lines {
            one: self.with_board(line),
            copies: length / thickness,
        })
    }
}
