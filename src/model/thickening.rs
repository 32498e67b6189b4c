//! The way back from the tilings of a thinned instance to those of the first.

use super::{Instance, Placed};

/// Undoes one thinning.
pub(crate) struct Thickening {
    /// The first of the rows that each kept row stands for, and last the number of rows.
    row_starts: Vec<usize>,
    col_starts: Vec<usize>,
    /// For each thinned tile, this has the tile that it comes from.
    origins: Vec<usize>,
    /// Whether each of those is a single cell.
    is_single_cell: Vec<bool>,
}

impl Instance {
    /// Divides out a factor and shrinks the bands. It also gives the steps back, in their order.
    pub fn thinned_with_way_back(&self) -> (Self, Vec<Thickening>) {
        let (mut instance, mut way_back) = (self.clone(), Vec::new());
        for thinning_of in [Self::division, Self::shrinking] {
            let thinning = thinning_of(&instance);
            let Some((thinned, origins)) = thinning.apply_with_origins(&instance) else {
                continue;
            };
            let (rows, cols) = (instance.rows(), instance.cols());
            let thickening = Thickening {
                row_starts: [thinning.rows.list_below(rows), vec![rows]].concat(),
                col_starts: [thinning.cols.list_below(cols), vec![cols]].concat(),
                origins,
                is_single_cell: instance.tiles.iter().map(|it| it.area() == 1).collect(),
            };
            way_back.insert(0, thickening);
            instance = thinned;
        }
        (instance, way_back)
    }
}

impl Thickening {
    /// Puts back the rows and columns. The cells of each tile are left in any order.
    pub fn apply(&self, thinned: Vec<Placed>) -> Vec<Placed> {
        let block = |(row, col): (usize, usize)| {
            let rows = self.row_starts[row]..self.row_starts[row + 1];
            let cols = self.col_starts[col]..self.col_starts[col + 1];
            rows.flat_map(move |row| cols.clone().map(move |col| (row, col)))
        };
        let mut tiling = Vec::with_capacity(thinned.len());
        for placed in thinned {
            let tile = self.origins[placed.tile];
            let cells = placed.cells.into_iter().flat_map(block);
            // A single cell in a band stands for as many as fill the band.
            if self.is_single_cell[tile] {
                tiling.extend(cells.map(|cell| Placed {
                    tile,
                    cells: vec![cell],
                }));
            } else {
                tiling.push(Placed {
                    tile,
                    cells: cells.collect(),
                });
            }
        }
        tiling
    }
}
