//! Several pictures as one.

use tilecount::{Cell, Result};

use super::picture::{Borders, PAPER, Picture, RegionId};

/// The cells of paper between two pictures.
const GAP: usize = 1;
/// A sheet is about this wide to ...
const ASPECT_WIDTH: usize = 3;
/// ... this high, like a screen.
const ASPECT_HEIGHT: usize = 2;

impl Picture {
    /// One or more pictures of one size, side by side in rows.
    pub fn sheet(mut pictures: Vec<Self>) -> Result<Self> {
        let count = pictures.len();
        if count == 1 {
            return Ok(pictures.remove(0));
        }
        let (rows, cols) = (pictures[0].rows(), pictures[0].cols());
        let (height, width) = (rows + GAP, cols + GAP);
        let (sheet_rows, sheet_cols) = Self::size_of_sheet(count, rows, cols);
        let across = pictures_across(count, height, width);

        let mut sheet = Self::blank(sheet_rows, sheet_cols, Borders::Outlined)?;
        for (index, picture) in pictures.iter().enumerate() {
            let corner = (index / across * height, index % across * width);
            sheet.paste(picture, corner);
        }
        Ok(sheet)
    }

    /// The rows and columns of a sheet of `count` pictures, which must be at least 1.
    pub fn size_of_sheet(count: usize, rows: usize, cols: usize) -> (usize, usize) {
        let (height, width) = (rows + GAP, cols + GAP);
        let across = pictures_across(count, height, width);
        let down = count.div_ceil(across);
        (down * height - GAP, across * width - GAP)
    }

    fn paste(&mut self, picture: &Self, (top, left): Cell) {
        let new_ids = self.add_regions_of(picture);
        for (row, col) in picture.cells() {
            let id = picture.id_at((row, col));
            if id != PAPER {
                self.set((top + row, left + col), new_ids[id as usize]);
            }
        }
    }

    fn add_regions_of(&mut self, picture: &Self) -> Vec<RegionId> {
        let mut ids = Vec::new();
        for region in picture.regions() {
            ids.push(self.add_region(region.colour, region.mark));
        }
        ids
    }
}

/// With `count / across` pictures down, this gives the sheet its aspect. The sizes include the gap.
fn pictures_across(count: usize, height: usize, width: usize) -> usize {
    let across_squared = count * height * ASPECT_WIDTH / width / ASPECT_HEIGHT;
    across_squared.isqrt().clamp(1, count)
}
