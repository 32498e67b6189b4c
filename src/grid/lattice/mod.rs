//! The kinds of cell. Each lattice is one file, which fills in a [`LatticeSpec`].
//!
//! Every lattice is laid flat in the same way, so that one bitboard and one scan serve them all.
//! Its cells come in rows, a row is a line of stacks, and a stack is a few neighbouring columns of
//! the bitboard. A tile moves by whole rows and stacks, and within a stack if there is room.
//!
//! Other code asks a [`Lattice`] what it is like, and not which one it is. A new lattice needs its
//! file, a variant, a place in [`Lattice::ALL`] and an arm in [`Lattice::spec`].

mod ball;
mod cube;
mod hex;
mod spec;
mod square;
mod triangle;

use std::fmt;
use std::str::FromStr;

#[cfg(feature = "cli")]
pub(crate) use self::spec::Corner;
use self::spec::{Arrangement, Geometry, LatticeSpec};
pub(crate) use self::spec::{NamedBoard, Slant};
use super::{Point, Symmetry, Vector};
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
    /// The cells are squares.
    #[default]
    Square,
    /// The cells are hexagons, drawn in every other column.
    Hex,
    /// The cells are triangles, drawn as `^` and `v` in turn.
    Triangle,
    /// The cells are cubes, drawn layer by layer.
    Cube,
    /// The cells are balls in the face-centred cubic packing, drawn layer by layer. Each rests on
    /// the four of the next layer that are in its row or the next, and in its column or the next.
    Ball,
}

impl Lattice {
    /// Every lattice. A name or a size that several of them know implies the first.
    pub(crate) const ALL: [Self; 5] = [
        Self::Square,
        Self::Cube,
        Self::Triangle,
        Self::Hex,
        Self::Ball,
    ];

    #[inline]
    pub(crate) fn spec(self) -> &'static LatticeSpec {
        match self {
            Self::Square => &square::SPEC,
            Self::Hex => &hex::SPEC,
            Self::Triangle => &triangle::SPEC,
            Self::Cube => &cube::SPEC,
            Self::Ball => &ball::SPEC,
        }
    }

    /// Gives the lattice that a size of so many sides implies, as `3x4x5` implies cubes.
    pub(crate) fn implied_by_sides(sides: usize) -> Self {
        let has_such_sizes = |lattice: &Self| lattice.has_layers() == (sides == 3);
        let implied = Self::ALL.into_iter().find(has_such_sizes);
        implied.unwrap_or_default()
    }

    /// Gives the lattice of a size `AxBxC` where this one is in force: itself, if it has layers.
    pub(crate) fn of_solid_sizes(self) -> Self {
        if self.has_layers() {
            self
        } else {
            Self::implied_by_sides(3)
        }
    }

    /// Gives the lattice whose tiles a setting such as [`Setting::Cubes`] lists by their sides.
    pub(crate) fn implied_by_setting(setting: Setting) -> Option<Self> {
        let has_setting = |lattice: &Self| lattice.spec().tiles.regular.setting == Some(setting);
        Self::ALL.into_iter().find(has_setting)
    }

    pub(crate) fn geometry(self) -> &'static dyn Geometry {
        self.spec().geometry
    }

    /// Whether its cells fill space and not the plane. A position then starts with its layer.
    ///
    /// ```
    /// use tilecount::Lattice;
    /// assert!(Lattice::Cube.has_layers() && !Lattice::Hex.has_layers());
    /// ```
    #[inline]
    pub fn has_layers(self) -> bool {
        matches!(self.spec().arrangement, Arrangement::Layered { .. })
    }

    /// Whether its layers lie askew, so that most turns take a box to something that is no box.
    pub(crate) fn has_leaning_layers(self) -> bool {
        self.has_layers() && !self.keeps_boxes_under(Symmetry::TRANSPOSE)
    }

    /// Whether it has a symmetry that reverses the rows of a bitboard, and leaves each as it is.
    pub(crate) fn mirrors_rows(self) -> bool {
        self.geometry().has(Symmetry::FLIP_ROWS) && self.keeps_boxes_under(Symmetry::FLIP_ROWS)
    }

    fn keeps_boxes_under(self, symmetry: Symmetry) -> bool {
        self.geometry().image_of_box(symmetry, [1; 3]).is_some()
    }

    /// Whether a picture draws each cell as a disc.
    #[cfg(feature = "cli")]
    pub(crate) fn has_round_cells(self) -> bool {
        matches!(
            self.spec().arrangement,
            Arrangement::Layered {
                has_round_cells: true
            }
        )
    }

    /// Whether the bitboard of a board is its drawing, row for row and column for column.
    #[inline]
    pub(crate) fn is_drawn_as_stored(self) -> bool {
        matches!(self.spec().arrangement, Arrangement::Plain)
    }

    /// Gives the details of its drawing, if each row lies half a stack to the right of the last.
    pub(crate) fn slant(self) -> Option<&'static Slant> {
        match &self.spec().arrangement {
            Arrangement::Slanted(slant) => Some(slant),
            Arrangement::Plain | Arrangement::Layered { .. } => None,
        }
    }

    pub(crate) fn is_slanted(self) -> bool {
        self.slant().is_some()
    }

    /// Whether each cell points up or down, and is drawn as `^` or `v`.
    pub(crate) fn has_pointed_cells(self) -> bool {
        self.slant().is_some_and(|slant| slant.has_pointed_cells)
    }

    /// Whether a drawing has a spare column between each two cells of a row.
    pub(crate) fn has_spaced_cells(self) -> bool {
        self.slant().is_some_and(|slant| slant.cell_width() > 1)
    }

    /// Gives the number of cells in one stack, unless boards differ in that.
    pub(crate) fn stack_depth(self) -> Option<u64> {
        match &self.spec().arrangement {
            Arrangement::Plain => Some(1),
            Arrangement::Slanted(slant) => Some(slant.stack_depth),
            Arrangement::Layered { .. } => None,
        }
    }

    /// Whether the tiles of `other` can lie on this lattice.
    pub(crate) fn takes_tiles_of(self, other: Self) -> bool {
        other == self || other == Self::Square && self.spec().tiles.from_squares.is_some()
    }

    /// Gives its turns and flips, with the identity first.
    pub(crate) fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        Symmetry::all().filter(move |&symmetry| self.geometry().has(symmetry))
    }

    /// Gives the cells that share a side with this one.
    pub(crate) fn neighbours(self, cell: Vector) -> impl Iterator<Item = Vector> {
        let steps = self.geometry().steps_from(cell).iter();
        steps.map(move |step| std::array::from_fn(|axis| cell[axis] + step[axis]))
    }

    /// Whether its cells stand in lines at right angles, so that every symmetry takes a box to a box.
    pub(crate) fn has_right_angles(self) -> bool {
        self.symmetries().all(|it| self.keeps_boxes_under(it))
    }

    /// Gives a step under each symmetry. The lattice must have right angles.
    pub(crate) fn images_of_step(self, step: Vector) -> impl Iterator<Item = Vector> {
        self.symmetries().map(move |it| it.of_vector(step))
    }

    /// Writes a position as the user gives it: `ROW,COL`, or with layers `LAYER,ROW,COL`.
    pub(crate) fn spell_position(self, (layer, row, col): Point) -> String {
        if self.has_layers() {
            format!("{layer},{row},{col}")
        } else {
            format!("{row},{col}")
        }
    }

    /// Makes the error for something of this lattice that was given where `wanted` is in force.
    pub(crate) fn in_place_of(self, wanted: Self, what: impl fmt::Display) -> Error {
        Error::input(message!(
            "{what} belongs to the {self} lattice, but {} is {wanted}",
            Setting::Lattice
        ))
    }

    /// Writes a choice of two or more lattices, such as `hex or triangle`, in the manual's order.
    pub(super) fn spell_choice(mut lattices: Vec<Self>) -> String {
        lattices.sort();
        let mut names: Vec<_> = lattices.iter().map(|it| it.spec().name).collect();
        let last = names.pop().unwrap_or_default();
        format!("{} or {last}", names.join(", "))
    }

    /// Whether the edges of a board may be joined.
    pub(crate) fn may_wrap(self) -> bool {
        self.spec().allows.wrapping
    }

    /// Whether the rules tatami and fault-free have a meaning on it.
    pub(crate) fn has_grid_lines(self) -> bool {
        self.spec().allows.grid_line_rules
    }

    /// Gives the character for a gap in a piece that is shown to the user. On a slanted lattice,
    /// dots would hide how the cells lie.
    #[cfg(feature = "cli")]
    pub(crate) fn gap_in_pieces(self) -> &'static str {
        if self.is_slanted() { " " } else { "." }
    }
}

