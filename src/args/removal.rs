//! The value of `--remove`: a block of cells, as `ROW,COL`, where each part may be a range.

use std::ops::RangeInclusive;

use tilecount::{Board, Result};

use super::empty_ranges::ends_of_range;
use crate::console::errors::bad_input;

pub struct Removal {
    rows: RangeInclusive<u64>,
    cols: RangeInclusive<u64>,
}

impl Removal {
    pub fn parse(text: &str) -> Result<Self> {
        let parts: Vec<_> = text.split(',').map(ends_of_range).collect();
        let [Some(rows), Some(cols)] = parts[..] else {
            return Err(bad_input(
                "give ROW,COL, such as 0,3 or 3..4,3..4, and repeat --remove for more",
            ));
        };
        Ok(Self {
            rows: positions(rows)?,
            cols: positions(cols)?,
        })
    }

    pub fn apply(&self, board: &mut Board) -> Result<()> {
        board.remove(self.rows.clone(), self.cols.clone())
    }

    /// The block must lie within the board's edges.
    pub fn has_free_cell_of(&self, board: &Board) -> bool {
        let is_free = |row, col| board.is_free((row as usize, col as usize));
        let mut rows = self.rows.clone();
        rows.any(|row| self.cols.clone().any(|col| is_free(row, col)))
    }
}

fn positions((first, last): (i128, i128)) -> Result<RangeInclusive<u64>> {
    if last < first {
        return Err(bad_input(format!(
            "the range {first}..{last} is empty; put the lower end first"
        )));
    }
    let position = |number: i128| {
        let outside = |_| format!("{number} is outside the board; cells count from 0,0");
        number.try_into().map_err(outside).map_err(bad_input)
    };
    Ok(position(first)?..=position(last)?)
}
