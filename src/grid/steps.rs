//! Whole numbers at even distances, as `0..6..2` spells them.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Steps {
    pub first: u64,
    /// It is one of the numbers, unless it is below the first and there are none.
    pub last: u64,
    pub step: u64,
}

impl Steps {
    /// Goes through a range from its start. The step must not be 0.
    pub fn new(range: RangeInclusive<u64>, step: u64) -> Self {
        let (first, end) = range.into_inner();
        let last = end - end.saturating_sub(first) % step;
        Self { first, last, step }
    }

    pub fn is_empty(self) -> bool {
        self.last < self.first
    }

    pub fn numbers(self) -> impl Iterator<Item = u64> + Clone {
        (self.first..=self.last).step_by(self.step as usize)
    }
}

impl From<RangeInclusive<u64>> for Steps {
    fn from(range: RangeInclusive<u64>) -> Self {
        Self::new(range, 1)
    }
}
