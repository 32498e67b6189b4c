//! Some cells of a board, to be taken off it or to be made optional.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::empty_ranges::WrittenRange;
use crate::error::{Error, Result};
use crate::grid::{Board, Steps};
use crate::message::message;
use crate::setting::Setting;

const FLAT_FORM: &str = "ROW,COL, such as 0,3 or 3..4,3..4";
const SOLID_FORM: &str = "LAYER,ROW,COL, such as 0,1,3 or 0..2,1,1";

/// A cell or a block of cells: a range of rows and a range of columns, with a range of layers
/// before them if the board has layers. It reads and displays as `0,3` or `3..4,3..4`, or with a
/// step as `0..6..2,1`. In a table of words it may be a word, such as `Oct` or `6`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block(Cells);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cells {
    Ranges(Vec<WrittenRange>),
    Word(String),
}

impl Block {
    /// The block with these ranges. They are checked against the board when it is loaded.
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<u64>>) -> Self {
        let widened = |range: RangeInclusive<u64>| WrittenRange {
            first: (*range.start()).into(),
            last: (*range.end()).into(),
            step: 1,
        };
        Self(Cells::Ranges(ranges.into_iter().map(widened).collect()))
    }

    /// Reads the value of a setting.
    pub(super) fn parse(setting: Setting, text: &str) -> Result<Self> {
        if text.contains(char::is_alphanumeric) && !text.contains(',') && !text.contains("..") {
            return Ok(Self(Cells::Word(text.trim().into())));
        }
        let ranges: Option<_> = text.split(',').map(WrittenRange::parse).collect();
        // The lattice is not known yet, so the advice has both forms.
        let form = format!("{FLAT_FORM}, or with layers LAYER,ROW,COL");
        let block = ranges.map(|ranges| Self(Cells::Ranges(ranges)));
        block.ok_or_else(|| Self::blame(setting, text, wrong_form(setting, &form)))
    }

    pub(super) fn is_word(&self) -> bool {
        matches!(self.0, Cells::Word(_))
    }

    pub(super) fn is_empty(&self) -> bool {
        matches!(&self.0, Cells::Ranges(ranges) if ranges.iter().any(WrittenRange::is_empty))
    }

    /// Gives its layers, rows and columns on a board.
    pub(super) fn on(&self, board: &Board, setting: Setting) -> Result<[Steps; 3]> {
        let has_layers = board.lattice().has_layers();
        match &self.0 {
            Cells::Word(word) if board.words().next().is_some() => cell_of(word, board),
            Cells::Ranges(ranges) if ranges.len() == 2 + usize::from(has_layers) => {
                let layers = if has_layers {
                    positions(&ranges[0])?
                } else {
                    (0..=0).into()
                };
                let [rows, cols] = [2, 1].map(|from_end| &ranges[ranges.len() - from_end]);
                Ok([layers, positions(rows)?, positions(cols)?])
            }
            _ if has_layers => Err(wrong_form(setting, SOLID_FORM)),
            _ => Err(wrong_form(setting, FLAT_FORM)),
        }
    }

    /// Names the block at the start of an error about it.
    pub(super) fn blame(setting: Setting, block: impl fmt::Display, error: Error) -> Error {
        error.within(message!("{} {block}", setting))
    }
}

impl FromStr for Block {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(Setting::Remove, text)
    }
}

impl fmt::Display for Block {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cells::Ranges(ranges) => {
                out.write_str(&Vec::from_iter(ranges.iter().map(WrittenRange::to_string)).join(","))
            }
            Cells::Word(word) => out.write_str(word),
        }
    }
}

/// Finds the one cell that has a word, in any letter case. `6` and `06` are one word.
fn cell_of(word: &str, board: &Board) -> Result<[Steps; 3]> {
    let plain = |word: &str| {
        word.parse()
            .map_or(word.to_lowercase(), |it: u64| it.to_string())
    };
    let mut cells = board
        .words()
        .filter(|(_, written)| plain(written) == plain(word));
    match (cells.next(), cells.count()) {
        (Some((point, _)), 0) => Ok(<[_; 3]>::from(point).map(|at| (at as u64..=at as u64).into())),
        (Some(_), _) => Err(Error::input("several cells have this word; give ROW,COL")),
        (None, _) => Err(Error::input("no cell of the board has this word")),
    }
}

fn wrong_form(setting: Setting, form: &str) -> Error {
    Error::input(message!("give {form}, and repeat {} for more", setting))
}

fn positions(range: &WrittenRange) -> Result<Steps> {
    let WrittenRange { first, last, step } = *range;
    if step < 1 {
        return Err(Error::input(format!(
            "the step of {range} must be 1 or more"
        )));
    }
    if last < first {
        return Err(Error::input(format!(
            "the range {first}..{last} is empty; put the lower end first"
        )));
    }
    let position = |number: i128| {
        let outside = |_| format!("{number} is outside the board; cells count from 0,0");
        number.try_into().map_err(outside).map_err(Error::input)
    };
    let step = step.try_into().unwrap_or(u64::MAX);
    Ok(Steps::new(position(first)?..=position(last)?, step))
}
