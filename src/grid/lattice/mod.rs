//! The kinds of cell.
//!
//! Every lattice is laid flat in the same way, so that one bitboard and one scan serve them all.
//! Its cells come in rows, a row is a line of stacks, and a stack is a few neighbouring columns of
//! the bitboard. A tile moves by whole rows and stacks, and within a stack if there is room.

mod cube;
mod hex;
mod square;
mod triangle;

use std::fmt;
use std::str::FromStr;

pub(super) use self::triangle::POINT_UP;
use super::{Symmetry, Vector};
use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::Setting;

/// The kind of cell that boards and tiles are made of.
///
/// ```
/// use tilecount::{Board, Lattice, Problem, TileSet};
/// let board = Board::hexagon(Lattice::Triangle, [2, 2, 2])?;
/// let tiles = TileSet::parse_on(Lattice::Triangle, "lozenge")?;
/// assert_eq!(Problem::new(board, tiles).count()?, 20_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Lattice {
    /// Squares.
    #[default]
    Square,
    /// Hexagons, drawn in every other column.
    Hex,
    /// Triangles, drawn as `^` and `v` in turn.
    Triangle,
    /// Cubes, drawn layer by layer.
    Cube,
}

/// All that sets one lattice apart.
pub(crate) trait Geometry {
    fn name(&self) -> &'static str;

    /// The cells of a stack, unless boards differ in that.
    fn stack_depth(&self) -> Option<u64>;

    /// Whether each row lies half a stack to the right of the last.
    fn is_slanted(&self) -> bool;

    fn has(&self, symmetry: Symmetry) -> bool;

    /// Of a symmetry that it has: whether a tile need not be flipped for it.
    fn is_turn(&self, symmetry: Symmetry) -> bool;

    /// Where a cell's middle is, in the space on which the symmetries act.
    fn centre(&self, cell: Vector) -> Vector;

    fn cell_with_centre(&self, centre: Vector) -> Vector;

    /// The cells that share a side with this one, as steps from it.
    fn steps_from(&self, cell: Vector) -> &'static [Vector];

    /// Whether the cell is dark, if two colours can tell every cell from its neighbours.
    fn is_dark(&self, cell: Vector) -> Option<bool>;

    /// The cell's layer, row and column in a drawing.
    fn drawn(&self, cell: Vector) -> Vector;

    /// `None` if no cell is drawn there.
    fn drawn_at(&self, position: Vector) -> Option<Vector>;
}

impl Lattice {
    pub(crate) const ALL: [Self; 4] = [Self::Square, Self::Hex, Self::Triangle, Self::Cube];

    pub(crate) fn geometry(self) -> &'static dyn Geometry {
        match self {
            Self::Square => &square::Squares,
            Self::Hex => &hex::Hexagons,
            Self::Triangle => &triangle::Triangles,
            Self::Cube => &cube::Cubes,
        }
    }

    pub(crate) fn is_slanted(self) -> bool {
        self.geometry().is_slanted()
    }

    /// Its turns and flips, the identity first.
    pub(crate) fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        Symmetry::all().filter(move |&symmetry| self.geometry().has(symmetry))
    }

    pub(crate) fn neighbours(self, cell: Vector) -> impl Iterator<Item = Vector> {
        let steps = self.geometry().steps_from(cell).iter();
        steps.map(move |step| std::array::from_fn(|axis| cell[axis] + step[axis]))
    }

    /// The error for something that is of this lattice, where one of `wanted` is needed.
    pub(crate) fn in_place_of(self, wanted: Self, what: impl fmt::Display) -> Error {
        Error::input(message!(
            "{what} belongs to the {self} lattice, but {} is {wanted}",
            Setting::Lattice
        ))
    }
}

impl fmt::Display for Lattice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.geometry().name())
    }
}

impl FromStr for Lattice {
    type Err = Error;

    /// Reads `square`, `hex`, `triangle` or `cube`.
    fn from_str(text: &str) -> Result<Self> {
        let is_named = |lattice: &Self| lattice.geometry().name().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            Error::input(format!(
                "'{text}' is no lattice; give square, hex, triangle or cube"
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_lattice_has_a_group_of_which_half_are_turns() {
        for (lattice, order) in Lattice::ALL.into_iter().zip([8, 12, 12, 48]) {
            let is_turn = |&symmetry: &Symmetry| lattice.geometry().is_turn(symmetry);
            assert_eq!(lattice.symmetries().count(), order);
            assert_eq!(lattice.symmetries().filter(is_turn).count(), order / 2);
        }
    }

    #[test]
    fn a_symmetry_takes_neighbours_to_neighbours() {
        for lattice in Lattice::ALL {
            let geometry = lattice.geometry();
            for symmetry in lattice.symmetries() {
                let image =
                    |cell| geometry.cell_with_centre(symmetry.of_vector(geometry.centre(cell)));
                for cell in lattice.neighbours([2, -5, 0]) {
                    let moved: BTreeSet<_> = lattice.neighbours(cell).map(image).collect();
                    assert_eq!(moved, lattice.neighbours(image(cell)).collect());
                }
            }
        }
    }
}
