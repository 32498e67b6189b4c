//! Polygons as lines of pixels, with smooth outlines.

use std::ops::Range;

use super::colour::{Colour, INK, WHITE, mix};
use super::picture::{Picture, Pixels};
use super::polygons::{PolygonRow, ROW_HEIGHT, Vertex};

/// There are this many shades between a colour and the ink.
const SHADES: usize = 16;

/// Draws a picture's lines from the top down.
pub(super) struct Raster<'a> {
    picture: &'a Picture,
    pixels: Pixels,
    /// The row that the last line was in. `polygon_rows` has its polygons, between those of its
    /// neighbours.
    row: Option<usize>,
    polygon_rows: [PolygonRow; 3],
}

impl<'a> Raster<'a> {
    pub fn new(picture: &'a Picture) -> Self {
        Self {
            picture,
            pixels: picture.pixels(),
            row: None,
            polygon_rows: Default::default(),
        }
    }

    pub fn draw_line(&mut self, number: usize, line: &mut Vec<Colour>) {
        let y = self.middle_of(number);
        let row = (y / ROW_HEIGHT) as usize;
        if self.row.replace(row) != Some(row) {
            self.polygon_rows =
                [row.wrapping_sub(1), row, row + 1].map(|row| self.picture.polygon_row(row));
        }
        line.clear();
        line.resize(self.pixels.width, WHITE);
        for (polygon, colour) in self
            .polygon_rows
            .iter()
            .flat_map(|polygon_row| &polygon_row.polygons)
        {
            if let Some([left, right]) = crossing(polygon, y) {
                line[self.pixels_between(left, right)].fill(*colour);
            }
        }
        for (pixel, ink) in line.iter_mut().zip(self.ink_along(y)) {
            *pixel = mix(*pixel, INK, ink, SHADES);
        }
    }

    /// Gives each pixel of a line its shade, from 0 to [`SHADES`].
    fn ink_along(&self, y: f64) -> Vec<usize> {
        let scale = self.pixels.scale as f64;
        // Ink fades out over the width of one pixel.
        let reach = (self.pixels.outline as f64 + 1.0) / 2.0 / scale;
        let mut inks = vec![0; self.pixels.width];
        for &[from, to] in self
            .polygon_rows
            .iter()
            .flat_map(|polygon_row| &polygon_row.outlines)
        {
            let near =
                |axis: usize| from[axis].min(to[axis]) - reach..from[axis].max(to[axis]) + reach;
            if !near(1).contains(&y) {
                continue;
            }
            for pixel in self.pixels_between(near(0).start, near(0).end) {
                let depth = reach - distance([self.middle_of(pixel), y], from, to);
                let ink = (depth * scale).clamp(0.0, 1.0) * SHADES as f64;
                inks[pixel] = inks[pixel].max(ink.round() as usize);
            }
        }
        inks
    }

    /// Gives the middle of a pixel in units of length, along either axis. The margin is for the
    /// outermost outline.
    fn middle_of(&self, pixel: usize) -> f64 {
        (pixel as f64 + 0.5 - self.margin()) / self.pixels.scale as f64
    }

    fn margin(&self) -> f64 {
        self.pixels.outline as f64 / 2.0
    }

    fn pixels_between(&self, left: f64, right: f64) -> Range<usize> {
        let edge = |x: f64| (x * self.pixels.scale as f64 + self.margin()).round() as usize;
        edge(left).min(self.pixels.width)..edge(right).min(self.pixels.width)
    }
}

/// Finds where a level line enters a convex polygon and leaves it.
fn crossing(polygon: &[Vertex], y: f64) -> Option<[f64; 2]> {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crossed = sides.filter(|(from, to)| (from[1] <= y) != (to[1] <= y));
    let mut xs = crossed.map(|([x0, y0], [x1, y1])| x0 + (x1 - x0) * (y - y0) / (y1 - y0));
    let (first, second) = (xs.next()?, xs.next()?);
    Some([first.min(second), first.max(second)])
}

/// Measures the distance from a point to the nearest point of a side.
fn distance([x, y]: Vertex, [x0, y0]: Vertex, [x1, y1]: Vertex) -> f64 {
    let (run, rise) = (x1 - x0, y1 - y0);
    let along = ((x - x0) * run + (y - y0) * rise) / (run * run + rise * rise);
    let along = along.clamp(0.0, 1.0);
    f64::hypot(x - x0 - along * run, y - y0 - along * rise)
}
