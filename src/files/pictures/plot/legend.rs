//! The legend of a plot, which says what each line and mark stands for. It lies below the panels,
//! where it can hide no point.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::labels::{FONT, LABEL_SIZE, LONGEST_LABEL, printable, width_of};
use super::panel::{CROSS_RADIUS, DrawResult};
use super::series::{PlotSeries, style_of_series};

// These sizes are in pixels.
const ROW_HEIGHT: usize = 22;
const LINE_LENGTH: usize = 22;
const GAP_AFTER_LINE: usize = 6;
const GAP_AFTER_LABEL: usize = 18;
const CROSS_STROKE: u32 = 2;

enum Swatch {
    Line(ShapeStyle),
    Cross,
}

/// The entries stand in equal columns, centred on the page.
pub struct Legend {
    entries: Vec<(Swatch, String)>,
    column_width: usize,
    columns: usize,
    left: usize,
}

impl Legend {
    pub fn new(all: &[PlotSeries], page_width: usize) -> Self {
        let mut entries = Vec::new();
        for (index, series) in all.iter().enumerate() {
            if !series.label.is_empty() {
                let label = printable(&series.label, LONGEST_LABEL);
                entries.push((Swatch::Line(style_of_series(index)), label));
            }
        }
        let mut points = all.iter().flat_map(|series| &series.points);
        if points.any(|point| !point.has_finished) {
            entries.push((Swatch::Cross, "stopped at a limit".into()));
        }

        let widths = entries.iter().map(|(_, label)| width_of(label));
        let widest = widths.fold(0.0, f64::max) * f64::from(LABEL_SIZE);
        let column_width = LINE_LENGTH + GAP_AFTER_LINE + widest as usize + GAP_AFTER_LABEL;
        let columns = (page_width / column_width).min(entries.len()).max(1);
        Self {
            entries,
            column_width,
            columns,
            left: page_width.saturating_sub(columns * column_width) / 2,
        }
    }

    pub fn height(&self) -> u32 {
        (self.entries.len().div_ceil(self.columns) * ROW_HEIGHT) as u32
    }

    pub fn draw(&self, area: &DrawingArea<SVGBackend, Shift>) -> DrawResult {
        let font = TextStyle::from((FONT, LABEL_SIZE)).pos(Pos::new(HPos::Left, VPos::Center));
        for (index, (mark, label)) in self.entries.iter().enumerate() {
            let left = self.left + index % self.columns * self.column_width;
            let y = index / self.columns * ROW_HEIGHT + ROW_HEIGHT / 2;
            let at = |offset: usize| ((left + offset) as i32, y as i32);
            match mark {
                Swatch::Line(style) => {
                    area.draw(&PathElement::new([at(0), at(LINE_LENGTH)], *style))?
                }
                Swatch::Cross => {
                    let style = BLACK.stroke_width(CROSS_STROKE);
                    area.draw(&Cross::new(at(LINE_LENGTH / 2), CROSS_RADIUS, style))?;
                }
            }
            area.draw_text(label, &font, at(LINE_LENGTH + GAP_AFTER_LINE))?;
        }
        Ok(())
    }
}
