//! Words on a picture: the names of pieces, and the numbers of tilings.

use std::ops::Range;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::canvas::CellStyle;
use super::colour::{Colour, INK, mix};
use super::picture::{Picture, Pixels};
use super::polygons::ROW_HEIGHT;
use crate::Cell;

/// With fewer pixels to a cell, no piece has room for its name.
const LEAST_SCALE_FOR_NAMES: usize = 14;
/// With this many pixels to a cell, the larger font fits within one row.
const LEAST_SCALE_FOR_LARGE_TYPE: usize = 32;

pub(super) struct Label {
    /// The label is centred on these rows and columns.
    rows: Range<usize>,
    cols: Range<usize>,
    /// The first of these texts that fits within them is shown.
    texts: Vec<String>,
    colour: Colour,
    is_caption: bool,
}

/// A label as it is shown. Its measures are in pixels.
pub(super) struct TypesetLabel<'a> {
    pub text: &'a str,
    pub colour: Colour,
    pub centre: [f64; 2],
    size: RasterHeight,
}

impl Label {
    /// Puts a label on the longest run of these cells, which are in reading order. Of equal runs,
    /// it takes the nearest to the middle.
    pub fn on(cells: &[Cell], texts: Vec<String>, colour: Colour) -> Self {
        let twice_middle_row = cells[0].0 + cells[cells.len() - 1].0;
        let runs = cells.chunk_by(|a, b| (a.0, a.1 + 1) == *b);
        let offset = |run: &[Cell]| (2 * run[0].0).abs_diff(twice_middle_row);
        let best = runs.max_by_key(|run| (run.len(), usize::MAX - offset(run)));
        let run = best.unwrap_or(cells);
        let (row, col) = run[0];
        Self {
            rows: row..row + 1,
            cols: col..col + run.len(),
            texts,
            colour,
            is_caption: false,
        }
    }

    /// Makes a caption, which is shown whether or not it fits.
    pub fn caption(rows: Range<usize>, cols: Range<usize>, text: String) -> Self {
        Self {
            rows,
            cols,
            texts: vec![text],
            colour: INK,
            is_caption: true,
        }
    }

    pub fn moved_by(self, (down, across): Cell) -> Self {
        Self {
            rows: self.rows.start + down..self.rows.end + down,
            cols: self.cols.start + across..self.cols.end + across,
            ..self
        }
    }

    /// Gives its centre and its width, measured in the widths of a cell.
    fn place(&self, cells: CellStyle) -> ([f64; 2], f64) {
        let middle = |range: &Range<usize>| (range.start + range.end) as f64 / 2.0;
        let (x, y, width) = (
            middle(&self.cols),
            middle(&self.rows),
            self.cols.len() as f64,
        );
        match cells {
            CellStyle::Squares | CellStyle::Layers { .. } => ([x, y], width),
            CellStyle::Polygons { slant, .. } => {
                let [across, down] = slant.overhang.map(|overhang| overhang / 2.0);
                ([(x + across) / 2.0, (y + down) * ROW_HEIGHT], width / 2.0)
            }
        }
    }
}

impl Picture {
    /// Sets in type the labels that have room, and lists them from the top down.
    pub(super) fn lettering(&self, pixels: Pixels) -> Vec<TypesetLabel<'_>> {
        let labels = self.labels.iter();
        let mut all: Vec<_> = labels
            .filter_map(|it| self.set_in_type(it, pixels))
            .collect();
        all.sort_by(|a, b| a.centre[1].total_cmp(&b.centre[1]));
        all
    }

    fn set_in_type<'a>(&self, label: &'a Label, pixels: Pixels) -> Option<TypesetLabel<'a>> {
        let size = if pixels.scale >= LEAST_SCALE_FOR_LARGE_TYPE {
            RasterHeight::Size24
        } else {
            RasterHeight::Size16
        };
        let (centre, width) = label.place(self.cell_style());
        let room = (width * pixels.scale as f64) as usize;
        let fits = |text: &&String| {
            let has_room = text.chars().count() * letter_width(size) + pixels.outline < room;
            label.is_caption || has_room && pixels.scale >= LEAST_SCALE_FOR_NAMES
        };
        Some(TypesetLabel {
            text: label.texts.iter().find(fits)?,
            colour: label.colour,
            centre: centre.map(|at| at * pixels.scale as f64),
            size,
        })
    }
}

fn letter_width(size: RasterHeight) -> usize {
    get_raster_width(FontWeight::Regular, size)
}

impl<'a> TypesetLabel<'a> {
    /// Sets a text in small type, with the middle of its left edge at this pixel.
    pub fn starting_at([left, middle]: [usize; 2], text: &'a str) -> Self {
        let size = RasterHeight::Size16;
        let width = text.chars().count() * letter_width(size);
        Self {
            text,
            colour: INK,
            centre: [(left + width / 2) as f64, middle as f64],
            size,
        }
    }

    pub fn height(&self) -> usize {
        self.size.val()
    }

    /// The lines of pixels that it is drawn on.
    pub fn lines(&self) -> Range<usize> {
        let top = (self.centre[1].round() as usize).saturating_sub(self.height() / 2);
        top..top + self.height()
    }

    /// Draws its part of one of its lines.
    pub fn draw(&self, y: usize, line: &mut [Colour]) {
        let width = self.text.chars().count() * letter_width(self.size);
        let left = (self.centre[0].round() as usize).saturating_sub(width / 2);
        let raster = |letter| get_raster(letter, FontWeight::Regular, self.size);
        let letters = self
            .text
            .chars()
            .filter_map(|it| raster(it).or_else(|| raster('?')));
        let inks = letters.flat_map(|it| it.rows().nth(y - self.lines().start).unwrap_or_default());
        for (pixel, &ink) in line.iter_mut().skip(left).zip(inks) {
            *pixel = mix(*pixel, self.colour, ink.into(), u8::MAX.into());
        }
    }
}
