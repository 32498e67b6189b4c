//! The layers of a solid. They stand one below another with a line `--` between, or in a board
//! with an empty line between or side by side.

use super::cell::is_filler;
use super::cutting::{Cutting, are_loose, are_values, marked_columns};
use super::reader::Reader;
use super::text::Line;
use crate::error::Result;

const ADVICE: &str = "put a line '--' between layers, and no empty line within one";

pub(super) type Layers<'a> = Vec<Vec<Line<'a>>>;

pub(super) fn is_separator(line: &Line) -> bool {
    let text = line.text.trim_matches(is_filler);
    text.len() >= 2 && text.bytes().all(|mark| mark == b'-')
}

/// Drops the empty lines that are next to a separator, and so part nothing more.
pub(super) fn closed_up<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut kept: Vec<Line> = Vec::new();
    for line in lines {
        if is_separator(line) {
            while kept.pop_if(|last| last.is_empty()).is_some() {}
        }
        if !line.is_empty() || !kept.last().is_some_and(is_separator) {
            kept.push(*line);
        }
    }
    kept
}

/// Divides the rows of a board into layers.
pub(super) fn of_board<'a>(rows: &[Line<'a>], reader: &Reader) -> Result<Layers<'a>> {
    if rows.iter().any(is_separator) {
        return separated(&closed_up(rows));
    }
    let layers = rows.split(Line::is_empty).filter(|it| !it.is_empty());
    let layers: Layers = layers.map(Vec::from).collect();
    let [first, second, ..] = &layers[..] else {
        return Ok(side_by_side(rows, reader));
    };
    if let Some(odd) = layers.iter().find(|layer| layer.len() != first.len()) {
        return Err(odd[0].fault(format!(
            "this layer has {} rows and the first has {}, so an empty line may be a stray; {ADVICE}",
            odd.len(),
            first.len()
        )));
    }
    if first.len() == 1 {
        let cause = format!("an empty line after every row may or may not part layers; {ADVICE}");
        return Err(second[0].fault(cause));
    }
    Ok(layers)
}

/// Divides rows at their separators.
pub(super) fn separated<'a>(rows: &[Line<'a>]) -> Result<Layers<'a>> {
    if let Some(stray) = rows.iter().find(|line| line.is_empty()) {
        return Err(stray.fault(format!(
            "this empty line may or may not end a layer; {ADVICE}"
        )));
    }
    let mut pairs = rows.array_windows();
    if let Some([_, second]) = pairs.find(|pair| pair.iter().all(is_separator)) {
        return Err(second.fault("the layer above has no row; write an empty layer out in full"));
    }
    let layers = rows.split(is_separator).filter(|it| !it.is_empty());
    Ok(layers.map(Vec::from).collect())
}

/// Cuts rows into strips, if columns of blanks part them evenly, as they do in a tiling that was
/// printed. Otherwise the rows are one layer.
fn side_by_side<'a>(rows: &[Line<'a>], reader: &Reader) -> Layers<'a> {
    let mut is_marked = vec![false; rows.iter().map(|it| it.text.len()).max().unwrap_or(0)];
    for column in rows.iter().flat_map(marked_columns) {
        is_marked[column] = true;
    }
    let is_start = |&column: &usize| is_marked[column] && (column == 0 || !is_marked[column - 1]);
    let starts = Vec::from_iter((0..is_marked.len()).filter(is_start));
    let widths = Vec::from_iter(
        is_marked
            .split(|it| !it)
            .map(<[_]>::len)
            .filter(|&it| it > 0),
    );
    let &[first, second, ..] = &starts[..] else {
        return vec![rows.to_vec()];
    };
    let pitch = second - first;
    // Wider gutters may be covered cells, unless the layers are alike and cannot be out of line.
    let are_alike =
        widths.iter().min() == widths.iter().max() && !reader.lattice.has_leaning_layers();
    let are_strips = starts
        .array_windows()
        .all(|[left, right]| right - left == pitch)
        && (are_alike || widths.iter().max() == Some(&(pitch - 1)))
        && rows.iter().all(|line| line.is_ascii);
    let are_cells = are_loose(rows) || are_values(rows) || Cutting::delimited(rows).is_some();
    if !are_strips || are_cells || reader.takes_rows_as_they_are() {
        return vec![rows.to_vec()];
    }
    let layer = |&start: &usize| {
        let strip = |line: &Line<'a>| {
            let [start, end] = [start, start + pitch].map(|at| at.min(line.text.len()));
            line.narrowed_to(&line.text[start..end])
        };
        let mut strips = Vec::from_iter(rows.iter().map(strip));
        while strips.pop_if(|last| last.is_blank()).is_some() {}
        strips
    };
    starts.iter().map(layer).collect()
}
