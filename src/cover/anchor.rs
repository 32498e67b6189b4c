//! Anchors: the cell at which a scan places each tile.
//!
//! A tile that is placed at its first cell leaves all the rest of itself in the state. A tile that
//! is placed at its middle cell leaves only its smaller part there. Before it is placed, that part
//! is some cells that the scan has passed and left open for it. Afterwards, it is some covered
//! cells ahead of the scan. For many sets of tiles this gives far fewer states.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::span::{Cut, CutSide};
use crate::grid::Cell;
use crate::model::{Instance, Shape};

/// The choice of the cell at which each tile is placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Anchors {
    /// A tile is placed wherever the scan first meets it.
    #[default]
    First,
    /// A tile is placed in the row of its median cell, on the side of the cut that holds most of
    /// it.
    Middle,
}

impl Anchors {
    /// Returns the number of rows that a scan takes to finish a board. A cell that was left open is
    /// known to be covered only when it leaves the window, so with middle anchors the scan runs on
    /// past the last row.
    pub fn rows_of_whole_scan(self, instance: &Instance) -> usize {
        match self {
            Self::First => instance.rows(),
            Self::Middle => instance.rows() + MiddleAnchors::of(instance).rows_behind,
        }
    }
}

/// Returns the number of rows that a scan with middle anchors takes to place every tile whose
/// middle is not past halfway.
pub(crate) fn rows_to_halfway(instance: &Instance) -> usize {
    let is_between_rows = |(_, image)| !twice_median_row(&cells_of(image)).is_multiple_of(2);
    let has_middle_row = !instance.rows().is_multiple_of(2);
    let is_centred = |image| is_between_rows(image) != has_middle_row;
    instance.rows() / 2 + usize::from(instance.images().any(is_centred))
}

/// The rule that finds the middle cell of each placement on one board, and the window that it
/// needs.
#[derive(Clone, Copy)]
pub(super) struct MiddleAnchors {
    board_rows: usize,
    /// The rows that the window keeps above the base, which is one more than a tile reaches above
    /// its anchor. One side learns that the other has covered its open cells only in its next pass,
    /// when the window has moved on.
    pub rows_behind: usize,
    /// The most rows that a tile spans from its anchor down.
    pub rows_ahead: usize,
}

impl MiddleAnchors {
    pub fn of(instance: &Instance) -> Self {
        let mut middles = Self {
            board_rows: instance.rows(),
            rows_behind: 1,
            rows_ahead: 1,
        };
        for (_, image) in instance.images() {
            let rows_above = middles.row(&cells_of(image));
            let rows_ahead = image.rows() as usize - rows_above;
            middles.rows_behind = middles.rows_behind.max(rows_above + 1);
            middles.rows_ahead = middles.rows_ahead.max(rows_ahead);
        }
        middles
    }

    /// Returns the anchor of a placement, whose cells are in row-major order.
    pub fn anchor(self, cells: &[Cell], cut: Cut) -> Cell {
        let row = self.row(cells);
        let side = side_of_anchor(cells, row, cut);
        let mut in_scan_order = cells.to_vec();
        if side == CutSide::Right {
            in_scan_order.sort_unstable_by_key(|&(row, col)| (row, Reverse(col)));
        }
        let is_candidate = |cell: Cell| cell.0 == row && cut.side_of(cell.1) == side;
        let twice_from_median = |index: usize| (2 * index).abs_diff(cells.len() - 1);
        let candidates = (0..cells.len()).filter(|&index| is_candidate(in_scan_order[index]));
        let nearest = candidates.min_by_key(|&index| twice_from_median(index));
        in_scan_order[nearest.expect("a tile has a cell in each of its rows")]
    }

    /// Tells whether the middle of a placement is below the line that halves the board.
    pub fn is_past_halfway(self, cells: &[Cell]) -> bool {
        twice_median_row(cells) >= self.board_rows
    }

    /// Returns the row of a placement's anchor. If its middle lies between two rows, the choice is
    /// the row which makes the tiles that are centred on the board's halfway line come first in
    /// their row.
    fn row(self, cells: &[Cell]) -> usize {
        if self.board_rows.is_multiple_of(2) {
            twice_median_row(cells).div_ceil(2)
        } else {
            twice_median_row(cells) / 2
        }
    }
}

/// Returns the side that holds most of a placement, or the other side if that one holds none of it
/// in this row.
fn side_of_anchor(cells: &[Cell], row: usize, cut: Cut) -> CutSide {
    let on_side = |side| cells.iter().filter(move |cell| cut.side_of(cell.1) == side);
    let is_mostly_left = 2 * on_side(CutSide::Left).count() >= cells.len();
    let fuller = if is_mostly_left {
        CutSide::Left
    } else {
        CutSide::Right
    };
    if on_side(fuller).any(|cell| cell.0 == row) {
        fuller
    } else {
        fuller.other()
    }
}

/// Returns the sum of the rows of the two median cells, which are one cell if the area is odd.
fn twice_median_row(cells: &[Cell]) -> usize {
    let (upper, _) = cells[(cells.len() - 1) / 2];
    let (lower, _) = cells[cells.len() / 2];
    upper + lower
}

fn cells_of(image: &Shape) -> Vec<Cell> {
    let row_of_cells = |row| (0..image.cols() as usize).map(move |col| (row, col));
    let cells = (0..image.rows() as usize).flat_map(row_of_cells);
    cells.filter(|&cell| image.has_cell(cell)).collect()
}
