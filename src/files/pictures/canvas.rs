//! The size of a picture, the kind of its cells, and where a board's cells go in it.

use std::ops::Range;

use super::picture::OBSTACLE_MARK;
use crate::grid::{Corner, POINTS_DOWN, Slant};
use crate::{Board, Cell, Error, ErrorKind, Lattice, Point, Result};

/// At four bytes to a cell, this many take a gibibyte.
const MOST_CELLS: u64 = 1 << 28;
/// A path takes tens of bytes for each cell, so this many can fill over 100 MB.
const MOST_CELLS_AS_PATHS: u64 = 1 << 22;

/// A grid that is laid out as a board's drawing is.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub(super) rows: u64,
    pub(super) cols: u64,
    pub(super) cells: CellStyle,
}

/// How the cells of a board are drawn on that grid.
#[derive(Clone, Copy)]
pub(super) enum CellStyle {
    Squares,
    /// The cells are squares or discs, in layers that stand side by side, each `pitch` columns
    /// after the last.
    Layers {
        pitch: usize,
        lattice: Lattice,
    },
    /// The cells are the polygons of a slanted lattice. The leading polygon is drawn where row plus
    /// column has this parity.
    Polygons {
        slant: &'static Slant,
        parity: usize,
    },
}

impl Canvas {
    pub fn of_squares(rows: usize, cols: usize) -> Self {
        Self {
            rows: rows as u64,
            cols: cols as u64,
            cells: CellStyle::Squares,
        }
    }

    pub fn of_board(board: &Board) -> Self {
        let mut cols = board.cols();
        let cells = if let Some(slant) = board.lattice().slant() {
            // The last cell of a row may take more columns than its mark does.
            cols = cols.saturating_add(slant.cell_width() as u64 - 1);
            let parity = parity_of_leading_cells(board);
            CellStyle::Polygons { slant, parity }
        } else if board.lattice().has_layers() {
            // A column of paper parts the layers.
            let pitch = cols.saturating_add(1);
            cols = pitch.saturating_mul(board.layers()).saturating_sub(1);
            CellStyle::Layers {
                pitch: pitch as usize,
                lattice: board.lattice(),
            }
        } else {
            CellStyle::Squares
        };
        let rows = board.rows();
        Self { rows, cols, cells }
    }

    pub fn is_slanted(self) -> bool {
        matches!(self.cells, CellStyle::Polygons { .. })
    }

