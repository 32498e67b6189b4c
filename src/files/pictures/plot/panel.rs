//! One half of a plot: axes and lines.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::labels::{self, FONT, LABEL_SIZE};
use super::series::{PlotPoint, PlotSeries, style_of_series};

// These sizes are in pixels.
const CAPTION_SIZE: u32 = 18;
const MARGIN: u32 = 14;
const X_LABELS_HEIGHT: u32 = 42;
const Y_LABELS_WIDTH: u32 = 74;
const DOT_RADIUS: i32 = 3;
pub const CROSS_RADIUS: i32 = 4;

const GRID_COLOUR: RGBColor = RGBColor(226, 229, 234);
/// On a line with more points, dots would run together.
const MOST_DOTS: usize = 60;

/// A sweep's files hold times to the microsecond, and 0 has no logarithm.
const LEAST_SECONDS: f64 = 1e-6;
/// The axis stays within this, so that no sum of its ends overflows.
const LARGEST_X: f64 = 1e30;
/// An axis is at least this part of the size of its numbers, or floats could not tell ticks apart.
const LEAST_RELATIVE_SPAN: f64 = 1e-9;
/// The room on each side of the points is one of this many parts of their span.
const X_PADDING_PARTS: f64 = 40.0;
/// This much room keeps the top tick inside the y axis.
const Y_HEADROOM: f64 = 0.01;

// These limit the intervals between labelled ticks. Numbers from `LEAST_LONG_X` on need more room.
const FEWEST_X_INTERVALS: usize = 4;
const MOST_X_INTERVALS: usize = 11;
const LEAST_LONG_X: f64 = 1e4;
const MOST_Y_INTERVALS: usize = 10;

pub type DrawResult = Result<(), Box<dyn std::error::Error>>;
type Axes<'a, 'svg> =
    ChartContext<'a, SVGBackend<'svg>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// What a panel shows.
#[derive(Clone, Copy)]
pub enum Quantity {
    Count,
    Time,
}

impl Quantity {
    fn caption(self) -> &'static str {
        match self {
            Self::Count => "Tilings",
            Self::Time => "Time",
        }
    }

    fn axis_name(self) -> &'static str {
        match self {
            Self::Count => "count (log scale)",
            Self::Time => "time (log scale)",
        }
    }

    /// The logarithm of the quantity, if it has one at this point.
    fn y(self, point: &PlotPoint) -> Option<f64> {
        match self {
            Self::Count => point.log_count,
            Self::Time => Some(point.seconds.max(LEAST_SECONDS).log10()),
        }
    }

    fn tick(self, y: f64) -> String {
        let Some(exponent) = labels::whole_exponent(y) else {
            return String::new();
        };
        match self {
            Self::Count => labels::power_of_ten(exponent),
            Self::Time => labels::duration(exponent),
        }
    }
}

pub struct PlotPanel<'a> {
    quantity: Quantity,
    x_name: &'a str,
    all: &'a [PlotSeries],
    /// The x axis runs from the leftmost point to the rightmost.
    xs: Range<f64>,
    /// The y axis runs from a whole power of ten to a whole power of ten.
    ys: Range<f64>,
}

impl<'a> PlotPanel<'a> {
    pub fn new(quantity: Quantity, x_name: &'a str, all: &'a [PlotSeries]) -> Self {
        let xs = span(points(all).map(|point| point.x.clamp(-LARGEST_X, LARGEST_X)));
        let ys = span(points(all).filter_map(|point| quantity.y(point)));
        Self {
            quantity,
            x_name,
            all,
            xs,
            ys: ys.start.floor()..ys.end.ceil() + Y_HEADROOM,
        }
    }

    pub fn draw(&self, area: &DrawingArea<SVGBackend, Shift>) -> DrawResult {
        let padding = length(&self.xs) / X_PADDING_PARTS;
        let padded_xs = self.xs.start - padding..self.xs.end + padding;
        let mut axes = ChartBuilder::on(area)
            .caption(self.quantity.caption(), (FONT, CAPTION_SIZE))
            .margin(MARGIN)
            .x_label_area_size(X_LABELS_HEIGHT)
            .y_label_area_size(Y_LABELS_WIDTH)
            .build_cartesian_2d(padded_xs, self.ys.clone())?;
        self.draw_grid(&mut axes)?;
        for (index, series) in self.all.iter().enumerate() {
            self.draw_series(&mut axes, series, style_of_series(index))?;
        }
        Ok(())
    }

    fn draw_grid(&self, axes: &mut Axes) -> DrawResult {
        let x_intervals = if self.xs.end < LEAST_LONG_X {
            (length(&self.xs) as usize).clamp(FEWEST_X_INTERVALS, MOST_X_INTERVALS)
        } else {
            FEWEST_X_INTERVALS
        };
        let y_intervals = (length(&self.ys) as usize).min(MOST_Y_INTERVALS);
        axes.configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID_COLOUR)
            .x_labels(x_intervals + 1)
            .y_labels(y_intervals + 1)
            .x_label_formatter(&|&x| labels::x_tick(x))
            .y_label_formatter(&|&y| self.quantity.tick(y))
            .label_style((FONT, LABEL_SIZE))
            .x_desc(self.x_name)
            .y_desc(self.quantity.axis_name())
            .draw()?;
        Ok(())
    }

    /// Draws a line through the cases that finished, and a cross for each that did not.
    fn draw_series(&self, axes: &mut Axes, series: &PlotSeries, style: ShapeStyle) -> DrawResult {
        let mut finished = Vec::new();
        let mut stopped = Vec::new();
        for point in &series.points {
            match self.quantity.y(point) {
                Some(y) if point.has_finished => finished.push((point.x, y)),
                Some(y) => stopped.push((point.x, y)),
                None => {}
            }
        }

        axes.draw_series(LineSeries::new(finished.clone(), style))?;
        if series.points.len() <= MOST_DOTS {
            let dot = |spot| Circle::new(spot, DOT_RADIUS, style.filled());
            axes.draw_series(finished.into_iter().map(dot))?;
        }
        let cross = |spot| Cross::new(spot, CROSS_RADIUS, style);
        axes.draw_series(stopped.into_iter().map(cross))?;
        Ok(())
    }
}

fn points(all: &[PlotSeries]) -> impl Iterator<Item = &PlotPoint> {
    all.iter().flat_map(|series| &series.points)
}

/// Gives the range from the least value to the greatest, made at least 1 long.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let values: Vec<_> = values.collect();
    let least = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
    let greatest = values.iter().copied().reduce(f64::max).unwrap_or(0.0);
    let least_length = (least.abs() * LEAST_RELATIVE_SPAN).max(1.0);
    least..greatest.max(least + least_length)
}

fn length(range: &Range<f64>) -> f64 {
    range.end - range.start
}
