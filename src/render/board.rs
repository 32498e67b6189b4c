//! An empty board as a picture.

use tilecount::{Board, Result};

use super::colour::{COVERED, WHITE};
use super::picture::{Borders, OBSTACLE_MARK, PAPER_MARK, Picture};

impl Picture {
    /// As in the board's drawing, one covered cell stands for a board with none.
    pub fn of_board(board: &Board) -> Result<Self> {
        let (rows, cols) = match (board.rows() as usize, board.cols() as usize) {
            (0, _) | (_, 0) => (1, 1),
            size => size,
        };
        let mut picture = Self::blank(rows, cols, Borders::Outlined)?;
        picture.is_board = true;
        let covered = picture.add_region(COVERED, OBSTACLE_MARK);
        // Two regions that alternate put an outline around every free cell.
        let free = [WHITE; 2].map(|colour| picture.add_region(colour, PAPER_MARK));
        for (row, col) in picture.cells() {
            let region = if board.is_free((row, col)) {
                free[(row + col) % 2]
            } else {
                covered
            };
            picture.set((row, col), region);
        }
        Ok(picture)
    }
}
