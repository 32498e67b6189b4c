//! A board with a number on each cell, as text and as a picture.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::canvas::{Canvas, CellStyle, marks};
use super::colour::{COVERED, INK, WHITE, nth_colour};
use super::labels::Label;
use super::picture::{Borders, OBSTACLE_MARK, PIECE_MARK, Picture};
use crate::{Board, Point, Result};

/// The cells of a larger board are too small for their numbers, so only their colours are shown.
const MOST_CELLS_WITH_LABELS: u128 = 1 << 13;

pub struct NumberedBoard<'a> {
    pub board: &'a Board,
    /// It gives `None` for a cell that is covered.
    pub number_at: &'a dyn Fn(Point) -> Option<i64>,
}

impl NumberedBoard<'_> {
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let text_at = |point| Some((self.number_at)(point)?.to_string());
        write_grid(self.board, &text_at, out)
    }

    /// Gives each number a colour. The cells that have 0 are white.
    pub fn picture(&self) -> Result<Picture> {
        let canvas = Canvas::of_board(self.board);
        let mut picture = Picture::blank(canvas, Borders::Outlined)?;
        let covered = picture.add_region(COVERED, OBSTACLE_MARK);
        let has_labels = self.board.free_cells() <= MOST_CELLS_WITH_LABELS;
        let mut regions_of_numbers = BTreeMap::new();
        for (point, _) in marks(self.board) {
            let cells: Vec<_> = canvas.cells.of_point(point).collect();
            let mut region = covered;
            if let Some(number) = (self.number_at)(point) {
                let next_colour = nth_colour(regions_of_numbers.len());
                let colour = if number == 0 { WHITE } else { next_colour };
                let new_regions =
                    || [colour; CellStyle::TURNS].map(|it| picture.add_region(it, PIECE_MARK));
                let regions = regions_of_numbers.entry(number).or_insert_with(new_regions);
                region = regions[canvas.cells.turn(point)];
                if has_labels {
                    picture
                        .labels
                        .push(Label::on(&cells, vec![number.to_string()], INK));
                }
            }
            cells.into_iter().for_each(|cell| picture.set(cell, region));
        }
        Ok(picture)
    }
}

/// Writes some numbers in columns, where the board's drawing has its cells. A cell that has none is
/// covered. Layers stand side by side. The board must be small enough to draw.
pub fn write_grid(
    board: &Board,
    number_at: &dyn Fn(Point) -> Option<String>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let numbers = marks(board).filter_map(|(point, _)| number_at(point));
    let width = numbers.map(|number| number.len()).max().unwrap_or(1);
    let entry = |point| match (board.mark_at(point), number_at(point)) {
        (None, _) => String::new(),
        (Some(_), None) => OBSTACLE_MARK.into(),
        (Some(_), Some(number)) => number,
    };
    // Where the drawing has a spare column between the cells, that parts the numbers.
    let gap = if board.lattice().has_spaced_cells() {
        ""
    } else {
        " "
    };
    for row in 0..board.rows() as usize {
        let of_layer = |layer| {
            let cols = 0..board.cols() as usize;
            let entries = cols.map(|col| format!("{:>width$}", entry((layer, row, col))));
            entries.collect::<Vec<_>>().join(gap)
        };
        let layers: Vec<_> = (0..board.layers() as usize).map(of_layer).collect();
        writeln!(out, "{}", layers.join("   ").trim_end())?;
    }
    Ok(())
}
