//! Dimers: tiles of two cells that share a side, in the plane.

use super::{Instance, Shape};

impl Shape {
    pub(crate) fn is_dimer(&self) -> bool {
        if self.area() != 2 || self.lattice().has_layers() {
            return false;
        }
        let cells: Vec<_> = self.0.cells().collect();
        self.lattice()
            .neighbours(cells[0])
            .any(|next| next == cells[1])
    }
}

impl Instance {
    /// Whether two colours can tell every cell from its neighbours, even across a seam.
    pub fn has_two_colours(&self) -> bool {
        let is_odd_ring = |wraps: bool, length: u64| wraps && !length.is_multiple_of(2);
        self.lattice().geometry().is_dark([0; 3]).is_some()
            && !is_odd_ring(self.topology.wraps_rows, self.board.rows())
            && !is_odd_ring(self.topology.wraps_cols, self.board.cols())
    }

    /// Whether the signs of a torus's four determinants are known: from its two colours, or else
    /// from Kasteleyn's formula for a full one. Round a ring of two cells, two edges look like one.
    pub fn has_signs_on_torus(&self) -> bool {
        const LEAST_SIDE: u64 = 3;

        let has_long_sides = self.board.rows().min(self.board.cols()) >= LEAST_SIDE;
        has_long_sides && (self.has_two_colours() || self.is_uniform())
    }

    /// Estimates the most places at which dimers can cross a line of the scan.
    pub fn dimer_width(&self) -> f64 {
        let [_, stacks, depth] = self.board.sides();
        let lines = if self.topology.wraps_rows { 2.0 } else { 1.0 };
        let Some(free) = self.board.pattern() else {
            return lines * stacks as f64;
        };
        let crossings = |row: usize| {
            let words = free.row(row - 1).iter().zip(free.row(row));
            words
                .map(|(above, below)| (above & below).count_ones())
                .sum::<u32>()
        };
        let most = (1..free.rows()).map(crossings).max().unwrap_or(0);
        lines * f64::from(most) / depth as f64
    }
}
