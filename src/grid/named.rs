//! Boards that are asked for by a size or a name, and the tools with which lattices make them.

use std::ops::Range;

use super::{Board, CellSet, Lattice, NamedBoard};
use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::Setting;

impl Board {
    /// Makes the board of so many layers, rows and columns. A lattice with no layers ignores the
    /// first.
    pub(crate) fn of_size(lattice: Lattice, sides: [u64; 3]) -> Result<Self> {
        (lattice.spec().boards.of_size)(sides).map(Self::of)
    }

    /// Makes the board `RxC` of a lattice: rows of `cols` hexagons or of twice as many triangles,
    /// each half a step to the right of the last; a rectangle of squares; or one layer of cubes or
    /// balls. It takes no memory, and fails only past 2^128 cells.
    ///
    /// ```
    /// use tilecount::{Board, Lattice};
    /// assert_eq!(Board::parallelogram(Lattice::Triangle, 2, 2)?.to_string(), "v^v^\n v^v^\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn parallelogram(lattice: Lattice, rows: u64, cols: u64) -> Result<Self> {
        Self::of_size(lattice, [1, rows, cols])
    }

    /// Makes a triangle that points up, of hexagons or of triangles. Fails on another lattice, or
    /// past [`Bitboard::MAX_CELLS`](super::Bitboard::MAX_CELLS).
    pub fn triangle(lattice: Lattice, side: u64) -> Result<Self> {
        NamedBoard::on(lattice, "triangle", "triangle")?.with_sides([side; 3])
    }

    /// Makes a hexagon of hexagons or of triangles. It has these sides clockwise from the top, and
    /// then again. Fails as [`Self::triangle`] does.
    ///
    /// ```
    /// use tilecount::{Board, Lattice};
    /// assert_eq!(Board::hexagon(Lattice::Hex, [2, 2, 2])?.to_string(), " . .\n. . .\n . .\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn hexagon(lattice: Lattice, sides: [u64; 3]) -> Result<Self> {
        NamedBoard::on(lattice, "hexagon", "hexagon")?.with_sides(sides)
    }
}

impl NamedBoard {
    /// Finds the board of this name, in any letter case, on the first lattice that has one.
    pub fn find(name: &str) -> Option<&'static Self> {
        let mut lattices = Lattice::ALL.into_iter();
        lattices.find_map(|lattice| Self::find_on(lattice, name))
    }

    fn find_on(lattice: Lattice, name: &str) -> Option<&'static Self> {
        let mut boards = lattice.spec().boards.named.iter();
        boards.find(|board| board.name.eq_ignore_ascii_case(name))
    }

    /// Gives this lattice's board of a name that some lattice has. The error says which lattices
    /// have it, and may quote the `text` that asked for it.
    pub fn on(lattice: Lattice, name: &str, text: &str) -> Result<&'static Self> {
        Self::find_on(lattice, name).ok_or_else(|| {
            let mut owners = Vec::from(Lattice::ALL);
            owners.retain(|&owner| Self::find_on(owner, name).is_some());
            if let [owner] = owners[..] {
                return owner.in_place_of(lattice, format!("'{text}'"));
            }
            let choice = Lattice::spell_choice(owners);
            Error::input(message!(
                "a {name} needs {} {choice}, not {lattice}",
                Setting::Lattice
            ))
        })
    }

    pub fn with_sides(&self, sides: [u64; 3]) -> Result<Board> {
        (self.make)(sides).map(Board::of)
    }

    /// Describes the board of this size, as in `Aztec diamond of order n`.
    #[cfg(feature = "cli")]
    pub fn in_words(&self, size: &str) -> String {
        self.description.replace("{}", size)
    }
}

impl CellSet {
    /// Makes a full box. Fails if its cells are too many to number.
    pub(super) fn of_size(lattice: Lattice, sides: [u64; 3]) -> Result<Self> {
        let full = Self::full(lattice, sides);
        if full.volume() == u128::MAX {
            return Err(Error::size("that size is past the limit of 2^128 cells"));
        }
        Ok(full)
    }

    /// Cuts two opposite corners off a full parallelogram, and keeps these diagonals. A cell's
    /// diagonal is the sum of its coordinates.
    pub(super) fn between_diagonals(&self, kept: Range<u64>) -> Result<Self> {
        let [.., depth] = self.sides();
        // In stacks of two, a diagonal starts with the second cell of the stack before.
        let first_col_of = |diagonal: u64, row: u64| {
            let col = diagonal.saturating_sub(row).saturating_mul(depth);
            col.saturating_sub(depth - 1).min(self.cols())
        };
        self.with_run_in_each_row(|row| first_col_of(kept.start, row)..first_col_of(kept.end, row))
    }

    /// Turns a shape of squares into one layer of a lattice that has layers.
    pub(super) fn as_layer_of(&self, lattice: Lattice) -> Self {
        let layer = Self::full(lattice, [1, self.rows(), self.cols()]);
        if self.pattern().is_none() {
            return layer;
        }
        let cells = self.cells().map(|[row, col, _]| [0, row, col]);
        layer.with_cells(cells).expect("it is as large as before")
    }

    /// Gives the same box of layers with just some rows and columns of each.
    pub(super) fn with_rectangle_in_each_layer(
        &self,
        rectangle_in: impl Fn(u64) -> [Range<u64>; 2],
    ) -> Result<Self> {
        let [layers, _, depth] = self.sides();
        self.with_runs((0..layers).flat_map(|layer| {
            let [rows, cols] = rectangle_in(layer);
            rows.map(move |row| {
                let [start, end] = [cols.start, cols.end].map(|col| (row * depth + col) as usize);
                (layer as usize, start..end)
            })
        }))
    }

    /// Gives the same box with one run of free columns in each row.
    pub(super) fn with_run_in_each_row(&self, run_in: impl Fn(u64) -> Range<u64>) -> Result<Self> {
        self.with_runs((0..self.rows()).map(|row| {
            let Range { start, end } = run_in(row);
            (row as usize, start as usize..end as usize)
        }))
    }
}
