//! A picture as SVG: one path for each colour, and one for the outlines.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use svg::Document;
use svg::node::element::Path;
use tilecount::{Error, ErrorKind, Result};

use super::Picture;
use super::picture::{Colour, INK};

const MOST_CELLS: usize = 1 << 22;

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The start, length and value of each run of equal values.
fn runs<T: PartialEq + Copy>(values: impl Iterator<Item = T>) -> Vec<(usize, usize, T)> {
    let values: Vec<_> = values.collect();
    let start = |run: &[T]| values.element_offset(&run[0]).unwrap_or(0);
    values
        .chunk_by(|a, b| a == b)
        .map(|run| (start(run), run.len(), run[0]))
        .collect()
}

impl Picture {
    pub fn check_svg_size(&self) -> Result<()> {
        if self.rows * self.cols > MOST_CELLS {
            return Err(Error::new(
                ErrorKind::Size,
                "an SVG is past its limit of 2^22 cells; write a PNG",
            ));
        }
        Ok(())
    }

    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut fills = BTreeMap::<Colour, String>::new();
        for row in 0..self.rows {
            for (col, length, colour) in runs((0..self.cols).map(|col| self.colour((row, col)))) {
                let _ = write!(
                    fills.entry(colour).or_default(),
                    "M{col} {row}h{length}v1h-{length}z"
                );
            }
        }
        let (scale, line) = (self.scale(), self.line_width());
        let stroke = line as f64 / scale as f64;
        let mut document = Document::new()
            .set("width", (self.cols * scale + line).max(1))
            .set("height", (self.rows * scale + line).max(1))
            .set(
                "viewBox",
                format!(
                    "{0:.4} {0:.4} {1:.4} {2:.4}",
                    0.0 - stroke / 2.0,
                    self.cols as f64 + stroke,
                    self.rows as f64 + stroke
                ),
            )
            .set("shape-rendering", "crispEdges");
        for (colour, path) in fills {
            document = document.add(Path::new().set("fill", hex(colour)).set("d", path));
        }
        if line > 0 {
            let outlines = Path::new()
                .set("fill", "none")
                .set("stroke", hex(INK))
                .set("stroke-linecap", "square");
            document = document.add(
                outlines
                    .set("stroke-width", format!("{stroke:.4}"))
                    .set("d", self.outlines()),
            );
        }
        writeln!(out, "{document}")
    }

    fn outlines(&self) -> String {
        let mut path = String::new();
        for row in 0..=self.rows {
            let is_edge = (0..self.cols)
                .map(|col| self.region((row, col)) != self.region((row.wrapping_sub(1), col)));
            runs(is_edge)
                .iter()
                .filter(|run| run.2)
                .for_each(|(col, length, _)| path += &format!("M{col} {row}h{length}"));
        }
        for col in 0..=self.cols {
            let is_edge = (0..self.rows)
                .map(|row| self.region((row, col)) != self.region((row, col.wrapping_sub(1))));
            runs(is_edge)
                .iter()
                .filter(|run| run.2)
                .for_each(|(row, length, _)| path += &format!("M{col} {row}v{length}"));
        }
        path
    }
}
