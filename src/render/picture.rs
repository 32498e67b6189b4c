//! A grid of coloured regions, and its size in pixels.

use tilecount::{Cell, Error, ErrorKind, Result};

use super::colour::{Colour, WHITE};

/// At four bytes to a cell, a gibibyte.
const MOST_CELLS: u64 = 1 << 28;
/// Pictures are scaled up to about this many pixels across, which most screens can show whole.
const PIXELS_ACROSS: usize = 960;
/// Pixels to a cell, at most, so that a tiny board does not fill the screen.
const LARGEST_SCALE: usize = 40;
/// The least scale at which there are outlines: they are then one pixel wide.
const LEAST_OUTLINED_SCALE: usize = 6;
/// A picture of this many cells would be too large at that scale, so it goes without outlines.
const CELLS_TOO_MANY_TO_OUTLINE: usize = 1 << 20;
/// Outlines get a pixel wider each time the scale grows by this much.
const SCALE_PER_OUTLINE_PIXEL: usize = 20;

/// An index into a picture's regions.
pub(super) type RegionId = u32;

/// The region of every cell that has been given no other, and of all that is beyond the edges.
pub(super) const PAPER: RegionId = 0;
pub(super) const PAPER_MARK: char = '.';
/// For a wall, or a cell that is covered from the start.
pub(super) const OBSTACLE_MARK: char = '#';

#[derive(Clone, Copy)]
pub(super) struct Region {
    pub colour: Colour,
    /// What stands for it in text. Pieces have letters.
    pub mark: char,
}

/// What is drawn between regions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Borders {
    Outlined,
    Bare,
}

pub struct Picture {
    rows: usize,
    cols: usize,
    /// The region of each cell, row by row.
    cells: Vec<RegionId>,
    regions: Vec<Region>,
    borders: Borders,
    /// Whether it is a bare board, which can be read back.
    pub(super) is_board: bool,
}

impl Picture {
    pub fn check_size(rows: u64, cols: u64) -> Result<()> {
        // Even with no cells, a picture has its rows or its columns to write.
        if rows.max(1).saturating_mul(cols.max(1)) > MOST_CELLS {
            let message = format!("a picture of {rows}x{cols} is past the limit of 2^28 cells");
            return Err(Error::new(ErrorKind::Size, message));
        }
        Ok(())
    }

    /// All paper.
    pub(super) fn blank(rows: usize, cols: usize, borders: Borders) -> Result<Self> {
        Self::check_size(rows as u64, cols as u64)?;
        let cells = bytemuck::allocation::try_zeroed_vec(rows * cols)
            .map_err(|()| Error::new(ErrorKind::Memory, "not enough memory for the picture"))?;
        let paper = Region {
            colour: WHITE,
            mark: PAPER_MARK,
        };
        Ok(Self {
            rows,
            cols,
            cells,
            regions: vec![paper],
            borders,
            is_board: false,
        })
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn cols(&self) -> usize {
        self.cols
    }

    /// In reading order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
    }

    /// In the order in which they were added, after the paper.
    pub(super) fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// Adds a region that has no cells yet.
    pub(super) fn add_region(&mut self, colour: Colour, mark: char) -> RegionId {
        let id = self.regions.len() as RegionId;
        self.regions.push(Region { colour, mark });
        id
    }

    pub(super) fn set(&mut self, (row, col): Cell, region: RegionId) {
        self.cells[row * self.cols + col] = region;
    }

    /// Adds a region of these cells.
    pub(super) fn paint(&mut self, cells: impl Iterator<Item = Cell>, colour: Colour, mark: char) {
        let region = self.add_region(colour, mark);
        for cell in cells {
            self.set(cell, region);
        }
    }

    /// Any cell may be asked about, so the neighbour before row or column 0 can be found with
    /// `wrapping_sub`.
    pub(super) fn id_at(&self, (row, col): Cell) -> RegionId {
        if row < self.rows && col < self.cols {
            self.cells[row * self.cols + col]
        } else {
            PAPER
        }
    }

    pub(super) fn region_at(&self, cell: Cell) -> Region {
        self.regions[self.id_at(cell) as usize]
    }

    pub(super) fn pixels(&self) -> Pixels {
        let scale = self.scale();
        let outline = match self.borders {
            Borders::Outlined if scale >= LEAST_OUTLINED_SCALE => {
                1 + (scale - LEAST_OUTLINED_SCALE) / SCALE_PER_OUTLINE_PIXEL
            }
            _ => 0,
        };
        // No image format takes a size of 0.
        let across = |cells: usize| (cells * scale + outline).max(1);
        Pixels {
            scale,
            outline,
            width: across(self.cols),
            height: across(self.rows),
        }
    }

    fn scale(&self) -> usize {
        let needs_room_for_outlines =
            self.borders == Borders::Outlined && self.cells.len() < CELLS_TOO_MANY_TO_OUTLINE;
        let least = if needs_room_for_outlines {
            LEAST_OUTLINED_SCALE
        } else {
            1
        };
        let longer_side = self.rows.max(self.cols).max(1);
        (PIXELS_ACROSS / longer_side).clamp(least, LARGEST_SCALE)
    }
}

/// A picture's measurements in pixels.
#[derive(Clone, Copy)]
pub(super) struct Pixels {
    /// The side of a cell.
    pub scale: usize,
    /// The width of the outlines, which is 0 if there are none.
    pub outline: usize,
    pub width: usize,
    pub height: usize,
}
