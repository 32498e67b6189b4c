//! Bars, by which a scan keeps tiles apart.
//!
//! A cell is *barred* once it is covered or a leap from a tile, and then only the blank may lie on
//! it. A state does not say which tile has barred a cell, so there are as few states as can be. A
//! cell's bar has its bit in the plane after the cell's own. Whatever covers a cell also bars it,
//! so the cells that the scan has passed are alike in every state.

use super::compiled::Cover;
use super::keys::set_bit;
use super::marks::MoveBits;
use super::walk::Walk;
use crate::grid::window;
use crate::model::Placement;

/// The plane of the bars, in a key that has any.
pub(super) const BAR_PLANE: usize = 1;

impl Cover {
    /// Adds the bars that a placement needs to be clear, and those that it sets. The result is
    /// `None` if the tiles of its orbit are too near each other.
    pub(super) fn with_bars(
        &self,
        mut bits: MoveBits,
        placement: &Placement,
        walk: &Walk,
    ) -> Option<MoveBits> {
        let instance = self.instance();
        if !self.has_bars() {
            return Some(bits);
        }
        let bar_of = |cell| self.lines().bit_in_plane(walk.base(), cell, BAR_PLANE);
        if instance.tiles[placement.tile].is_blank {
            set_bit(&mut bits.repeatable, bar_of(placement.cells[0]));
            return Some(bits);
        }
        for &cell in placement.cells {
            set_bit(&mut bits.exclusive, bar_of(cell));
        }
        // Under a fold, the other tiles bar the images of the cells that the first one does.
        let piece = placement.pieces().next()?;
        for near in instance.cells_a_leap_from(piece, &instance.rules.apart) {
            let cell = instance.representative(near);
            if placement.cells.binary_search(&cell).is_ok() {
                return None;
            }
            if !walk.was_scanned(cell) {
                set_bit(&mut bits.repeatable, bar_of(cell));
            }
        }
        Some(bits)
    }

    /// Tells whether a claim covers a cell that a half has barred. No blank crosses the cut, so the
    /// claim is a tile's.
    #[inline(always)]
    pub(super) fn claims_barred_cell(&self, half: &[u64], claim: &[u64]) -> bool {
        let offset = BAR_PLANE * self.sites_per_row();
        let mut words = claim.iter().zip(&self.accepting().clear[..]).enumerate();
        words.any(|(index, (claim, cells))| claim & cells & window(half, index * 64 + offset) != 0)
    }
}
