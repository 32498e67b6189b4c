//! A sweep's rows as the series of a plot.

use std::path::Path;

use tilecount::{Result, UBig};

use super::Sweep;
use super::rows::Row;
use crate::cli::{bad_input, output};
use crate::render::plot::{self, Point, Series};

const MOST_SERIES: usize = 24;

/// The first parameter whose values are all numbers. Fails if the sweep cannot be plotted.
pub fn axis(sweep: &Sweep) -> Result<usize> {
    let parameters = &sweep.parameters.0;
    let is_number = |value: &String| value.parse::<f64>().is_ok_and(f64::is_finite);
    let axis = parameters
        .iter()
        .position(|parameter| parameter.values.iter().all(is_number));
    let axis =
        axis.ok_or_else(|| bad_input("--plot needs a parameter whose values are numbers"))?;
    if sweep.parameters.cases() / parameters[axis].values.len() > MOST_SERIES {
        return Err(bad_input(format!(
            "--plot draws at most {MOST_SERIES} lines; give the other parameters fewer values"
        )));
    }
    Ok(axis)
}

/// `cases` are the rows of each case. The counts of a case with several are added up.
pub fn save<'a>(
    path: &Path,
    sweep: &Sweep,
    cases: impl Iterator<Item = &'a Vec<Row>>,
) -> Result<()> {
    let (axis, names) = (axis(sweep)?, &sweep.columns.parameters);
    let mut all: Vec<Series> = Vec::new();
    for rows in cases {
        let others = names
            .iter()
            .zip(&rows[0].values)
            .enumerate()
            .filter(|(index, _)| *index != axis);
        let label = others
            .map(|(_, (name, value))| format!("{name} = {value}"))
            .collect::<Vec<_>>()
            .join(", ");
        let count = match &rows[..] {
            [row] => row.count.clone(),
            _ => Some(
                rows.iter()
                    .filter_map(|row| row.count.as_ref()?.parse::<UBig>().ok())
                    .sum::<UBig>()
                    .to_string(),
            ),
        };
        let digits = count.as_ref().and_then(|count| {
            Some(format!("0.{count:.17}").parse::<f64>().ok()?.log10() + count.len() as f64)
        });
        let x = rows[0].values[axis].parse().unwrap_or_default();
        let point = Point {
            x,
            log_count: digits.filter(|digits| digits.is_finite()),
            seconds: rows[0].seconds,
            has_finished: count.is_some(),
        };
        match all.iter_mut().find(|series| series.label == label) {
            Some(series) => series.points.push(point),
            None => all.push(Series {
                label,
                points: vec![point],
            }),
        }
    }
    all.iter_mut()
        .for_each(|series| series.points.sort_by(|a, b| a.x.total_cmp(&b.x)));
    let on = &sweep.template.problem.on;
    let lists = [
        ("squares", &on.tiles.squares),
        ("tiles", &on.tiles.tiles),
        ("tiles of", &on.tiles.tile_file),
    ];
    let tiles: Vec<_> = lists
        .iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(kind, list)| format!("{kind} {}", list.join(",")))
        .collect();
    let title = format!("{}, {}", on.board, tiles.join(", "));
    output::to_file(path, |out| plot::write_svg(&title, &names[axis], &all, out))
}
