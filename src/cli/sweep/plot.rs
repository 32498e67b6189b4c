//! A sweep's rows as the lines of a plot.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use super::report::SweepReport;
use super::title;
use crate::files::pictures::plot::{self, MOST_SERIES, PlotPoint, PlotSeries};
use crate::files::results::KeptRows;
use crate::files::results::Row;
use crate::questions::sweep::Parameter;
use crate::{Error, Result, UBig, files};

/// A float can hold this many digits of a count.
const FLOAT_DIGITS: usize = 17;

/// A plot against one parameter, with a line for each combination of the others.
pub struct SweepPlot<'a> {
    report: &'a SweepReport,
    path: &'a Path,
    /// The index of that parameter: the first whose values are all numbers.
    axis: usize,
}

impl<'a> SweepPlot<'a> {
    /// Fails if the sweep cannot be plotted.
    pub fn new(report: &'a SweepReport, path: &'a Path) -> Result<Self> {
        let mut parameters = report.sweep.parameters.iter().enumerate();
        let Some((axis, _)) = parameters.find(|(_, parameter)| is_numeric(parameter)) else {
            return Err(Error::input(
                "--plot needs a parameter whose values are numbers",
            ));
        };
        let mut lines = HashSet::new();
        for case in 0..report.sweep.parameters.case_count() {
            let mut other_values = report.sweep.parameters.values(case);
            other_values.remove(axis);
            lines.insert(other_values);
            if lines.len() > MOST_SERIES {
                return Err(Error::input(format!(
                    "--plot draws at most {MOST_SERIES} lines; give the other parameters fewer values"
                )));
            }
        }
        Ok(Self { report, path, axis })
    }

    /// Says whether the file is a plot with this one's title, as an earlier run would have left.
    pub fn is_in_file(&self) -> bool {
        let template = &self.report.sweep.template;
        let titles = [title::in_words(template), title::as_typed(template)];
        fs::File::open(self.path).is_ok_and(|file| plot::has_title_among(file, &titles))
    }

    pub fn save(&self, cases: &mut KeptRows) -> Result<()> {
        let title = title::in_words(&self.report.sweep.template);
        let x_name = &self.report.columns.parameters[self.axis];
        files::output::to_file(self.path, |out| {
            plot::write_svg(&title, x_name, &self.series(cases)?, out)
        })
    }

    fn series(&self, cases: &mut KeptRows) -> io::Result<Vec<PlotSeries>> {
        let mut all: Vec<PlotSeries> = Vec::new();
        cases.for_each_case(|rows| {
            let label = self.label(&rows[0]);
            let point = self.point(rows);
            match all.iter_mut().find(|series| series.label == label) {
                Some(series) => series.points.push(point),
                None => all.push(PlotSeries {
                    label,
                    points: vec![point],
                }),
            }
            Ok(())
        })?;
        for series in &mut all {
            series.points.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        Ok(all)
    }

    /// Gives the values of the other parameters, such as `s = 2, e = memo`.
    fn label(&self, row: &Row) -> String {
        let names = &self.report.columns.parameters;
        let mut pairs: Vec<_> = names
            .iter()
            .zip(&row.values)
            .map(|(name, value)| format!("{name} = {value}"))
            .collect();
        pairs.remove(self.axis);
        pairs.join(", ")
    }

    fn point(&self, rows_of_case: &[Row]) -> PlotPoint {
        let first = &rows_of_case[0];
        let count = total_count(rows_of_case);
        PlotPoint {
            x: first.values[self.axis].parse().unwrap_or_default(),
            log_count: count.as_deref().and_then(log10),
            seconds: first.record.seconds,
            has_finished: count.is_some(),
        }
    }
}

fn is_numeric(parameter: &Parameter) -> bool {
    let is_number = |value: &String| value.parse().is_ok_and(f64::is_finite);
    parameter.values.iter().all(is_number)
}

/// Gives the count of a case over all values of K.
fn total_count(rows: &[Row]) -> Option<String> {
    if let [row] = rows {
        return row.record.count.clone();
    }
    let total: UBig = rows
        .iter()
        .filter_map(|row| row.record.count.as_ref()?.parse::<UBig>().ok())
        .sum();
    Some(total.to_string())
}

/// Gives the logarithm of a count that may be too large for a float, or `None` for 0. A number of
/// `n` digits is `0.DIGITS` times `10^n`.
fn log10(decimal: &str) -> Option<f64> {
    let fraction: f64 = format!("0.{decimal:.FLOAT_DIGITS$}").parse().ok()?;
    let log = fraction.log10() + decimal.len() as f64;
    log.is_finite().then_some(log)
}
