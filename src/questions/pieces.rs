//! The tilings that engines find, as the pieces that a user sees.

use crate::grid::{Board, Cell, Lattice, Point};
use crate::model::{Instance, Placed, Tile, sort_tiling};

/// One tile of a tiling. A tiling's pieces come in the order of their first cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Piece {
    /// The cells that it covers, in the order of the board's drawing. For cubes, see
    /// [`Self::points`].
    pub cells: Vec<Cell>,
    /// Its name, as [`TileSet::names`](crate::TileSet::names) gives it.
    pub name: String,
    /// Whether it is one of the problem's [places](crate::Problem::places).
    pub is_placed: bool,
    /// Of each cell, if they are cubes.
    layers: Vec<usize>,
}

impl Piece {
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

    /// Its cells, each with its layer.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let layers = self.layers.iter().copied().chain(std::iter::repeat(0));
        let cells = layers.zip(&self.cells);
        cells.map(|(layer, &(row, col))| (layer, row, col))
    }
}

pub(super) struct Presenter {
    board: Board,
    /// By tile. A blank has none, and is no piece.
    names: Vec<Option<String>>,
    laid: Vec<Placed>,
}

impl Presenter {
    /// `whole` has the tiles that are laid.
    pub fn new(board: &Board, whole: &Instance) -> Self {
        let name = |tile: &Tile| (!tile.is_blank).then(|| tile.name());
        Self {
            board: board.clone(),
            names: whole.tiles.iter().map(name).collect(),
            laid: whole.laid_pieces().collect(),
        }
    }

    /// With the laid tiles, which an engine may have taken for holes, and with all in order.
    pub fn completed(&self, mut tiling: Vec<Placed>) -> Vec<Placed> {
        tiling.retain(|placed| !self.is_laid(placed));
        tiling.extend_from_slice(&self.laid);
        sort_tiling(&mut tiling);
        tiling
    }

    /// No other piece touches a laid one, so any one cell tells.
    fn is_laid(&self, placed: &Placed) -> bool {
        let mut laid = self.laid.iter();
        laid.any(|laid| laid.cells.contains(&placed.cells[0]))
    }

    pub fn pieces(&self, tiling: Vec<Placed>) -> Vec<Piece> {
        let tiling = self.completed(tiling).into_iter();
        tiling.filter_map(|placed| self.piece(placed)).collect()
    }

    fn piece(&self, placed: Placed) -> Option<Piece> {
        let name = self.names[placed.tile].clone()?;
        let is_placed = self.is_laid(&placed);
        let mut cells = placed.cells;
        let mut layers = Vec::new();
        for cell in &mut cells {
            let (layer, row, col) = self.board.position(*cell);
            *cell = (row, col);
            if self.board.lattice() == Lattice::Cube {
                layers.push(layer);
            }
        }
        Some(Piece {
            cells,
            name,
            is_placed,
            layers,
        })
    }
}
