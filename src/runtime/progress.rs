//! Where a piece of work lies on the progress bar.

/// A stretch of the bar, which runs from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    start: f64,
    length: f64,
}

impl Share {
    pub const WHOLE: Self = Self {
        start: 0.0,
        length: 1.0,
    };

    /// Returns the stretch between two fractions of this one.
    pub fn between(self, from: f64, to: f64) -> Self {
        Self {
            start: self.at(from),
            length: self.length * (to - from),
        }
    }

    /// Returns one of `count` equal stretches of this one.
    pub fn nth(self, index: usize, count: usize) -> Self {
        let count = count as f64;
        self.between(index as f64 / count, (index + 1) as f64 / count)
    }

    /// Returns the place on the bar when this fraction of the share is done.
    pub fn at(self, done: f64) -> f64 {
        self.start + self.length * done
    }
}
