//! The two directions of a board, for reasoning that is the same along either.

use super::Instance;
use crate::grid::{CellSet, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    Rows,
    Cols,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::Rows, Self::Cols];

    pub fn length(self, board: &CellSet) -> u64 {
        match self {
            Self::Rows => board.rows(),
            Self::Cols => board.cols(),
        }
    }

    pub fn wraps(self, instance: &Instance) -> bool {
        match self {
            Self::Rows => instance.topology.wraps_rows,
            Self::Cols => instance.topology.wraps_cols,
        }
    }

    /// Finds the lines at which the outline of a board or a shape changes, in rising order: its two
    /// ends, and each line between unlike rows (or columns). Line `n` lies just before row `n`.
    pub fn breaks(self, board: &CellSet) -> Vec<u64> {
        if self == Self::Cols {
            return Self::Rows.breaks(&board.transformed(Symmetry::TRANSPOSE));
        }
        let mut breaks = vec![0];
        if let Some(free) = board.pattern() {
            let differs_from_last = |&row: &usize| free.row(row) != free.row(row - 1);
            let changes = (1..free.rows()).filter(differs_from_last);
            breaks.extend(changes.map(|row| row as u64));
        }
        breaks.push(board.rows());
        breaks
    }
}
