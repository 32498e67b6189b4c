//! A rewrite that turns the board and its tiles by 45 degrees, so that a scan goes along diagonals.
//!
//! ```text
//! a b c        . . a . .
//! d e f   ->   . b . d .
//! g h i        c . e . g
//!              . f . h .
//!              . . i . .
//! ```
//!
//! Only every other place of a row is then a cell, and a scan has no site at the others. A domino
//! that crosses a diagonal covers one cell beyond it, just as across a row. So a state has a bit
//! for each cell of a diagonal, and most diagonals are short.

use super::{Instance, Shape, Shortcut, Tile};
use crate::grid::{CellSet, Lattice, Vector};

/// The most rows and columns of the board together. Its slanted box then takes 2 MiB.
const MOST_SPAN: u64 = 1 << 12;

impl Instance {
    /// Gives an instance with the same tilings, whose rows are this one's rising diagonals.
    pub fn slanted(&self) -> Option<Self> {
        let span = self.board.rows().saturating_add(self.board.cols());
        if span > MOST_SPAN || self.board.free_cells() == 0 || !self.grants(Shortcut::Slant) {
            return None;
        }
        let slant_tile = |tile: &Tile| {
            let fitting = tile.images.iter().filter(|image| self.may_fit(image));
            let mut images: Vec<_> = fitting.map(|image| Shape(slanted(&image.0).0)).collect();
            images.sort();
            if !images.is_empty() {
                return tile.with_images(images);
            }
            // It must not come to fit the larger box.
            let mut unused = tile.clone();
            unused.supply.most = 0;
            unused
        };
        let tiles = self.tiles.iter().map(slant_tile).collect();
        let (board, corner) = slanted(&self.board);
        let within_box = |cell: Vector| std::array::from_fn(|axis| cell[axis] - corner[axis]);
        let required = self.required.as_ref().map(|required| {
            let cells = required.cells().map(turned).map(within_box);
            board.with_cells(cells).expect("the size has been checked")
        });
        Some(self.with(board, tiles).requiring(required))
    }
}

fn turned([row, col, _]: Vector) -> Vector {
    [row + col, row - col, 0]
}

/// Gives the turned cells in a box of their own, and the corner of that box.
fn slanted(cells: &CellSet) -> (CellSet, Vector) {
    let in_box = CellSet::of_cells(Lattice::Square, cells.cells().map(turned));
    in_box.expect("the size has been checked")
}
