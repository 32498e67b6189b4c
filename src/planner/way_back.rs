//! Takes the tilings that an engine finds back to the board as the user gave it.

use crate::grid::{Motion, Stacks, Symmetry, Vector};
use crate::model::{Instance, Placed, Twist};

/// The map from the cells of a region as it was scanned to those of the whole board.
pub(super) struct WayBack {
    twist: Twist,
    scanned_rows: usize,
    scanned_stacks: Stacks,
    /// The motion that turned the region.
    motion: Motion,
    board_stacks: Stacks,
}

impl WayBack {
    pub fn new(
        orientation: Symmetry,
        region: &Instance,
        scanned: &Instance,
        whole: &Instance,
    ) -> Self {
        Self {
            twist: scanned.topology.twist,
            scanned_rows: scanned.rows(),
            scanned_stacks: scanned.board.stacks(),
            motion: region.board.motion(orientation),
            board_stacks: whole.board.stacks(),
        }
    }

    /// Maps the cells, and moves them to the copy of the region that has this corner.
    pub fn apply(&self, tiling: &mut [Placed], corner: Vector) {
        let unturned = self.motion.undoing();
        for cell in tiling.iter_mut().flat_map(|placed| &mut placed.cells) {
            let (place, col) = *cell;
            let row = self.twist.row_of_board(place, self.scanned_rows);
            let in_region = unturned(self.scanned_stacks.coordinates((row, col)));
            let on_board = std::array::from_fn(|axis| corner[axis] + in_region[axis]);
            *cell = self.board_stacks.cell(on_board);
        }
    }
}
