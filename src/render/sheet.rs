//! Several pictures as one.

use tilecount::{Cell, Result};

use super::canvas::{Canvas, Cells};
use super::picture::{Borders, PAPER, Picture, RegionId};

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
        let canvas = pictures[0].canvas();
        let (height, width) = canvas.steps();
        let across = canvas.copies_across(count);
        let mut sheet = Self::blank(canvas.sheet(count), Borders::Outlined)?;
        for (index, picture) in pictures.iter().enumerate() {
            let corner = (index / across * height, index % across * width);
            sheet.paste(picture, corner);
        }
        Ok(sheet)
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

impl Canvas {
    /// That of a sheet of `count` pictures like this, which must be at least 1.
    pub fn sheet(self, count: usize) -> Self {
        let (height, width) = self.steps();
        let across = self.copies_across(count);
        let down = count.div_ceil(across);
        Self {
            rows: self.rows + ((down - 1) * height) as u64,
            cols: self.cols + ((across - 1) * width) as u64,
            ..self
        }
    }

    /// The rows and the columns from one picture to the next.
    fn steps(self) -> (usize, usize) {
        let (rows, cols) = (self.rows as usize, self.cols as usize);
        match self.cells {
            Cells::Squares => (rows + 1, cols + 1),
            // More paper than there is between layers.
            Cells::Layers { .. } => (rows + 2, cols + 3),
            // Even steps keep the cells of all the pictures in step.
            Cells::Hexagons { .. } | Cells::Triangles { .. } => (
                (rows + 1).next_multiple_of(2),
                (cols + 2).next_multiple_of(2),
            ),
        }
    }

    /// With `count / across` pictures down, this gives the sheet its aspect.
    fn copies_across(self, count: usize) -> usize {
        let (height, width) = self.steps();
        // A slanted column is about half as wide as a row is high.
        let width = if self.is_slanted() { width / 2 } else { width };
        let across_squared = count * height * ASPECT_WIDTH / width / ASPECT_HEIGHT;
        let across = across_squared.isqrt();
        // Slanted boards and layers are wide, and would often stand in one long column.
        let is_one_long_column = across <= 1 && count > 2 && self.cells != Cells::Squares;
        if is_one_long_column {
            2
        } else {
            across.clamp(1, count)
        }
    }
}
