//! Tiles of two cells, in polynomial time: dominoes, lozenges and dihexes.
//!
//! Their tilings are the perfect matchings of a planar `graph`. Once its `faces` have given each
//! edge a sign, those are counted by the determinant of a `matrix` (Kasteleyn, 1961). The `scan`
//! finds that by `elimination` modulo one prime after another. `coupling` draws a tiling, by
//! `flips`, and the `finder` finds one as a `matching`. The `offer` weighs their `cost` against a
//! DP's. A `torus` takes four determinants. A heat map comes from the matrix's `inverse`.

mod cost;
mod coupling;
mod elimination;
mod faces;
mod finder;
mod flips;
mod graph;
mod inverse;
mod matching;
mod matrix;
mod offer;
mod scan;
mod torus;

pub(crate) use inverse::inverse_counts;
pub(crate) use offer::{DeterminantMethod, DimerBidder};
