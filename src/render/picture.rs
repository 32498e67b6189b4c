//! What every scene becomes and every output is made from: a grid of coloured regions.

use tilecount::{Cell, Error, ErrorKind, Result};

pub type Colour = [u8; 3];

const MOST_CELLS: u64 = 1 << 28;
/// Pictures are scaled up to about this many pixels across.
const PIXELS_ACROSS: usize = 960;
const LARGEST_SCALE: usize = 40;
pub(super) const INK: Colour = [38, 42, 54];
pub(super) const PAPER: Colour = [255, 255, 255];

#[derive(Clone, Copy)]
pub(super) struct Region {
    pub colour: Colour,
    /// What stands for it in text. Pieces have letters.
    pub mark: char,
}

pub struct Picture {
    pub(super) rows: usize,
    pub(super) cols: usize,
    /// The region of each cell. Region 0 is the paper.
    cells: Vec<u32>,
    pub(super) regions: Vec<Region>,
    /// Whether a line is drawn between regions.
    pub(super) is_outlined: bool,
}

impl Picture {
    pub fn check_size(rows: u64, cols: u64) -> Result<()> {
        if rows.max(1).saturating_mul(cols.max(1)) > MOST_CELLS {
            return Err(Error::new(
                ErrorKind::Size,
                format!("a picture of {rows}x{cols} is past the limit of 2^28 cells"),
            ));
        }
        Ok(())
    }

    pub(super) fn blank(rows: usize, cols: usize, is_outlined: bool) -> Result<Self> {
        Self::check_size(rows as u64, cols as u64)?;
        let cells = bytemuck::allocation::try_zeroed_vec(rows * cols)
            .map_err(|()| Error::new(ErrorKind::Memory, "not enough memory for the picture"))?;
        Ok(Self {
            rows,
            cols,
            cells,
            regions: vec![Region {
                colour: PAPER,
                mark: '.',
            }],
            is_outlined,
        })
    }

    pub(super) fn add_region(&mut self, colour: Colour, mark: char) -> u32 {
        self.regions.push(Region { colour, mark });
        self.regions.len() as u32 - 1
    }

    pub(super) fn set(&mut self, (row, col): Cell, region: u32) {
        self.cells[row * self.cols + col] = region;
    }

    /// Beyond the edges is paper.
    pub(super) fn region(&self, (row, col): Cell) -> u32 {
        if row < self.rows && col < self.cols {
            self.cells[row * self.cols + col]
        } else {
            0
        }
    }

    pub(super) fn colour(&self, cell: Cell) -> Colour {
        self.regions[self.region(cell) as usize].colour
    }

    /// Pixels to a cell.
    pub(super) fn scale(&self) -> usize {
        let least = if self.is_outlined && self.rows * self.cols < 1 << 20 {
            6
        } else {
            1
        };
        (PIXELS_ACROSS / self.rows.max(self.cols).max(1)).clamp(least, LARGEST_SCALE)
    }

    /// The width of the outlines in pixels.
    pub(super) fn line_width(&self) -> usize {
        if self.is_outlined {
            (self.scale() + 14) / 20
        } else {
            0
        }
    }

    /// Pictures of one size, side by side in about a square.
    pub fn sheet(mut pictures: Vec<Self>) -> Result<Self> {
        let [first, _, ..] = &pictures[..] else {
            return Ok(pictures.swap_remove(0));
        };
        let (height, width) = (first.rows + 1, first.cols + 1);
        let across = (pictures.len() * height * 3 / width / 2)
            .isqrt()
            .clamp(1, pictures.len());
        let mut sheet = Self::blank(
            pictures.len().div_ceil(across) * height - 1,
            across * width - 1,
            true,
        )?;
        for (index, picture) in pictures.iter().enumerate() {
            let first_region = sheet.regions.len() as u32;
            sheet.regions.extend(&picture.regions);
            for (at, &region) in picture
                .cells
                .iter()
                .enumerate()
                .filter(|(_, region)| **region != 0)
            {
                let cell = (
                    index / across * height + at / picture.cols,
                    index % across * width + at % picture.cols,
                );
                sheet.set(cell, first_region + region);
            }
        }
        Ok(sheet)
    }
}
