//! Cell sets under turns and flips.

use super::cell_set::bounds;
use super::{Bitboard, CellSet, Lattice, Symmetry, Vector, running_sums};

/// Where boxes lean, the image of a long set may lie along the diagonal of a far larger box. A box
/// of this many cells is still made in a moment.
const MOST_CELLS_OF_A_LARGER_BOX: u128 = 1 << 22;

/// A symmetry, followed by the shift that brings one cell set's image into a box of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    pub symmetry: Symmetry,
    /// The sides of the image's box.
    pub sides: [u64; 3],
    /// A further shift, by which a wrapped board of squares moves across its seams.
    pub shift: Vector,
    lattice: Lattice,
    /// The cell that the two shifts bring to the origin.
    corner: Vector,
}

impl Motion {
    pub fn apply(&self, cell: Vector) -> Vector {
        let image = turned(self.lattice, self.symmetry, cell);
        std::array::from_fn(|axis| image[axis] - self.corner[axis])
    }

    /// Gives the function that takes each cell of the image back to where it came from.
    pub fn undoing(self) -> impl Fn(Vector) -> Vector {
        let inverse = self.symmetry.inverse();
        move |cell| {
            let unshifted = std::array::from_fn(|axis| cell[axis] + self.corner[axis]);
            turned(self.lattice, inverse, unshifted)
        }
    }

    /// Gives this motion, followed by a shift.
    pub fn shifted(self, shift: Vector) -> Self {
        Self {
            shift: std::array::from_fn(|axis| self.shift[axis] + shift[axis]),
            corner: std::array::from_fn(|axis| self.corner[axis] - shift[axis]),
            ..self
        }
    }

    pub fn shifts(&self) -> bool {
        self.shift != [0; 3]
    }

    /// Tells apart and orders the motions of one board. The identity is the first.
    pub fn rank(&self) -> (u8, Vector) {
        (self.symmetry.number(), self.shift)
    }

    /// Gives the symmetry and the shift of this motion of a box onto itself, followed by `next`.
    pub fn then(&self, next: &Self) -> (Symmetry, Vector) {
        let turned = next.symmetry.of_vector(self.shift);
        let shift = std::array::from_fn(|axis| turned[axis] + next.shift[axis]);
        (self.symmetry.then(next.symmetry), shift)
    }

    /// Describes this motion of a board onto itself, on the board's image under a symmetry.
    pub fn seen_after(&self, symmetry: Symmetry, image: &CellSet) -> Self {
        let unshifted = image.motion(self.symmetry.seen_after(symmetry));
        unshifted.shifted(symmetry.of_vector(self.shift))
    }

    /// The box of the image.
    fn full(&self) -> CellSet {
        CellSet::full(self.lattice, self.sides)
    }
}

fn turned(lattice: Lattice, symmetry: Symmetry, cell: Vector) -> Vector {
    let geometry = lattice.geometry();
    geometry.cell_with_centre(symmetry.of_vector(geometry.centre(cell)))
}

impl CellSet {
    /// Gives the lattice's symmetries, except those whose image of this set would be too large to
    /// hold. Any that keeps the set is among them.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        let most_cells = self.volume().max(MOST_CELLS_OF_A_LARGER_BOX);
        self.lattice().symmetries().filter(move |&symmetry| {
            self.image_of_box(symmetry).is_some()
                || self.motion(symmetry).full().volume() <= most_cells
        })
    }

    /// Gives the sides of its box's image, if that is a box. The set's image then keeps its margins.
    fn image_of_box(&self, symmetry: Symmetry) -> Option<[u64; 3]> {
        let geometry = self.lattice().geometry();
        geometry.image_of_box(symmetry, self.sides())
    }

    pub fn motion(&self, symmetry: Symmetry) -> Motion {
        let lattice = self.lattice();
        let image = |cell| turned(lattice, symmetry, cell);
        let (corner, sides) = if let Some(sides) = self.image_of_box(symmetry) {
            let (corner, _) = bounds(lattice, self.corners().map(image));
            (corner, sides)
        } else if self.pattern().is_none() {
            bounds(lattice, self.corners().map(image))
        } else {
            bounds(lattice, self.ends_of_lines().map(image))
        };
        Motion {
            symmetry,
            sides,
            shift: [0; 3],
            lattice,
            corner,
        }
    }

    /// Gives the cells at the corners of the box. An empty box has none.
    pub(super) fn corners(&self) -> impl Iterator<Item = Vector> + use<> {
        let ends = self.sides().map(|side| [0, i128::from(side) - 1]);
        let corners = if self.volume() == 0 { 0 } else { 8 };
        (0..corners).map(move |corner| std::array::from_fn(|axis| ends[axis][corner >> axis & 1]))
    }

    /// Counts the cells in each row of the image, without making the image. It gives `None` if the
    /// image is a full box.
    pub fn cells_in_rows_of_image(&self, motion: &Motion) -> Option<Vec<u64>> {
        if motion.full().volume() == self.free_cells() {
            return None;
        }
        // Each line adds to some neighbouring rows, so it is entered where those begin and end.
        let mut changes = vec![0_i64; motion.sides[0] as usize + 1];
        for line in self.lines() {
            let [one, other] = line.ends().map(|cell| motion.apply(cell)[0] as usize);
            let cells_per_row = (line.length / (one.abs_diff(other) + 1)) as i64;
            changes[one.min(other)] += cells_per_row;
            changes[one.max(other) + 1] -= cells_per_row;
        }
        changes.pop();
        Some(running_sums(&changes))
    }

    /// Makes the set's image. The symmetry must be among [`Self::symmetries`], unless the set is as
    /// small as a tile.
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        // A bitboard of squares can be turned a word at a time.
        if self.lattice() == Lattice::Square {
            let (rows, cols) = symmetry.size(self.rows(), self.cols());
            return match self.pattern() {
                Some(free) => free.transformed(symmetry).into(),
                None => Self::rectangle(rows, cols),
            };
        }
        let motion = self.motion(symmetry);
        let full = motion.full();
        if full.volume() == self.free_cells() {
            return full;
        }
        let mut free = Bitboard::blank(full.rows() as usize, full.cols() as usize);
        for line in self.lines() {
            // A step up or to the left wraps around, and still adds up rightly.
            let place = |cell| full.stacks().cell(motion.apply(cell));
            let (mut row, mut col) = place(line.first);
            let (next_row, next_col) = place(line.cell(1.min(line.length - 1)));
            let (down, across) = (next_row.wrapping_sub(row), next_col.wrapping_sub(col));
            for _ in 0..line.length {
                free.insert((row, col));
                (row, col) = (row.wrapping_add(down), col.wrapping_add(across));
            }
        }
        full.with_pattern(free)
    }
}
