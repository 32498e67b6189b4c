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

/// Whether the file starts as a plot with this title does.
pub fn has_title(file: impl Read, title: &str) -> bool {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (WIDTH, HEIGHT)).into_drawing_area();
    let is_drawn =
        page.fill(&WHITE).is_ok() && page.titled(&printable(title), (FONT, TITLE_SIZE)).is_ok();
    drop(page);
    let opening = svg.trim_end().trim_end_matches("</svg>").as_bytes();
    let mut start = Vec::new();
    let is_read = file
        .take(opening.len() as u64)
        .read_to_end(&mut start)
        .is_ok();
    is_drawn && is_read && start == opening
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
