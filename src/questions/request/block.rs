//! A block of cells to take off a board.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::empty_ranges::ends_of_range;
use crate::error::{Error, Result};
use crate::grid::Board;
use crate::message::message;
use crate::setting::Setting;

const FLAT_FORM: &str = "ROW,COL, such as 0,3 or 3..4,3..4";
const SOLID_FORM: &str = "LAYER,ROW,COL, such as 0,1,3 or 0..2,1,1";

/// A cell or a block of cells: a range of rows and a range of columns, with a range of layers
/// before them if the board has layers. It reads and displays as `0,3` or `3..4,3..4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block(Vec<RangeInclusive<i128>>);

impl Block {
    /// The block with these ranges. They are checked against the board when it is loaded.
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<u64>>) -> Self {
        let widened = |range: RangeInclusive<u64>| (*range.start()).into()..=(*range.end()).into();
        Self(ranges.into_iter().map(widened).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().any(RangeInclusive::is_empty)
    }

    pub(super) fn remove_from(&self, board: &mut Board) -> Result<()> {
        let (layers, rows, cols) = match (board.lattice().has_layers(), &self.0[..]) {
            (true, [layers, rows, cols]) => (layers, rows, cols),
            (false, [rows, cols]) => (&(0..=0), rows, cols),
            (true, _) => return Err(wrong_form(SOLID_FORM)),
            (false, _) => return Err(wrong_form(FLAT_FORM)),
        };
        board.remove_from_layers(positions(layers)?, positions(rows)?, positions(cols)?)
    }

    /// Names the block at the start of an error about it.
    pub(super) fn blame(block: impl fmt::Display, error: Error) -> Error {
        error.within(message!("{} {block}", Setting::Remove))
    }
}

impl FromStr for Block {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let range = |part| ends_of_range(part).map(|(first, last)| first..=last);
        let ranges: Option<_> = text.split(',').map(range).collect();
        // The lattice is not known yet, so the advice has both forms.
        let form = format!("{FLAT_FORM}, or for cubes LAYER,ROW,COL");
        ranges
            .map(Self)
            .ok_or_else(|| Self::blame(text, wrong_form(&form)))
    }
}

impl fmt::Display for Block {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |range: &RangeInclusive<i128>| match (range.start(), range.end()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}..{last}"),
        };
        out.write_str(&Vec::from_iter(self.0.iter().map(spell)).join(","))
    }
}

fn wrong_form(form: &str) -> Error {
    Error::input(message!(
        "give {form}, and repeat {} for more",
        Setting::Remove
    ))
}

fn positions(range: &RangeInclusive<i128>) -> Result<RangeInclusive<u64>> {
    let (&first, &last) = (range.start(), range.end());
    if last < first {
        return Err(Error::input(format!(
            "the range {first}..{last} is empty; put the lower end first"
        )));
    }
    let position = |number: i128| {
        let outside = |_| format!("{number} is outside the board; cells count from 0,0");
        number.try_into().map_err(outside).map_err(Error::input)
    };
    Ok(position(first)?..=position(last)?)
}
