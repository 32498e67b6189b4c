//! A tile of a tiling, as a user sees it.

use crate::grid::{Cell, Lattice, Point};

/// One tile of a tiling. A tiling's pieces come in the order of their first cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Piece {
    /// The cells that it covers, in the order of the board's drawing. [`Self::points`] adds their
    /// layers.
    pub cells: Vec<Cell>,
    /// The name that it was [added with](crate::TileSet::add_named), or else that of its tile, as
    /// [`TileSet::names`](crate::TileSet::names) gives it.
    pub name: String,
    /// Whether it is one of the problem's [places](crate::Problem::places).
    pub is_placed: bool,
    /// The layer of each cell. It is empty unless the lattice has layers.
    layers: Vec<usize>,
}

impl Piece {
    /// Makes a piece of these points, which must be in the order of the board's drawing.
    pub(crate) fn new(
        name: String,
        is_placed: bool,
        lattice: Lattice,
        points: impl Iterator<Item = Point>,
    ) -> Self {
        let mut cells = Vec::with_capacity(points.size_hint().0);
        let mut layers = Vec::new();
        for (layer, row, col) in points {
            cells.push((row, col));
            if lattice.has_layers() {
                layers.push(layer);
            }
        }
        Self {
            cells,
            name,
            is_placed,
            layers,
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn flat(name: String, mut cells: Vec<Cell>) -> Self {
        cells.sort_unstable();
        Self {
            cells,
            name,
            is_placed: false,
            layers: Vec::new(),
        }
    }

    /// Gives its cells, each with its layer.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let layers = self.layers.iter().copied().chain(std::iter::repeat(0));
        let cells = layers.zip(&self.cells);
        cells.map(|(layer, &(row, col))| (layer, row, col))
    }
}