    pub(super) fn has_discs(self) -> bool {
        matches!(self.cells, CellStyle::Layers { lattice, .. } if lattice.has_round_cells())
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

    /// Fails if the picture is too large to draw as paths. An SVG is made of those, and so is any
    /// picture of polygons.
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

impl CellStyle {
    /// The cells of any drawing can take this many turns, so that neighbours have different ones.
    pub const TURNS: usize = 3;

    pub fn turn(self, (_, row, col): Point) -> usize {
        match self {
            Self::Polygons { slant, .. } => (slant.colouring)((row, col)),
            Self::Squares | Self::Layers { .. } => (row + col) % 2,
        }
    }

    /// Gives the cells of the grid that stand for one cell of the board.
    pub fn of_point(self, (layer, row, col): Point) -> impl Iterator<Item = Cell> {
        let cols = match self {
            Self::Layers { pitch, .. } => layer * pitch + col..layer * pitch + col + 1,
            Self::Polygons { slant, .. } => col..col + slant.cell_width(),
            Self::Squares => col..col + 1,
        };
        cols.map(move |col| (row, col))
    }

    /// Whether the leading polygon is drawn here. That is so in the first column of a hexagon, and
    /// for a triangle that points up.
    pub fn is_leading(self, (row, col): Cell) -> bool {
        match self {
            Self::Polygons { parity, .. } => (row + col) % 2 == parity,
            Self::Squares | Self::Layers { .. } => true,
        }
    }

    /// Gives the corners of the polygon that is drawn here. There are none for a square, or for the
    /// second column of a cell.
    pub fn corners(self, cell: Cell) -> &'static [Corner] {
        match self {
            Self::Polygons { slant, .. } if self.is_leading(cell) => slant.leading_polygon,
            Self::Polygons { slant, .. } => slant.trailing_polygon,
            Self::Squares | Self::Layers { .. } => &[],
        }
    }

    /// Gives the columns and the rows by which the cells reach past their positions.
    pub fn overhang(self) -> [f64; 2] {
        match self {
            Self::Polygons { slant, .. } => slant.overhang,
            Self::Squares | Self::Layers { .. } => [0.0; 2],
        }
    }

    /// Gives those of a cell's [neighbours](Self::neighbours) that share a side with it. A pointed
    /// cell shares none with the neighbour past its point.
    pub fn sides(self, cell @ (row, col): Cell) -> impl Iterator<Item = Cell> {
        let is_pointed = matches!(self, Self::Polygons { slant, .. } if slant.has_pointed_cells);
        let across_side = move |&(_, (down, across)): &Corner| {
            (
                row.wrapping_add_signed(down),
                col.wrapping_add_signed(across),
            )
        };
        self.neighbours(cell).filter(move |&neighbour| {
            let mut beyond_sides = self.corners(cell).iter().map(across_side);
            !is_pointed || beyond_sides.any(|beyond| beyond == neighbour)
        })
    }

    /// Gives the cells of the grid that may touch this one. Those before row or column 0 wrap
    /// round.
    pub fn neighbours(self, (row, col): Cell) -> impl Iterator<Item = Cell> {
        let in_plane = [
            (row.wrapping_sub(1), col),
            (row + 1, col),
            (row, col.wrapping_sub(1)),
            (row, col + 1),
        ];
        let (pitch, steps) = match self {
            Self::Layers { pitch, lattice } => (pitch, lattice.geometry().steps_in_drawing(false)),
            _ => (0, &[][..]),
        };
        let to_next_layers = steps.iter().filter(|[layers, ..]| *layers != 0);
        let in_next_layers = to_next_layers.map(move |step| {
            let [layers, down, across] = step.map(|part| part as isize);
            (
                row.wrapping_add_signed(down),
                col.wrapping_add_signed(layers * pitch as isize + across),
            )
        });
        in_plane.into_iter().chain(in_next_layers)
    }
}

/// Gives each position of the board's drawing at which a picture has a cell, with its mark.
pub(super) fn marks(board: &Board) -> impl Iterator<Item = (Point, char)> {
    // A board with no columns may still have any number of rows.
    let is_empty = board.rows() == 0 || board.cols() == 0;
    let layers = if is_empty { 0 } else { board.layers() as usize };
    (0..layers).flat_map(|layer| marks_within(board, layer, frame(board, layer)))
}

fn marks_within(
    board: &Board,
    layer: usize,
    [rows, cols]: [Range<usize>; 2],
) -> impl Iterator<Item = (Point, char)> {
    let points = rows.flat_map(move |row| cols.clone().map(move |col| (layer, row, col)));
    points.filter_map(|point| Some((point, board.mark_at(point)?)))
}

/// Gives the rows and the columns of a layer that a picture shows. Where layers lean, the box says
/// nothing of how one lies on another, so each is cut to its free cells.
fn frame(board: &Board, layer: usize) -> [Range<usize>; 2] {
    let whole = [0..board.rows() as usize, 0..board.cols() as usize];
    if !board.lattice().has_leaning_layers() {
        return whole;
    }
    let free = marks_within(board, layer, whole).filter(|&(_, mark)| mark != OBSTACLE_MARK);
    let frames = free.map(|((_, row, col), _)| [row..row + 1, col..col + 1]);
    let span = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    let around_both = |a: [_; 2], b: [_; 2]| [span(&a[0], &b[0]), span(&a[1], &b[1])];
    frames.reduce(around_both).unwrap_or_default()
}

/// Finds the parity of row plus column at which a slanted board has its leading polygons.
fn parity_of_leading_cells(board: &Board) -> usize {
    // The mark of a covered cell does not show which way it points.
    let is_pointed = board.lattice().has_pointed_cells();
    match marks(board).find(|&(_, mark)| !is_pointed || mark != OBSTACLE_MARK) {
        Some(((_, row, col), POINTS_DOWN)) => (row + col + 1) % 2,
        Some(((_, row, col), _)) => (row + col) % 2,
        None => 0,
    }
}
