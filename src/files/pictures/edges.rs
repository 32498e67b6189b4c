//! What a tiling's picture shows at the edges of its board: nothing outside, and open seams.

use super::canvas::CellStyle;
use super::picture::{OBSTACLE_MARK, PAPER, Picture};
use crate::{Cell, Wrap};

impl Picture {
    /// Makes paper of the covered cells that are no holes, since they lead to an edge that does not
    /// wrap. Layers keep theirs, which show how one lies on another.
    pub(super) fn blank_the_outside(&mut self, wrap: Wrap) {
        let cells = self.cell_style();
        if matches!(cells, CellStyle::Layers { .. }) {
            return;
        }
        let is_covered = |picture: &Self, cell| picture.region_at(cell).mark == OBSTACLE_MARK;
        let is_outside = |cell @ (row, col): Cell| {
            let is_past_seam =
                wrap != Wrap::Flat && col >= self.cols() || joins_rows(wrap) && row >= self.rows();
            self.id_at(cell) == PAPER && !is_past_seam
        };
        let is_at_edge = |&cell: &Cell| is_covered(self, cell) && cells.sides(cell).any(is_outside);
        let mut reached: Vec<_> = self.cells().filter(is_at_edge).collect();
        while let Some(cell) = reached.pop() {
            if is_covered(self, cell) {
                self.set(cell, PAPER);
                reached.extend(cells.sides(cell).filter(|&next| is_covered(self, next)));
            }
        }
    }

    /// Lists the cells just past the edges, into which a piece goes on. Those before row or column
    /// 0 wrap round.
    pub(super) fn openings(&self, wrap: Wrap) -> Vec<Cell> {
        let (rows, cols) = (self.rows(), self.cols());
        let mut openings = Vec::new();
        if wrap == Wrap::Flat || rows == 0 || cols == 0 {
            return openings;
        }
        let is_one_piece = |a, b| self.id_at(a) == self.id_at(b) && self.is_piece_at(a);
        for row in 0..rows {
            let is_twisted = matches!(wrap, Wrap::Mobius | Wrap::Klein);
            let left_row = if is_twisted { rows - 1 - row } else { row };
            if is_one_piece((row, cols - 1), (left_row, 0)) {
                openings.extend([(row, cols), (left_row, usize::MAX)]);
            }
        }
        for col in 0..cols {
            if joins_rows(wrap) && is_one_piece((rows - 1, col), (0, col)) {
                openings.extend([(rows, col), (usize::MAX, col)]);
            }
        }
        openings
    }
}

fn joins_rows(wrap: Wrap) -> bool {
    matches!(wrap, Wrap::Torus | Wrap::Klein)
}
