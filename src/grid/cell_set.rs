//! Some cells of a lattice, laid flat as a scan takes them.

use std::ops::Range;
use std::sync::Arc;

use super::{Bitboard, Cell, Lattice, Size, Vector};
use crate::error::Result;

/// Some cells in a box of rows, stacks and places in a stack. Each row of the box is a row of a
/// bitboard, and a [`Cell`] is a row and a column of that bitboard. A full box takes no memory.
///
/// Tiles are numbered in the order of their cell sets, so fingerprints rely on the order of these
/// fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct CellSet {
    rows: u64,
    /// The number of stacks in one row.
    width: u64,
    /// The free cells, which clones share. It is `None` exactly when every cell is free, so that
    /// equal sets compare equal.
    free: Option<Arc<Bitboard>>,
    /// The number of cells in one stack.
    depth: u64,
    lattice: Lattice,
}

/// How the columns of a cell set's bitboard divide into stacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stacks {
    depth: usize,
}

impl Stacks {
    #[inline]
    pub fn coordinates(self, (row, col): Cell) -> Vector {
        match self.depth {
            // Most boards are spared the division.
            1 => [row, col, 0],
            depth => [row, col / depth, col % depth],
        }
        .map(|coordinate| coordinate as i128)
    }

    /// Undoes [`Self::coordinates`]. The coordinates must be within the set's box.
    #[inline]
    pub fn cell(self, coordinates: Vector) -> Cell {
        let [row, stack, place] = coordinates.map(|coordinate| coordinate as usize);
        (row, stack * self.depth + place)
    }
}

impl CellSet {
    /// Makes a full rectangle of squares.
    pub fn rectangle(rows: u64, cols: u64) -> Self {
        Self::full(Lattice::Square, [rows, cols, 1])
    }

    /// Makes a full box. The depth must be one that the lattice allows.
    pub fn full(lattice: Lattice, [rows, width, depth]: [u64; 3]) -> Self {
        Self {
            rows,
            width,
            free: None,
            depth,
            lattice,
        }
    }

    /// Puts these cells in the least box around them, and also gives the corner of that box.
    pub fn of_cells(
        lattice: Lattice,
        cells: impl Iterator<Item = Vector> + Clone,
    ) -> Result<(Self, Vector)> {
        let (corner, sides) = bounds(lattice, cells.clone());
        let within_box = cells.map(|cell| std::array::from_fn(|axis| cell[axis] - corner[axis]));
        Ok((Self::full(lattice, sides).with_cells(within_box)?, corner))
    }

    /// Gives the same box with just these cells of it.
    pub fn with_cells(&self, cells: impl Iterator<Item = Vector>) -> Result<Self> {
        let mut free = Bitboard::new(self.rows as usize, self.cols() as usize)?;
        for cell in cells {
            free.insert(self.stacks().cell(cell));
        }
        Ok(self.with_pattern(free))
    }

    /// Gives the same box with the cells of a bitboard of its size.
    pub(super) fn with_pattern(&self, free: Bitboard) -> Self {
        let has_holes = u128::from(free.len()) != self.volume();
        Self {
            free: has_holes.then(|| Arc::new(free)),
            ..*self
        }
    }

    /// Gives the full box that has so many rows, each as wide as this one's.
    pub fn strip(&self, rows: u64) -> Self {
        Self::full(self.lattice, [rows, self.width, self.depth])
    }

