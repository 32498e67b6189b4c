//! Ranges of sides or cells that end before they start, such as `2..1`.

use super::values::TIMES;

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
    let parts = ranges
        .split(|mark| mark == ',' || TIMES.contains(&mark))
        .map(ends_of_range);
    let ends: Vec<_> = parts.collect::<Option<_>>().unwrap_or_default();
    ends.iter().any(|(first, last)| last < first) && ends_of_range(supply).is_some()
}

/// Reads the ends of `A..B`, or of `A` alone.
pub(super) fn ends_of_range(text: &str) -> Option<(i128, i128)> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
}
