//! Counts and times side by side, on log axes. Counts outgrow a float, so their logarithms are what is drawn.

use std::error::Error;
use std::io::{self, Write};
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

const SIZE: (u32, u32) = (1000, 460);
const FONT: &str = "sans-serif";
const MOST_MARKERS: usize = 60;
const COLOURS: [RGBColor; 8] = [
    RGBColor(31, 110, 190),
    RGBColor(214, 68, 48),
    RGBColor(34, 150, 84),
    RGBColor(230, 145, 20),
    RGBColor(132, 86, 190),
    RGBColor(20, 160, 170),
    RGBColor(206, 80, 160),
    RGBColor(110, 110, 110),
];

pub struct Point {
    pub x: f64,
    /// `None` for a count of 0, or none.
    pub log_count: Option<f64>,
    pub seconds: f64,
    /// Otherwise the case hit a limit after this time.
    pub has_finished: bool,
}

pub struct Series {
    pub label: String,
    pub points: Vec<Point>,
}

struct Panel<'a> {
    title: &'a str,
    x_name: &'a str,
    y_name: &'a str,
    y: fn(&Point) -> Option<f64>,
    label: fn(i64) -> String,
}

fn power_of_ten(exponent: i64) -> String {
    let raised = |digit: char| {
        digit
            .to_digit(10)
            .and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize))
            .unwrap_or('⁻')
    };
    if exponent == 0 {
        "1".into()
    } else {
        "10".chars()
            .chain(exponent.to_string().chars().map(raised))
            .collect()
    }
}

fn duration(exponent: i64) -> String {
    let (unit, least) = [("s", 0), ("ms", -3)]
        .into_iter()
        .find(|&(_, least)| exponent >= least)
        .unwrap_or(("µs", -6));
    format!("{} {unit}", 10_f64.powi((exponent - least) as i32))
}

/// XML cannot hold control characters, even escaped.
fn printable(text: &str) -> String {
    text.chars()
        .take(60)
        .map(|mark| if mark.is_control() { ' ' } else { mark })
        .collect()
}

pub fn write_svg(title: &str, x_name: &str, all: &[Series], out: &mut dyn Write) -> io::Result<()> {
    let mut svg = String::new();
    let mut draw = || -> Result<(), Box<dyn Error>> {
        let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let (left, right) = page
            .titled(&printable(title), (FONT, 22))?
            .split_horizontally(SIZE.0 / 2);
        Panel {
            title: "Tilings",
            x_name,
            y_name: "count",
            y: |point| point.log_count,
            label: power_of_ten,
        }
        .draw(&left, all)?;
        let y = |point: &Point| Some(point.seconds.max(1e-6).log10());
        Panel {
            title: "Time",
            x_name,
            y_name: "time",
            y,
            label: duration,
        }
        .draw(&right, all)?;
        Ok(page.present()?)
    };
    draw().map_err(|error| io::Error::other(error.to_string()))?;
    out.write_all(svg.as_bytes())
}

/// From the least value to the greatest, and at least `least` long.
fn span(values: impl Iterator<Item = f64>, least: f64) -> Range<f64> {
    let (low, high) = values
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or((0.0, 0.0));
    low..high.max(low + least.max(low.abs() * 1e-9))
}

impl Panel<'_> {
    fn draw(
        &self,
        area: &DrawingArea<SVGBackend, Shift>,
        all: &[Series],
    ) -> Result<(), Box<dyn Error>> {
        let points = || all.iter().flat_map(|series| &series.points);
        let (xs, ys) = (
            span(points().map(|point| point.x.clamp(-1e30, 1e30)), 1.0),
            span(points().filter_map(self.y), 1.0),
        );
        let (margin, ys) = (
            (xs.end - xs.start) / 40.0,
            ys.start.floor()..ys.end.ceil() + 0.01,
        );
        let mut chart = ChartBuilder::on(area)
            .caption(self.title, (FONT, 18))
            .margin(14)
            .x_label_area_size(42)
            .y_label_area_size(74)
            .build_cartesian_2d(xs.start - margin..xs.end + margin, ys.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(RGBColor(226, 229, 234))
            .x_labels(
                ((xs.end - xs.start) as usize).clamp(4, if xs.end < 1e4 { 11 } else { 4 }) + 1,
            )
            .y_labels(((ys.end - ys.start) as usize).min(10) + 1)
            .x_label_formatter(&|x| {
                if x.abs() < 1e7 {
                    format!("{}", (x * 1e6).round() / 1e6)
                } else {
                    format!("{x:.2e}")
                }
            })
            .y_label_formatter(&|y| {
                if (y - y.round()).abs() < 1e-6 {
                    (self.label)(y.round() as i64)
                } else {
                    String::new()
                }
            })
            .label_style((FONT, 15))
            .x_desc(self.x_name)
            .y_desc(format!("{} (log scale)", self.y_name))
            .draw()?;
        for (index, series) in all.iter().enumerate() {
            // Colours come round again thinner.
            let style =
                COLOURS[index % COLOURS.len()].stroke_width([2, 1, 4][index / COLOURS.len() % 3]);
            let spots = |has_finished: bool| {
                let points = series
                    .points
                    .iter()
                    .filter(move |point| point.has_finished == has_finished);
                points.filter_map(|point| Some((point.x, (self.y)(point)?)))
            };
            let line = chart.draw_series(LineSeries::new(spots(true), style))?;
            if !series.label.is_empty() {
                line.label(printable(&series.label))
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
            }
            if series.points.len() <= MOST_MARKERS {
                chart.draw_series(spots(true).map(|spot| Circle::new(spot, 3, style.filled())))?;
            }
            chart.draw_series(spots(false).map(|spot| Cross::new(spot, 4, style)))?;
        }
        let has_limits = points().any(|point| !point.has_finished && (self.y)(point).is_some());
        if has_limits {
            let marker = |(x, y)| Cross::new((x + 9, y), 4, BLACK.stroke_width(2));
            chart
                .draw_series(LineSeries::new([], BLACK))?
                .label("stopped at a limit")
                .legend(marker);
        }
        if has_limits || all.iter().any(|series| !series.label.is_empty()) {
            // Points near a corner, less those near the other, tell where the legend would hide least.
            let crowding = |point: &Point| {
                let across = (point.x - xs.start) / (xs.end - xs.start);
                let lean = ((self.y)(point)? - ys.start) / (ys.end - ys.start) - across;
                Some(i32::from(lean > 0.4) - i32::from(lean < -0.4))
            };
            let is_top_crowded = points().filter_map(crowding).sum::<i32>() > 0;
            let corner = if is_top_crowded {
                SeriesLabelPosition::LowerRight
            } else {
                SeriesLabelPosition::UpperLeft
            };
            let mut legend = chart.configure_series_labels();
            legend
                .position(corner)
                .label_font((FONT, 15))
                .background_style(WHITE.mix(0.85))
                .draw()?;
        }
        Ok(())
    }
}
