//! The edge between the covered cells and the open ones, and the board that it moves down.

use crate::error::Result;
use crate::grid::CellSet;
use crate::runtime::{Budget, Reservation};

/// Some neighbouring columns, whose first open cells are all in one row. For columns that are full,
/// that is the row below the board.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub width: u32,
    pub row: u32,
}

/// The segments from left to right. No two neighbours have the same row.
#[derive(Clone, Default)]
pub(super) struct Outline(pub Vec<Segment>);

/// A segment that lies above its neighbours. Its first cell can only be the corner of a rectangle.
#[derive(Clone, Copy, Default)]
pub(super) struct Valley {
    /// Its place among the segments.
    pub place: usize,
    pub col: u32,
    pub row: u32,
    pub width: u32,
    /// The numbers of rows down to its neighbours, on the left and on the right.
    pub depths: [u32; 2],
}

pub(super) struct Terrain {
    pub rows: u32,
    pub cols: u32,
    /// For each cell, this has the next row in its column that is of the other kind, free or not.
    /// It is empty if the board has no holes.
    changes: Vec<u32>,
    board: CellSet,
    /// The [bits](row_bit) of the rows that have a hole, and of the row below the board.
    pub rows_with_holes: u128,
    _reservation: Reservation,
}

/// Gives a bit that stands for a row. On a long board, it stands for other rows too.
#[inline(always)]
pub(super) fn row_bit(row: u32) -> u128 {
    1 << (row % u128::BITS)
}

impl Terrain {
    pub fn new(board: &CellSet, budget: &Budget) -> Result<Self> {
        let (rows, cols) = (board.rows() as usize, board.cols() as usize);
        let rows_held = board.pattern().map_or(0, |_| rows);
        let _reservation = budget.reserve((rows_held * cols * size_of::<u32>()) as u64)?;
        let mut changes = vec![rows as u32; rows_held * cols];
        let mut rows_with_holes = row_bit(rows as u32);
        for row in (0..rows_held).rev() {
            for col in 0..cols {
                let is_free = board.is_free((row, col));
                if !is_free {
                    rows_with_holes |= row_bit(row as u32);
                }
                if row + 1 < rows {
                    let is_alike = board.is_free((row + 1, col)) == is_free;
                    let of_next = changes[(row + 1) * cols + col];
                    changes[row * cols + col] = if is_alike { of_next } else { row as u32 + 1 };
                }
            }
        }
        Ok(Self {
            rows: rows as u32,
            cols: cols as u32,
            changes,
            board: board.clone(),
            rows_with_holes,
            _reservation,
        })
    }

    #[inline(always)]
    pub fn has_holes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Gives the row at which the free cells end, below this free one.
    #[inline(always)]
    pub fn end_below(&self, row: u32, col: u32) -> u32 {
        let cell = row as usize * self.cols as usize + col as usize;
        self.changes.get(cell).copied().unwrap_or(self.rows)
    }

    /// Gives the first row from this one on that is free in the column.
    fn next_free(&self, row: u32, col: u32) -> u32 {
        match self.board.is_free((row as usize, col as usize)) {
            true => row,
            false => self.end_below(row, col),
        }
    }
}

impl Outline {
    /// Makes the outline of the bare board.
    pub fn of(terrain: &Terrain) -> Self {
        let mut outline = Self::default();
        outline.push_covered(0, terrain.cols, 0, terrain);
        outline
    }

    #[inline(always)]
    fn push(&mut self, segment: Segment) {
        match self.0.last_mut() {
            _ if segment.width == 0 => {}
            Some(last) if last.row == segment.row => last.width += segment.width,
            _ => self.0.push(segment),
        }
    }

    /// Adds so many columns, from `col` on, that are covered above a row.
    #[inline(always)]
    fn push_covered(&mut self, col: u32, width: u32, row: u32, terrain: &Terrain) {
        if !terrain.has_holes() {
            return self.push(Segment { width, row });
        }
        for col in col..col + width {
            let row = terrain.next_free(row, col);
            self.push(Segment { width: 1, row });
        }
    }

    /// Makes this the outline that another has, once a rectangle lies in the corner of its valley.
    #[inline(always)]
    pub fn follow(&mut self, other: &Self, valley: Valley, size: [u32; 2], terrain: &Terrain) {
        let [height, width] = size;
        self.0.clear();
        for (place, &segment) in other.0.iter().enumerate() {
            let mut left_open = segment;
            if place == valley.place {
                self.push_covered(valley.col, width, valley.row + height, terrain);
                left_open.width -= width;
            }
            self.push(left_open);
        }
    }

    /// Finds the first of the narrowest valleys, or `None` if the board is covered. Checkpoints
    /// rely on this choice.
    #[inline(always)]
    pub fn narrowest_valley(&self, rows: u32) -> Option<Valley> {
        let mut narrowest: Option<Valley> = None;
        let (mut col, mut on_left) = (0, rows);
        for (place, &Segment { width, row }) in self.0.iter().enumerate() {
            let on_right = self.0.get(place + 1).map_or(rows, |next| next.row);
            if row < on_left.min(on_right) && narrowest.is_none_or(|it| width < it.width) {
                narrowest = Some(Valley {
                    place,
                    col,
                    row,
                    width,
                    depths: [on_left - row, on_right - row],
                });
            }
            (col, on_left) = (col + width, row);
        }
        narrowest
    }

    /// Counts the *ledges*. Open segments are one ledge if they have the same row and all between
    /// them lie higher. A rectangle's top edge lies along one ledge at most, so each needs a tile.
    #[inline(always)]
    pub fn ledges(&self, rows: u32) -> u32 {
        let mut ledges = 0;
        for (place, segment) in self.0.iter().enumerate() {
            let mut before = self.0[..place].iter().rev();
            let in_the_way = before.find(|it| it.row >= segment.row);
            let is_new = in_the_way.is_none_or(|it| it.row != segment.row);
            ledges += u32::from(segment.row < rows && is_new);
        }
        ledges
    }
}
