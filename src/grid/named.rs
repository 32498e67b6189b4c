//! The boards that have names.

use std::ops::Range;

use super::{Board, CellSet, Lattice};
use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::Setting;

impl Board {
    /// The Aztec diamond: centred rows of 2, 4, ..., 2N, 2N, ..., 4, 2 cells, where N is the order.
    /// Fails past [`Bitboard::MAX_CELLS`](super::Bitboard::MAX_CELLS).
    ///
    /// ```
    /// assert_eq!(tilecount::Board::aztec(2)?.to_string(), "#..#\n....\n....\n#..#\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn aztec(order: u64) -> Result<Self> {
        let side = order.saturating_mul(2);
        let diamond = CellSet::rectangle(side, side).with_run_in_each_row(|row| {
            let half = (row + 1).min(side - row);
            order - half..order + half
        });
        diamond.map(Self::of)
    }

    /// Left-aligned rows of 1, 2, ..., `steps` cells. Fails past [`Bitboard::MAX_CELLS`](super::Bitboard::MAX_CELLS).
    pub fn staircase(steps: u64) -> Result<Self> {
        CellSet::staircase(steps).map(Self::of)
    }

    /// A box of cubes, all free. It takes no memory, and fails only past 2^128 cells.
    pub fn cuboid(layers: u64, rows: u64, cols: u64) -> Result<Self> {
        CellSet::of_size(Lattice::Cube, [layers, rows, cols]).map(Self::of)
    }

    /// The board `RxC` of a lattice: rows of `cols` hexagons or of twice as many triangles, each
    /// half a step to the right of the last; a rectangle of squares; or one layer of cubes. It
    /// takes no memory, and fails only past 2^128 cells.
    ///
    /// ```
    /// use tilecount::{Board, Lattice};
    /// assert_eq!(Board::parallelogram(Lattice::Triangle, 2, 2)?.to_string(), "v^v^\n v^v^\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn parallelogram(lattice: Lattice, rows: u64, cols: u64) -> Result<Self> {
        match lattice.geometry().stack_depth() {
            Some(depth) => CellSet::of_size(lattice, [rows, cols, depth]).map(Self::of),
            None => Self::cuboid(1, rows, cols),
        }
    }

    /// A triangle with its point up, of hexagons or of triangles. Fails on another lattice, or past
    /// [`Bitboard::MAX_CELLS`](super::Bitboard::MAX_CELLS).
    pub fn triangle(lattice: Lattice, side: u64) -> Result<Self> {
        check_is_slanted(lattice, "a triangle")?;
        CellSet::triangle(lattice, side).map(Self::of)
    }

    /// A hexagon of hexagons or of triangles. It has these sides clockwise from the top, and then
    /// again. Fails as [`Self::triangle`] does.
    ///
    /// ```
    /// use tilecount::{Board, Lattice};
    /// assert_eq!(Board::hexagon(Lattice::Hex, [2, 2, 2])?.to_string(), " . .\n. . .\n . .\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn hexagon(lattice: Lattice, sides: [u64; 3]) -> Result<Self> {
        check_is_slanted(lattice, "a hexagon")?;
        if lattice == Lattice::Hex && sides.contains(&0) {
            return Self::parallelogram(lattice, 0, 0);
        }
        // Two sides share the hexagon at their corner.
        let shared = if lattice == Lattice::Hex { 1 } else { 0 };
        let [top, right, left] = sides;
        let joined = |side: u64| side.saturating_add(left - shared);
        let first = left - shared;
        let diagonals = first..joined(top).saturating_add(right - shared);
        CellSet::between_diagonals(lattice, joined(right), joined(top), diagonals).map(Self::of)
    }
}

fn check_is_slanted(lattice: Lattice, what: &str) -> Result<()> {
    if lattice.is_slanted() {
        return Ok(());
    }
    Err(Error::input(message!(
        "{what} needs {} hex or triangle, not {lattice}",
        Setting::Lattice
    )))
}

impl CellSet {
    /// A full box. Fails if its cells are too many to number.
    pub(crate) fn of_size(lattice: Lattice, sides: [u64; 3]) -> Result<Self> {
        let full = Self::full(lattice, sides);
        if full.volume() == u128::MAX {
            return Err(Error::size("that size is past the limit of 2^128 cells"));
        }
        Ok(full)
    }

    pub(crate) fn staircase(steps: u64) -> Result<Self> {
        Self::rectangle(steps, steps).with_run_in_each_row(|row| 0..row + 1)
    }

    /// The lattice must be slanted.
    pub(crate) fn triangle(lattice: Lattice, side: u64) -> Result<Self> {
        // The longest diagonal of hexagons is in both halves of a parallelogram.
        let first = match lattice {
            Lattice::Hex => side.saturating_sub(1),
            _ => side,
        };
        Self::between_diagonals(lattice, side, side, first..u64::MAX)
    }

    /// A parallelogram with two opposite corners cut off. A cell's diagonal is the sum of its
    /// coordinates.
    fn between_diagonals(
        lattice: Lattice,
        rows: u64,
        width: u64,
        kept: Range<u64>,
    ) -> Result<Self> {
        let depth = lattice.geometry().stack_depth().unwrap_or(1);
        let full = Self::full(lattice, [rows, width, depth]);
        // A diagonal of triangles starts with the second of the stack before.
        let first_col_of = |diagonal: u64, row: u64| {
            let col = diagonal.saturating_sub(row).saturating_mul(depth);
            col.saturating_sub(depth - 1).min(full.cols())
        };
        full.with_run_in_each_row(|row| first_col_of(kept.start, row)..first_col_of(kept.end, row))
    }

    /// The same box, with one run of free columns in each row.
    fn with_run_in_each_row(&self, run_in: impl Fn(u64) -> Range<u64>) -> Result<Self> {
        self.with_runs((0..self.rows()).map(|row| {
            let Range { start, end } = run_in(row);
            (row as usize, start as usize..end as usize)
        }))
    }
}
