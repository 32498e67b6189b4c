//! The turns and flips that a user can ask for by name.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::grid::{Lattice, Symmetry};

/// A turn or a flip about the middle of a board's free cells. It parses from, and displays as, a
/// name such as `half-turn`. A board with layers has none of them.
///
/// ```
/// use tilecount::{Board, NamedSymmetry, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(4, 4), TileSet::parse("domino")?);
/// problem.symmetric.push(NamedSymmetry::QuarterTurn);
/// assert_eq!(problem.count()?, 2_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum NamedSymmetry {
    /// A turn by 180 degrees.
    HalfTurn,
    /// A turn by 90 degrees, of squares.
    QuarterTurn,
    /// A turn by 120 degrees, of hexagons or triangles.
    ThirdTurn,
    /// A turn by 60 degrees, of hexagons or triangles.
    SixthTurn,
    /// The flip from top to bottom.
    FlipRows,
    /// The flip from left to right.
    FlipCols,
    /// The flip of squares that takes rows to columns, and keeps the top left corner.
    Diagonal,
    /// The flip of squares that keeps the top right corner.
    Antidiagonal,
}

use NamedSymmetry::{
    Antidiagonal, Diagonal, FlipCols, FlipRows, HalfTurn, QuarterTurn, SixthTurn, ThirdTurn,
};

/// Fingerprints rely on these names, and on their order.
const NAMES: [(NamedSymmetry, &str); 8] = [
    (HalfTurn, "half-turn"),
    (QuarterTurn, "quarter-turn"),
    (ThirdTurn, "third-turn"),
    (SixthTurn, "sixth-turn"),
    (FlipRows, "flip-rows"),
    (FlipCols, "flip-cols"),
    (Diagonal, "diagonal"),
    (Antidiagonal, "antidiagonal"),
];

impl NamedSymmetry {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(symmetry, _)| symmetry)
    }

    /// Gives what the name means on a lattice, if it means anything there.
    pub(crate) fn on(self, lattice: Lattice) -> Option<Symmetry> {
        let axes = match (self, lattice.is_slanted()) {
            _ if lattice.has_layers() => return None,
            (HalfTurn, false) => [-1, -2, 3],
            (QuarterTurn, false) => [2, -1, 3],
            (FlipRows, false) => [-1, 2, 3],
            (FlipCols, false) => [1, -2, 3],
            (Diagonal, false) => [2, 1, 3],
            (Antidiagonal, false) => [-2, -1, 3],
            (HalfTurn, true) => [-1, -2, -3],
            (ThirdTurn, true) => [2, 3, 1],
            (SixthTurn, true) => [-2, -3, -1],
            (FlipRows, true) => [-1, -3, -2],
            (FlipCols, true) => [1, 3, 2],
            _ => return None,
        };
        Some(Symmetry::with_axes(axes))
    }
}

impl FromStr for NamedSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut symmetries = NAMES.into_iter();
        let named = symmetries.find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        named.map(|(symmetry, _)| symmetry).ok_or_else(|| {
            let names = NAMES.map(|(_, name)| name).join(", ");
            Error::input(format!("'{text}' is no symmetry; give one of {names}"))
        })
    }
}

impl fmt::Display for NamedSymmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = NAMES.into_iter().find(|(symmetry, _)| symmetry == self);
        out.write_str(named.ok_or(fmt::Error)?.1)
    }
}