    /// Gives the same box and bitboard on another lattice, which must allow stacks of this depth.
    pub(super) fn taken_for(&self, lattice: Lattice) -> Self {
        Self {
            lattice,
            ..self.clone()
        }
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The number of columns of the bitboard. It stops at 2^64 - 1, which is far more than any scan
    /// takes.
    pub fn cols(&self) -> u64 {
        self.width.saturating_mul(self.depth)
    }

    /// The number of rows, of stacks in a row, and of cells in a stack.
    pub fn sides(&self) -> [u64; 3] {
        [self.rows, self.width, self.depth]
    }

    /// The size of the box, as a user would give it.
    pub fn size(&self) -> Size {
        let (layers, rows, cols) = if self.lattice.has_layers() {
            (Some(self.rows), self.width, self.depth)
        } else {
            (None, self.rows, self.width)
        };
        Size { layers, rows, cols }
    }

    pub fn stacks(&self) -> Stacks {
        let depth = self.depth as usize;
        Stacks { depth }
    }

    /// The number of cells in the box. Boards and shapes are refused if these are too many to
    /// number.
    pub fn volume(&self) -> u128 {
        let sides = self.sides().map(u128::from);
        sides.into_iter().fold(1, u128::saturating_mul)
    }

    pub fn free_cells(&self) -> u128 {
        match &self.free {
            Some(free) => free.len().into(),
            None => self.volume(),
        }
    }

    /// Whether the cell is in the box and free.
    #[inline]
    pub fn is_free(&self, (row, col): Cell) -> bool {
        match &self.free {
            Some(free) => free.contains((row, col)),
            None => (row as u64) < self.rows && (col as u64) < self.cols(),
        }
    }

    /// Whether the cell with these coordinates is in the box and free.
    pub fn has(&self, cell: Vector) -> bool {
        let is_within = |(at, side): (i128, u64)| (0..side.into()).contains(&at);
        let is_in_box = cell.into_iter().zip(self.sides()).all(is_within);
        let is_marked = |free: &Bitboard| free.contains(self.stacks().cell(cell));
        is_in_box && self.pattern().is_none_or(is_marked)
    }

    /// Gives the free cells in the order of a scan.
    pub fn cells(&self) -> impl Iterator<Item = Vector> + Clone {
        let cols = self.cols() as usize;
        // A box with no columns may still have any number of rows.
        let is_full = self.free.is_none() && cols > 0;
        let rows = if is_full { self.rows as usize } else { 0 };
        let of_full = (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)));
        let of_pattern = self.pattern().into_iter().flat_map(Bitboard::cells);
        of_full
            .chain(of_pattern)
            .map(|cell| self.stacks().coordinates(cell))
    }

    /// Gives the free cells, or `None` if the box is full.
    pub fn pattern(&self) -> Option<&Bitboard> {
        self.free.as_deref()
    }

    /// The memory that its pattern takes.
    pub fn bytes(&self) -> u64 {
        self.pattern()
            .map_or(0, |free| size_of_val(free.words()) as u64)
    }

    /// Writes the free cells out as a bitboard. Fails for a full box that is too large for one.
    pub fn to_bitboard(&self) -> Result<Bitboard> {
        if let Some(free) = &self.free {
            return free.try_clone();
        }
        let mut free = Bitboard::new(self.rows as usize, self.cols() as usize)?;
        for row in 0..free.rows() {
            free.insert_run(row, 0..free.cols());
        }
        Ok(free)
    }

    /// Covers some runs of columns, each in its row. Fails as [`Self::to_bitboard`] does.
    pub fn remove(&mut self, runs: impl Iterator<Item = (usize, Range<usize>)>) -> Result<()> {
        let unshared = self.free.take_if(|free| Arc::get_mut(free).is_some());
        let mut free = match unshared.and_then(Arc::into_inner) {
            Some(free) => free,
            None => self.to_bitboard()?,
        };
        for (row, cols) in runs {
            free.remove_run(row, cols);
        }
        *self = self.with_pattern(free);
        Ok(())
    }

    /// Gives a part of the box as a set of its own.
    pub fn cropped(&self, part: [Range<usize>; 3]) -> Self {
        let full = Self::full(self.lattice, part.clone().map(|range| range.len() as u64));
        let Some(free) = &self.free else {
            return full;
        };
        let [rows, stacks, places] = part;
        let depth = self.depth as usize;
        if places.len() == depth {
            return full.with_pattern(free.cropped(rows, stacks.start * depth..stacks.end * depth));
        }
        let corner = [rows.start, stacks.start, places.start].map(|start| start as i128);
        let is_free =
            |cell: &Vector| self.has(std::array::from_fn(|axis| corner[axis] + cell[axis]));
        let part = full.with_cells(full.cells().filter(is_free));
        part.expect("it is no larger than the whole")
    }

    /// Gives the set without the margins that have no free cell.
    pub fn trimmed(&self) -> Self {
        match &self.free {
            None => self.clone(),
            Some(free) if self.lattice == Lattice::Square => free.trimmed().into(),
            Some(_) => {
                let (corner, sides) = bounds(self.lattice, self.ends_of_lines());
                let starts = corner.map(|start| start as usize);
                self.cropped(std::array::from_fn(|axis| {
                    starts[axis]..starts[axis] + sides[axis] as usize
                }))
            }
        }
    }
}

impl From<Bitboard> for CellSet {
    /// Takes the cells of a bitboard as squares.
    fn from(free: Bitboard) -> Self {
        Self::rectangle(free.rows() as u64, free.cols() as u64).with_pattern(free)
    }
}

/// Finds the corner and the sides of the least box around some cells. Where the lattice fixes the
/// depth of a stack, the box has whole stacks.
pub(crate) fn bounds(
    lattice: Lattice,
    mut cells: impl Iterator<Item = Vector>,
) -> (Vector, [u64; 3]) {
    let mut corner = [0; 3];
    let mut sides = [0; 3];
    if let Some(first) = cells.next() {
        corner = first;
        let mut far_corner = first;
        for cell in cells {
            corner = std::array::from_fn(|axis| corner[axis].min(cell[axis]));
            far_corner = std::array::from_fn(|axis| far_corner[axis].max(cell[axis]));
        }
        let length = |axis: usize| far_corner[axis] - corner[axis] + 1;
        sides = std::array::from_fn(|axis| length(axis).try_into().unwrap_or(u64::MAX));
    }
    if let Some(depth) = lattice.stack_depth() {
        corner[2] = 0;
        sides[2] = depth;
    }
    (corner, sides)
}
