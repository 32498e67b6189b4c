//! The layer of each row, and what each of its moves does to the outline of the open cells.

use std::sync::Arc;

use crate::cover::{Cover, Key, Layer, has_bit};
use crate::error::Result;
use crate::grid::Cell;
use crate::model::{Instance, Placed};
use crate::runtime::{Limits, Reservation, bytes_of};

/// The rows are compiled as a pass first comes to them, and are kept.
#[derive(Clone)]
pub(super) struct CompiledRows {
    pub cover: Arc<Cover>,
    compiled: Vec<Arc<CompiledRow>>,
}

pub(super) struct CompiledRow {
    pub layer: Layer,
    signature: Key,
    /// The border of each move.
    borders: Vec<Border>,
    _reservation: Reservation,
}

/// The sides around a move's cells.
#[derive(Default)]
struct Border {
    /// The number of sides that always touch something, less the number of all the others.
    least_gain: i32,
    /// For each side that may touch a tile, the bit of the cell beyond it.
    beyond: Vec<u32>,
}

impl CompiledRows {
    pub fn new(cover: Cover) -> Self {
        Self {
            cover: Arc::new(cover),
            compiled: Vec::new(),
        }
    }

    /// Gives a row that a pass has already reached.
    pub fn get(&self, row: usize) -> &CompiledRow {
        &self.compiled[row]
    }

    /// Compiles the row if it is new, and gives the cells of the moves that this made.
    pub fn reach(&mut self, row: usize, limits: &Limits) -> Result<usize> {
        if row < self.compiled.len() {
            return Ok(0);
        }
        let signature = self.cover.signature(row);
        if let Some(same) = self.compiled.last().filter(|it| it.signature == signature) {
            self.compiled.push(same.clone());
            return Ok(0);
        }
        let layer = self.cover.row_layer(row, limits)?;
        let mut reservation = limits.budget.reserve_nothing();
        let mut borders = Vec::new();
        let mut all_cells = 0;
        for number in 0..layer.moves().len() {
            limits.control.check()?;
            let placed = self.cover.placed(&layer, number, row);
            let cells = placed.map(|placed| placed.cells).unwrap_or_default();
            all_cells += cells.len();
            let border = self.border(&cells, row);
            reservation.grow(size_of::<Border>() as u64 + bytes_of(&border.beyond))?;
            borders.push(border);
        }
        self.compiled.push(Arc::new(CompiledRow {
            layer,
            signature,
            borders,
            _reservation: reservation,
        }));
        Ok(all_cells)
    }

    /// Finds the border of a move that has these cells. A seam is taken for an edge.
    fn border(&self, cells: &[Cell], base: usize) -> Border {
        let Instance { board, .. } = self.cover.instance();
        let stacks = board.stacks();
        let around = |&cell: &Cell| board.lattice().neighbours(stacks.coordinates(cell));
        let mut border = Border::default();
        for beyond in cells.iter().flat_map(around) {
            if !board.has(beyond) || beyond[0] < base as i128 {
                border.least_gain += 1;
            } else if cells.binary_search(&stacks.cell(beyond)).is_err() {
                border.least_gain -= 1;
                let bit = self.cover.bit_of(stacks.cell(beyond), base);
                border.beyond.extend(bit.map(|bit| bit as u32));
            }
        }
        border
    }

    pub fn placed(&self, row: usize, number: usize) -> Option<Placed> {
        self.cover.placed(&self.get(row).layer, number, row)
    }
}

impl CompiledRow {
    /// The sides by which a move shortens the outline of the cells that a state leaves open.
    #[inline(always)]
    pub fn shortening(&self, number: usize, key: &[u64]) -> i32 {
        let border = &self.borders[number];
        let touches = |&bit: &u32| i32::from(has_bit(key, bit as usize));
        border.least_gain + 2 * border.beyond.iter().map(touches).sum::<i32>()
    }
}
