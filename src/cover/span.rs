//! The stretches of a board that a scan takes at once.

/// One of the two parts into which a vertical cut divides the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CutSide {
    Left,
    Right,
}

impl CutSide {
    /// The side of a column, when `cut` is the first column of the right side.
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

/// How many rows have been scanned on each side of the cut.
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

    /// The rows that are done on both sides. The next one is the top of the window.
    pub fn base(self) -> usize {
        self.left.min(self.right)
    }
}

/// Some rows on one side of a cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    /// The first column of the right side.
    pub cut: usize,
    /// What was scanned before the span.
    pub done: RowsDone,
    pub side: CutSide,
    pub rows: usize,
}

impl Span {
    /// One row of a board that is not cut.
    pub fn whole_row(row: usize, cols: usize) -> Self {
        Self {
            cut: cols,
            done: RowsDone::level(row),
            side: CutSide::Left,
            rows: 1,
        }
    }

    /// The row of the board that is at the top of the window.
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

    /// Whether the span finishes the window's top row, so that the window slides down after it.
    pub fn slides_window(self) -> bool {
        self.done_after().base() > self.base()
    }

    /// The span with its rows counted from the top of its window.
    pub fn within_window(self) -> Self {
        let done = RowsDone {
            left: self.done.left - self.base(),
            right: self.done.right - self.base(),
        };
        Self { done, ..self }
    }
}
