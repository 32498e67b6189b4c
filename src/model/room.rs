//! What a board has room for, which decides the members of a family such as `rectangles`.

use super::{Instance, Shape, Topology, Twist};
use crate::grid::CellSet;

/// A board with no holes and no tiles, and the way in which its edges are joined.
pub(crate) struct Room(Instance);

impl Room {
    pub fn flat(board: &CellSet) -> Self {
        Self(Instance::plain(board.strip(board.rows()), Vec::new()))
    }

    /// Takes the box of a board and its seams. Only a twist changes what fits, since a tile may
    /// then go round twice.
    pub fn of(board: &CellSet, topology: Topology) -> Self {
        let mut room = Self::flat(board);
        if topology.is_twisted() {
            room.0.topology = topology;
        }
        room
    }

    /// Gives a box that holds every rectangle that fits. With a twist, one may go round twice.
    pub fn bounds(&self) -> CellSet {
        let board = &self.0.board;
        match self.0.topology.twist {
            Twist::None => board.clone(),
            _ => CellSet::rectangle(board.rows(), board.cols().saturating_mul(2)),
        }
    }

    /// Whether an image can lie on the board only by overlapping itself after a lap.
    pub fn makes_overlap_itself(&self, image: &Shape) -> bool {
        let empty = &self.0;
        if empty.topology.twist == Twist::None {
            return false;
        }
        if !image.is_within(&self.bounds()) {
            return true;
        }
        // In the top half of the board, the second lap is through the bottom half.
        let stays_in_one_half = image.rows() <= empty.board.rows() / 2;
        if image.is_within(&empty.board) || stays_in_one_half {
            return false;
        }
        // The seam is no special place, so one column stands for all.
        let fits_at = |top| empty.lay(image, (top, 0), &mut Vec::new());
        image.is_rectangle() || !empty.tops(image).any(fits_at)
    }
}
