//! An empty board as a picture.

use super::canvas::{Canvas, CellStyle, marks};
use super::colour::{COVERED, EMPTY, INK, WHITE};
use super::labels::Label;
use super::picture::{Borders, OBSTACLE_MARK, PAPER, PAPER_MARK, PIECE_MARK, Picture};
use crate::files::read::board_picture::OPTIONAL_COLOUR;
use crate::grid::OPTIONAL;
use crate::{Board, Piece, Result};

/// A longer word has no room in a cell, and is cut short as the name of a month is.
const LETTERS_IN_A_CELL: usize = 3;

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
        let [required, optional] = [WHITE, OPTIONAL_COLOUR]
            .map(|colour| [(); CellStyle::TURNS].map(|()| picture.add_region(colour, PAPER_MARK)));
        let cells = picture.cell_style();
        for (point, mark) in marks(board).filter(|&(_, mark)| mark != OBSTACLE_MARK) {
            let regions = if mark == OPTIONAL { optional } else { required };
            for cell in cells.of_point(point) {
                picture.set(cell, regions[cells.turn(point)]);
            }
        }
        picture.label_open_cells(board);
        Ok(picture)
    }

    /// Writes the board's words on the cells that no piece hides.
    pub(super) fn label_open_cells(&mut self, board: &Board) {
        for (point, word) in board.words() {
            let cells = Vec::from_iter(self.cell_style().of_point(point));
            let colour = match self.region_at(cells[0]).mark {
                PIECE_MARK => continue,
                OBSTACLE_MARK => WHITE,
                _ => INK,
            };
            let short = word.chars().take(LETTERS_IN_A_CELL).collect();
            self.labels
                .push(Label::on(&cells, vec![word.into(), short], colour));
        }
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
