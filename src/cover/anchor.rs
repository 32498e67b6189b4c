//! The cell at which a scan places a tile.
//!
//! Placed at its first cell, a tile leaves all the rest of itself in the state. Placed at its
//! middle, it leaves only its smaller part: a bump below the scan line, or a dent above it.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::span::CutSide;
use crate::grid::Cell;
use crate::model::{Instance, Shape};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Anchors {
    /// Wherever the scan first meets the tile.
    #[default]
    First,
    /// In the row of its median cell, on the side of the cut that holds most of it.
    Middle,
}

impl Anchors {
    /// The rows that a scan takes to finish a board. Only a dent that leaves the window is known
    /// to be filled, so with middle anchors it runs on past the last.
    pub fn rows_of_whole_scan(self, instance: &Instance) -> usize {
        match self {
            Self::First => instance.rows(),
            Self::Middle => instance.rows() + Middles::of(instance).rows_behind,
        }
    }
}

/// The rows that a scan with middle anchors takes to place each tile that is not past halfway.
pub(crate) fn rows_to_halfway(instance: &Instance) -> usize {
    let is_between_rows = |(_, image)| !twice_median_row(&cells_of(image)).is_multiple_of(2);
    let has_middle_row = !instance.rows().is_multiple_of(2);
    let is_centred = |image| is_between_rows(image) != has_middle_row;
    instance.rows() / 2 + usize::from(instance.images().any(is_centred))
}

/// Middle anchors on one board.
#[derive(Clone, Copy)]
pub(super) struct Middles {
    board_rows: usize,
    /// One more than a tile reaches above its anchor. A side sees what the other has done to its
    /// dents only in its next pass, when the window has moved on.
    pub rows_behind: usize,
    /// The most rows that a tile spans from its anchor down.
    pub rows_ahead: usize,
}

impl Middles {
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

    /// The anchor of a placement, whose cells are in row-major order.
    pub fn anchor(self, cells: &[Cell], cut: usize) -> Cell {
        let row = self.row(cells);
        let side = side_of_anchor(cells, row, cut);
        let mut in_scan_order = cells.to_vec();
        if side == CutSide::Right {
            in_scan_order.sort_unstable_by_key(|&(row, col)| (row, Reverse(col)));
        }
        let is_candidate = |cell: Cell| cell.0 == row && CutSide::of(cell.1, cut) == side;
        let twice_from_median = |place: usize| (2 * place).abs_diff(cells.len() - 1);
        let candidates = (0..cells.len()).filter(|&place| is_candidate(in_scan_order[place]));
        let nearest = candidates.min_by_key(|&place| twice_from_median(place));
        in_scan_order[nearest.expect("a tile has a cell in each of its rows")]
    }

    /// Whether the middle of a placement is below the line that halves the board.
    pub fn is_past_halfway(self, cells: &[Cell]) -> bool {
        twice_median_row(cells) >= self.board_rows
    }

    /// A tile whose middle lies between two rows goes with one of them. It is the one which makes
    /// the tiles that are centred on the board's halfway line come first in their row.
    fn row(self, cells: &[Cell]) -> usize {
        if self.board_rows.is_multiple_of(2) {
            twice_median_row(cells).div_ceil(2)
        } else {
            twice_median_row(cells) / 2
        }
    }
}

/// The side that holds most of a placement, unless it holds none of it in this row.
fn side_of_anchor(cells: &[Cell], row: usize, cut: usize) -> CutSide {
    let on_side = |side| {
        cells
            .iter()
            .filter(move |cell| CutSide::of(cell.1, cut) == side)
    };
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

/// The rows of the two median cells, added. They are one cell if the area is odd.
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
