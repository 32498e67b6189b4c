//! What must be known of a case to decide where and with which others it is counted.

use crate::{Problem, Side, Size};

#[derive(Clone, Copy)]
pub struct Case {
    pub number: usize,
    pub size: Size,
    /// Whether the board has cells, and all of them are free and must be covered.
    pub is_plain: bool,
}

/// The side along which a board is longest. A square counts as tall.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LongSide {
    Layers,
    Flat(Side),
}

impl Case {
    pub fn new(number: usize, problem: &Problem) -> Self {
        let board = &problem.board;
        Self {
            number,
            size: board.size(),
            is_plain: board.is_full()
                && board.free_cells() > 0
                && board.optional_cells() == 0
                && problem.places.is_empty(),
        }
    }

    /// Makes a case that hit a limit while it was checked. It gets its row when it is tried again.
    pub fn past_a_limit(number: usize) -> Self {
        Self {
            number,
            size: Size::default(),
            is_plain: false,
        }
    }

    pub fn long_side(&self) -> LongSide {
        let Size {
            layers, rows, cols, ..
        } = self.size;
        if layers.is_some_and(|layers| layers >= rows.max(cols)) {
            LongSide::Layers
        } else if rows >= cols {
            LongSide::Flat(Side::Rows)
        } else {
            LongSide::Flat(Side::Cols)
        }
    }

    /// Gives the length of the longest side.
    pub fn length(&self) -> u64 {
        let Size {
            layers, rows, cols, ..
        } = self.size;
        rows.max(cols).max(layers.unwrap_or(0))
    }

    /// Gives the other two sides, in their order. A flat board has one layer.
    pub fn cross_section(&self) -> [u64; 2] {
        let Size {
            layers, rows, cols, ..
        } = self.size;
        match self.long_side() {
            LongSide::Layers => [rows, cols],
            LongSide::Flat(Side::Rows) => [layers.unwrap_or(1), cols],
            LongSide::Flat(Side::Cols) => [layers.unwrap_or(1), rows],
        }
    }

    /// Gives the number of cells in the cross-section, in which a count's cost is exponential.
    pub fn width(&self) -> u64 {
        let [first, second] = self.cross_section();
        first.saturating_mul(second)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, TileSet};

    #[test]
    fn a_board_with_an_optional_cell_is_no_length_of_a_strip() {
        let mut problem = Problem::new(Board::rectangle(4, 2), TileSet::parse("domino").unwrap());
        assert!(Case::new(0, &problem).is_plain);
        problem.board.make_optional(0..=0, 0..=0, 0..=0).unwrap();
        assert!(!Case::new(0, &problem).is_plain);
    }
}
