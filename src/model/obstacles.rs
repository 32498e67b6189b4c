//! Plain reasons why an instance has no tiling, for a user who is surprised by a count of 0.

use super::{Instance, Placement, Tile};
use crate::arith::gcd;
use crate::grid::{Board, CellLine, CellSet};

/// The search for a bare cell looks at no more cells of placements than this, which takes under a
/// second.
const MOST_EFFORT: u128 = 1 << 26;

impl Instance {
    /// Gives a plain reason why there is no tiling, if there is one. `board` is the instance's
    /// board as it is drawn.
    pub fn why_no_tiling(&self, board: &Board) -> Option<String> {
        self.tile_with_no_room()
            .or_else(|| self.wrong_area())
            .or_else(|| self.wrong_side())
            .or_else(|| self.wrong_colours())
            .or_else(|| self.cell_with_no_tile(board))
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
        Some(if self.tiles.iter().any(is_barred) {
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
        let exact_area = self.tiles.iter().try_fold(0_u128, |sum, tile| {
            let area = tile.area().checked_mul(tile.supply.exact()?.into())?;
            sum.checked_add(area)
        });
        Some(match exact_area {
            Some(area) => format!("the tiles have an area of {area}, and the board of {free}"),
            None => format!("no choice of these tiles has the board's area of {free}"),
        })
    }

    fn wrong_side(&self) -> Option<String> {
        self.sides_forbid()
            .then(|| "the sides of these tiles cannot add up to a side of the board".into())
    }

    /// Gives the argument from a chessboard's colours, if it applies. Each copy of a tile covers a
    /// fixed excess of one colour or the other, and together they must cover the board's excess.
    pub(super) fn wrong_colours(&self) -> Option<String> {
        if !self.is_flat() {
            return None;
        }
        // The excess that is covered is `base`, give or take multiples of `step`.
        let mut base: u128 = 0;
        let mut step = 0;
        for tile in self.tiles.iter().filter(|tile| tile.supply.most > 0) {
            let excess = colour_excess(&tile.images[0].0)?;
            match tile.supply.exact() {
                Some(copies) => {
                    base = base.checked_add(excess.checked_mul(copies.into())?)?;
                    step = gcd(step, 2 * excess);
                }
                None => step = gcd(step, excess),
            }
        }
        let excess = colour_excess(&self.board)?;
        if base.abs_diff(excess).is_multiple_of(step) {
            return None;
        }
        let (more, than) = match excess {
            0 => ("as many".into(), "as"),
            _ => (format!("{excess} more"), "than"),
        };
        let imbalance = self.lattice().geometry().imbalance_in_words(&more, than);
        Some(format!("{imbalance}, which these tiles cannot match"))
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

/// Counts how many more cells one colour has than the other, if the lattice has two such colours.
fn colour_excess(cell_set: &CellSet) -> Option<u128> {
    let geometry = cell_set.lattice().geometry();
    geometry.is_dark([0; 3])?;
    if cell_set.pattern().is_none() {
        return Some(cell_set.free_cells() % 2);
    }
    // Along a line, every other cell has the same colour.
    let dark_cells = |line: CellLine| {
        let is_dark = |index| usize::from(geometry.is_dark(line.cell(index)) == Some(true));
        is_dark(0) * line.length.div_ceil(2) + is_dark(1) * (line.length / 2)
    };
    let dark = cell_set.lines().map(dark_cells).sum::<usize>() as u128;
    Some(dark.abs_diff(cell_set.free_cells() - dark))
}
