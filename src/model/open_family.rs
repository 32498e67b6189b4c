//! The families of rectangles that have a member of every length, and so depend on the board.

use super::Shape;
use crate::error::{Error, Result};
use crate::grid::CellSet;

/// The most members of a family that may fit one board. Each becomes a tile, so a huge board could
/// otherwise fill the memory before its count is found to be out of reach.
const MOST_MEMBERS: u128 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OpenFamily {
    /// The bars are every 1xK and Kx1.
    Bars,
    Rectangles,
}

impl OpenFamily {
    pub(super) const ALL: [Self; 2] = [Self::Bars, Self::Rectangles];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Bars => "bars",
            Self::Rectangles => "rectangles",
        }
    }

    /// The greatest width of a member of this height.
    pub(super) fn most_width(self, height: u64) -> u64 {
        match self {
            Self::Bars if height > 1 => 1,
            Self::Bars | Self::Rectangles => u64::MAX,
        }
    }

    /// Counts the members that fit within the board's edges. A rectangle and its quarter turn are
    /// two.
    fn size_on(self, board: &CellSet) -> u128 {
        let rows = u128::from(board.rows());
        let cols = u128::from(board.cols());
        match self {
            Self::Bars if rows == 0 || cols == 0 => 0,
            Self::Bars => rows + cols - 1,
            Self::Rectangles => rows * cols,
        }
    }

    /// Lists the members that fit within the board's edges.
    pub(super) fn members_on(self, board: &CellSet) -> Result<Vec<Shape>> {
        let size = self.size_on(board);
        if size > MOST_MEMBERS {
            return Err(Error::size(format!(
                "{size} {} fit a board of {}x{}, which is past the limit of {MOST_MEMBERS}",
                self.name(),
                board.rows(),
                board.cols(),
            )));
        }
        // A board with no columns may still have any number of rows.
        if size == 0 {
            return Ok(Vec::new());
        }
        let mut members = Vec::new();
        for rows in 1..=board.rows() {
            for cols in 1..=self.most_width(rows).min(board.cols()) {
                members.push(Shape::rectangle(rows, cols)?);
            }
        }
        Ok(members)
    }
}
