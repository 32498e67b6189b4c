//! Turns and flips: the 48 ways to exchange and reverse three axes. Each lattice has some of them.

use serde::{Deserialize, Serialize};

use super::Vector;

/// No two symmetries give this vector the same image.
const TELLTALE: Vector = [1, 2, 3];
/// Three axes have 6 orders, and 8 choices of which to reverse.
const OF_THREE_AXES: u8 = 48;

/// A symmetry flips some axes, may swap the first two, and then moves the first to the end `cycles`
/// times.
///
/// Checkpoints store it. The symmetries of squares are stored with only the first three fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Symmetry {
    flip_rows: bool,
    flip_cols: bool,
    pub transpose: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    flip_depth: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    cycles: u8,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Symmetry {
    pub const IDENTITY: Self = Self::numbered(0b000);
    pub const FLIP_ROWS: Self = Self::numbered(0b001);
    pub const FLIP_COLS: Self = Self::numbered(0b010);
    pub const HALF_TURN: Self = Self::numbered(0b011);
    pub const TRANSPOSE: Self = Self::numbered(0b100);
    pub const ANTI_TRANSPOSE: Self = Self::numbered(0b111);

    const fn numbered(number: u8) -> Self {
        Self {
            flip_rows: number & 0b0001 != 0,
            flip_cols: number & 0b0010 != 0,
            transpose: number & 0b0100 != 0,
            flip_depth: number & 0b1000 != 0,
            cycles: number >> 4,
        }
    }

    /// Gives all 48, starting with the identity and the other symmetries of squares. Fingerprints
    /// rely on this order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..OF_THREE_AXES).map(Self::numbered)
    }

    /// Gives its place among [all](Self::all).
    pub fn number(self) -> u8 {
        let bits = [
            self.flip_rows,
            self.flip_cols,
            self.transpose,
            self.flip_depth,
        ];
        let bits = bits.into_iter().rev();
        bits.fold(self.cycles, |number, bit| number << 1 | u8::from(bit))
    }

    pub(super) fn flips(self) -> [bool; 3] {
        [self.flip_rows, self.flip_cols, self.flip_depth]
    }

    /// Whether the third axis stays the third, if perhaps reversed.
    pub(super) fn keeps_third_axis(self) -> bool {
        self.cycles == 0
    }

    /// Each flip and the swap is a reflection of space, and an even number of those is a turn.
    pub(super) fn is_turn_of_space(self) -> bool {
        !(self.flip_rows ^ self.flip_cols ^ self.flip_depth ^ self.transpose)
    }

    /// Takes a value for each axis, and puts the values in the order of the axes' images.
    pub(super) fn reordered<T>(self, mut of_axes: [T; 3]) -> [T; 3] {
        if self.transpose {
            of_axes.swap(0, 1);
        }
        of_axes.rotate_left(usize::from(self.cycles) % 3);
        of_axes
    }

    pub(super) fn of_vector(self, vector: Vector) -> Vector {
        let flips = self.flips();
        let flipped = |axis: usize| {
            if flips[axis] {
                -vector[axis]
            } else {
                vector[axis]
            }
        };
        self.reordered(std::array::from_fn(flipped))
    }

    /// Finds the symmetry that takes `from` to `to`, which are images of [`TELLTALE`].
    fn taking(from: Vector, to: Vector) -> Self {
        let found = Self::all().find(|symmetry| symmetry.of_vector(from) == to);
        found.expect("the symmetries form a group")
    }

    /// Describes the same motion on the board's image under `other`.
    pub fn seen_after(self, other: Self) -> Self {
        let moved = self.of_vector(TELLTALE);
        Self::taking(other.of_vector(TELLTALE), other.of_vector(moved))
    }

    /// Finds the symmetry whose image of a point has these of its coordinates, which are numbered
    /// from 1 and may be negated.
    pub fn with_axes(axes: Vector) -> Self {
        Self::taking(TELLTALE, axes)
    }

    /// Gives the symmetry that does as this one and then `next` do.
    pub fn then(self, next: Self) -> Self {
        Self::with_axes(next.of_vector(self.of_vector(TELLTALE)))
    }

    /// Spells the image of the point `(x,y,z)`, such as `(-y,x,z)`.
    pub fn in_coordinates(self) -> String {
        let spell = |axis: i128| {
            let sign = if axis < 0 { "-" } else { "" };
            format!(
                "{sign}{}",
                ["x", "y", "z"][axis.unsigned_abs() as usize - 1]
            )
        };
        format!("({})", self.of_vector(TELLTALE).map(spell).join(","))
    }

    pub fn inverse(self) -> Self {
        Self::taking(self.of_vector(TELLTALE), TELLTALE)
    }

    /// Whether both bring the same side of a board to the top.
    pub fn has_same_top_as(self, other: Self) -> bool {
        self.of_vector(TELLTALE)[0] == other.of_vector(TELLTALE)[0]
    }

    /// The axis that a scan of the image runs along.
    pub fn axis_of_rows(self) -> usize {
        self.reordered([0, 1, 2])[0]
    }

    /// The size of a rectangle's image, on the square lattice.
    pub fn size<T>(self, rows: T, cols: T) -> (T, T) {
        if self.transpose {
            (cols, rows)
        } else {
            (rows, cols)
        }
    }

    /// The image of a cell of a `rows` x `cols` rectangle, on the square lattice.
    #[cfg(test)]
    pub fn apply(self, (row, col): (usize, usize), rows: usize, cols: usize) -> (usize, usize) {
        let row = if self.flip_rows { rows - 1 - row } else { row };
        let col = if self.flip_cols { cols - 1 - col } else { col };
        self.size(row, col)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// This cell lies on no axis or mirror, so each symmetry sends it somewhere else.
    const CELL: Vector = [7, -2, 4];

    fn image(symmetries: [Symmetry; 2]) -> Vector {
        let apply = |cell, symmetry: Symmetry| symmetry.of_vector(cell);
        symmetries.into_iter().fold(CELL, apply)
    }

    #[test]
    fn the_inverse_undoes_each_symmetry() {
        for symmetry in Symmetry::all() {
            assert_eq!(image([symmetry, symmetry.inverse()]), CELL, "{symmetry:?}");
        }
    }

    #[test]
    fn a_motion_is_the_same_whichever_way_the_board_lies() {
        for motion in Symmetry::all() {
            for turn in Symmetry::all() {
                let seen = motion.seen_after(turn);
                assert_eq!(
                    image([turn, seen]),
                    image([motion, turn]),
                    "{motion:?} {turn:?}"
                );
            }
        }
    }
}
