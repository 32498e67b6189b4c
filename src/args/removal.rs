//! The value of `--remove`: a block of cells, as `ROW,COL` or `LAYER,ROW,COL`, where each part may be
//! a range.

use std::ops::RangeInclusive;

use super::empty_ranges::ends_of_range;
use crate::console::errors::bad_input;
use crate::{Board, Lattice, Result};

pub struct Removal {
    layers: RangeInclusive<u64>,
    rows: RangeInclusive<u64>,
    cols: RangeInclusive<u64>,
}

impl Removal {
    pub fn parse(text: &str, lattice: Lattice) -> Result<Self> {
        let parts: Vec<_> = text.split(',').map(ends_of_range).collect();
        let (layers, rows, cols) = match (lattice == Lattice::Cube, &parts[..]) {
            (true, &[Some(layers), Some(rows), Some(cols)]) => (layers, rows, cols),
            (false, &[Some(rows), Some(cols)]) => ((0, 0), rows, cols),
            (true, _) => return Err(wrong_form("LAYER,ROW,COL, such as 0,1,3 or 0..2,1,1")),
            (false, _) => return Err(wrong_form("ROW,COL, such as 0,3 or 3..4,3..4")),
        };
        Ok(Self {
            layers: positions(layers)?,
            rows: positions(rows)?,
            cols: positions(cols)?,
        })
    }

    pub fn apply(&self, board: &mut Board) -> Result<()> {
        board.remove_from_layers(self.layers.clone(), self.rows.clone(), self.cols.clone())
    }
}

fn wrong_form(form: &str) -> crate::Error {
    bad_input(format!("give {form}, and repeat --remove for more"))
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
