//! A place in a list, as `INDEX/TOTAL`.

use std::fmt;

/// One of `total` things, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ordinal {
    pub index: usize,
    pub total: usize,
}

impl Ordinal {
    pub const ONLY: Self = Self { index: 0, total: 1 };

    pub fn parse(text: &str) -> Option<Self> {
        let (index, total) = text.split_once('/')?;
        let index = index.parse().ok()?;
        let total = total.parse().ok()?;
        (index < total).then_some(Self { index, total })
    }

    pub fn is_last(self) -> bool {
        self.index + 1 == self.total
    }
}

impl fmt::Display for Ordinal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.total)
    }
}
