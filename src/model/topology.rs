//! Which edges of a board are joined, and how.

use super::Twist;
use crate::grid::Symmetry;

/// Which edges of a board of squares are joined. A tile may not overlap itself, and placements at
/// different positions differ even when they cover the same cells.
///
/// ```
/// use tilecount::{Board, Problem, TileSet, Wrap};
/// let mut problem = Problem::new(Board::rectangle(2, 2), TileSet::parse("domino")?);
/// problem.wrap = Wrap::Torus;
/// assert_eq!(problem.count()?, 8_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Wrap {
    /// No edges are joined.
    #[default]
    Flat,
    /// The left edge joins the right.
    Cylinder,
    /// The left edge joins the right, and the top joins the bottom. This squares the number of
    /// states.
    Torus,
    /// The left edge joins the right upside down. The tiles must be the same upside down too. It
    /// has as many states as a torus.
    Mobius,
    /// The sides join as for [`Self::Mobius`], and the top joins the bottom as it is.
    Klein,
}

/// The seams of a board. Unlike a [`Wrap`], it can describe a board that has been turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Topology {
    /// Whether the bottom edge joins the top.
    pub wraps_rows: bool,
    /// Whether the right edge joins the left.
    pub wraps_cols: bool,
    /// Which of the joined edges meet upside down.
    pub twist: Twist,
}

impl Topology {
    pub const FLAT: Self = Self {
        wraps_rows: false,
        wraps_cols: false,
        twist: Twist::None,
    };

    pub fn is_flat(self) -> bool {
        !self.wraps_rows && !self.wraps_cols
    }

    pub fn is_torus(self) -> bool {
        self.wraps_rows && self.wraps_cols && !self.is_twisted()
    }

    pub fn is_twisted(self) -> bool {
        self.twist != Twist::None
    }

    /// Gives the seams of the board after it has been turned or flipped.
    pub fn transformed(self, symmetry: Symmetry) -> Self {
        let (wraps_rows, wraps_cols) = symmetry.size(self.wraps_rows, self.wraps_cols);
        Self {
            wraps_rows,
            wraps_cols,
            twist: self.twist.transformed(symmetry),
        }
    }
}

impl From<Wrap> for Topology {
    fn from(wrap: Wrap) -> Self {
        let (wraps_rows, wraps_cols, twist) = match wrap {
            Wrap::Flat => (false, false, Twist::None),
            Wrap::Cylinder => (false, true, Twist::None),
            Wrap::Torus => (true, true, Twist::None),
            Wrap::Mobius => (false, true, Twist::Sides),
            Wrap::Klein => (true, true, Twist::Sides),
        };
        Self {
            wraps_rows,
            wraps_cols,
            twist,
        }
    }
}
