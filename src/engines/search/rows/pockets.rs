//! Spots an open cell whose neighbours are all covered. No move can cover it, unless it is alone in
//! that move too: as a monomino, a part of a tile with gaps, or across a seam.
//!
//! This halves the time for the pentominoes. Larger pockets cost as much to find as they save.

use super::stock::{PackedStock, StockFields};
use super::tree::{Node, SearchMove};
use crate::model::Instance;

/// The pairs of neighbours lie at this many distances at most, in row-major order. Balls have more,
/// and go without the test.
const DISTANCES: usize = 3;
/// The number of cells that are looked at, from the first open cell on.
const CELLS_IN_VIEW: usize = u64::BITS as usize;

pub(super) struct Pockets {
    distances: [u32; DISTANCES],
    /// The view from each first open cell.
    views: Vec<PocketView>,
    /// The fields of the tiles that have a lone cell.
    stock_of_lone: PackedStock,
}

/// A bit for each cell in view.
#[derive(Clone, Copy, Default)]
struct PocketView {
    /// For each distance, the cells that have a neighbour so far after them.
    links: [u64; DISTANCES],
    /// The cells that need an open neighbour, and have all their neighbours in view.
    tested: u64,
    /// The cells that are tested instead while a limited tile with a lone cell is in stock.
    tested_with_lone: u64,
}

impl Pockets {
    /// Makes a test that never finds a pocket.
    pub fn blind(cells: usize) -> Self {
        Self {
            distances: [0; DISTANCES],
            views: vec![PocketView::default(); cells + 1],
            stock_of_lone: 0,
        }
    }

    pub fn new(instance: &Instance, moves: &[SearchMove], fields: &StockFields) -> Self {
        let cells = instance.rows() * instance.cols();
        let mut pockets = Self::blind(cells);
        let pairs = neighbours(instance);
        let mut distances: Vec<_> = pairs.iter().map(|&(_, distance)| distance).collect();
        distances.sort_unstable();
        distances.dedup();
        if distances.len() > DISTANCES {
            return pockets;
        }
        for (index, distance) in distances.into_iter().enumerate() {
            pockets.distances[index] = distance;
            for &(cell, _) in pairs.iter().filter(|pair| pair.1 == distance) {
                pockets.for_views_of(cell, |view, bit| view.links[index] |= bit);
            }
        }
        let farthest = pockets.distances.into_iter().max().unwrap_or(0);
        for cell in 0..cells {
            pockets.for_views_of(cell, |view, bit| view.tested |= bit & u64::MAX >> farthest);
        }
        for view in &mut pockets.views {
            view.tested_with_lone = view.tested;
        }
        for one in moves {
            pockets.excuse_lone_cells(one, fields);
        }
        pockets
    }

    /// Calls `change` with each view that has the cell, and the cell's bit in it.
    fn for_views_of(&mut self, cell: usize, change: impl Fn(&mut PocketView, u64)) {
        let views = self.views[..=cell].iter_mut().rev().take(CELLS_IN_VIEW);
        for (bit, view) in views.enumerate() {
            change(view, 1 << bit);
        }
    }

    fn excuse_lone_cells(&mut self, one: &SearchMove, fields: &StockFields) {
        let field = fields.of_tiles[one.tile as usize];
        for cell in one.cell_numbers() {
            if self.has_neighbour_in(one, cell) {
                continue;
            }
            self.for_views_of(cell, |view, bit| view.tested_with_lone &= !bit);
            match field {
                Some(field) => self.stock_of_lone |= field.bits(),
                None => self.for_views_of(cell, |view, bit| view.tested &= !bit),
            }
        }
    }

    fn has_neighbour_in(&self, one: &SearchMove, cell: usize) -> bool {
        one.cell_numbers().any(|other| {
            let mut links = self.views[cell.min(other)].links.iter().zip(self.distances);
            links.any(|(link, distance)| link & 1 == 1 && distance as usize == cell.abs_diff(other))
        })
    }

    #[inline(always)]
    pub fn are_in(&self, node: &Node) -> bool {
        let view = &self.views[node.site as usize];
        let open = !node.covered as u64;
        let mut with_neighbour = 0;
        for (link, distance) in view.links.into_iter().zip(self.distances) {
            let pairs = open & link & open >> distance;
            with_neighbour |= pairs | pairs << distance;
        }
        let tested = match node.stock & self.stock_of_lone {
            0 => view.tested,
            _ => view.tested_with_lone,
        };
        open & tested & !with_neighbour != 0
    }
}

/// Each pair of free neighbours that fits in a view, as the first and the distance to the second.
fn neighbours(instance: &Instance) -> Vec<(usize, u32)> {
    let board = &instance.board;
    let number = |at| {
        let (row, col) = board.stacks().cell(at);
        row * instance.cols() + col
    };
    let mut pairs = Vec::new();
    for cell in board.cells() {
        let neighbours = board.lattice().neighbours(cell);
        for next in neighbours.filter(|&next| next > cell && board.has(next)) {
            let distance = number(next) - number(cell);
            if distance < CELLS_IN_VIEW {
                pairs.push((number(cell), distance as u32));
            }
        }
    }
    pairs
}
