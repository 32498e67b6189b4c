//! Spans: the stretches of a board that a scan takes at once.
//!
//! `split` cuts the board in two with a vertical line, and scans some rows of one side at a time. A
//! scan of whole rows is the case in which the cut is at the right edge.

/// The vertical line that divides a board into two sides, or a pair of such lines.
///
/// ```text
/// L L L L | R R R R        L L | R R R R | L L
/// ```
///
/// The second line of a pair is the reflection of the first. The left side then has both edges of
/// the board, and each side is its own reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cut {
    /// The first column of the right side.
    pub first: usize,
    /// The first column past the right side, if the lines are a pair.
    pub second: Option<usize>,
}

impl Cut {
    pub fn single(first: usize) -> Self {
        Self {
            first,
            second: None,
        }
    }

    pub fn side_of(self, col: usize) -> CutSide {
        if (self.first..self.second.unwrap_or(usize::MAX)).contains(&col) {
            CutSide::Right
        } else {
            CutSide::Left
        }
    }
}

/// One of the two parts into which a cut divides the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CutSide {
    Left,
    Right,
}

impl CutSide {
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
    pub cut: Cut,
    /// The rows that were scanned before the span.
    pub done: RowsDone,
    pub side: CutSide,
    pub rows: usize,
}

impl Span {
    /// Makes the span of one row of a board that is not cut.
    pub fn whole_row(row: usize, cols: usize) -> Self {
        Self {
            cut: Cut::single(cols),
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
