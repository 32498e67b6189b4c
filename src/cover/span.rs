//! Spans: the stretches of a board that a scan takes at once.
//!
//! `split` cuts the board in two with a vertical line, and scans some rows of one side at a time. A
//! scan of whole rows is the case in which the cut is at the right edge.

/// One of the two parts into which a vertical cut divides the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CutSide {
    Left,
    Right,
}

impl CutSide {
    /// Returns the side of a column, when `cut` is the first column of the right side.
    pub fn of(col: usize, cut: usize) -> Self {
        if col < cut { Self::Left } else { Self::Right }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// The number of rows that have been scanned on each side of the cut. The sides are *level* when
/// the two are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RowsDone {
    pub left: usize,
    pub right: usize,
}

impl RowsDone {
    pub fn level(rows: usize) -> Self {
        Self {
            left: rows,
            right: rows,
        }
    }

    pub fn is_level(self) -> bool {
        self.left == self.right
    }

    pub fn on(self, side: CutSide) -> usize {
        match side {
            CutSide::Left => self.left,
            CutSide::Right => self.right,
        }
    }

    /// Returns the number of rows that are done on both sides, which is the first unfinished row.
    pub fn base(self) -> usize {
        self.left.min(self.right)
    }
}

/// Some rows on one side of a cut, which one layer scans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    /// The first column of the right side.
    pub cut: usize,
    /// The rows that were scanned before the span.
    pub done: RowsDone,
    pub side: CutSide,
    pub rows: usize,
}

impl Span {
    /// Makes the span of one row of a board that is not cut.
    pub fn whole_row(row: usize, cols: usize) -> Self {
        Self {
            cut: cols,
            done: RowsDone::level(row),
            side: CutSide::Left,
            rows: 1,
        }
    }

    /// Returns the first row that is unfinished before the span.
    pub fn base(self) -> usize {
        self.done.base()
    }

    pub fn done_after(self) -> RowsDone {
        let mut done = self.done;
        match self.side {
            CutSide::Left => done.left += self.rows,
            CutSide::Right => done.right += self.rows,
        }
        done
    }

    /// Tells whether the span finishes the base row, so that the window slides down after it.
    pub fn slides_window(self) -> bool {
        self.done_after().base() > self.base()
    }

    /// Returns the span with its rows counted from its base.
    pub fn within_window(self) -> Self {
        let done = RowsDone {
            left: self.done.left - self.base(),
            right: self.done.right - self.base(),
        };
        Self { done, ..self }
    }
}
