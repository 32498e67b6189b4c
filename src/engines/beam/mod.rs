//! Finds a tiling by the DP's transition, with only the most promising states kept at each site.
//!
//! A state is promising if it has used the awkward pieces (`appraisal`), and has a short outline
//! (`rows`). Each `pass` down the board that fails is followed by one twice as wide. A pass that
//! dropped no state has the `ways` to every tiling, and so can prove that there is none.
//!
//! The `finder` runs one pass after another.

mod appraisal;
mod finder;
mod offer;
mod pass;
mod rows;
mod ways;

pub(crate) use offer::BeamBidder;
