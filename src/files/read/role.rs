//! What a grid is read as, and how that changes what it may hold and the advice on its faults.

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

    /// In a drawing with delimiters. On a board, an empty cell could be free or outside.
    pub fn may_have_empty_cells(self) -> bool {
        self != Self::Board
    }

    /// The end of a sentence that starts with a value of a matrix.
    pub fn fault_of_other_values(self) -> &'static str {
        match self {
            Self::Board | Self::Maze => {
                "is neither 0 nor 1; remove the line if it is no row, or else name the free values \
                 with `free`"
            }
            Self::Shape | Self::Pieces => "is neither 0 nor 1",
        }
    }

    pub fn how_to_give_several(self) -> &'static str {
        match self {
            Self::Board => {
                "a file holds one board, below just its title or size; give several boards a file each, \
                 or for layers of cubes set `lattice`"
            }
            Self::Shape => "if another shape starts here, give it on its own",
            Self::Pieces => "put an empty line before the size of a piece",
            Self::Maze => "a file holds one maze, so give several mazes a file each",
        }
    }
}
