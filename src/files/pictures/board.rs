//! An empty board as a picture.

use super::canvas::{Canvas, CellStyle, marks};
use super::colour::{COVERED, EMPTY, WHITE};
use super::picture::{Borders, OBSTACLE_MARK, PAPER, PAPER_MARK, Picture};
use crate::{Board, Piece, Result};

impl Picture {
    pub fn of_board(board: &Board) -> Result<Self> {
        // As in the board's drawing, one covered cell stands for a board with none.
        if marks(board).next().is_none() {
            let mut lone_cell = Board::rectangle(1, 1);
            lone_cell.remove(0..=0, 0..=0)?;
            return Self::of_board(&lone_cell);
        }
        let mut picture = Self::of_covered_cells(board)?;
        picture.is_board = true;
        // Regions that take turns put an outline around every free cell.
        let regions =
            [WHITE; CellStyle::TURNS].map(|colour| picture.add_region(colour, PAPER_MARK));
        let cells = picture.cell_style();
        for (point, _) in marks(board).filter(|&(_, mark)| mark != OBSTACLE_MARK) {
            for cell in cells.of_point(point) {
                picture.set(cell, regions[cells.turn(point)]);
            }
        }
        Ok(picture)
    }

    /// Tells the free cells that have no piece from the paper around the board.
    pub(super) fn outline_empty_cells(&mut self, board: &Board, pieces: &[Piece]) {
        let cells_covered: usize = pieces.iter().map(|piece| piece.cells.len()).sum();
        if cells_covered as u128 == board.free_cells() {
            return;
        }
        let empty = self.add_region(EMPTY, PAPER_MARK);
        let cells = self.cell_style();
        for cell in marks(board).flat_map(|(point, _)| cells.of_point(point)) {
            if self.id_at(cell) == PAPER {
                self.set(cell, empty);
            }
        }
    }

    /// Draws the covered cells of a board, and leaves the free ones as paper.
    pub(super) fn of_covered_cells(board: &Board) -> Result<Self> {
        let canvas = Canvas::of_board(board);
        let mut picture = Self::blank(canvas, Borders::Outlined)?;
        let covered = marks(board).filter(|&(_, mark)| mark == OBSTACLE_MARK);
        let covered = covered.flat_map(|(point, _)| canvas.cells.of_point(point));
        picture.paint(covered, COVERED, OBSTACLE_MARK);
        Ok(picture)
    }
}
