//! The order in which a layer visits its cells, which decides the site of each placement.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::span::{Cut, CutSide, Span};
use crate::grid::Cell;

/// The order of the cells within a whole row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SiteOrder {
    LeftToRight,
    /// The row runs from the left edge to the middle, and then from the right edge to the middle.
    /// No symmetry of the board turns this into the usual order, so it gives other states within
    /// each row.
    FromBothEdges,
}

/// When the scan first comes to some cells, relative to one walk.
#[derive(Clone, Copy)]
pub(super) enum Encounter {
    /// The scan came to them in an earlier walk.
    Before,
    /// The walk comes to them at this position among its cells.
    At(usize),
    /// The scan comes to them in a later walk, or never.
    After,
}

/// The cells of a span, in the order in which they are visited. Each row runs forwards over some
/// columns, and then backwards over others.
pub(super) struct Walk {
    span: Span,
    rows: Range<usize>,
    forwards: Range<usize>,
    backwards: Range<usize>,
}

impl Walk {
    /// Makes the walk of one whole row.
    pub fn along_row(row: usize, cols: usize, order: SiteOrder) -> Self {
        let turn = match order {
            SiteOrder::LeftToRight => cols,
            SiteOrder::FromBothEdges => cols / 2,
        };
        Self {
            span: Span::whole_row(row, cols),
            rows: row..row + 1,
            forwards: 0..turn,
            backwards: turn..cols,
        }
    }

    /// Makes the walk of a span. Each row runs from the board's edge to the cut, so that the tiles
    /// which cross the cut come last.
    pub fn towards_cut(span: Span, board_rows: usize, cols: usize) -> Self {
        let Cut { first, second } = span.cut;
        let (forwards, backwards) = match (span.side, second) {
            (CutSide::Left, None) => (0..first, 0..0),
            (CutSide::Right, None) => (0..0, first..cols),
            (CutSide::Left, Some(second)) => (0..first, second..cols),
            (CutSide::Right, Some(second)) => (0..0, first..second),
        };
        let end = span.done_after().on(span.side).min(board_rows);
        Self {
            span,
            rows: span.done.on(span.side)..end,
            forwards,
            backwards,
        }
    }

    pub fn base(&self) -> usize {
        self.span.base()
    }

    pub fn cut(&self) -> Cut {
        self.span.cut
    }

    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// Makes a walk over other rows, with the same columns in the same order.
    pub fn over_rows(&self, rows: Range<usize>) -> Self {
        Self {
            span: self.span,
            rows,
            forwards: self.forwards.clone(),
            backwards: self.backwards.clone(),
        }
    }

    pub fn width(&self) -> usize {
        self.forwards.len() + self.backwards.len()
    }

    pub fn len(&self) -> usize {
        self.rows.len() * self.width()
    }

    /// Tells whether the column is on the walk's side of the cut.
    pub fn owns(&self, col: usize) -> bool {
        self.forwards.contains(&col) || self.backwards.contains(&col)
    }

    /// Tells whether the walk scans the board's last row after the other side of the cut has done
    /// so.
    pub fn is_last_of_two_sides(&self, board_rows: usize) -> bool {
        let other_side = self.span.done.on(self.span.side.other());
        !self.rows.is_empty() && self.rows.end == board_rows && other_side >= board_rows
    }

    /// Returns the first position at which the scan has passed all these cells, if the walk gets
    /// that far.
    pub fn position_after(&self, cells: impl IntoIterator<Item = Cell>) -> Option<usize> {
        let mut unscanned = cells.into_iter().filter(|&cell| !self.was_scanned(cell));
        unscanned.try_fold(0, |after, cell| Some(after.max(self.position(cell)? + 1)))
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let cols = || self.forwards.clone().chain(self.backwards.clone().rev());
        let row_of_cells = move |row| cols().map(move |col| (row, col));
        self.rows.clone().flat_map(row_of_cells)
    }

    /// Finds when the scan first comes to any of these cells, which are in row-major order.
    pub fn first_encounter(&self, cells: &[Cell]) -> Encounter {
        // The other side is at most one row past the walk, so later cells cannot matter.
        let near = cells.iter().take_while(|(row, _)| *row <= self.rows.end);
        if near.clone().any(|&cell| self.was_scanned(cell)) {
            return Encounter::Before;
        }
        let first = near.filter_map(|&cell| self.position(cell)).min();
        first.map_or(Encounter::After, Encounter::At)
    }

    /// Tells whether an earlier walk has passed the cell.
    pub fn was_scanned(&self, (row, col): Cell) -> bool {
        row < self.span.done.on(self.span.cut.side_of(col))
    }

    /// Returns the cell's position among [`Self::cells`], if it is one of them.
    pub fn position(&self, (row, col): Cell) -> Option<usize> {
        if !self.rows.contains(&row) {
            return None;
        }
        let within_row = if self.forwards.contains(&col) {
            col - self.forwards.start
        } else if self.backwards.contains(&col) {
            self.forwards.len() + (self.backwards.end - 1 - col)
        } else {
            return None;
        };
        Some((row - self.rows.start) * self.width() + within_row)
    }
}
