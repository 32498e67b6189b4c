//! The check that some pieces are a tiling, straight from the definition.

use super::{Instance, Placed};
use crate::error::Result;

impl Instance {
    /// Whether these pieces are a tiling. Each piece's cells must be in row-major order.
    pub fn is_tiled_by(&self, tiling: &[Placed]) -> Result<bool> {
        for piece in tiling {
            if !self.has_placement(piece)? {
                return Ok(false);
            }
        }
        let keeps_supplies = self.keeps_supplies(tiling);
        Ok(keeps_supplies && self.is_covered_once_by(tiling)? && self.obeys_rules(tiling))
    }

    pub(super) fn has_placement(&self, piece: &Placed) -> Result<bool> {
        if !self.allows(&self.tiles[piece.tile], &piece.cells) {
            return Ok(false);
        }
        let first_cell = self.board.stacks().coordinates(piece.cells[0]);
        let images = self.tiles[piece.tile].images.iter();
        let mut ways_to_lie = images.filter_map(|image| self.cells_under(image, first_cell));
        if ways_to_lie.any(|cells| cells == piece.cells) {
            return Ok(true);
        }
        // Across a seam, the piece's first cell need not be the first of its image.
        let mut is_found = false;
        self.unfolded_placements(piece.cells[0].0, |tile, cells| {
            is_found |= tile == piece.tile && cells == piece.cells;
            Ok(())
        })?;
        Ok(is_found)
    }

    fn keeps_supplies(&self, tiling: &[Placed]) -> bool {
        let mut copies = vec![0; self.tiles.len()];
        for piece in tiling {
            copies[piece.tile] += 1;
        }
        self.tiles.iter().zip(copies).all(|(tile, copies)| {
            let is_at_hand = copies == 0 || tile.multiplicity > 0;
            is_at_hand && (tile.supply.least..=tile.supply.most).contains(&copies)
        })
    }

    fn is_covered_once_by(&self, tiling: &[Placed]) -> Result<bool> {
        if tiling.is_empty() {
            return Ok(self.board.free_cells() == 0);
        }
        let mut open = self.board.to_bitboard()?;
        for &cell in tiling.iter().flat_map(|piece| &piece.cells) {
            if !open.contains(cell) {
                return Ok(false);
            }
            open.remove(cell);
        }
        Ok(open.is_empty())
    }

    fn obeys_rules(&self, tiling: &[Placed]) -> bool {
        let tiles = tiling.iter().filter(|it| !self.tiles[it.tile].is_blank);
        let pieces: Vec<_> = tiles.map(|piece| &piece.cells[..]).collect();
        let mut conditions = self.rules.conditions();
        tiling.is_empty() || conditions.all(|condition| condition.holds(self, &pieces))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Cell;
    use crate::model::{Rule, Rules, Tile};

    fn is_tiling(instance: &Instance, pieces: &[&[Cell]]) -> bool {
        let placed = |cells: &&[Cell]| Placed {
            tile: cells.len() - 1,
            cells: cells.to_vec(),
        };
        let tiling: Vec<_> = pieces.iter().map(placed).collect();
        instance.is_tiled_by(&tiling).unwrap()
    }

    #[test]
    fn a_required_cell_may_not_stay_empty() {
        let mut instance = Instance::parse("1x3", "1x2");
        instance.tiles.insert(0, Tile::blank(instance.lattice()));
        let first_cell = instance.board.with_cells([[0; 3]].into_iter());
        let instance = instance.requiring(first_cell.ok());
        assert!(is_tiling(&instance, &[&[(0, 0), (0, 1)], &[(0, 2)]]));
        assert!(!is_tiling(&instance, &[&[(0, 0)], &[(0, 1), (0, 2)]]));
    }

    #[test]
    fn each_fault_of_a_tiling_is_seen() {
        let mut instance = Instance::parse("2x2", "1x1:0..2,1x2");
        let top: &[Cell] = &[(0, 0), (0, 1)];
        let bottom: &[Cell] = &[(1, 0), (1, 1)];
        assert!(is_tiling(&instance, &[top, bottom]));
        assert!(!is_tiling(&instance, &[top]));
        assert!(!is_tiling(&instance, &[top, bottom, &[(1, 1)]]));
        assert!(!is_tiling(
            &instance,
            &[&[(0, 0), (1, 1)], &[(0, 1), (1, 0)]]
        ));
        assert!(!is_tiling(
            &instance,
            &[&[(0, 0)], &[(0, 1)], &[(1, 0)], &[(1, 1)]]
        ));
        instance.rules = Rules::of(&[Rule::FaultFreeRows]);
        assert!(!is_tiling(&instance, &[top, bottom]));
    }
}
