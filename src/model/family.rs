//! Several shapes under one name, to ask a question about.

use std::fmt;

use super::Shape;
use super::tile_entry::Shapes;
use crate::error::Result;
use crate::grid::CellSet;

/// Several shapes under one name, for [`By::Family`](crate::By::Family).
///
/// It parses from an entry of a [tile list](crate::TileSet::add_list) with no supply, such as
/// `trominoes`, `bars` or `1x2..5`, and displays as that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    pub(super) name: String,
    pub(super) shapes: Shapes,
}

impl Family {
    /// Makes the family that has no member.
    pub fn empty() -> Self {
        Self {
            name: String::new(),
            shapes: Shapes::Sizes([].into()),
        }
    }

    /// Whether the shape, as it lies, is a member.
    pub(crate) fn has(&self, shape: &Shape) -> bool {
        self.shapes.has(shape)
    }

    /// Whether some member, as it lies, fits within the board's edges.
    pub(crate) fn has_member_within(&self, board: &CellSet) -> Result<bool> {
        if self.shapes.depends_on_board() {
            // Each such family has the single cell.
            return Ok(board.volume() > 0);
        }
        let members = self.shapes.on(board)?;
        members
            .first()
            .map_or(Ok(()), |member| member.check_is_of(board.lattice()))?;
        Ok(members.iter().any(|member| member.is_within(board)))
    }
}

impl fmt::Display for Family {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}
