//! What a reader returns.

/// What a file held, and remarks on what was skipped in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<T> {
    /// What was read.
    pub value: T,
    /// For the user's eyes; each names its line.
    pub notes: Vec<String>,
}

impl<T> Reading<T> {
    pub(super) fn without_notes(value: T) -> Self {
        let notes = Vec::new();
        Self { value, notes }
    }

    pub(super) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Reading<U> {
        Reading {
            value: convert(self.value),
            notes: self.notes,
        }
    }
}
