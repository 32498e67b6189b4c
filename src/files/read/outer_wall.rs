//! The rectangle around a maze's walls, and the gaps in it.

use std::ops::Range;

use crate::grid::flood;
use crate::grid::{Bitboard, Cell};

/// An edge that is at least this many quarters wall is one, whatever its gaps.
const QUARTERS_OF_A_WALL: usize = 3;

/// The bounding box of the walls.
pub(super) struct OuterWall {
    rows: Range<usize>,
    cols: Range<usize>,
}

impl OuterWall {
    /// Finds the box, if there is any wall. A caption stands apart from the maze, with clear rows
    /// between, so only the tallest band of rows with walls counts.
    pub fn around(walls: &Bitboard) -> Option<Self> {
        let has_wall = |row| walls.row(row).iter().any(|&word| word != 0);
        let mut tallest = 0..0;
        let mut top = 0;
        for row in 0..walls.rows() {
            if !has_wall(row) {
                top = row + 1;
            } else if row + 1 - top > tallest.len() {
                tallest = top..row + 1;
            }
        }
        let (_, cols) = walls.cropped(tallest.clone(), 0..walls.cols()).bounds();
        (!cols.is_empty()).then_some(Self {
            rows: tallest,
            cols,
        })
    }

    /// Whether the edge of the box is mostly wall, as that of scattered obstacles is not.
    pub fn is_drawn(&self, walls: &Bitboard) -> bool {
        let edge = self.edge();
        let drawn = edge.iter().filter(|&&cell| walls.contains(cell)).count();
        4 * drawn >= QUARTERS_OF_A_WALL * edge.len()
    }

    /// Gives the wall inside this one, if this is a closed frame that touches no other wall.
    pub fn without_frame(self, walls: &Bitboard) -> Self {
        if !self.edge().iter().all(|&cell| walls.contains(cell)) {
            return self;
        }
        let frame = flood(walls, &[(self.rows.start, self.cols.start)]);
        let mut others = walls.clone();
        others.toggle(&frame, (0, 0));
        let is_framed = |inner: &Self| inner.is_drawn(&others) && inner.confine(&frame).is_empty();
        Self::around(&others).filter(is_framed).unwrap_or(self)
    }

    pub fn confine(&self, open: &Bitboard) -> Bitboard {
        let mut inside = Bitboard::blank(open.rows(), open.cols());
        let part = open.cropped(self.rows.clone(), self.cols.clone());
        inside.toggle(&part, (self.rows.start, self.cols.start));
        inside
    }

    /// Lists the runs of open cells along the edge, in reading order.
    pub fn gaps(&self, open: &Bitboard) -> Vec<Vec<Cell>> {
        let mut edge = self.edge();
        // No gap is then cut in two by the ends of the list.
        let first_wall = edge.iter().position(|&cell| !open.contains(cell));
        edge.rotate_left(first_wall.unwrap_or(0));
        let runs = edge.split(|&cell| !open.contains(cell));
        let mut gaps: Vec<_> = runs.filter(|run| !run.is_empty()).map(Vec::from).collect();

        // A gap along a whole side is no doorway. Beside others, one at a corner is its rounding.
        let most_corners = if gaps.len() > 2 { 0 } else { 1 };
        let corners = |gap: &[Cell]| gap.iter().filter(|&&cell| self.is_corner(cell)).count();
        if gaps.iter().any(|gap| corners(gap) > 1) {
            return Vec::new();
        }
        gaps.retain(|gap| corners(gap) <= most_corners);
        for gap in &mut gaps {
            gap.sort_unstable();
        }
        gaps.sort_unstable();
        gaps
    }

    fn is_corner(&self, (row, col): Cell) -> bool {
        let is_end = |range: &Range<usize>, at| at == range.start || at + 1 == range.end;
        is_end(&self.rows, row) && is_end(&self.cols, col)
    }

    /// Lists the cells of the box's edge, clockwise from the top left corner.
    fn edge(&self) -> Vec<Cell> {
        let (top, bottom) = (self.rows.start, self.rows.end - 1);
        let (left, right) = (self.cols.start, self.cols.end - 1);
        let mut edge: Vec<_> = (left..=right).map(|col| (top, col)).collect();
        edge.extend((top + 1..=bottom).map(|row| (row, right)));
        if top < bottom && left < right {
            edge.extend((left..right).rev().map(|col| (bottom, col)));
            edge.extend((top + 1..bottom).rev().map(|row| (row, left)));
        }
        edge
    }
}
