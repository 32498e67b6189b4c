//! Fault-free: each line between two rows, or two columns, cuts a tile.
//!
//! Each line is a mark, which the tiles that it cuts set. The marks take the board to be trimmed,
//! as every region is.

use super::{Condition, Demand, Mark, MarkExtent, Rule, Rules};
use crate::error::Result;
use crate::grid::Cell;
use crate::model::{Instance, Shortcut};

const GRANTED: &[Shortcut] = &[Shortcut::Trim, Shortcut::Strip, Shortcut::Foresight];

pub(super) struct RowLines;
pub(super) struct ColLines;

/// The row of a cell, or its column.
type Coordinate = fn(Cell) -> usize;

const ROW: Coordinate = |(row, _)| row;
const COL: Coordinate = |(_, col)| col;

/// Whether the piece has cells on both sides of the line that follows this row or column.
fn is_cut(piece: &[Cell], coordinate: Coordinate, line: usize) -> bool {
    let is_before = |&cell: &Cell| coordinate(cell) <= line;
    piece.iter().any(is_before) && !piece.iter().all(is_before)
}

fn has_no_fault(pieces: &[&[Cell]], coordinate: Coordinate) -> bool {
    let coordinates = || pieces.iter().copied().flatten().copied().map(coordinate);
    let first = coordinates().min().unwrap_or(0);
    let last = coordinates().max().unwrap_or(0);
    (first..last).all(|line| pieces.iter().any(|piece| is_cut(piece, coordinate, line)))
}

impl Condition for RowLines {
    fn value(&self, _: &Rules) -> String {
        Rule::FaultFreeRows.to_string()
    }

    fn holds(&self, _: &Instance, pieces: &[&[Cell]]) -> bool {
        has_no_fault(pieces, ROW)
    }

    fn grants(&self) -> &'static [Shortcut] {
        GRANTED
    }

    fn demand(&self) -> Demand {
        Demand::AtLeastOnce
    }

    fn is_local(&self) -> bool {
        false
    }

    fn room(&self, _: &Instance) -> Result<MarkExtent> {
        Ok(MarkExtent {
            planes: 1,
            rows_below: 0,
        })
    }

    /// Gives the mark of the line above the row. It ends only below the line, so that a scan which
    /// stops on the line has not asked for it.
    fn marks_ending_in(&self, instance: &Instance, row: usize) -> Vec<Mark> {
        if row == 0 || is_image_of_another(instance, row) {
            return Vec::new();
        }
        let last_col = instance.cols() - 1;
        let cells = vec![(row - 1, 0), (row - 1, last_col), (row, 0)];
        vec![Mark::on(cells, 0, 0)]
    }

    fn times_set(&self, mark: &Mark, piece: &[Cell]) -> usize {
        is_cut(piece, ROW, ROW(mark.cells[0])).into()
    }

    fn rows_remembered(&self, _: u64, _: &Rules) -> u64 {
        0
    }
}

/// Whether the fold takes the line above this row to a higher one, or to one between columns.
fn is_image_of_another(instance: &Instance, row: usize) -> bool {
    let mut motions = instance.folding_motions();
    motions.any(|it| it.symmetry.transpose || ROW(instance.moved((row, 0), it)) + 1 < row)
}

impl Condition for ColLines {
    fn value(&self, _: &Rules) -> String {
        Rule::FaultFreeCols.to_string()
    }

    fn holds(&self, _: &Instance, pieces: &[&[Cell]]) -> bool {
        has_no_fault(pieces, COL)
    }

    fn grants(&self) -> &'static [Shortcut] {
        GRANTED
    }

    fn demand(&self) -> Demand {
        Demand::AtLeastOnce
    }

    fn is_local(&self) -> bool {
        false
    }

    fn room(&self, _: &Instance) -> Result<MarkExtent> {
        Ok(MarkExtent {
            planes: 0,
            rows_below: 0,
        })
    }

    fn marks_ending_in(&self, _: &Instance, _: usize) -> Vec<Mark> {
        Vec::new()
    }

    fn lasting_marks(&self, instance: &Instance) -> Vec<Mark> {
        let line_after = |col| Mark::on(Vec::new(), 0, col);
        (0..instance.cols().saturating_sub(1))
            .map(line_after)
            .collect()
    }

    fn times_set(&self, mark: &Mark, piece: &[Cell]) -> usize {
        is_cut(piece, COL, mark.col).into()
    }

    fn rows_remembered(&self, _: u64, _: &Rules) -> u64 {
        1
    }
}
