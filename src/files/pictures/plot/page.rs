//! The whole of a plot: a title, two panels and a legend.

use std::io::{self, Read, Write};

use plotters::prelude::*;

use super::labels::{FONT, LONGEST_LABEL, printable, width_of};
use super::legend::Legend;
use super::panel::{DrawResult, PlotPanel, Quantity};
use super::series::PlotSeries;

// These sizes are in pixels, and make each panel about square.
const WIDTH: u32 = 1000;
const HEIGHT_ABOVE_LEGEND: u32 = 460;
const LARGEST_TITLE_SIZE: f64 = 22.0;
/// A title is set smaller to fit, and this many characters can still be read.
const LONGEST_TITLE: usize = 140;

pub fn write_svg(
    title: &str,
    x_name: &str,
    all: &[PlotSeries],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut svg = String::new();
    draw(title, x_name, all, &mut svg).map_err(|error| io::Error::other(error.to_string()))?;
    out.write_all(svg.as_bytes())
}

/// Whether the file is an SVG whose first text is one of these titles, as any release cuts it.
pub fn has_title_among(file: impl Read, titles: &[String]) -> bool {
    /// The title comes before the panels.
    const MOST_BYTES_TO_TITLE: u64 = 4096;

    let mut start = Vec::new();
    let _ = file.take(MOST_BYTES_TO_TITLE).read_to_end(&mut start);
    let start = String::from_utf8_lossy(&start);
    let first_text = start
        .split_once("</text>")
        .and_then(|(before, _)| before.rsplit_once('>'));
    let entities = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
        ("'", "&apos;"),
    ];
    let escape = |text: String, (mark, entity)| text.replace::<&str>(mark, entity);
    let is_first = |title: String| {
        let escaped = entities.into_iter().fold(title, escape);
        first_text.is_some_and(|(_, text)| text.trim() == escaped.trim())
    };
    let cuts = |title: &String| [shortened(title), printable(title, LONGEST_LABEL)];
    start.starts_with("<svg") && titles.iter().flat_map(cuts).any(is_first)
}

fn shortened(title: &str) -> String {
    let is_cut = title.chars().count() > LONGEST_TITLE;
    printable(title, LONGEST_TITLE) + if is_cut { "…" } else { "" }
}

fn draw(title: &str, x_name: &str, all: &[PlotSeries], svg: &mut String) -> DrawResult {
    let legend = Legend::new(all, WIDTH as usize);
    let size = (WIDTH, HEIGHT_ABOVE_LEGEND + legend.height());
    let page = SVGBackend::with_string(svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    let (above_legend, foot) = page.split_vertically(HEIGHT_ABOVE_LEGEND);

    let title = shortened(title);
    let title_size = LARGEST_TITLE_SIZE.min(f64::from(WIDTH) / width_of(&title));
    let below_title = above_legend.titled(&title, (FONT, title_size))?;
    let (left, right) = below_title.split_horizontally(WIDTH / 2);
    PlotPanel::new(Quantity::Count, x_name, all).draw(&left)?;
    PlotPanel::new(Quantity::Time, x_name, all).draw(&right)?;
    legend.draw(&foot)?;
    page.present()?;
    Ok(())
}
