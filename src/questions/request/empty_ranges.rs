//! Ranges of sides or cells that end before they start, such as `2..1`.

use std::fmt;

use super::values::TIMES;
use crate::model::areas_of_polyforms;

/// What becomes of an empty range.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EmptyRanges {
    /// In a single count, one is most likely a slip.
    Refused,
    /// In a sweep, `2..{n}` starts out empty.
    Skipped,
}

impl EmptyRanges {
    /// Says whether this entry of a list is to be left out.
    pub(super) fn skips(self, entry: &str) -> bool {
        self == Self::Skipped && has_empty_range(entry)
    }

    /// Gives the list without such entries, or `None` if it has no others.
    pub(super) fn rest_of(self, list: &str) -> Option<String> {
        let kept: Vec<_> = list.split(',').filter(|entry| !self.skips(entry)).collect();
        (!kept.is_empty()).then(|| kept.join(","))
    }
}

/// Says whether an entry or a block has an empty range. The range of a supply does not count. A
/// faulty entry has none, so that its fault is reported.
pub fn has_empty_range(entry: &str) -> bool {
    let (ranges, supply) = entry.split_once(':').unwrap_or((entry, "0"));
    let areas = areas_of_polyforms(ranges);
    let parts = (areas.as_deref().unwrap_or(ranges))
        .split(|mark| mark == ',' || TIMES.contains(&mark))
        .map(WrittenRange::parse);
    let parts: Vec<_> = parts.collect::<Option<_>>().unwrap_or_default();
    parts.iter().any(WrittenRange::is_empty) && WrittenRange::parse(supply).is_some()
}

/// A range as a formula may leave it, which is even below 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WrittenRange {
    pub first: i128,
    pub last: i128,
    pub step: i128,
}

impl WrittenRange {
    /// Reads `A..B..STEP`, `A..B`, or `A` alone.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers = text.split("..").map(|number| number.trim().parse().ok());
        let (first, last, step) = match numbers.collect::<Option<Vec<_>>>()?[..] {
            [only] => (only, only, 1),
            [first, last] => (first, last, 1),
            [first, last, step] => (first, last, step),
            _ => return None,
        };
        Some(Self { first, last, step })
    }

    pub fn is_empty(&self) -> bool {
        self.last < self.first
    }
}

impl fmt::Display for WrittenRange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, last, step } = self;
        match step {
            1 if first == last => write!(out, "{first}"),
            1 => write!(out, "{first}..{last}"),
            _ => write!(out, "{first}..{last}..{step}"),
        }
    }
}
