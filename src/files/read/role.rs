//! What a grid is read as, and how that changes what it may hold and the advice on its faults.

use crate::message::{Message, message};
use crate::setting::Setting;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Board,
    Shape,
    Pieces,
    Maze,
}

impl Role {
    /// The characters that a matrix may hold among its values. `I` and `O` are more likely slips
    /// for `1` and `0`.
    pub fn markers(self) -> &'static str {
        match self {
            Self::Maze => "*ABCDEFGHJKLMNPQRSTUVWXYZ",
            Self::Board | Self::Shape | Self::Pieces => "",
        }
    }

    /// Whether a drawing with delimiters may have empty cells. On a board, one could be free or
    /// outside.
    pub fn may_have_empty_cells(self) -> bool {
        self != Self::Board
    }

    /// Ends a sentence that starts with a value of a matrix other than 0 and 1.
    pub fn fault_of_other_values(self) -> Message {
        match self {
            Self::Board | Self::Maze => message!(
                "is neither 0 nor 1; remove the line if it is no row, or else name the free values \
                 with {}",
                Setting::Free
            ),
            Self::Shape | Self::Pieces => "is neither 0 nor 1".into(),
        }
    }

    pub fn how_to_give_several(self) -> Message {
        match self {
            Self::Board => message!(
                "a file holds one board, below just its title or size; give several boards a file \
                 each, or for layers of cubes set {}",
                Setting::Lattice
            ),
            Self::Shape => "if another shape starts here, give it on its own".into(),
            Self::Pieces => "put an empty line before the size of a piece".into(),
            Self::Maze => "a file holds one maze, so give several mazes a file each".into(),
        }
    }
}
