//! The connected parts of some cells of a lattice.

use std::collections::BTreeSet;

use super::{CellSet, Lattice, Vector, flood};

/// Divides the cells into parts, each of which starts with its least cell.
pub(crate) fn connected_parts(lattice: Lattice, cells: Vec<Vector>) -> Vec<Vec<Vector>> {
    let mut unreached = BTreeSet::from_iter(cells);
    let mut parts = Vec::new();
    while let Some(first) = unreached.pop_first() {
        let mut part = vec![first];
        let mut visited = 0;
        while let Some(&cell) = part.get(visited) {
            part.extend(
                lattice
                    .neighbours(cell)
                    .filter_map(|it| unreached.take(&it)),
            );
            visited += 1;
        }
        parts.push(part);
    }
    parts
}

impl CellSet {
    pub fn is_connected(&self) -> bool {
        match self.pattern() {
            None => true,
            Some(cells) if self.lattice().is_drawn_as_stored() => {
                flood(cells, &Vec::from_iter(cells.cells().next())).len() == cells.len()
            }
            Some(_) => connected_parts(self.lattice(), self.cells().collect()).len() == 1,
        }
    }
}
