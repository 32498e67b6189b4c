//! What the listing of tilings needs from an engine.

use crate::error::Result;
use crate::model::{Instance, Placed};
use crate::runtime::Limits;

/// A way to find tilings without counting them. What it finds depends on its seed alone.
pub(crate) trait Finder: Send + Sync {
    /// Works for a moment.
    fn look(&mut self, limits: &Limits) -> Result<Look>;

    /// Gives all the work that it has done, in rough nanoseconds that are the same on any machine.
    fn work(&self) -> u64;

    /// Tells it that tilings which were found by chance have begun to repeat.
    fn hear_of_repeat(&mut self) {}
}

/// What came of a look.
pub(crate) enum Look {
    Nothing,
    /// A tiling that may have been found before.
    Chanced(Vec<Placed>),
    /// The next tiling of a list that has each once.
    Listed(Vec<Placed>),
    /// There is no tiling but those that this finder has listed.
    NoMore,
    /// The finder knows the way to every tiling, and this other one lists them with no dead end.
    ListedBy(Box<dyn Finder>),
}

/// What a finder is to find.
pub(crate) struct FinderTask {
    /// The board as it is scanned. It has a free cell.
    pub instance: Instance,
    /// A finder may pass over the tilings that weigh more than this.
    pub most_weight: u64,
    pub seed: u64,
}

pub(crate) type StartFinder = fn(&FinderTask, &Limits) -> Result<Box<dyn Finder>>;

/// How an engine starts to find tilings.
pub(crate) struct FinderOffer {
    /// Whether the finder lists every tiling in the end, as opposed to finding some by chance.
    pub is_exhaustive: bool,
    pub start: StartFinder,
}
