//! Optional cells, which may stay empty. The blank lies on those, and on no *required* cell.
//!
//! An instance names its required cells only if it has cells of both kinds. So a packing names
//! none, and nor does a part of a board whose cells are all of one kind.

use super::{Instance, Tile};
use crate::grid::{Cell, CellSet, Symmetry, Vector};

impl Tile {
    /// Whether it is the blank of a board that has no optional cell left.
    pub fn is_idle_blank(&self) -> bool {
        self.is_blank && self.multiplicity == 0
    }
}

impl Instance {
    /// Keeps the blank off these cells, which must be free and lie in the board's box.
    pub fn requiring(mut self, required: Option<CellSet>) -> Self {
        self.require(required);
        self
    }

    pub(super) fn require(&mut self, required: Option<CellSet>) {
        self.required = required.filter(|cells| cells.free_cells() > 0);
        let has_no_optional_cell = self.required.take_if(|it| *it == self.board).is_some();
        if has_no_optional_cell {
            // The blank stays in the list, so that each tile keeps its number.
            let blanks = self.tiles.iter_mut().filter(|tile| tile.is_blank);
            blanks.for_each(|blank| blank.multiplicity = 0);
        }
    }

    /// Gives the free cells on which a tile may not lie, if there are any.
    pub(super) fn cells_barred_to(&self, tile: &Tile) -> Option<&CellSet> {
        self.required.as_ref().filter(|_| tile.is_blank)
    }

    /// Whether a tile that fits these cells may lie on them.
    #[inline]
    pub(super) fn allows(&self, tile: &Tile, cells: &[Cell]) -> bool {
        let barred = self.cells_barred_to(tile);
        barred.is_none_or(|barred| !cells.iter().any(|&cell| barred.is_free(cell)))
    }

    /// Whether the tile is a single cell that may lie on most of the board.
    pub fn fills_most_gaps(&self, tile: &Tile) -> bool {
        let is_small = |barred: &CellSet| 2 * barred.free_cells() < self.board.free_cells();
        let has_room = !tile.is_idle_blank() && self.cells_barred_to(tile).is_none_or(is_small);
        tile.area() == 1 && has_room
    }

    /// Whether the symmetry keeps both the free cells and the required ones.
    pub(super) fn cells_are_kept_by(&self, symmetry: Symmetry) -> bool {
        self.board.transformed(symmetry) == self.board
            && self.required_after(symmetry, &self.board) == self.required
    }

    /// Moves the required cells onto the board's image under a symmetry.
    pub(super) fn required_after(&self, symmetry: Symmetry, image: &CellSet) -> Option<CellSet> {
        let required = self.required.as_ref()?;
        let motion = self.board.motion(symmetry);
        if required.motion(symmetry) == motion {
            return Some(required.transformed(symmetry));
        }
        // On a slanted lattice, their own image may have a smaller box than the board's.
        let moved = image.with_cells(required.cells().map(|cell| motion.apply(cell)));
        Some(moved.expect("the box is no larger than a bitboard may be"))
    }

    /// Gives the required cells of a part of the board that has this corner, in the part's box.
    pub fn required_within(&self, part: &CellSet, corner: Vector) -> Option<CellSet> {
        let range_along = |axis: usize| {
            let start = corner[axis] as usize;
            start..start + part.sides()[axis] as usize
        };
        let required = self.required.as_ref()?;
        let mut within = required.cropped(std::array::from_fn(range_along));
        if let Some(cells) = part.pattern() {
            let others = &cells.complement();
            let runs_in = |row| others.runs_in(row).map(move |run| (row, run));
            let removed = within.remove((0..others.rows()).flat_map(runs_in));
            removed.expect("the box is no larger than the part's");
        }
        Some(within)
    }
}
