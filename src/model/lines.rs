//! Rows as regions. Where no tile spans two rows, a rectangle is so many copies of one row, and the
//! same holds for columns. Unlike the search for regions, this takes no memory for each cell.
//!
//! A line is several rows thick if the heights of all tiles share a factor.

use super::axis::Axis;
use super::{Instance, Shape, Shortcut};
use crate::grid::CellSet;

/// A rectangle, as several equal lines that no placement links.
pub(crate) struct Lines {
    pub one: Instance,
    pub copies: u64,
    along: Axis,
}

/// A long line, cut into `copies` short pieces and one last piece. Each way to tile those is a
/// tiling of the line.
pub(crate) struct CutLine {
    pub piece: Instance,
    pub copies: u64,
    pub last_piece: Instance,
}

impl Lines {
    /// Cuts the line into pieces, unless it is short enough to count at once.
    pub fn cut_up(&self) -> Option<CutLine> {
        /// A piece this long has nearly the line's bits for each cell, and is counted in a moment.
        const LEAST_LENGTH_OF_PIECE: u64 = 1 << 10;
        /// A line of fewer pieces than this is counted whole.
        const LEAST_PIECES: u64 = 1 << 8;

        let line = &self.one;
        let (_, image) = line.images().next()?;
        // A multiple of one tile's length is one that the tiles can add up to.
        let short = LEAST_LENGTH_OF_PIECE.next_multiple_of(self.along.length(&image.0));
        let length = self.along.length(&line.board);
        let piece_of = |length| {
            let board = match self.along {
                Axis::Rows => CellSet::rectangle(length, line.board.cols()),
                Axis::Cols => CellSet::rectangle(line.board.rows(), length),
            };
            Instance::plain(board, line.tiles.clone())
        };
        (length / short >= LEAST_PIECES).then(|| CutLine {
            piece: piece_of(short),
            copies: length / short - 1,
            last_piece: piece_of(short + length % short),
        })
    }
}

impl Instance {
    /// Divides a full rectangle into lines, if its tiles allow that.
    pub fn as_lines(&self) -> Option<Lines> {
        let has_plain_rows = self.is_uniform() && self.lattice().spec().allows.rewrites;
        if !has_plain_rows || !self.grants(Shortcut::Regions) {
            return None;
        }
        Axis::BOTH.into_iter().find_map(|axis| self.lines(axis))
    }

    fn lines(&self, axis: Axis) -> Option<Lines> {
        let length = axis.length(&self.board);
        let thickness = self.factor_of_tiles(axis);
        let stays_in_a_line = |(_, image): (_, &Shape)| axis.length(&image.0) == thickness;
        let has_several_lines = length > thickness && length.is_multiple_of(thickness);
        if !has_several_lines || !self.images().all(stays_in_a_line) {
            return None;
        }
        let (line, along) = match axis {
            Axis::Rows => (CellSet::rectangle(thickness, self.board.cols()), Axis::Cols),
            Axis::Cols => (CellSet::rectangle(self.board.rows(), thickness), Axis::Rows),
        };
        Some(Lines {
            one: self.with_board(line),
            copies: length / thickness,
            along,
        })
    }
}
