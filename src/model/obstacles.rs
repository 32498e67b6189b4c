//! Plain reasons why an instance has no tiling, for a user who is surprised by a count of 0.

use super::colouring::{ColouredBoard, Patience};
use super::{Instance, Placement, Tile};
use crate::grid::{Board, CellSet};

/// The search for a bare cell looks at no more cells of placements than this, which takes under a
/// second.
const MOST_EFFORT: u128 = 1 << 26;

/// A reason why there is no tiling.
pub(crate) struct Obstacle {
    /// It ends the sentence "There is no tiling:".
    pub reason: String,
    /// The colouring that the reason speaks of, if it does.
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only the program draws it")
    )]
    pub colouring: Option<ColouredBoard>,
}

impl Instance {
    /// Whether its area, its sides or a colouring rule out a tiling.
    pub fn is_ruled_out(&self, patience: Patience) -> bool {
        self.area_forbids()
            || self.sides_forbid()
            || self.colouring_that_forbids(patience).is_some()
    }

    /// Gives a plain reason why there is no tiling, if there is one. `board` is the instance's
    /// board as it is drawn.
    pub fn obstacle(&self, board: &Board, patience: Patience) -> Option<Obstacle> {
        let in_words = |reason| Obstacle {
            reason,
            colouring: None,
        };
        let by_colouring = || {
            let colouring = self.colouring_that_forbids(patience)?;
            Some(Obstacle {
                reason: colouring.reason(),
                colouring: Some(colouring),
            })
        };
        (self.tile_with_no_room())
            .or_else(|| self.wrong_area())
            .or_else(|| self.wrong_side())
            .or_else(|| self.cell_with_no_tile(board))
            .map(in_words)
            .or_else(by_colouring)
    }

    fn tile_with_no_room(&self) -> Option<String> {
        let may_fit = self.which_tiles_may_fit();
        let mut tiles = self.tiles.iter().zip(&may_fit);
        if let Some((tile, _)) = tiles.find(|&(tile, fits)| tile.supply.least > 0 && !fits) {
            let name = tile.name();
            return Some(format!("{name} must be used, but does not fit the board"));
        }
        if self.board.free_cells() == 0 || may_fit.contains(&true) {
            return None;
        }
        let is_barred = |tile: &Tile| tile.supply.most == 0 || tile.multiplicity == 0;
        let mut tiles = self.tiles.iter().filter(|tile| !tile.is_blank);
        Some(if tiles.any(is_barred) {
            "no tile that may be used fits the board".into()
        } else {
            "no tile fits the board".into()
        })
    }

    fn wrong_area(&self) -> Option<String> {
        if !self.area_forbids() {
            return None;
        }
        let free = self.board.free_cells();
        let mut tiles = (self.tiles.iter()).filter(|tile| self.cells_barred_to(tile).is_none());
        let exact_area = tiles.try_fold(0_u128, |sum, tile| {
            let area = tile.area().checked_mul(tile.supply.exact()?.into())?;
            sum.checked_add(area)
        });
        let required = self.required.as_ref().map(CellSet::free_cells);
        Some(match (exact_area, required) {
            (Some(area), None) => {
                format!("the tiles have an area of {area}, and the board of {free}")
            }
            (None, None) => format!("no choice of these tiles has the board's area of {free}"),
            (Some(area), Some(required)) => format!(
                "the tiles have an area of {area}, and must cover from {required} to {free} cells"
            ),
            (None, Some(required)) => {
                format!("no choice of these tiles has an area from {required} to {free}")
            }
        })
    }

    fn wrong_side(&self) -> Option<String> {
        self.sides_forbid()
            .then(|| "the sides of these tiles cannot add up to a side of the board".into())
    }

    fn cell_with_no_tile(&self, drawn: &Board) -> Option<String> {
        let size = |board: &CellSet| u128::from(board.rows()) * u128::from(board.cols());
        let sizes = self.images().map(|(_, image)| size(&image.0));
        let per_place = sizes.fold(1, u128::saturating_add);
        if size(&self.board).saturating_mul(per_place) > MOST_EFFORT || size(&self.board) == 0 {
            return None;
        }
        let mut bare = self.board.to_bitboard().ok()?;
        for row in 0..self.rows() {
            let cover = |placement: Placement| {
                placement.cells.iter().for_each(|&cell| bare.remove(cell));
                Ok(())
            };
            self.placements(row, cover).ok()?;
        }
        let position = drawn.position(bare.cells().next()?);
        let position = self.lattice().spell_position(position);
        Some(format!("no tile can cover the cell {position}"))
    }
}
