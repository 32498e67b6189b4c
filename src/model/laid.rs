//! Tiles that are on the board from the start. Every tiling has them, so no other placement may
//! touch their cells.

use super::{Instance, Placed, Shape, Supply};
use crate::error::Result;
use crate::grid::{Cell, CellSet, Symmetry, Vector};

/// A tile that is on the board from the start.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Laid {
    /// The cells that it covers, in row-major order.
    pub cells: Vec<Cell>,
    /// The image identifies the tile, whose number changes as an instance is turned or folded.
    pub image: Shape,
}

impl Laid {
    pub(super) fn moved(&self, image: Shape, place_of: impl Fn(Cell) -> Cell) -> Self {
        let mut cells: Vec<_> = self.cells.iter().copied().map(place_of).collect();
        cells.sort_unstable();
        Self { cells, image }
    }
}

impl Instance {
    pub fn tile_with_image(&self, image: &Shape) -> Option<usize> {
        let mut tiles = self.tiles.iter();
        tiles.position(|tile| !tile.is_blank && tile.images.contains(image))
    }

    pub fn laid_pieces(&self) -> impl Iterator<Item = Placed> {
        self.laid.iter().filter_map(|laid| {
            let tile = self.tile_with_image(&laid.image)?;
            let cells = laid.cells.clone();
            Some(Placed { tile, cells })
        })
    }

    pub fn copies_laid(&self, tile: usize) -> u64 {
        let tile = &self.tiles[tile];
        let is_copy = |laid: &&Laid| !tile.is_blank && tile.images.contains(&laid.image);
        self.laid.iter().filter(is_copy).count() as u64
    }

    pub fn touches_laid(&self, cells: &[Cell]) -> bool {
        let has_any = |laid: &Laid| cells.iter().any(|it| laid.cells.binary_search(it).is_ok());
        self.laid.iter().any(has_any)
    }

    /// Moves the laid tiles onto the board's image under a symmetry.
    pub(super) fn laid_after(&self, symmetry: Symmetry, image: &CellSet) -> Vec<Laid> {
        if self.laid.is_empty() {
            return Vec::new();
        }
        let motion = self.board.motion(symmetry);
        let coordinates = |cell| motion.apply(self.board.stacks().coordinates(cell));
        let place_of = |cell| image.stacks().cell(coordinates(cell));
        let moved = |laid: &Laid| laid.moved(laid.image.transformed(symmetry), place_of);
        let mut all: Vec<_> = self.laid.iter().map(moved).collect();
        all.sort();
        all
    }

    /// Gives the cells under an image whose first cell is at these coordinates, if it can lie
    /// there.
    pub fn cells_under(&self, image: &Shape, first_cell: Vector) -> Option<Vec<Cell>> {
        let in_image = image.0.cells().next()?;
        let offset = |axis: usize| usize::try_from(first_cell[axis] - in_image[axis]).ok();
        let (top, stack, place) = (offset(0)?, offset(1)?, offset(2)?);
        if !self.may_fit(image) || !self.tops(image).contains(&top) {
            return None;
        }
        let (stacks, places) = self.stacks_and_places(image);
        if !stacks.contains(&stack) || !places.contains(&place) {
            return None;
        }
        let corner = self
            .board
            .stacks()
            .cell([top, stack, place].map(|at| at as i128));
        let mut cells = Vec::new();
        self.lay(image, corner, &mut cells).then_some(cells)
    }

    /// Gives what is left to do: the board without the laid tiles' cells, and the supplies without
    /// their copies. Unlike `self`, it may take every shortcut.
    pub fn without_laid(&self) -> Result<Self> {
        let mut rest = self.clone();
        let mut required = rest.required.take();
        for Placed { tile, cells } in self.laid_pieces() {
            let runs = cells.into_iter().map(|(row, col)| (row, col..col + 1));
            if let Some(required) = &mut required {
                required.remove(runs.clone())?;
            }
            rest.board.remove(runs)?;
            let supply = &mut rest.tiles[tile].supply;
            supply.least = supply.least.saturating_sub(1);
            if supply.most != Supply::ANY.most {
                supply.most -= 1;
            }
        }
        rest.laid.clear();
        Ok(rest.requiring(required))
    }
}
