//! The size of a picture, the kind of its cells, and where a board's cells go in it.

use crate::{Board, Cell, Error, ErrorKind, Lattice, Point, Result};

/// At four bytes to a cell, a gibibyte.
const MOST_CELLS: u64 = 1 << 28;
/// A path takes tens of bytes for each cell, so this many can fill over 100 MB.
const MOST_CELLS_AS_PATHS: u64 = 1 << 22;

/// A grid that is laid out as a board's drawing is.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub(super) rows: u64,
    pub(super) cols: u64,
    pub(super) cells: Cells,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cells {
    Squares,
    /// Squares, in layers that stand side by side, each this many columns after the last.
    Layers {
        pitch: usize,
    },
    /// Each takes two columns, like a brick. Its first has this parity of row plus column.
    Hexagons {
        parity: usize,
    },
    /// Those with this parity of row plus column point up.
    Triangles {
        parity: usize,
    },
}

impl Canvas {
    pub fn of_squares(rows: usize, cols: usize) -> Self {
        Self {
            rows: rows as u64,
            cols: cols as u64,
            cells: Cells::Squares,
        }
    }

    pub fn of_board(board: &Board) -> Self {
        let mut cols = board.cols();
        let cells = match board.lattice() {
            Lattice::Cube => {
                // A column of paper parts the layers.
                let pitch = cols.saturating_add(1);
                cols = pitch.saturating_mul(board.layers()).saturating_sub(1);
                Cells::Layers {
                    pitch: pitch as usize,
                }
            }
            Lattice::Hex => {
                cols = cols.saturating_add(1);
                let parity = parity_of_first(board, &['.', '#']);
                Cells::Hexagons { parity }
            }
            Lattice::Triangle => {
                let parity = parity_of_first(board, &['^', 'v']);
                Cells::Triangles { parity }
            }
            _ => Cells::Squares,
        };
        let rows = board.rows();
        Self { rows, cols, cells }
    }

    pub fn is_slanted(self) -> bool {
        matches!(self.cells, Cells::Hexagons { .. } | Cells::Triangles { .. })
    }

    pub fn check_size(self) -> Result<()> {
        let Self { rows, cols, .. } = self;
        // Even with no cells, a picture has its rows or its columns to write.
        if rows.max(1).saturating_mul(cols.max(1)) > MOST_CELLS {
            let message = format!("a picture of {rows}x{cols} is past the limit of 2^28 cells");
            return Err(Error::new(ErrorKind::Size, message));
        }
        Ok(())
    }

    /// An SVG is made of paths, and so is any picture of hexagons or triangles.
    pub fn check_size_for_paths(self) -> Result<()> {
        if self.rows.saturating_mul(self.cols) <= MOST_CELLS_AS_PATHS {
            return Ok(());
        }
        let message = if self.is_slanted() {
            "a picture on this lattice is past its limit of 2^22 positions; print the drawing"
        } else {
            "an SVG is past its limit of 2^22 cells; write a PNG"
        };
        Err(Error::new(ErrorKind::Size, message))
    }
}

impl Cells {
    /// The cells of the grid that stand for one of the board.
    pub fn of_point(self, (layer, row, col): Point) -> impl Iterator<Item = Cell> {
        let cols = match self {
            Self::Layers { pitch } => layer * pitch + col..layer * pitch + col + 1,
            Self::Hexagons { .. } => col..col + 2,
            Self::Squares | Self::Triangles { .. } => col..col + 1,
        };
        cols.map(move |col| (row, col))
    }

    /// Whether it is a hexagon's first column, or a triangle that points up.
    pub fn is_leading(self, (row, col): Cell) -> bool {
        match self {
            Self::Hexagons { parity } | Self::Triangles { parity } => (row + col) % 2 == parity,
            Self::Squares | Self::Layers { .. } => true,
        }
    }

    /// Of those that may touch this one, the cells that share a side with it.
    pub fn sides(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let past_point = match self {
            Self::Triangles { .. } if self.is_leading(cell) => Some(cell.0.wrapping_sub(1)),
            Self::Triangles { .. } => Some(cell.0 + 1),
            _ => None,
        };
        let neighbours = self.neighbours(cell);
        neighbours.filter(move |&(row, _)| Some(row) != past_point)
    }

    /// The cells of the grid that may touch this one. Those before row or column 0 wrap round.
    pub fn neighbours(self, (row, col): Cell) -> impl Iterator<Item = Cell> {
        let in_plane = [
            (row.wrapping_sub(1), col),
            (row + 1, col),
            (row, col.wrapping_sub(1)),
            (row, col + 1),
        ];
        let in_next_layers = match self {
            Self::Layers { pitch } => Some([(row, col.wrapping_sub(pitch)), (row, col + pitch)]),
            _ => None,
        };
        in_plane
            .into_iter()
            .chain(in_next_layers.into_iter().flatten())
    }
}

/// Each position of the board's drawing that has a cell, with its mark.
pub(super) fn marks(board: &Board) -> impl Iterator<Item = (Point, char)> {
    let [layers, rows, cols] = [board.layers(), board.rows(), board.cols()].map(|end| end as usize);
    // A board with no columns may still have any number of rows.
    let layers = if rows == 0 || cols == 0 { 0 } else { layers };
    let lines = (0..layers).flat_map(move |layer| (0..rows).map(move |row| (layer, row)));
    let points = lines.flat_map(move |(layer, row)| (0..cols).map(move |col| (layer, row, col)));
    points.filter_map(|point| Some((point, board.mark_at(point)?)))
}

/// Of row plus column, where the board has one of these marks. A `v` gives that of a `^`.
fn parity_of_first(board: &Board, wanted: &[char]) -> usize {
    match marks(board).find(|(_, mark)| wanted.contains(mark)) {
        Some(((_, row, col), 'v')) => (row + col + 1) % 2,
        Some(((_, row, col), _)) => (row + col) % 2,
        None => 0,
    }
}
