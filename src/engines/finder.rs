//! What the race for a tiling needs from an engine.

use crate::error::Result;
use crate::model::Placed;
use crate::runtime::Limits;

/// A way to find tilings without counting them. What it finds depends on its seed alone.
pub(crate) trait Finder: Send + Sync {
    /// Works for a moment.
    fn look(&mut self, limits: &Limits) -> Result<Look>;

    /// All that it has done, in rough nanoseconds that are the same on every machine.
    fn work(&self) -> u64;

    /// Tells it that tilings which were found by chance have begun to repeat.
    fn hear_of_repeat(&mut self) {}
}

/// What came of a look.
pub(crate) enum Look {
    Nothing,
    /// A tiling that may have been found before.
    Chanced(Vec<Placed>),
    /// The next of a list that has each tiling once.
    Listed(Vec<Placed>),
    /// There is no tiling but those that this finder has listed.
    NoMore,
    /// It has found the way to every tiling, and that finder lists them with no dead end.
    ListedBy(Box<dyn Finder>),
}
