//! Steps from a cell, which may go across a seam of the board.

use super::{Instance, Topology};
use crate::grid::{Cell, Vector};

impl Topology {
    /// Says for the rows, the stacks and the places in a stack whether the last joins the first.
    pub(super) fn wraps_along_axes(self) -> [bool; 3] {
        [self.wraps_rows, self.wraps_cols, false]
    }
}

impl Instance {
    /// Gives the coordinates that a cell has on the board, whatever the order of the rows.
    pub(super) fn position_of(&self, (place, col): Cell) -> Vector {
        let row = self.topology.twist.row_of_board(place, self.rows());
        self.board.stacks().coordinates((row, col))
    }

    /// Gives the free cell at a position, if there is one. The position may be past any edge.
    pub(super) fn free_cell_at(&self, mut position: Vector) -> Option<Cell> {
        let sides = self.board.sides().map(i128::from);
        for (axis, wraps) in self.topology.wraps_along_axes().into_iter().enumerate() {
            if (0..sides[axis]).contains(&position[axis]) {
                continue;
            }
            if !wraps {
                return None;
            }
            // It takes two laps of a twisted board to come back the same way up.
            position[axis] = position[axis].rem_euclid(2 * sides[axis]);
        }
        let cell = self.cell_at(self.board.stacks().cell(position));
        self.board.is_free(cell).then_some(cell)
    }
}
