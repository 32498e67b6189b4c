//! A board with the colouring that rules it out, which may be one of the board divided by a factor.

use super::finder::Patience;
use super::proof::Colouring;
#[cfg(feature = "cli")]
use crate::grid::Vector;
use crate::model::Instance;

pub(crate) struct ColouredBoard {
    /// The instance that the colouring was found for.
    divided: Instance,
    /// The rows and the columns that each of its cells stands for.
    block: [u64; 2],
    colouring: Colouring,
}

impl Instance {
    /// Looks for a colouring which proves that there is no tiling. `None` proves nothing.
    pub fn colouring_that_forbids(&self, patience: Patience) -> Option<ColouredBoard> {
        let divided = self.divided();
        let colouring = divided.as_ref().unwrap_or(self).find_colouring(patience)?;
        let divided = divided.unwrap_or_else(|| self.clone());
        let (whole, part) = (&self.board, &divided.board);
        Some(ColouredBoard {
            block: [whole.rows() / part.rows(), whole.cols() / part.cols()],
            divided,
            colouring,
        })
    }
}

impl ColouredBoard {
    /// Says why there is no tiling.
    pub fn reason(&self) -> String {
        let reason = self.colouring.reason(&self.divided);
        match self.block {
            [1, 1] => reason,
            [rows, cols] => format!("taking each block of {rows}x{cols} for one cell, {reason}"),
        }
    }

    /// Gives the number on a cell, unless that is covered or off the board. The first cell of a
    /// block has the block's number, and the others have 0.
    #[cfg(feature = "cli")]
    pub fn number_at(&self, [row, stack, place]: Vector) -> Option<i64> {
        let [rows, cols] = self.block.map(i128::from);
        let block = [row.div_euclid(rows), stack.div_euclid(cols), place];
        let is_first = row % rows == 0 && stack % cols == 0;
        let number = if is_first {
            self.colouring.number_at(block)
        } else {
            0
        };
        self.divided.board.has(block).then_some(number)
    }
}
