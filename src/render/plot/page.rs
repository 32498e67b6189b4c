//! The whole of a plot: a title above two panels.

use std::io::{self, Read, Write};

use plotters::prelude::*;

use super::labels::{FONT, printable};
use super::panel::{Drawn, Panel, Quantity};
use super::series::Series;

// In pixels. Each panel is about square.
const WIDTH: u32 = 1000;
const HEIGHT: u32 = 460;
const TITLE_SIZE: u32 = 22;

pub fn write_svg(title: &str, x_name: &str, all: &[Series], out: &mut dyn Write) -> io::Result<()> {
    let mut svg = String::new();
    draw(title, x_name, all, &mut svg).map_err(|error| io::Error::other(error.to_string()))?;
    out.write_all(svg.as_bytes())
}

/// Whether the file is an SVG whose first text is this title.
pub fn has_title(file: impl Read, title: &str) -> bool {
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
    let escaped = entities.into_iter().fold(printable(title), escape);
    start.starts_with("<svg") && first_text.is_some_and(|(_, text)| text.trim() == escaped.trim())
}

fn draw(title: &str, x_name: &str, all: &[Series], svg: &mut String) -> Drawn {
    let page = SVGBackend::with_string(svg, (WIDTH, HEIGHT)).into_drawing_area();
    page.fill(&WHITE)?;
    let below_title = page.titled(&printable(title), (FONT, TITLE_SIZE))?;
    let (left, right) = below_title.split_horizontally(WIDTH / 2);
    Panel::new(Quantity::Count, x_name, all).draw(&left)?;
    Panel::new(Quantity::Time, x_name, all).draw(&right)?;
    page.present()?;
    Ok(())
}