impl fmt::Display for Lattice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.spec().name)
    }
}

impl FromStr for Lattice {
    type Err = Error;

    /// Reads the name that a lattice displays as, such as `hex`, in any letter case.
    fn from_str(text: &str) -> Result<Self> {
        let is_named = |lattice: &Self| lattice.spec().name.eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            let choice = Self::spell_choice(Self::ALL.into());
            Error::input(format!("'{text}' is no lattice; give {choice}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::grid::CellSet;

    #[test]
    fn each_lattice_has_a_group_of_which_half_are_turns() {
        for (lattice, order) in Lattice::ALL.into_iter().zip([8, 48, 12, 12, 48]) {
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

    #[test]
    fn a_lattice_knows_which_symmetries_take_a_box_to_a_box() {
        for lattice in Lattice::ALL {
            let geometry = lattice.geometry();
            let sides = [3, 4, lattice.stack_depth().unwrap_or(5)];
            let full = CellSet::full(lattice, sides);
            for symmetry in lattice.symmetries() {
                let image =
                    |cell| geometry.cell_with_centre(symmetry.of_vector(geometry.centre(cell)));
                let (moved, _) = CellSet::of_cells(lattice, full.cells().map(image)).unwrap();
                let found = moved.pattern().is_none().then(|| moved.sides());
                assert_eq!(geometry.image_of_box(symmetry, sides), found, "{lattice}");
            }
        }
    }

    #[test]
    fn a_lattice_knows_whether_a_symmetry_reverses_just_the_rows() {
        for lattice in Lattice::ALL {
            let full = CellSet::full(lattice, [3, 4, lattice.stack_depth().unwrap_or(5)]);
            let upside_down = |[row, stack, place]: Vector| [2 - row, stack, place];
            let reverses_rows = |symmetry| {
                let motion = full.motion(symmetry);
                full.cells().all(|it| motion.apply(it) == upside_down(it))
            };
            let found = lattice.symmetries().any(reverses_rows);
            assert_eq!(lattice.mirrors_rows(), found, "{lattice}");
        }
    }

    #[test]
    fn neighbours_touch_in_the_drawing() {
        for lattice in Lattice::ALL {
            let geometry = lattice.geometry();
            for cell in lattice.neighbours([0; 3]).chain([[0; 3]]) {
                let steps = geometry.steps_in_drawing(geometry.points_up(cell));
                for neighbour in lattice.neighbours(cell) {
                    let [from, to] = [cell, neighbour].map(|cell| geometry.drawn(cell));
                    let step: Vector = std::array::from_fn(|axis| to[axis] - from[axis]);
                    assert!(steps.contains(&step), "{lattice} lacks {step:?}");
                }
            }
        }
    }
}
