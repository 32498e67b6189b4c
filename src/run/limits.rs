//! The two limits that nearly all long work must heed.

use super::budget::Budget;
use super::control::Control;
use super::options::Options;

/// Clones share one clock and one ledger.
#[derive(Clone)]
pub(crate) struct Limits {
    pub control: Control,
    pub budget: Budget,
}

impl Limits {
    /// The clock starts now, and nothing is reserved yet.
    pub fn new(options: &Options) -> Self {
        Self {
            control: Control::new(options),
            budget: Budget::new(options.memory),
        }
    }

    #[cfg(test)]
    pub fn none() -> Self {
        Self::new(&Options::default())
    }
}
