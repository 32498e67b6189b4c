//! The colour of each kind of piece, which stays the same from one tiling to the next.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::{Canvas, CellStyle};
use super::colour::{Colour, nth_colour};
use crate::{Board, Cell, Piece};

pub(super) struct PieceColours {
    cells: CellStyle,
    sorting: Sorting,
    /// Each kind's place in the palette.
    ranks: BTreeMap<PieceKind, usize>,
}

/// Which pieces are of one kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sorting {
    /// The copies of one tile are of one kind.
    ByTile,
    /// Where there is only one tile, the pieces that lie the same way are of one kind.
    ByOrientation,
    /// Dominoes must also start on one colour of a chessboard, so that frozen regions show.
    OfDominoes,
}

/// What pieces of one colour have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PieceKind {
    area: usize,
    name: String,
    /// The offsets of the piece's cells from its first. It is empty unless the orientation matters.
    offsets: Vec<Cell>,
    /// Where the orientation matters, this says which way the first triangle points, or gives the
    /// colour of a domino's first square.
    starts_dark: bool,
}

impl PieceColours {
    /// Chooses how to sort the pieces of tilings like these. No kind has a colour yet.
    pub fn new(board: &Board, tilings: &[Vec<Piece>]) -> Self {
        let pieces = || tilings.iter().flatten();
        let first_name = pieces().next().map(|piece| &piece.name);
        let cells = Canvas::of_board(board).cells;
        let sorting = if matches!(cells, CellStyle::Squares) && pieces().all(is_domino) {
            Sorting::OfDominoes
        } else if pieces().all(|piece| Some(&piece.name) == first_name) {
            Sorting::ByOrientation
        } else {
            Sorting::ByTile
        };
        Self {
            cells,
            sorting,
            ranks: BTreeMap::new(),
        }
    }

    pub fn tells_tiles_apart(&self) -> bool {
        self.sorting == Sorting::ByTile
    }

    /// Gives colours to new kinds. It takes them in sorted order, so that the colours do not depend
    /// on where the pieces lie.
    pub fn learn(&mut self, tilings: &[Vec<Piece>]) {
        // Collecting would first make a list with a kind for each piece.
        let mut kinds = BTreeSet::new();
        kinds.extend(tilings.iter().flatten().map(|piece| self.kind_of(piece)));
        for kind in kinds {
            let next_rank = self.ranks.len();
            self.ranks.entry(kind).or_insert(next_rank);
        }
    }

    /// Gives each piece its colour. Only that shows which cells of two layers are one piece, so
    /// equal solids get different ones.
    pub fn colours(&self, pieces: &[Piece]) -> Vec<Colour> {
        let rank = |piece| self.ranks.get(&self.kind_of(piece)).copied().unwrap_or(0);
        let mut ranks: Vec<_> = pieces.iter().map(rank).collect();
        if matches!(self.cells, CellStyle::Layers { .. }) {
            let mut seen = BTreeSet::new();
            let copies = ranks.iter_mut().filter(|rank| !seen.insert(**rank));
            for (copy, spare_rank) in copies.zip(self.ranks.len()..) {
                *copy = spare_rank;
            }
        }
        ranks.into_iter().map(nth_colour).collect()
    }

    fn kind_of(&self, piece: &Piece) -> PieceKind {
        let first @ (first_row, first_col) = piece.cells[0];
        // An offset up or to the left wraps, which still tells kinds apart.
        let offset =
            |&(row, col): &Cell| (row.wrapping_sub(first_row), col.wrapping_sub(first_col));
        let offsets = || piece.cells.iter().map(offset).collect();
        let (offsets, starts_dark) = match self.sorting {
            Sorting::ByTile => (Vec::new(), false),
            Sorting::ByOrientation => (offsets(), self.cells.is_leading(first)),
            Sorting::OfDominoes => (offsets(), (first_row + first_col).is_multiple_of(2)),
        };
        PieceKind {
            area: piece.cells.len(),
            name: piece.name.clone(),
            offsets,
            starts_dark,
        }
    }
}

fn is_domino(piece: &Piece) -> bool {
    matches!(piece.cells[..], [a, b] if a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1)
}
