//! A picture as SVG: one path for each colour, and one for the outlines. A cell is one unit.

use std::collections::BTreeMap;
use std::io::{self, Write};

use svg::Document;
use svg::node::element::Path;
use tilecount::{Error, ErrorKind, Result};

use super::colour::{Colour, INK};
use super::picture::Picture;

/// The document is built in memory, and may take tens of bytes for each cell.
const MOST_CELLS: usize = 1 << 22;

impl Picture {
    pub fn check_svg_size(&self) -> Result<()> {
        if self.rows() * self.cols() > MOST_CELLS {
            let message = "an SVG is past its limit of 2^22 cells; write a PNG";
            return Err(Error::new(ErrorKind::Size, message));
        }
        Ok(())
    }

    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let pixels = self.pixels();
        let stroke = pixels.outline as f64 / pixels.scale as f64;
        let mut document = Document::new()
            .set("width", pixels.width)
            .set("height", pixels.height)
            .set("viewBox", self.bounds(stroke))
            .set("shape-rendering", "crispEdges");
        for (colour, rectangles) in self.fills() {
            let fill = Path::new().set("fill", hex(colour)).set("d", rectangles);
            document = document.add(fill);
        }
        if pixels.outline > 0 {
            let outlines = Path::new()
                .set("fill", "none")
                .set("stroke", hex(INK))
                .set("stroke-linecap", "square")
                .set("stroke-width", format!("{stroke:.4}"))
                .set("d", self.horizontal_outlines() + &self.vertical_outlines());
            document = document.add(outlines);
        }
        writeln!(out, "{document}")
    }

    /// The cells, and the half of the outermost stroke that lies beyond them.
    fn bounds(&self, stroke: f64) -> String {
        // Negating would write "-0.0000" when there is no stroke.
        let corner = 0.0 - stroke / 2.0;
        let width = self.cols() as f64 + stroke;
        let height = self.rows() as f64 + stroke;
        format!("{corner:.4} {corner:.4} {width:.4} {height:.4}")
    }

    /// For each colour, a rectangle for each run of it along a row.
    fn fills(&self) -> BTreeMap<Colour, String> {
        let mut fills: BTreeMap<Colour, String> = BTreeMap::new();
        for row in 0..self.rows() {
            let colours = (0..self.cols()).map(|col| self.region_at((row, col)).colour);
            for run in runs(colours) {
                let Run { start, length, .. } = run;
                let path = fills.entry(run.value).or_default();
                *path += &format!("M{start} {row}h{length}v1h-{length}z");
            }
        }
        fills
    }

    fn horizontal_outlines(&self) -> String {
        let mut path = String::new();
        for row in 0..=self.rows() {
            let above = row.wrapping_sub(1);
            let is_edge = |col| self.id_at((row, col)) != self.id_at((above, col));
            for Run { start, length, .. } in stretches(self.cols(), is_edge) {
                path += &format!("M{start} {row}h{length}");
            }
        }
        path
    }

    fn vertical_outlines(&self) -> String {
        let mut path = String::new();
        for col in 0..=self.cols() {
            let left = col.wrapping_sub(1);
            let is_edge = |row| self.id_at((row, col)) != self.id_at((row, left));
            for Run { start, length, .. } in stretches(self.rows(), is_edge) {
                path += &format!("M{col} {start}v{length}");
            }
        }
        path
    }
}

/// Equal values, one after another.
struct Run<T> {
    start: usize,
    length: usize,
    value: T,
}

fn runs<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<Run<T>> {
    let mut runs: Vec<Run<T>> = Vec::new();
    for (index, value) in values.enumerate() {
        match runs.last_mut() {
            Some(run) if run.value == value => run.length += 1,
            _ => runs.push(Run {
                start: index,
                length: 1,
                value,
            }),
        }
    }
    runs
}

/// The runs of `0..length` where a condition holds.
fn stretches(length: usize, holds: impl Fn(usize) -> bool) -> Vec<Run<bool>> {
    let mut runs = runs((0..length).map(holds));
    runs.retain(|run| run.value);
    runs
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
